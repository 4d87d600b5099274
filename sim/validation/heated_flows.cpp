// Heat and dye. Unless the trial is coarse, the program chooses the grid and every other setting.
// docs/validation.md gives the source of each figure.
#include "sim/formats/scene/scene_file.hpp"
#include "sim/run/profiles.hpp"
#include "sim/validation/validation.hpp"

#include <fmt/format.h>

namespace eddyline {
namespace {

/// The sum of all the flows of heat, over the largest.
Comparison heat_imbalance(const Monitor& monitor) {
  double sum = 0;
  double largest = 0;
  const auto add = [&](const auto& list) {
    for (const auto& each : list) {
      const double flow = monitor.statistics(each["heat_flow"]).mean;
      sum += std::isnan(flow) ? 0 : flow;
      largest = std::fmax(largest, std::abs(flow));
    }
  };
  const Record& record = monitor.record();
  add(record.bodies);
  add(record.walls);
  add(record.edges);
  add(record.openings);
  return absolute("lost share of the heat", sum / largest, 0, 5e-3);
}

/// Between the two samples on either side of x.
double along_wall(const std::vector<PathSample>& samples, double x, double PointFlow::* figure) {
  const auto after =
      std::ranges::adjacent_find(samples, [&](const PathSample& one, const PathSample& next) {
        return (one.at.x < x) != (next.at.x < x);
      });
  return std::lerp(after[0].flow.*figure, after[1].flow.*figure,
                   (x - after[0].at.x) / (after[1].at.x - after[0].at.x));
}

/// The variance of the dye's place along a periodic x, about a middle that it is near.
double variance_along_x(const Simulation& simulation, double middle) {
  const Grid& grid = simulation.geometry().grid();
  std::vector<LevelCell> cells(grid.cells());
  for (int i = 0; i < std::ssize(cells); ++i) {
    cells[i].cell = {i % grid.nx, i / grid.nx};
  }
  const std::vector<CellSample> samples = simulation.fields().at_cells(cells);
  std::array<double, 3> moments{};
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const Scene& scene = simulation.scene();
    const double x =
        std::remainder(((cells[i].cell.x + 0.5) * scene.cell_size()) - middle, scene.domain.size.x);
    moments = {moments[0] + samples[i].dye, moments[1] + (samples[i].dye * x),
               moments[2] + (samples[i].dye * x * x)};
  }
  return (moments[2] / moments[0]) - std::pow(moments[1] / moments[0], 2);
}

} // namespace

Comparisons heated_channel(const Trial& trial) {
  constexpr double kPlace = 22;
  Comparisons found;
  for (const auto& [rule, exact] : {std::pair{"temperature", 7.5407}, {"heat_flux", 140.0 / 17}}) {
    const std::string text = fmt::format(R"(
domain.size = [30, 1]
fluid.viscosity = 0.02
heat = {{ prandtl = 2, conductivity = 1, start = 0 }}
edges = {{ left = {{ type = "inlet", profile = "parabolic" }}, bottom.{0} = 1, top.{0} = 1 }}
line = [{{ from = [{1}, 0], to = [{1}, 1] }}])",
                                         rule, kPlace);
    trial.run(trial.scene(text, {480, 16}),
              [&, &name = rule, &value = exact](const Monitor& monitor) {
                const std::vector<PathSample> wall = sample_wall(monitor.simulation(), kBottom);
                const double rise = along_wall(wall, kPlace, &PointFlow::temperature) -
                                    monitor.record().lines[0]["bulk_temperature"].last();
                found.push_back(relative(fmt::format("Nusselt number by {}", name),
                                         2 * along_wall(wall, kPlace, &PointFlow::heat_flux) / rise,
                                         value, trial.coarse ? 0.02 : 0.01));
                found.push_back(heat_imbalance(monitor));
              });
  }
  return found;
}

