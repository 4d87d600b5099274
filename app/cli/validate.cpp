#include "app/cli/options.hpp"
#include "app/cli/progress_bar.hpp"
#include "app/results/json.hpp"
#include "sim/core/error.hpp"
#include "sim/validation/validation.hpp"

#include <fmt/ranges.h>

#include <optional>

namespace eddyline {
namespace {

std::vector<ValidationCase> named_cases(const std::vector<std::string>& names) {
  std::vector<ValidationCase> cases;
  std::vector<std::string_view> known;
  std::ranges::transform(validation_cases(), std::back_inserter(known), &ValidationCase::name);
  for (const std::string& name : names) {
    // A family's name, such as cavity, stands for all its cases.
    const std::size_t before = cases.size();
    const bool exact = std::ranges::find(known, name) != known.end();
    std::ranges::copy_if(
        validation_cases(), std::back_inserter(cases), [&](const ValidationCase& each) {
          return exact ? each.name == name : each.name.starts_with(name + "-") && !each.heavy;
        });
    if (cases.size() == before) {
      throw InputError(
          fmt::format("there is no case named {}; the cases are {}", name, fmt::join(known, ", ")));
    }
  }
  return cases;
}

void print_row(std::string_view name, const Comparison& c) {
  const auto amount = [&](double value) {
    return c.relative ? fmt::format("{:.2f} %", 100 * value) : fmt::format("{:.2g}", value);
  };
  fmt::print("{:<26}{:<40}{:>12.6g}{:>12.6g}{:>10}{:>9}  {}\n", name, c.quantity, c.measured,
             c.reference, amount(c.error), amount(c.limit), c.passed() ? "ok" : "MISS");
  static_cast<void>(std::fflush(stdout));
}

Comparisons run_case(const ValidationCase& which, Trial trial) {
  // The runs of a case differ in length, so each has its own bar and its own clock.
  std::optional<ProgressBar> bar;
  int runs = 0;
  trial.progress = [&](double share) {
    if (share >= 1) {
      bar.reset();
      return;
    }
    if (!bar) {
      bar.emplace(fmt::format("{}, run {}", which.name, ++runs));
    }
    bar->show(share);
  };
  try {
    return which.run(trial);
  } catch (const InputError&) {
    throw;
  } catch (const std::runtime_error& error) {
    say(fmt::format("error: {}: {}", which.name, error.what()));
    return {absolute("did not finish", kNoValue, 0, 0)};
  }
}

} // namespace

int validate_command(const Options& options) {
  std::vector<ValidationCase> cases = named_cases(options.cases);
  const Trial trial{open_device(options.backend), options.coarse, options.overrides};
  for (const ValidationCase& each :
       options.cases.empty() ? validation_cases() : std::span<ValidationCase>()) {
    if (!each.heavy || (trial.device->kind() == DeviceKind::cuda && !options.coarse)) {
      cases.push_back(each);
    } else if (!options.coarse) {
      say(fmt::format("leaving out {}, which needs a GPU; name it to run it anyway", each.name));
    }
  }

  if (!options.json) {
    fmt::print("{:<26}{:<40}{:>12}{:>12}{:>10}{:>9}\n", "case", "quantity", "measured", "reference",
               "error", "limit");
  }
  Json json{{"passed", true},
            {"backend", name_of(trial.device->kind())},
            {"device", trial.device->name()}};
  for (const ValidationCase& each : cases) {
    for (const Comparison& c : run_case(each, trial)) {
      json["passed"] = json["passed"].get<bool>() && c.passed();
      json["cases"][std::string(each.name)].push_back({{"quantity", c.quantity},
                                                       {"measured", c.measured},
                                                       {"reference", c.reference},
                                                       {"error", c.error},
                                                       {"limit", c.limit},
                                                       {"relative", c.relative},
                                                       {"passed", c.passed()}});
      if (!options.json) {
        print_row(each.name, c);
      }
    }
  }
  if (options.json) {
    print_json(json);
  }
  return json["passed"].get<bool>() ? kDone : kFailed;
}

} // namespace eddyline
