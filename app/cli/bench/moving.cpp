// One moving body beside the same body held, and a box of discs that fall and collide.
#include "app/cli/bench/parts.hpp"

namespace eddyline::bench {
namespace {

/// The discs are 20 cells across, and start in a loose block on the floor.
Scene falling_discs(const Scene& tunnel) {
  constexpr int kColumns = 25, kRows = 8;
  Scene scene = tunnel;
  const double cell = scene.cell_size();
  scene.edges = {};
  scene.run = {};
  scene.bodies.clear();
  scene.reference = {20 * cell, 1};
  scene.fluid = {.viscosity = cell, .acceleration = {}, .gravity = {0, -0.03 / cell}};
  for (int i = 0; i < kColumns * kRows; ++i) {
    const int row = i / kColumns;
    const Vec2 place{(24.0 * (i % kColumns)) + (7 * (row % 3)) + 14, (24.0 * row) + 14};
    scene.bodies.push_back({.name = fmt::format("disc{}", i),
                            .shape = Circle{place * cell, 10 * cell},
                            .mobility = {.free = {true, true, true}}});
  }
  return scene;
}

} // namespace

void measure_moving(const Options& options, const SharedDevice& device, Json& json) {
  const Scene fixed = tunnel(options, *device, 2048, 1024);
  Scene driven = fixed;
  const double size = fixed.reference.length;
  driven.bodies.front().mobility.move.y = Signal::from_formula(
      fmt::format("{} * (1 - cos({} * t))", size / 2, fixed.reference.speed / size));
  Scene sprung = fixed;
  sprung.bodies.front().mobility = {.free = {false, true, false},
                                    .spring = {.y = 3 * fixed.pressure_scale()}};

  Json& report = json["moving_bodies"] = {{"cells", {fixed.domain.nx, fixed.domain.ny}}};
  for (const auto& [name, scene] : {std::pair{"fixed", fixed},
                                    {"on a set path", driven},
                                    {"on a spring", sprung},
                                    {"200 free discs", falling_discs(fixed)}}) {
    Simulation simulation(scene, device);
    const double mlups = time_case(simulation, {Scheme::tiled, Collision::regularized, 0, true},
                                   options.seconds, 1)["mlups"];
    report["cases"].push_back({{"name", name},
                               {"mlups", mlups},
                               {"bytes_per_cell", double(simulation.levels().bytes()) /
                                                      simulation.levels().layout()[0].cells()}});
  }
}

void print_moving(const Json& json) {
  print_cases(json["moving_bodies"], "moving bodies", "x fixed");
}

} // namespace eddyline::bench