Comparisons taylor_aris(const Trial& trial) {
  // The mean speed is 1, and the Péclet number 20.
  constexpr double kDiffusivity = 0.05;
  const std::string text = R"(
domain.size = [40, 1]
fluid = { viscosity = 0.2, acceleration = [2.4, 0] }
dye.diffusivity = 0.05
edges.left = "periodic"
region = [{ shape = "rectangle", center = [5, 0.5], size = [1, 2], dye = 1 }])";
  std::vector<Vec2> spreads; // The time and the variance.
  for (const double until : {1 / kDiffusivity, 2 / kDiffusivity}) {
    trial.run(trial.scene(text, {640, 16}, {fmt::format("run.until={}", until)}),
              [&](const Monitor& monitor) {
                spreads.push_back({monitor.simulation().time(),
                                   variance_along_x(monitor.simulation(), 5 + until)});
              });
  }
  const Vec2 growth = spreads[1] - spreads[0];
  return {relative("dispersion over diffusion", growth.y / (2 * growth.x * kDiffusivity),
                   1 + (20.0 * 20 / 210), trial.coarse ? 0.02 : 0.01)};
}

Comparisons conjugate_channel(const Trial& trial) {
  const std::string text = R"(
domain.size = [60, 3]
fluid.viscosity = 0.05
heat = { diffusivity = 0.05, conductivity = 1, start = 0 }
edges = { left = { type = "inlet", profile = "parabolic", speed = 0.666666667 }, bottom.heat_flux = 1 }
body = [{ shape = "rectangle", center = [30, 0], size = [62, 2], conductivity = 5 }]
line = [{ from = [35, 1], to = [35, 3] }])";
  Comparisons found;
  trial.run(trial.scene(text, {480, 24}), [&](const Monitor& monitor) {
    const Simulation& simulation = monitor.simulation();
    const double limit = trial.coarse ? 0.02 : 0.01;
    const double interface = along_wall(sample_surface(simulation, simulation.scene().bodies[0]),
                                        35, &PointFlow::temperature);
    found = {relative("drop across the fluid", interface - flow_at(simulation, {35, 3}).temperature,
                      1, limit),
             relative("interface over bulk",
                      interface - monitor.record().lines[0]["bulk_temperature"].last(), 26.0 / 35,
                      limit),
             relative("drop across the solid", flow_at(simulation, {35, 0}).temperature - interface,
                      0.2, limit),
             heat_imbalance(monitor)};
  });
  return found;
}

Comparisons heated_cylinder(const Trial& trial) {
  Comparisons found;
  for (const auto& [reynolds, lange] : {std::pair{40, 3.281}, {100, 5.128}}) {
    std::vector<std::string> settings{fmt::format("fluid.reynolds={}", reynolds),
                                      "run.disturbance=0"};
    if (trial.coarse && reynolds == 100) { // It sheds, and so takes several times as long.
      continue;
    }
    if (trial.coarse) {
      settings.insert(settings.end(), {"domain.cells=[192,96]", "body.cylinder.refine=1"});
    }
    trial.run("heated-cylinder", settings,
              [&, &at = reynolds, &fit = lange](const Monitor& monitor) {
                found.push_back(relative(fmt::format("Nusselt number at Re {}", at),
                                         monitor.statistics(monitor.bodies()[0]["nusselt"]).mean,
                                         fit, 0.03));
              });
  }
  return found;
}

