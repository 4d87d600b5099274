#pragma once

#include "sim/measure/monitor.hpp"

#include <limits>

namespace eddyline {

struct Goal {
  double time;
  std::optional<std::int64_t> step{}; ///< If there is one, the time does not count.
  bool or_settled = false;
};

/// The way from where a simulation is to the end of its run.
class Course {
public:
  Course(Monitor& monitor, const Goal& goal)
      : monitor_(&monitor), goal_(goal), first_step_(monitor.simulation().steps()) {}

  /// Up to the next check at most, since a check may change the time step.
  void advance(std::int64_t most = std::numeric_limits<std::int64_t>::max());

  /// It has ended before its goal: settled, or blown up.
  [[nodiscard]] bool cut_off() const { return settled_ || monitor_->simulation().divergence(); }
  [[nodiscard]] bool over() const { return cut_off() || steps_left() <= 0; }
  [[nodiscard]] bool settled() const { return settled_; }
  [[nodiscard]] std::int64_t steps_taken() const;
  /// Of the way, from 0 to 1.
  [[nodiscard]] double share() const;

private:
  [[nodiscard]] std::int64_t steps_left() const;

  Monitor* monitor_;
  Goal goal_;
  std::int64_t first_step_, next_look_ = 0;
  bool settled_ = false;
};

} // namespace eddyline
