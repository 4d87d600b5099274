#include "app/panels/state/study.hpp"

#include "app/cli/study/grid_study.hpp"
#include "app/cli/study/sweep_files.hpp"
#include "app/figures/numbers.hpp"

#include <fmt/ranges.h>

namespace eddyline {
namespace {

/// The scene with the grid that the window shows and, as in the window, with no end time.
Scene as_shown(Scene scene) {
  fix_grid(scene);
  if (std::isfinite(timing_of(scene).rests_from)) { // A value that never rests needs its end.
    scene.run.until.reset();
  }
  return scene;
}

std::string lengths_of(const std::vector<Case>& cases) {
  std::vector<double> lengths;
  for (const Case& which : cases) {
    if (which.scene) {
      lengths.push_back(which.scene->reference.length);
    }
  }
  const auto [least, most] = std::ranges::minmax(lengths);
  return least == most ? quantity(least, "m") : quantity(least, "m") + " to " + quantity(most, "m");
}

std::string shortfall_of(const std::vector<Json>& results) {
  const auto failed = std::ranges::find_if_not(results, succeeded);
  if (failed != results.end()) {
    return fmt::format(" A case failed: {}", (*failed)["error"].get<std::string>());
  }
  const auto unsettled = std::ranges::count_if(
      results, [](const Json& result) { return result["status"] == "finished"; });
  return unsettled > 0
             ? fmt::format(" The averages of {} did not settle.", counted(unsettled, "case"))
             : "";
}

} // namespace

void Study::launch(bool has_cases, std::function<std::string(const std::stop_token&)> work) {
  clear();
  state_.running = true;
  state_.has_cases = has_cases;
  thread_ = std::jthread([this, work = std::move(work)](const std::stop_token& stop) {
    std::string outcome;
    try {
      outcome = work(stop);
    } catch (const std::exception& error) {
      outcome = error.what();
    }
    publish([&] {
      state_.running = false;
      news_ = outcome;
    });
  });
}

void Study::offer(const Monitor& monitor, const std::stop_token& stop) {
  using namespace std::chrono_literals;
  const Clock::time_point start = Clock::now();
  if (start >= next_offer_) {
    std::unique_lock lock(mutex_);
    offered_ = &monitor;
    looked_.wait_for(lock, stop, 200ms, [&] { return offered_ == nullptr; });
    offered_ = nullptr;
    next_offer_ =
        Clock::now() + (6 * (Clock::now() - start)); // Waiting takes a seventh of the time.
  }
}

void Study::look(const std::function<void(const Monitor&)>& work) {
  const std::scoped_lock lock(mutex_);
  if (const Monitor* monitor = std::exchange(offered_, nullptr)) {
    looked_.notify_one();
    work(*monitor);
  }
}

template <class Work> void Study::start(std::vector<std::string> titles, Work work) {
  launch(true, [this, cases = std::move(titles),
                work = std::move(work)](const std::stop_token& stop) mutable {
    const auto going = [&](std::size_t index, double share, const Monitor& monitor) {
      publish([&] {
        state_.share = (double(index) + share) / double(cases.size());
        state_.doing = fmt::format("{}: case {} of {}", cases[index], index + 1, cases.size());
      });
      offer(monitor, stop);
      return !stop.stop_requested();
    };
    return work(CaseRunner{device_, Scheme::tiled, {}, going});
  });
}

void Study::start_sweep(const NamedScene& document, const SweepChoices& choices) {
  const std::string text = format_scene(as_shown(document.scene));
  ParameterSweep cases(choices.vary, [&](const std::vector<std::string>& assignments) {
    return parse_scene(text, document.name, assignments);
  });
  std::vector<std::string> titles;
  for (const Case& which : cases.cases()) {
    titles.push_back(cases.title_of(which));
  }
  SweepOutputs outputs;
  if (!choices.plot.empty()) {
    outputs.plots = {choices.plot};
  }
  if (choices.saves_cases) {
    outputs.own_files = {document.name + "-case.vti", document.name + "-case.csv",
                         document.name + "-case.ckpt"};
  }
  const std::string lengths = lengths_of(cases.cases());
  thread_ = {}; // An earlier sweep may still be writing the same files.
  SavedSweep saved(std::move(cases), document, std::move(outputs), {});
  if (!saved.set_aside().empty()) {
    news_ = fmt::format("To make room, {}.", saved.set_aside());
  }
  start(std::move(titles), [this, saved, lengths](const CaseRunner& runner) mutable {
    publish([&] { state_.lengths = lengths; });
    const bool whole = saved.run(runner, {.plots = [&](const std::vector<Plot>& plots) {
                                   publish([&] { state_.plots = plots; });
                                 }});
    const std::string moved = saved.set_aside().empty() ? "" : "; " + saved.set_aside();
    return whole ? fmt::format("Saved {}{}.{}", fmt::join(saved.files(), " and "), moved,
                               shortfall_of(saved.sweep().results()))
                 : fmt::format("The sweep is stopped{}. Run it again to go on from here.", moved);
  });
}

void Study::start_grid_study(Scene scene) {
  const std::vector<Case> cases = grid_cases(as_shown(std::move(scene)));
  std::vector<std::string> titles(cases.size());
  std::ranges::transform(cases, titles.begin(),
                         [](const Case& each) { return "cells = " + each.values.front(); });
  start(std::move(titles), [this, cases](const CaseRunner& runner) -> std::string {
    const std::vector<Json> results = runner.run_each(cases, [](const Json& /*result*/) {});
    if (results.size() < cases.size()) {
      return "The grid study is stopped.";
    }
    publish([&] { state_.table = grid_table(compare_grids(results)); });
    return "The grid study is done." + shortfall_of(results);
  });
}

void Study::stop() {
  thread_.request_stop();
  publish([&] { state_ = state_.running ? state_ : StudyState{}; });
}

void Study::clear() {
  thread_ = {};
  state_ = {};
}

StudyState Study::state() {
  const std::scoped_lock lock(mutex_);
  return state_;
}

std::optional<std::string> Study::news() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(news_, {});
}

} // namespace eddyline
