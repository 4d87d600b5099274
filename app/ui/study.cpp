#include "app/ui/study.hpp"

#include "app/study/grid_study.hpp"
#include "app/study/sweep.hpp"
#include "sim/io/scene_file.hpp"
#include "sim/system/files.hpp"

namespace eddyline {
namespace {

/// On the grid that the window shows, and like the window with no end.
Scene as_shown(Scene scene) {
  scene.domain.automatic = false;
  scene.run.until.reset();
  return scene;
}

std::vector<std::string> labels_of(std::string_view key, const std::vector<Case>& cases) {
  std::vector<std::string> labels;
  labels.reserve(cases.size());
  for (const Case& which : cases) {
    labels.push_back(
        fmt::format("{} {}: {} of {}", key, which.value, labels.size() + 1, cases.size()));
  }
  return labels;
}

std::string shortfall_of(const std::vector<Json>& results) {
  const auto failed = std::ranges::find_if_not(results, succeeded);
  if (failed != results.end()) {
    return fmt::format(" A case failed: {}", (*failed)["error"].get<std::string>());
  }
  const auto unsettled = std::ranges::count_if(
      results, [](const Json& result) { return result["status"] == "finished"; });
  return unsettled > 0 ? fmt::format(" The averages of {} cases did not settle.", unsettled) : "";
}

} // namespace

template <class Change> void Study::publish(const Change& change) {
  const std::scoped_lock lock(mutex_);
  change();
}

template <class Work> void Study::start(std::vector<std::string> labels, Work work) {
  thread_ = {};
  state_ = {true, 0, {}, {}, {}};
  thread_ = std::jthread([this, labels = std::move(labels),
                          work = std::move(work)](const std::stop_token& stop) mutable {
    const auto going = [&](std::size_t index, double share) {
      publish([&] {
        state_.share = (double(index) + share) / double(labels.size());
        state_.doing = labels[index];
      });
      return !stop.stop_requested();
    };
    std::string outcome;
    try {
      outcome = work(CaseRunner{machine_, Scheme::tiled, {}, going});
    } catch (const std::exception& error) {
      outcome = error.what();
    }
    publish([&] {
      state_.running = false;
      news_ = outcome;
    });
  });
}

void Study::start_sweep(Scene scene, const std::string& name, const std::string& vary) {
  const std::string text = format_scene(as_shown(std::move(scene)));
  ParameterSweep sweep(vary, [&](const std::string& assignment) {
    return parse_scene(text, name, std::array{assignment});
  });
  const std::string table = name + "-sweep.csv";
  require_writable(table);
  start(labels_of(sweep.key().substr(sweep.key().rfind('.') + 1), sweep.cases()),
        [this, sweep, table, picture = name + "-sweep.png"](const CaseRunner& runner) mutable {
          const auto show = [&](const Json& /*result*/) {
            publish([&, plots = sweep.plots()] { state_.plots = plots; });
            sweep.save(table);
            sweep.save(picture);
          };
          const bool whole = sweep.run(runner, journal_of(table), show);
          show({});
          return whole ? fmt::format("Saved {} and {}.{}", table, picture,
                                     shortfall_of(sweep.results()))
                       : "The sweep is stopped. Run it again to go on from here.";
        });
}

void Study::start_grid_study(Scene scene) {
  const std::vector<Case> cases = grid_cases(as_shown(std::move(scene)));
  start(labels_of("cells", cases), [this, cases](const CaseRunner& runner) -> std::string {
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

StudyState Study::state() {
  const std::scoped_lock lock(mutex_);
  return state_;
}

std::optional<std::string> Study::news() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(news_, {});
}

} // namespace eddyline
