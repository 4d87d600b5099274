// `sweep` and `run --grid-study`.
#include "app/cli/options.hpp"
#include "app/cli/progress_bar.hpp"
#include "app/cli/study/grid_study.hpp"
#include "app/cli/study/sweep_files.hpp"
#include "app/cli/study/sweep_summary.hpp"
#include "app/results/report.hpp"
#include "sim/core/error.hpp"
#include "sim/run/capacity.hpp"

#include <fmt/ranges.h>

#include <numeric>

namespace eddyline {
namespace {

/// A built-in scene's end time is meant for viewing, and is too early for averages to settle.
NamedScene scene_to_study(const Options& options, std::vector<std::string> overrides) {
  NamedScene named = load_scene(options.scene, overrides);
  const bool timed = std::ranges::any_of(
      overrides, [](const std::string& each) { return each.starts_with("run.until"); });
  if (named.file.empty() && !timed) {
    named.scene.run.until.reset();
  }
  return named;
}

/// `shares` has the progress of each case.
CaseRunner runner_for(const Options& options, ProgressBar& bar, std::vector<double>& shares,
                      std::vector<Warning>& given) {
  catch_interrupts();
  return {open_device(options.backend),
          options.scheme,
          options.steps,
          [&](std::size_t index, double share, const Monitor& /*monitor*/) {
            shares[index] = share;
            bar.show(std::reduce(shares.begin(), shares.end()) / double(shares.size()));
            return !interrupted();
          },
          [&bar, &given](const std::vector<Warning>& found) {
            bar.clear();
            add_new_warnings(given, found);
          },
          {},
          true};
}

void announce(ProgressBar& bar, const Json& result) {
  bar.clear();
  const std::string outcome =
      succeeded(result) ? fmt::format("{} at t = {:.4g} s",
                                      result["settled"].get<bool>() ? "settled" : "not settled",
                                      result["time"].get<double>())
                        : result["error"].get<std::string>();
  std::vector<std::string> settings;
  const Json values = result.value("values", Json{{"domain.cells", result["value"]}});
  for (const auto& [key, value] : values.items()) {
    settings.push_back(fmt::format("{} = {}", key, json_text(value)));
  }
  say(fmt::format("{}: {}", fmt::join(settings, ", "), outcome));
}

/// Each distinct warning of the cases, once. Those of an earlier run's cases are printed here.
std::vector<std::string> warnings_of(const std::vector<Json>& results, std::vector<Warning> given) {
  for (const Json& result : results) {
    add_new_warnings(given, warnings_from(result.value("warning_details", Json::array())));
    if (result["status"] == "finished") {
      add_new_warnings(
          given,
          {{Warning::Kind::unsettled, "",
            "The averages of some cases had not settled by the end. Let them run for longer."}});
    }
  }
  return texts_of(given);
}

std::string_view status_of(bool whole, const std::vector<Json>& results) {
  if (!whole) {
    return "interrupted";
  }
  return std::ranges::all_of(results, succeeded) ? "finished" : "failed";
}

} // namespace

int sweep_command(const Options& options) {
  NamedScene origin;
  ParameterSweep cases(options.vary, [&](const std::vector<std::string>& assignments) {
    std::vector<std::string> overrides = options.overrides;
    std::ranges::copy(assignments, std::back_inserter(overrides));
    origin = scene_to_study(options, overrides);
    return origin.scene;
  });
  ProgressBar bar("sweeping");
  std::vector<Warning> given;
  std::vector<double> shares(cases.cases().size());
  const CaseRunner runner = runner_for(options, bar, shares, given);
  cases.share_grid(cell_budget(*runner.device));
  SavedSweep saved(std::move(cases), origin, {options.saves, options.plots, options.each},
                   options.steps);
  if (!saved.set_aside().empty()) {
    say(saved.set_aside());
  }
  const ParameterSweep& sweep = saved.sweep();
  const std::vector<std::string>& files = saved.files();
  const auto count_finished = [&] {
    for (std::size_t i = 0; i < shares.size(); ++i) {
      shares[i] = sweep.result(i).is_null() ? shares[i] : 1;
    }
  };
  count_finished();
  const bool whole = saved.run(runner, {.result = [&](const Json& result) {
                                 count_finished();
                                 announce(bar, result);
                               }});
  bar.clear();
  const std::vector<Json> results = sweep.results();
  const std::vector<std::string> warnings = warnings_of(results, given);
  say(whole ? fmt::format("saved {}", fmt::join(files, " and "))
            : "interrupted; the same command goes on from here");
  if (options.json) {
    print_json({{"status", status_of(whole, results)},
                {"key", sweep.keys().front()},
                {"keys", sweep.keys()},
                {"cases", results},
                {"files", files},
                {"warnings", warnings}});
  } else {
    print_sweep(sweep);
  }
  return status_of(whole, results) == "finished" ? kDone : kFailed;
}

int grid_study_command(const Options& options) {
  if (options.scene.empty()) {
    throw InputError("a grid study needs a scene: a file, or a built-in scene's name");
  }
  Scene scene = scene_to_study(options, options.overrides).scene;
  ProgressBar bar("checking the grid");
  std::vector<Warning> given;
  std::vector<double> shares(kStudiedGrids);
  CaseRunner runner = runner_for(options, bar, shares, given);
  runner.warn = [](const std::vector<Warning>& /*found*/) {}; // They come at the end.
  refine_within(scene, cell_budget(*runner.device));
  const std::vector<Case> cases = grid_cases(scene);
  const std::vector<Json> results =
      runner.run_each(cases, [&](const Json& result) { announce(bar, result); });
  bar.clear();
  const std::string_view status = status_of(results.size() == cases.size(), results);
  const Json comparison = compare_grids(results);
  // The coarsest grid is meant to be too coarse, so the warnings are those of the other two.
  const std::vector<std::string> warnings =
      warnings_of({results.begin() + int{!results.empty()}, results.end()}, given);
  if (options.json) {
    print_json({{"status", status},
                {"grid_study", comparison},
                {"cases", results},
                {"warnings", warnings}});
  } else if (!comparison.empty()) {
    constexpr std::string_view kRow = "{:<20}{:>12}{:>12}{:>12}{:>7}   {}\n";
    fmt::print(kRow, "cells", cases[0].values[0], cases[1].values[0], cases[2].values[0], "order",
               "extrapolated ± uncertainty");
    for (const auto& row : grid_table(comparison)) {
      fmt::print(kRow, row[0], row[1], row[2], row[3], row[4], row[5]);
    }
  }
  return status == "finished" ? kDone : kFailed;
}

} // namespace eddyline