Comparisons concentric_circles(const Trial& trial) {
  const std::string text = R"(
domain.size = [4.3, 4.3]
heat = { diffusivity = 1, conductivity = 1, start = 0 }
fluid.viscosity = 1
edges.left = "wall"
body = [{ shape = "circle", center = [2.13, 2.18], radius = 1, temperature = 1 },
        { shape = "circle", center = [2.13, 2.18], radius = 2, temperature = 0, inverted = true }])";
  Comparisons found;
  trial.run(trial.scene(text, {43, 43}), [&](const Monitor& monitor) {
    found = {relative("heat flow", monitor.bodies()[0]["heat_flow"].last(),
                      2 * std::numbers::pi / std::numbers::ln2, 0.01),
             heat_imbalance(monitor)};
  });
  // The order needs given grids, and a flow that has settled far beyond their error.
  std::vector<double> errors;
  for (const int cells : {trial.coarse ? 24 : 43, trial.coarse ? 96 : 172}) {
    const std::vector<std::string> settings{fmt::format("domain.cells=[{0},{0}]", cells),
                                            "run.until=1.6", "lattice.precision=fp64"};
    trial.run(parse_scene(text, "validation", settings), [&](const Monitor& monitor) {
      const Simulation& simulation = monitor.simulation();
      std::vector<LevelCell> fluid;
      for (int i = 0; i < cells * cells; ++i) {
        fluid.insert(fluid.end(), simulation.geometry().solid(i % cells, i / cells) ? 0 : 1,
                     {{i % cells, i / cells}});
      }
      const std::vector<CellSample> samples = simulation.fields().at_cells(fluid);
      double squares = 0;
      for (std::size_t i = 0; i < fluid.size(); ++i) {
        const Vec2 at = to_metres({double(fluid[i].cell.x), double(fluid[i].cell.y)},
                                  simulation.scene().cell_size());
        squares +=
            std::pow(samples[i].temperature - (1 - std::log2(length(at - Vec2{2.13, 2.18}))), 2);
      }
      errors.push_back(std::sqrt(squares / double(fluid.size())));
    });
  }
  found.push_back(
      absolute("order of the temperature's error", std::log2(errors[0] / errors[1]) / 2, 2, 0.2));
  return found;
}

Comparisons convection_onset(const Trial& trial) {
  constexpr std::array kRayleighs{1650.0, 1770.0};
  std::vector<double> rates;
  for (const double rayleigh : kRayleighs) {
    const std::string text =
        fmt::format(R"(
domain.size = [{}, 1]
fluid = {{ viscosity = 1, gravity = [0, {}] }}
heat = {{ diffusivity = 1, expansion = 0.01, start = 0.5 }}
edges = {{ left = "periodic", bottom.temperature = 1, top.temperature = 0 }}
run.until = 2)",
                    trial.coarse ? 2 : 2 * std::numbers::pi / 3.117, -100 * rayleigh);
    trial.run(trial.scene(text, {48, 24}), [&](const Monitor& monitor) {
      const auto [times, energies] = monitor.total("kinetic_energy").between(1);
      rates.push_back(std::log(energies.back() / energies.front()) /
                      (times.back() - times.front()));
    });
  }
  return {relative("critical Rayleigh number",
                   std::lerp(kRayleighs[0], kRayleighs[1], rates[0] / (rates[0] - rates[1])),
                   1707.76, 0.01)};
}

Comparisons heated_cavity(const Trial& trial) {
  Comparisons found;
  for (const auto& [rayleigh, published] : {std::pair{1e4, 2.2448}, {1e5, 4.5216}}) {
    const std::string text = fmt::format(R"(
domain.size = [1, 1]
fluid = {{ viscosity = 0.71, gravity = [0, {}] }}
heat = {{ prandtl = 0.71, expansion = 0.01, start = 0.5 }}
edges = {{ left.temperature = 1, right.temperature = 0 }})",
                                         -71 * rayleigh);
    trial.run(trial.scene(text, {48, 48}),
              [&, &at = rayleigh, &nusselt = published](const Monitor& monitor) {
                // The wall's own number is on half of the difference.
                found.push_back(relative(fmt::format("Nusselt number at Ra {:g}", at),
                                         monitor.record().walls[0]["nusselt"].last() / 2, nusselt,
                                         trial.coarse ? 0.03 : 0.01));
                found.push_back(heat_imbalance(monitor));
              });
  }
  return found;
}

} // namespace eddyline
