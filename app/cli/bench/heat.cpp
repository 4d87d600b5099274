// What heat and dye cost, beside the same tunnel without them.
#include "app/cli/bench/parts.hpp"

namespace eddyline::bench {

void measure_heat(const Options& options, const SharedDevice& device, Json& json) {
  const Scene plain = tunnel(options, *device, 4096, 2048);
  Scene heated = plain;
  heated.heat = Heat{.prandtl = 1};
  heated.bodies.front().temperature = 21;
  Scene buoyant = heated;
  buoyant.fluid.gravity = {0, -0.1 * plain.reference.speed / plain.convective_time()};
  Scene dyed = heated;
  dyed.dye.emplace();
  dyed.edges[kLeft].dye = 1;

  // On a CPU, the steps from one check to the next would take minutes.
  const bool diagnostics = device->kind() == DeviceKind::cuda;
  Json& report = json["heat"] = {{"cells", {plain.domain.nx, plain.domain.ny}}};
  for (const auto& [name, scene] : {std::pair{"flow alone", plain},
                                    {"heat", heated},
                                    {"buoyant heat", buoyant},
                                    {"heat and dye", dyed}}) {
    Simulation simulation(scene, device);
    const double mlups =
        time_case(simulation, {Scheme::tiled, Collision::regularized, 0, diagnostics},
                  options.seconds, 1)["mlups"];
    report["cases"].push_back({{"name", name},
                               {"mlups", mlups},
                               {"bytes_per_cell", double(simulation.levels().bytes()) /
                                                      simulation.levels().layout()[0].cells()}});
  }
}

void print_heat(const Json& json) { print_cases(json["heat"], "heat and dye", "x alone"); }

} // namespace eddyline::bench
