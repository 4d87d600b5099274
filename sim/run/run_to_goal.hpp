#pragma once

#include "sim/run/warnings.hpp"

#include <limits>

namespace eddyline {

/// A run ends at `step`, or else at `time`. With neither, it gives up after a long time.
struct Goal {
  std::optional<double> time;
  std::optional<std::int64_t> step{};
  bool or_settled = false;
};

/// When `eddyline run` ends. `recorded` says that it writes a video or a series of files.
Goal goal_of_run(const Scene& scene, std::optional<std::int64_t> step = {}, bool recorded = false);
/// When one case of a sweep or a grid study ends.
inline Goal goal_of_case(const Scene& scene, std::optional<std::int64_t> step) {
  return {scene.run.until, step, true};
}

/// A run without a window, from the present step to its goal.
class RunToGoal {
public:
  static constexpr std::int64_t kAtNextCheck = std::numeric_limits<std::int32_t>::max();
  /// Returns the most steps until it is to be called again, or 0 to stop the run.
  using Watch = std::function<std::int64_t()>;

  RunToGoal(Monitor& monitor, const Goal& goal);

  /// Calls `watch` at the start, after each check and when it asks, unless the run is cut off.
  void go(const Watch& watch = [] { return kAtNextCheck; });

  /// Whether the flow has settled, or blown up, before the goal.
  [[nodiscard]] bool cut_off() const { return settled_ || monitor_->simulation().divergence(); }
  [[nodiscard]] bool over() const { return cut_off() || steps_left() <= 0; }
  [[nodiscard]] bool settled() const { return settled_; }
  /// Whether only the settling of the flow ends the run, so that its length is not known.
  [[nodiscard]] bool open_ended() const { return !goal_.time && !goal_.step; }
  [[nodiscard]] std::int64_t steps_taken() const;
  /// The share of the run that is done, from 0 to 1. An open-ended run has 0 until it is over.
  [[nodiscard]] double share() const;
  /// For a run that is over: the reason why its figures are not an answer, if there is one.
  [[nodiscard]] std::optional<Warning> shortfall() const;

private:
  [[nodiscard]] std::int64_t steps_left() const;
  [[nodiscard]] bool has_settled() const;
  void review();
  void disturb_if_due();

  Monitor* monitor_;
  Goal goal_;
  std::int64_t first_step_, next_look_ = 0;
  double first_time_, end_;
  bool settled_ = false;
};

} // namespace eddyline
