#include "app/cli/measurements.hpp"

namespace eddyline {

Json to_json(const Scene& scene, const std::vector<PathSample>& samples, bool surface) {
  Json json = Json::object();
  for (const PathSample& sample : samples) {
    json["distance"].push_back(sample.distance);
    json["x"].push_back(sample.at.x);
    json["y"].push_back(sample.at.y);
    if (surface) {
      json["cp"].push_back(pressure_coefficient(scene, sample.flow.pressure));
    } else {
      for (const PointFigure& figure : kPointFigures) {
        if (figure.of != nullptr) {
          json[figure.name].push_back(sample.flow.*figure.of);
        }
      }
    }
  }
  return json;
}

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
  json["bodies"] = Json::object();
  json["probes"] = Json::object();
  json["lines"] = Json::object();
  for (const BodyHistory& body : monitor.bodies()) {
    for (std::size_t row = 0; row < kBodyFigures.size(); ++row) {
      json["bodies"][body.name][kBodyFigures[row].name] = statistics(body.series[row]);
    }
    const std::optional<double> strouhal = monitor.strouhal(body);
    json["bodies"][body.name]["strouhal"] = strouhal ? Json(*strouhal) : Json();
  }
  for (const ProbeHistory& probe : monitor.probes()) {
    for (std::size_t row = 0; row < kPointFigures.size(); ++row) {
      if (kPointFigures[row].of != nullptr || simulation.scene().poisson.pressure) {
        json["probes"][probe.name][kPointFigures[row].name] = statistics(probe.series[row]);
      }
    }
  }
  for (const LineProbe& line : simulation.scene().lines) {
    json["lines"][line.name] =
        monitor.is_current(simulation.time())
            ? to_json(simulation.scene(), sample_line(simulation, line), false)
            : Json();
  }
  for (std::size_t i = 0; i < kTotalFigures.size(); ++i) {
    json["totals"][kTotalFigures[i].name] = statistics(monitor.total(Total(i)));
  }
  json["average_from"] = monitor.window_start();
  json["settled"] = monitor.settling() != Settling::unsettled;
}

Json details_of(const std::vector<Warning>& warnings) {
  Json details = Json::array();
  for (const auto& [kind, subject, text] : warnings) {
    details.push_back({{"kind", name_of(kind)}, {"subject", subject}, {"text", text}});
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
  return fmt::format("{}{} after {} iterations, at a relative residual of {:.3e}",
                     solve.converged() ? "" : "not converged: ", name_of(solve.outcome),
                     solve.iterations(), solve.relative_residual());
}

} // namespace eddyline
