#include "app/cli/summary.hpp"

#include "app/figures/numbers.hpp"
#include "sim/scene/two_fluids.hpp"

namespace eddyline {
namespace {

std::string spread(const Monitor& monitor, const Series& series) {
  const Statistics s = monitor.statistics(series);
  const double error = monitor.standard_error(series);
  const bool matters = error > 1e-4 * std::max(s.max, -s.min);
  return fmt::format("{:.5g}{} ({:.5g} to {:.5g})", s.mean,
                     matters ? fmt::format(" ± {:.2g}", error) : "", s.min, s.max);
}

void print_loads(const Monitor& monitor, const LoadHistory& loads, std::string_view kind) {
  const auto mean = [&](FigureIn<kLoadFigures> figure) {
    return monitor.statistics(loads[figure]).mean;
  };
  const std::optional<double> strouhal = monitor.strouhal(loads);
  fmt::print("  {}{}\n    cd {}\n    cl {}\n    cm {}\n    {}\n", loads.name, kind,
             spread(monitor, loads["cd"]), spread(monitor, loads["cl"]),
             spread(monitor, loads["cm"]),
             strouhal ? fmt::format("Strouhal number {:.4g}", *strouhal) : "no shedding found");
  fmt::print("    of the mean cd, {} is pressure and {} friction\n",
             plain_number(mean("cd_pressure")), plain_number(mean("cd_friction")));
  fmt::print("    mean force ({}, {}) N and moment {} N m, for a depth of {} m\n",
             plain_number(mean("fx")), plain_number(mean("fy")), plain_number(mean("moment")),
             plain_number(monitor.simulation().scene().domain.depth));
  if (const std::optional<double> frequency = monitor.frequency(loads)) {
    fmt::print("    it swings at {:.4g} Hz\n", *frequency);
  }
}

/// The figures of heat, dye, motion and two fluids, of all that has any.
void print_scalars(const Monitor& monitor) {
  const auto print = [&]<const auto & Table>(const Histories<Table>& histories,
                                             std::string_view kind) {
    std::string lines;
    for (std::size_t row = 0; row < Table.size(); ++row) {
      const Statistics s = monitor.statistics(histories.series[row]);
      if (Table[row].optional && (s.min < 0 || s.max > 0) && Table[row].name != "p_poisson") {
        const std::string_view unit = Table[row].unit == kDegrees
                                          ? temperature_unit(monitor.simulation().scene())
                                          : Table[row].unit;
        lines += fmt::format("    {} {}{}{}\n", Table[row].name,
                             spread(monitor, histories.series[row]), unit.empty() ? "" : " ", unit);
      }
    }
    if (!lines.empty()) {
      fmt::print("  {}\n{}",
                 histories.name.empty() ? std::string(kind)
                                        : fmt::format("{} ({})", histories.name, kind),
                 lines);
    }
  };
  for (const LoadList& list : kLoadLists) {
    for (const LoadHistory& loads : monitor.record().*list.histories) {
      print(loads, list.kind);
    }
  }
  for (const FlowList& list : kFlowLists) {
    for (const FlowHistory& flows : monitor.record().*list.histories) {
      print(flows, list.kind);
    }
  }
  for (const ProbeHistory& probe : monitor.probes()) {
    print(probe, "probe");
  }
  print(monitor.record().second_fluid, "second fluid");
}

/// In an internal flow, the edges are shown too.
void print_flows(const Monitor& monitor, bool internal) {
  const Scene& scene = monitor.simulation().scene();
  const double inflow = mean_inflow(monitor);
  for (const FlowList& list : kFlowLists) {
    for (const FlowHistory& flows : monitor.record().*list.histories) {
      const double mean = monitor.statistics(flows["flow_rate"]).mean;
      const bool line = list.histories == &Record::lines;
      if (internal || list.histories != &Record::edges) {
        fmt::print("  {} ({})\n    flow rate {} m³/s{}\n    pressure  {} Pa\n", flows.name,
                   list.kind, spread(monitor, flows["flow_rate"]),
                   internal && !line && inflow > 0
                       ? fmt::format(": {:.2f} % of the flow {}", 100 * std::abs(mean) / inflow,
                                     mean > 0 ? "enters here" : "leaves here")
                       : "",
                   spread(monitor, flows["pressure"]));
      }
    }
  }
  if (const FlowHistory* entry = monitor.flow_through(main_stream(scene).entry);
      internal && entry != nullptr) {
    fmt::print("  pressure drop {} Pa, for a depth of {} m\n",
               spread(monitor, (*entry)["pressure_drop"]), plain_number(scene.domain.depth));
  }
}

} // namespace

void print_summary(const Monitor& monitor, const RunResult& result) {
  const Simulation& simulation = monitor.simulation();
  const Scene& scene = simulation.scene();
  const int ranks = simulation.device().communicator().size();
  fmt::print("{} at step {}, t = {:.6g} s: {}x{} cells{}{}, Re {:.6g}, {} {}{} at {:.0f} MLUPS\n",
             result.status, simulation.steps(), simulation.time(), scene.domain.nx, scene.domain.ny,
             most_refinement(scene) > 0
                 ? fmt::format(", and {} times finer ones", 1 << most_refinement(scene))
                 : "",
             scene.in_open_air() ? ", open air" : "", scene.reynolds(),
             name_of(simulation.device().kind()), name_of(simulation.status().scheme),
             ranks > 1 ? fmt::format(" on {} ranks", ranks) : "", result.mlups);
  if (const auto& solve = simulation.fields().poisson().report();
      solve && scene.poisson.pressure && !simulation.divergence()) {
    fmt::print("pressure by {}: {}\n", name_of(scene.poisson.method), describe(*solve));
  }
  if (!monitor.is_current(simulation.time())) {
    return;
  }
  double in = 0;
  double out = 0;
  for (const Total edge :
       {Total("flux_left"), Total("flux_right"), Total("flux_bottom"), Total("flux_top")}) {
    const double flux = monitor.statistics(monitor.total(edge)).mean;
    (flux < 0 ? in : out) += std::abs(flux);
  }
  const bool internal = is_internal(scene);
  if (!simulation.divergence() && !internal &&
      std::ranges::any_of(scene.edges, is_open, &Edge::type)) {
    fmt::print("mean flow through the edges: {:.5g} in, {:.5g} out, in kg/(m s)\n", in, out);
  }
  if (simulation.divergence() ||
      (!internal && monitor.bodies().empty() && monitor.probes().empty() &&
       scene.openings.empty() && scene.lines.empty() && !scene.heat && !scene.second_fluid)) {
    return;
  }
  fmt::print("mean ± its standard error (least to most) from t = {:.6g} s:\n",
             std::min(monitor.window_start(), simulation.time()));
  print_flows(monitor, internal);
  for (const LoadHistory& body : monitor.bodies()) {
    if (!internal ||
        !is_pipe_wall(scene, *std::ranges::find(scene.bodies, body.name, &Body::name))) {
      print_loads(monitor, body, "");
    }
  }
  for (const LoadHistory& group : monitor.record().groups) {
    print_loads(monitor, group, " (group)");
  }
  for (const ProbeHistory& probe : monitor.probes()) {
    fmt::print("  {}\n    ux {} m/s\n    uy {} m/s\n    p  {} Pa\n", probe.name,
               spread(monitor, probe["ux"]), spread(monitor, probe["uy"]),
               spread(monitor, probe["p"]));
    if (scene.poisson.pressure) {
      fmt::print("    p  {} Pa by the Poisson solve\n", spread(monitor, probe["p_poisson"]));
    }
  }
  if (scene.heat) {
    fmt::print("heat at Pr {:.4g}{}, from {:.5g} to {:.5g} {}; flows are into the fluid, for a "
               "depth of {} m:\n",
               prandtl(scene),
               rayleigh(scene) > 0 ? fmt::format(" and Ra {:.4g}", rayleigh(scene)) : "",
               monitor.total("min_temperature").last(), monitor.total("max_temperature").last(),
               temperature_unit(scene), plain_number(scene.domain.depth));
  } else if (scene.dye && !(scene.probes.empty() && scene.lines.empty())) {
    fmt::print("dye:\n");
  } else if (const FluidNumbers numbers = fluid_numbers(scene); scene.second_fluid) {
    fmt::print("two fluids{}:\n", std::isfinite(numbers.weber)
                                      ? fmt::format(" at We {:.4g}, Bo {:.4g} and Ca {:.4g}",
                                                    numbers.weber, numbers.bond, numbers.capillary)
                                      : " with no surface tension");
  }
  print_scalars(monitor);
}

} // namespace eddyline
