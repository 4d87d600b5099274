#include "app/cli/study/sweep.hpp"

#include "sim/core/error.hpp"
#include "sim/core/text.hpp"
#include "sim/system/number_lines.hpp"

namespace eddyline {
namespace {

/// Splits the text at each `mark` that is outside brackets.
std::vector<std::string> split(std::string_view text, char mark) {
  std::vector<std::string> parts(1);
  int depth = 0;
  for (const char letter : text) {
    depth += static_cast<int>(letter == '[' || letter == '{' || letter == '(') -
             static_cast<int>(letter == ']' || letter == '}' || letter == ')');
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
  std::vector<std::string> values;
  for (const std::string& item : split(text, ',')) {
    const std::vector<std::string> range = split(item, ':');
    if (range.size() == 1 || item.find('?') != std::string::npos) {
      values.push_back(item);
    } else {
      const auto number = [&](int i) {
        return range.size() == 3 ? parse_number(range[i]).value_or(kNoValue) : kNoValue;
      };
      const double from = number(0);
      const double step = number(2);
      const double steps = std::floor(((number(1) - from) / step) + 1e-9);
      if (!(steps >= (number(1) == from ? 0 : 1)) || step == 0) {
        refuse("write FROM:TO:STEP, with a step that leads from the one to the other");
      }
      for (std::size_t i = 0; double(i) <= steps && i <= kMostCases; ++i) {
        const double value = from + (double(i) * step);
        values.push_back(
            fmt::format("{:.12g}", std::abs(value) < 1e-9 * std::abs(step) ? 0 : value));
      }
    }
    if (values.size() > kMostCases) {
      refuse(fmt::format("the limit is {} cases", kMostCases));
    }
  }
  if (std::ranges::count(values, "") > 0) {
    refuse("a value is missing");
  }
  return values;
}

/// Rotating a body changes its height across the stream, which is the usual reference length. The
/// coefficients at different angles are comparable only if they use the same length.
bool turns_a_body(std::string_view key) {
  key = key.substr(0, key.find_last_not_of(" \t") + 1);
  return key.ends_with(".angle") || key.ends_with(".attack") || key.ends_with(".deflection");
}

} // namespace

ParameterSweep::ParameterSweep(std::span<const std::string> vary, const SceneWith& scene_with) {
  std::vector<std::vector<std::string>> combinations(1);
  for (const std::string& each : vary) {
    const std::string key = each.substr(0, each.find('='));
    if (key.empty() || key == each) {
      throw InputError("write what to vary as KEY=VALUES, such as body.wing.attack=-4:16:2");
    }
    if (std::ranges::count(keys_, key) > 0) {
      throw InputError(fmt::format("{} is varied twice", key));
    }
    keys_.push_back(key);
    const std::vector<std::string> values = values_of(each.substr(key.size() + 1));
    if (combinations.size() * values.size() > kMostCases) {
      throw InputError(
          fmt::format("these keys have more combinations than the limit of {} cases", kMostCases));
    }
    for (const std::vector<std::string>& start : std::exchange(combinations, {})) {
      for (const std::string& value : values) {
        combinations.emplace_back(start).push_back(value);
      }
    }
  }
  std::vector<std::string> fixed;
  if (std::ranges::any_of(keys_, turns_a_body)) {
    fixed.push_back(fmt::format("reference.length={:.17e}", scene_with({}).reference.length));
  }
  for (const std::vector<std::string>& values : combinations) {
    std::vector<std::string> assignments = fixed;
    for (std::size_t i = 0; i < values.size(); ++i) {
      assignments.push_back(keys_[i] + "=" + values[i]);
    }
    Case& which = cases_.emplace_back(values);
    try {
      which.scene = scene_with(assignments);
    } catch (const InputError& error) {
      which.problem = error.what();
    }
  }
  if (std::ranges::none_of(cases_, [](const Case& each) { return each.scene.has_value(); })) {
    throw InputError(cases_.front().problem);
  }
  results_.resize(cases_.size());
}

void ParameterSweep::share_grid(CellBudget budget) {
  std::vector<Scene*> scenes;
  for (Case& which : cases_) {
    if (which.scene && which.scene->domain.automatic) {
      scenes.push_back(&*which.scene);
      refine_within(*which.scene, budget);
    }
  }
  std::ranges::sort(scenes, {}, [](const Scene* scene) {
    return std::tuple{scene->domain.size.x, scene->domain.size.y, finest_cell_size(*scene),
                      scene->cell_size()};
  });
  for (std::size_t i = 1; i < scenes.size(); ++i) {
    if (scenes[i]->domain.size == scenes[i - 1]->domain.size) {
      adopt_grid(*scenes[i], *scenes[i - 1]);
    }
  }
}

void ParameterSweep::adopt(std::size_t index, Json result) {
  const std::optional<Scene>& scene = cases_[index].scene;
  result["reference_length"] = scene ? Json(scene->reference.length) : Json();
  if (scene && succeeded(result)) {
    result["reference_speed"] = scene->reference.speed;
  }
  for (std::size_t i = 0; i < keys_.size(); ++i) {
    result["values"][keys_[i]] = typed_value(cases_[index].values[i]);
  }
  results_[index] = std::move(result);
}

std::string ParameterSweep::title_of(const Case& which) const {
  std::string title;
  for (std::size_t i = 0; i < keys_.size(); ++i) {
    title += fmt::format("{}{} = {}", title.empty() ? "" : ", ", keys_[i], which.values[i]);
  }
  return title;
}

std::vector<Json> ParameterSweep::results() const {
  std::vector<Json> over;
  std::ranges::copy_if(results_, std::back_inserter(over), &Json::is_object);
  return over;
}

} // namespace eddyline
