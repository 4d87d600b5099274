#include "app/cli/report.hpp"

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

/// Coarsest first, and without their halos.
Json levels_of(const Simulation& simulation) {
  Layout layout = simulation.levels().layout();
  std::ranges::stable_sort(layout, {}, &LevelLayout::depth);
  Json levels = Json::array();
  for (const LevelLayout& level : layout) {
    const auto [from, to] = level.box(simulation.scene());
    levels.push_back({{"cells", {level.core.width(), level.core.height()}},
                      {"from", {from.x, from.y}},
                      {"to", {to.x, to.y}}});
  }
  return levels;
}

Json to_json(const Simulation& simulation, const std::vector<PathSample>& samples, bool surface) {
  const Coefficients coefficients(simulation);
  Json json = Json::object();
  for (const PathSample& sample : samples) {
    json["distance"].push_back(sample.distance);
    json["x"].push_back(sample.at.x);
    json["y"].push_back(sample.at.y);
    if (surface) {
      json["cp"].push_back(coefficients.cp(sample.flow));
      json["cf"].push_back(coefficients.cf(sample.flow));
      if (simulation.scene().heat) {
        json["temperature"].push_back(sample.flow.temperature);
        json["heat_flux"].push_back(sample.flow.heat_flux);
        json["nusselt"].push_back(coefficients.nusselt(sample.flow));
      }
    } else {
      for (const PointFigure& figure : kPointFigures) {
        if (figure.is_sampled(simulation.scene())) {
          json[figure.name].push_back(sample.flow.*figure.of);
        }
      }
    }
  }
  return json;
}

namespace {

Json surface_json(const Simulation& simulation, const std::vector<PathSample>& samples,
                  const std::vector<Separation>& separations) {
  Json json = to_json(simulation, samples, true);
  Json& list = json["separation"] = Json::array();
  for (const auto& [distance, at] : separations) {
    list.push_back({{"distance", distance}, {"x", at.x}, {"y", at.y}});
  }
  return json;
}

void add_surfaces(Json& json, const Simulation& simulation) {
  for (const Body& body : simulation.scene().bodies) {
    if (!is_eraser(body)) {
      json["bodies"][body.name]["surface"] = surface_json(
          simulation, sample_surface(simulation, body), separations_on(simulation, body));
    }
  }
  for (int side = 0; side < kSides; ++side) {
    if (has_wall(simulation.scene(), side)) {
      json["walls"][kSideNames[side]]["surface"] =
          surface_json(simulation, sample_wall(simulation, side), separations_on(simulation, side));
    }
  }
}

} // namespace

void add_measurements(Json& json, const Monitor& monitor) {
  const Simulation& simulation = monitor.simulation();
  const auto statistics = [&](const Series& series) {
    const Statistics s = monitor.statistics(series);
    return Json{{"last", s.last},
                {"mean", s.mean},
                {"min", s.min},
                {"max", s.max},
                {"standard_error", monitor.standard_error(series)}};
  };
  for (const LoadList& list : kLoadLists) {
    Json& all = json[list.plural] = Json::object();
    for (const LoadHistory& loads : monitor.record().*list.histories) {
      Json& own = all[loads.name];
      for (std::size_t row = 0; row < kLoadFigures.size(); ++row) {
        if (is_recorded(kLoadFigures[row], loads.series[row])) {
          own[kLoadFigures[row].name] = statistics(loads.series[row]);
        }
      }
      const std::optional<double> strouhal = monitor.strouhal(loads);
      own["strouhal"] = strouhal ? Json(*strouhal) : Json();
      if (own.contains("power")) {
        own["frequency"] = monitor.frequency(loads).value_or(kNoValue);
      }
    }
  }
  json["probes"] = Json::object();

  for (const ProbeHistory& probe : monitor.probes()) {
    for (std::size_t row = 0; row < kPointFigures.size(); ++row) {
      if (kPointFigures[row].of != nullptr ? kPointFigures[row].is_sampled(simulation.scene())
                                           : simulation.scene().poisson.pressure) {
        json["probes"][probe.name][kPointFigures[row].name] = statistics(probe.series[row]);
      }
    }
  }
  for (const FlowList& list : kFlowLists) {
    Json& all = json[list.plural] = Json::object();
    for (const FlowHistory& flows : monitor.record().*list.histories) {
      for (std::size_t row = 0; row < kFlowFigures.size(); ++row) {
        if (is_recorded(kFlowFigures[row], flows.series[row])) {
          all[flows.name][kFlowFigures[row].name] = statistics(flows.series[row]);
        }
      }
    }
  }
  for (std::size_t row = 0; row < kFluidFigures.size() && simulation.scene().second_fluid; ++row) {
    json["second_fluid"][kFluidFigures[row].name] =
        statistics(monitor.record().second_fluid.series[row]);
  }
  json["internal"] = is_internal(simulation.scene());
  const FlowHistory* entry = monitor.flow_through(main_stream(simulation.scene()).entry);
  json["pressure_drop"] = entry != nullptr ? statistics((*entry)["pressure_drop"]) : Json();
  for (std::size_t i = 0; i < kTotalFigures.size(); ++i) {
    if (is_recorded(kTotalFigures[i], monitor.total(Total(i)))) {
      json["totals"][kTotalFigures[i].name] = statistics(monitor.total(Total(i)));
    }
  }
  json["average_from"] = monitor.window_start();
  json["settled"] = monitor.settling() != Settling::unsettled;
}

