#include "app/cli/study/sweep_summary.hpp"

#include "app/cli/study/sweep_plots.hpp"
#include "app/results/report.hpp"

#include <fmt/ranges.h>

namespace eddyline {
namespace {

/// The first columns of a row: the varied values, and the status.
std::string row_start(const Json& result) {
  std::string text;
  for (const Json& value : result["values"]) {
    text += fmt::format("{:<21} ", json_text(value));
  }
  return fmt::format("{}{:<11}", text, result["status"].get<std::string>());
}

std::string mean_of(const Json& figures, const std::string& figure) {
  const double mean = mean_among(figures, figure);
  return std::isnan(mean) ? "-" : fmt::format("{:.5g}", mean);
}

bool has_figure(const Json& figures, std::string_view figure) {
  return std::abs(mean_among(figures, std::string(figure))) > 0;
}

/// A row for each thing that has any of these figures, and a column for each that some thing has.
void print_figures(const ParameterSweep& sweep, std::span<const std::string_view> wanted) {
  const std::vector<Json> results = sweep.results();
  std::vector<std::string_view> figures;
  std::ranges::copy_if(wanted, std::back_inserter(figures), [&](std::string_view figure) {
    return std::ranges::any_of(results, [&](const Json& result) {
      return std::ranges::any_of(measured_in(result), [&](const Measured& thing) {
        return has_figure(result[thing.place()], figure);
      });
    });
  });
  std::string rows;
  for (const Json& result : results) {
    for (const Measured& thing : measured_in(result)) {
      std::vector<std::string> means(figures.size());
      std::ranges::transform(figures, means.begin(), [&](std::string_view figure) {
        return mean_of(result[thing.place()], std::string(figure));
      });
      if (std::ranges::any_of(figures, [&](std::string_view figure) {
            return has_figure(result[thing.place()], figure);
          })) {
        rows += fmt::format("{}{:<14}{:>22}\n", row_start(result),
                            thing.name.empty() ? thing.kind : thing.name, fmt::join(means, ""));
      }
    }
  }
  if (!rows.empty()) {
    const auto has_scene = [](const Case& each) { return each.scene.has_value(); };
    const Scene& scene = std::ranges::find_if(sweep.cases(), has_scene)->scene.value();
    std::vector<std::string> headings(figures.size());
    std::ranges::transform(figures, headings.begin(), [&](std::string_view figure) {
      return heading_of(std::string(figure), scene);
    });
    fmt::print("\n{:<21} {:<11}{:<14}{:>22}\n{}", fmt::join(sweep.keys(), " "), "status", "of",
               fmt::join(headings, ""), rows);
  }
}

void print_internal_sweep(const ParameterSweep& sweep) {
  constexpr std::string_view kRow = "{}{:<14}{:>17}{:>14}{:>14}\n";
  fmt::print(kRow, fmt::format("{:<21} {:<11}", fmt::join(sweep.keys(), " "), "status"), "port",
             "flow rate, m³/s", "pressure, Pa", "drop, Pa");
  for (const Json& result : sweep.results()) {
    for (const FlowList& list : kFlowLists) {
      const Json sections = result.value(list.plural, Json::object());
      for (const auto& [name, section] : sections.items()) {
        fmt::print(kRow, row_start(result), name, mean_of(section, "flow_rate"),
                   mean_of(section, "pressure"), mean_of(section, "pressure_drop"));
      }
    }
    if (!succeeded(result)) {
      fmt::print("{}\n", row_start(result));
    }
  }
}

void print_main_figures(const ParameterSweep& sweep) {
  if (std::ranges::all_of(sweep.cases(), [](const Case& each) {
        return !each.scene || is_internal(*each.scene);
      })) {
    return print_internal_sweep(sweep);
  }
  const bool probed = std::ranges::all_of(sweep.cases(), [](const Case& each) {
    return !each.scene || (each.scene->bodies.empty() && !each.scene->probes.empty());
  });
  const auto keys = probed ? words("ux", "uy", "p") : words("cd", "cl", "cm");
  fmt::print("{:<21} {:<11}{:<14}{:>10}{:>10}{:>10}{:>10}{:>13}\n", fmt::join(sweep.keys(), " "),
             "status", probed ? "probe" : "body", keys[0], keys[1], keys[2],
             probed ? "" : "Strouhal", "ref. length");
  const auto figure = [](const Json& value) {
    return value.is_number() ? fmt::format("{:.4f}", value.get<double>()) : "-";
  };
  for (const Json& result : sweep.results()) {
    const std::string start = row_start(result);
    const Json& length = result["reference_length"];
    const std::string end = length.is_number() ? fmt::format("{:.5g}", length.get<double>()) : "-";
    Json bodies = result.value(probed ? "probes" : "bodies", Json::object());
    const Json groups = result.value("groups", Json::object());
    for (const auto& [name, group] : groups.items()) {
      bodies["group " + name] = group;
    }
    for (const auto& [name, body] : bodies.items()) {
      fmt::print("{}{:<14}{:>10}{:>10}{:>10}{:>10}{:>13}\n", start, name,
                 figure(body[keys[0]]["mean"]), figure(body[keys[1]]["mean"]),
                 figure(body[keys[2]]["mean"]), probed ? "" : figure(body["strouhal"]), end);
    }
    if (bodies.empty()) {
      fmt::print("{}{:>67}\n", start, end);
    }
  }
}

} // namespace

void print_sweep(const ParameterSweep& sweep) {
  print_main_figures(sweep);
  print_figures(sweep, words("heat_flow", "nusselt", "temperature"));
  print_figures(sweep, words("bulk_temperature", "mixing"));
  print_figures(sweep, words("amplitude", "swing", "frequency", "power", "omega"));
  print_figures(sweep, words("area", "perimeter"));
}

} // namespace eddyline
