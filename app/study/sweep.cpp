#include "app/study/sweep.hpp"

#include "sim/error.hpp"
#include "sim/io/scene_file.hpp"
#include "sim/measure/series.hpp"
#include "sim/system/files.hpp"
#include "sim/system/number_lines.hpp"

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

} // namespace eddyline
