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

/// The way from where a simulation is to the end of its run.
class Course {
public:
  Course(Monitor& monitor, const Goal& goal);

  /// Up to the next check at most, since a check may change the time step.
  void advance(std::int64_t most = std::numeric_limits<std::int64_t>::max());

  /// It has ended before its goal: settled, or blown up.
  [[nodiscard]] bool cut_off() const { return settled_ || monitor_->simulation().divergence(); }
  [[nodiscard]] bool over() const { return cut_off() || steps_left() <= 0; }
  [[nodiscard]] bool settled() const { return settled_; }
  [[nodiscard]] std::int64_t steps_taken() const;
  /// Of the way, from 0 to 1.
  [[nodiscard]] double share() const;
  /// Once it is over: why its figures are not an answer, if they are not.
  [[nodiscard]] std::optional<Warning> shortfall() const;

private:
  [[nodiscard]] std::int64_t steps_left() const;
  [[nodiscard]] bool has_settled() const;
  void nudge_if_due();

  Monitor* monitor_;
  Goal goal_;
  std::int64_t first_step_, next_look_ = 0;
  double first_time_, end_;
  bool settled_ = false;
};

} // namespace eddyline
