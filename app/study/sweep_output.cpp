// A sweep's table and plots.
#include "app/drawing/chart.hpp"
#include "app/study/sweep.hpp"
#include "sim/io/exports.hpp"
#include "sim/system/files.hpp"
#include "sim/text.hpp"

namespace eddyline {
namespace {

/// The figures of a result that go in the table, by heading.
Json columns_of(const Json& result) {
  Json columns = Json::object();
  for (const auto& [list, kind] : {std::pair{"bodies", "body"}, {"probes", "probe"}}) {
    const Json items = result.value(list, Json::object());
    for (const auto& [name, figures] : items.items()) {
      for (const auto& [figure, value] : figures.items()) {
        const std::string heading = fmt::format("{}.{}.{}", kind, name, figure);
        columns[heading] = value.is_object() ? value["mean"] : value;
        if (figure == "cd" || figure == "cl") {
          columns[heading + ".min"] = value["min"];
          columns[heading + ".max"] = value["max"];
        }
      }
    }
  }
  return columns;
}

std::string cell(const Json& value) {
  if (value.is_number()) {
    return std::isfinite(value.get<double>()) ? fmt::format("{}", value.get<double>()) : "";
  }
  return value.is_null() ? ""
                         : csv_text(value.is_string() ? value.get<std::string>() : value.dump());
}

} // namespace

void ParameterSweep::save(const std::filesystem::path& file) const {
  if (lowercase(file.extension()) != ".csv") {
    save_png(draw_chart(plots()), file);
    return;
  }
  Json headings = Json::object();
  for (const Json& result : results()) {
    headings.update(columns_of(result));
  }
  std::string text = csv_text(key_) + ",status,time";
  for (const auto& [heading, unused] : headings.items()) {
    text += "," + csv_text(heading);
  }
  text += ",error\n";
  for (const Json& result : results()) {
    const Json columns = columns_of(result);
    text += fmt::format("{},{},{}", cell(result["value"]), cell(result["status"]),
                        cell(result.value("time", Json())));
    for (const auto& [heading, unused] : headings.items()) {
      text += "," + cell(columns.value(heading, Json()));
    }
    text += "," + cell(result.value("error", Json())) + "\n";
  }
  AtomicFile out(file);
  out.write(text);
  out.commit();
}

std::vector<Plot> ParameterSweep::plots() const {
  constexpr std::size_t kMostTraces = 4;
  const std::vector<Json> over = results();
  const bool numeric =
      std::ranges::all_of(over, [](const Json& result) { return result["value"].is_number(); });
  // With no `against`, it is against what is varied.
  const auto plot = [&](const char* title, const char* list, const char* figure,
                        const char* against = nullptr) {
    Plot made{title, against != nullptr ? against : (numeric ? key_ : "case"), {}, false, true};
    for (std::size_t i = 0; i < over.size(); ++i) {
      const Json items = over[i].value(list, Json::object());
      const Json varied = numeric ? over[i]["value"] : Json(i + 1);
      for (const auto& [name, figures] : items.items()) {
        const Json& x = against != nullptr ? figures[against]["mean"] : varied;
        const Json& y = figures[figure]["mean"];
        auto trace = std::ranges::find(made.traces, name, &Trace::label);
        if (trace == made.traces.end() && made.traces.size() < kMostTraces) {
          trace = made.traces.insert(trace, {name, {}, {}});
        }
        if (trace != made.traces.end() && x.is_number() && y.is_number() &&
            std::isfinite(x.get<double>() + y.get<double>())) {
          trace->x.push_back(x);
          trace->y.push_back(y);
        }
      }
    }
    return made;
  };
  if (Plot lift = plot("Lift, cl", "bodies", "cl"); !lift.traces.empty()) {
    return {std::move(lift), plot("Drag, cd", "bodies", "cd"),
            plot("Polar: cl against cd", "bodies", "cl", "cd")};
  }
  return {plot("Pressure, Pa", "probes", "p"), plot("ux, m/s", "probes", "ux")};
}

} // namespace eddyline