Json residuals_of(const SolveReport& solve) {
  return std::vector(solve.residuals.begin() + 1, solve.residuals.end());
}

Json factor_of(const SolveReport& solve) {
  const std::optional<double> factor = solve.convergence_factor();
  return factor ? Json(*factor) : Json();
}

Json details_of(const std::vector<Warning>& warnings) {
  Json details = Json::array();
  for (const Warning& each : warnings) {
    details.push_back(
        {{"kind", name_of(each.kind)}, {"subject", each.subject}, {"text", each.text()}});
  }
  return details;
}

std::vector<Warning> warnings_from(const Json& details) {
  constexpr const auto& kKinds = kNames<Warning::Kind>;
  std::vector<Warning> warnings;
  for (const Json& each : details) {
    const auto kind = std::ranges::find(kKinds, each.value("kind", "")) - kKinds.begin();
    warnings.push_back(
        {static_cast<Warning::Kind>(kind), each.value("subject", ""), each.value("text", "")});
  }
  return warnings;
}

std::string describe(const SolveReport& solve) {
  return fmt::format("{}{} after {}, at a relative residual of {:.3e}",
                     solve.converged() ? "" : "not converged: ", name_of(solve.outcome),
                     counted(solve.iterations(), "iteration"), solve.relative_residual());
}

void print_json_report(const Monitor& monitor, const RunResult& result, bool surfaces) {
  const Simulation& simulation = monitor.simulation();
  const Scene& scene = simulation.scene();
  const Totals& totals = simulation.status().totals;
  // A flow with non-finite cells has no totals; the finite rest would only mislead.
  const double sound = totals.broken > 0 ? kNoValue : 1;
  const double speed = sound * simulation.status().units.speed();
  const auto cells = static_cast<double>(simulation.geometry().grid().cells());
  Json json{
      {"status", result.status},
      {"steps", simulation.steps()},
      {"time", simulation.time()},
      {"backend", name_of(simulation.device().kind())},
      {"device", simulation.device().name()},
      {"scheme", name_of(simulation.status().scheme)},
      {"ranks", simulation.device().communicator().size()},
      {"mlups", result.mlups},
      {"state_hash", simulation.fields().state_hash()},
      {"cells", {scene.domain.nx, scene.domain.ny}},
      {"surroundings", name_of(scene.domain.surroundings)},
      {"levels", levels_of(simulation)},
      {"reynolds", scene.reynolds()},
      {"reference", {{"length", scene.reference.length}, {"speed", scene.reference.speed}}},
      {"lattice",
       {{"speed", scene.reference.speed / simulation.units().speed()},
        {"time_step", simulation.units().time()},
        {"tau", simulation.units().tau(scene.viscosity())},
        {"collision", name_of(regime_of(simulation.scene(), simulation.progress()).collision)},
        {"smagorinsky", regime_of(simulation.scene(), simulation.progress()).eddy.constant},
        {"precision", name_of(scene.precision())},
        {"bytes", result.lattice_bytes}}},
      {"solid_cells", simulation.geometry().solid_cells()},
      {"mass_drift", sound * simulation.status().mass_drift},
      {"max_speed", totals.peak_speed() * speed},
      {"mean_velocity", {totals.ux * speed / cells, totals.uy * speed / cells}}};
  if (scene.heat) {
    json["prandtl"] = prandtl(scene);
    json["rayleigh"] = rayleigh(scene);
  }
  if (scene.second_fluid) {
    const FluidNumbers numbers = fluid_numbers(scene);
    json.update(
        {{"weber", numbers.weber}, {"bond", numbers.bond}, {"capillary", numbers.capillary}});
  }
  add_measurements(json, monitor);
  for (const LineProbe& line : scene.lines) {
    if (Json& own = json["lines"][line.name]; monitor.is_current(simulation.time())) {
      own.update(to_json(simulation, sample_line(simulation, line), false));
    } else {
      own = Json();
    }
  }
  if (surfaces && monitor.is_current(simulation.time())) {
    add_surfaces(json, simulation);
  }
  if (const auto& solve = simulation.fields().poisson().report();
      solve && !simulation.divergence()) {
    json["poisson"] = {
        {"iterations", solve->iterations()}, {"relative_residual", solve->relative_residual()},
        {"converged", solve->converged()},   {"method", name_of(scene.poisson.last_method())},
        {"seconds", solve->seconds},         {"bytes", result.poisson_bytes},
        {"residuals", residuals_of(*solve)}, {"convergence_factor", factor_of(*solve)}};
  }
  std::vector<std::string> sentences = texts_of(result.warnings);
  sentences.insert(sentences.end(), result.errors.begin(), result.errors.end());
  json["warnings"] = sentences;
  json["warning_details"] = details_of(result.warnings);
  print_json(json);
}

void print_text_report(const Monitor& monitor, const RunResult& result) {
  const Simulation& simulation = monitor.simulation();
  const Scene& scene = simulation.scene();
  const int ranks = simulation.device().communicator().size();
  fmt::print("{} at step {}, t = {:.6g} s: {}x{} cells{}{}, Re {:.6g}, {} {}{} at {:.0f} MLUPS\n",
             result.status, simulation.steps(), simulation.time(), scene.domain.nx, scene.domain.ny,
             most_refinement(scene) > 0
                 ? fmt::format(", refined {} times", 1 << most_refinement(scene))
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
