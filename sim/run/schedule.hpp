#pragma once

#include "sim/run/monitor.hpp"

namespace eddyline {

/// Says what happens at which step, and holds the one loop that steps a flow. The step numbers of
/// its own tasks depend neither on the scheme nor on how the steps are asked for.
class Schedule {
public:
  struct Task {
    /// The steps until the work is due. It is asked again after every task. 0 or less ends the run.
    std::function<std::int64_t()> steps_to_go;
    std::function<void()> work = [] {};
  };

  /// Moves the markers, and checks the flow.
  explicit Schedule(Simulation& simulation);
  /// Also records the totals and the samples.
  explicit Schedule(Monitor& monitor);

  /// Steps until a task ends the run, or the flow blows up. `last` comes after the schedule's own
  /// tasks that are due at the same step.
  void run(Task last);
  void advance(std::int64_t steps);
  /// To the step that is nearest to the time.
  void advance_to(double time);

private:
  Simulation* simulation_;
  Monitor* monitor_ = nullptr;
  std::vector<Task> tasks_;
};

} // namespace eddyline
