#include "app/cli/study/grid_study.hpp"

#include "app/cli/study/measured.hpp"
#include "sim/run/choices/grid_choice.hpp"
#include "sim/scene/heat.hpp"
#include "sim/scene/validate.hpp"

namespace eddyline {

Extrapolation extrapolate(const std::array<double, 3>& columns,
                          const std::array<double, 3>& values) {
  constexpr double kLowestOrder = 0.5, kHighestOrder = 8, kFormalOrder = 2, kSafety = 1.25;
  const double first = values[1] - values[0];
  const double second = values[2] - values[1];
  // The ratio of the first change to the second, if the error is of this order in the cell size.
  const auto ratio_at = [&](double order) {
    return (std::pow(columns[1] / columns[0], order) - 1) /
           (1 - std::pow(columns[1] / columns[2], order));
  };
  if (!(first / second >= ratio_at(kLowestOrder))) {
    const auto [least, most] = std::ranges::minmax(values);
    return {std::nullopt, values[2], 1.5 * (most - least)};
  }
  double low = kLowestOrder;
  for (double high = kHighestOrder; high - low > 1e-9;) {
    (ratio_at((low + high) / 2) < first / second ? low : high) = (low + high) / 2;
  }
  const auto rest = [&](double order) {
    return second / (std::pow(columns[2] / columns[1], order) - 1);
  };
  // An order above the method's formal order is chance, and must not reduce the uncertainty.
  const double expected = std::max(std::abs(second), std::abs(first) / ratio_at(kFormalOrder));
  const double unsure =
      expected / (std::pow(columns[2] / columns[1], std::min(low, kFormalOrder)) - 1);
  return {low, values[2] + rest(low), kSafety * unsure};
}

std::vector<Case> grid_cases(const Scene& scene) {
  if (scene.bodies.empty() && scene.probes.empty() && scene.openings.empty() &&
      !is_internal(scene) && !has_sources(scene) && !scene.second_fluid) {
    throw InputError("a grid study needs a body, a probe, a pipe's flow, a heat flow or a second "
                     "fluid to measure");
  }
  // If possible, columns and rows are scaled by the same factor, so the domain keeps its shape.
  const int common = std::gcd(scene.domain.nx, scene.domain.ny);
  const int parts = common >= 2 ? common : scene.domain.nx;
  std::vector<Case> cases;
  Collision collision{};
  for (const int count : {std::max(2 * parts / 3, 1), parts, ((3 * parts) + 1) / 2}) {
    Scene next = scene;
    fix_grid(next);
    if (common >= 2) {
      set_columns(next, scene.domain.nx / parts * count);
    } else if (count != parts) {
      set_cell_size(next, scene.domain.size.x / count);
    }
    if (cases.empty()) { // The error follows a power law only if all grids use one collision.
      collision = regime_of(next, survey_passage(next, effort_for_grid(next)), {}).collision;
    }
    next.lattice.collision = collision;
    cases.push_back({{fmt::format("[{},{}]", next.domain.nx, next.domain.ny)}, next});
  }
  return cases;
}

Json compare_grids(const std::vector<Json>& results) {
  Json comparison = Json::object();
  if (results.size() != kStudiedGrids || !std::ranges::all_of(results, succeeded)) {
    return comparison;
  }
  const auto across = [&](const Json::json_pointer& path) {
    std::array<double, 3> values{};
    std::ranges::transform(results, values.begin(), [&](const Json& result) {
      return result.contains(path) && result[path].is_number() ? result[path].get<double>()
                                                               : kNoValue;
    });
    return values;
  };
  for (const char* list : {"bodies", "groups", "probes", "openings", "lines"}) {
    comparison[list] = Json::object();
  }
  for (const Measured& thing : measured_in(results[0])) {
    const Json& figures = results[0][thing.place()];
    for (const auto& [figure, value] : figures.items()) {
      const Json::json_pointer path = thing.place() / figure;
      const std::array<double, 3> values = across(value.is_object() ? path / "mean" : path);
      const bool of_heat = figure == "heat_flow" || figure == "nusselt";
      if (std::isfinite(values[0] + values[1] + values[2]) &&
          (thing.kind != "edge" || results[0]["internal"].get<bool>()) &&
          (of_heat ? values[2] != 0 : thing.kind != "wall")) {
        const Extrapolation trend = extrapolate(across(Json::json_pointer("/cells/0")), values);
        comparison[thing.place().parent_pointer()][thing.place().back()][figure] = {
            {"values", values},
            {"order", trend.order ? Json(*trend.order) : Json()},
            {"extrapolated", trend.value},
            {"uncertainty", trend.uncertainty}};
      }
    }
  }
  return comparison;
}

std::vector<std::array<std::string, 6>> grid_table(const Json& comparison) {
  std::vector<std::array<std::string, 6>> rows;
  for (const Measured& thing : measured_in(comparison)) {
    const std::string& name = thing.name.empty() ? thing.kind : thing.name;
    const Json& figures = comparison[thing.place()];
    for (const auto& [figure, trend] : figures.items()) {
      const auto value = [&](int i) {
        return fmt::format("{:.4g}", trend["values"][i].get<double>());
      };
      rows.push_back(
          {fmt::format("{} {}", name, figure), value(0), value(1), value(2),
           trend["order"].is_null() ? "none" : fmt::format("{:.1f}", trend["order"].get<double>()),
           fmt::format("{:.4g} ± {:.2g}", trend["extrapolated"].get<double>(),
                       trend["uncertainty"].get<double>())});
    }
  }
  return rows;
}

} // namespace eddyline
