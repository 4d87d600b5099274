#include "app/results/report.hpp"

#include "app/figures/numbers.hpp"
#include "sim/scene/two_fluids.hpp"

namespace eddyline {
namespace {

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

Json report_of(const Monitor& monitor, const RunResult& result, bool surfaces) {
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
  return json;
}

} // namespace eddyline
