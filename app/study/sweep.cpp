#include "app/study/sweep.hpp"

#include "app/drawing/chart.hpp"
#include "sim/error.hpp"
#include "sim/io/exports.hpp"
#include "sim/io/number_lines.hpp"
#include "sim/io/scene_file.hpp"
#include "sim/text.hpp"

#include <fstream>

namespace eddyline {
namespace {

/// At each `mark` that is outside brackets.
std::vector<std::string> split(std::string_view text, char mark) {
  std::vector<std::string> parts(1);
  int depth = 0;
  for (const char letter : text) {
    depth += static_cast<int>(letter == '[' || letter == '{') -
             static_cast<int>(letter == ']' || letter == '}');
    if (letter == mark && depth == 0) {
      parts.emplace_back();
    } else if (letter != ' ' || !parts.back().empty()) {
      parts.back() += letter;
    }
  }
  for (std::string& part : parts) {
    part.erase(part.find_last_not_of(' ') + 1);
  }
  return parts;
}

std::vector<std::string> values_of(std::string_view text) {
  const auto refuse = [&](std::string_view why) {
    throw InputError(fmt::format("cannot vary over {:?}: {}", text, why));
  };
  std::vector<std::string> values = split(text, ',');
  if (const std::vector<std::string> range = split(text, ':'); range.size() > 1) {
    std::vector<double> numbers(range.size());
    std::ranges::transform(range, numbers.begin(), [](const std::string& part) {
      return parse_number(part).value_or(kNoValue);
    });
    const double count =
        numbers.size() == 3 ? std::floor(((numbers[1] - numbers[0]) / numbers[2]) + 1e-9) + 1 : 0;
    if (!(count >= 1) || numbers[2] == 0) {
      refuse("write FROM:TO:STEP, with a step that leads from the one to the other");
    }
    values.resize(static_cast<std::size_t>(std::min(count, kMostCases + 1.0)));
    for (std::size_t i = 0; i < values.size(); ++i) {
      const double value = numbers[0] + (double(i) * numbers[2]);
      values[i] = fmt::format("{:.12g}", std::abs(value) < 1e-9 * std::abs(numbers[2]) ? 0 : value);
    }
  }
  if (values.size() > kMostCases) {
    refuse(fmt::format("the limit is {} cases", kMostCases));
  }
  if (std::ranges::count(values, "") > 0) {
    refuse("a value is missing");
  }
  return values;
}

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

std::filesystem::path journal_of(const std::filesystem::path& table) {
  return table.string() + ".resume";
}

ParameterSweep::ParameterSweep(const std::string& vary,
                               const std::function<Scene(const std::string&)>& scene_with)
    : key_(vary.substr(0, vary.find('='))) {
  if (key_.empty() || key_ == vary) {
    throw InputError("write what to vary as KEY=VALUES, such as body.wing.attack=-4:16:2");
  }
  for (const std::string& value : values_of(vary.substr(key_.size() + 1))) {
    try {
      cases_.push_back({value, scene_with(key_ + "=" + value)});
    } catch (const InputError& error) {
      cases_.push_back({value, std::nullopt, error.what()});
    }
  }
  if (std::ranges::none_of(cases_, [](const Case& each) { return each.scene.has_value(); })) {
    throw InputError(cases_.front().problem);
  }
  results_.resize(cases_.size());
}

bool ParameterSweep::run(const CaseRunner& runner, const std::filesystem::path& journal,
                         const std::function<void(const Json&)>& done) {
  // A result is filed under all that decides it, so that a changed scene is run afresh.
  const auto mark = [&](const Case& which) {
    return fmt::format("{:016x}", std::hash<std::string>{}(fmt::format(
                                      "{} {} {}", which.value, runner.most_steps.value_or(-1),
                                      which.scene ? format_scene(*which.scene) : "")));
  };
  Json kept = Json::parse(std::ifstream(journal), nullptr, false);
  kept = kept.is_object() ? kept : Json::object();
  for (std::size_t i = 0; i < cases_.size(); ++i) {
    results_[i] = kept.value(mark(cases_[i]), Json());
  }
  for (std::size_t i = 0; i < cases_.size(); ++i) {
    if (results_[i].is_object()) {
      continue;
    }
    const std::optional<Json> result = runner.run(cases_, i);
    if (!result) {
      return false;
    }
    results_[i] = *result;
    if (succeeded(*result)) {
      kept[mark(cases_[i])] = *result;
      AtomicFile out(journal);
      out.write(kept.dump(-1, ' ', false, Json::error_handler_t::replace));
      out.commit();
    }
    done(*result);
  }
  std::filesystem::remove(journal);
  return true;
}

std::vector<Json> ParameterSweep::results() const {
  std::vector<Json> over;
  std::ranges::copy_if(results_, std::back_inserter(over), &Json::is_object);
  return over;
}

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
