// Two fluids in each fast scheme, beside one fluid in the same box.
#include "app/cli/bench/parts.hpp"

namespace eddyline::bench {

void measure_fluids(const Options& options, const SharedDevice& device, Json& json) {
  // On a CPU, the pressure at the start of a larger grid would take minutes to find.
  const bool gpu = device->kind() == DeviceKind::cuda;
  std::vector<std::string> overrides{"domain.size=[1,0.5]",
                                     gpu ? "domain.cells=[4096,2048]" : "domain.cells=[512,256]"};
  std::ranges::copy(options.overrides, std::back_inserter(overrides));
  const Scene both = load_built_in("dam-break", overrides).scene;
  Scene one = both;
  one.second_fluid.reset();
  one.regions.clear();

  Json& report = json["two_fluids"] = {{"cells", {both.domain.nx, both.domain.ny}}};
  const auto measure = [&](Simulation& simulation, const char* name, Scheme scheme) {
    const int steps = check_interval(both);
    simulation.set_scheme(scheme);
    Monitor monitor(simulation);
    const double rate = rate_of(
        [&] {
          Schedule(monitor).advance(steps);
          device->finish();
        },
        options.seconds);
    const double cells = simulation.levels().layout()[0].cells();
    report["cases"].push_back({{"name", name},
                               {"mlups", rate * steps * cells / 1e6},
                               {"bytes_per_cell", double(simulation.levels().bytes()) / cells}});
  };
  {
    Simulation simulation(both, device);
    measure(simulation, "two fluids, fused", Scheme::fused);
    measure(simulation, "two fluids, tiled", Scheme::tiled);
  }
  one.lattice.collision = Collision::regularized;
  Simulation simulation(one, device);
  measure(simulation, "one fluid, tiled", Scheme::tiled);
}

void print_fluids(const Json& json) { print_cases(json["two_fluids"], "the dam break", "x fused"); }

} // namespace eddyline::bench
