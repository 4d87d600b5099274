#include "sim/measure/course.hpp"

namespace eddyline {

void Course::advance(std::int64_t most) {
  const Simulation& simulation = monitor_->simulation();
  const std::int64_t to_check =
      simulation.check_interval() - (simulation.steps() % simulation.check_interval());
  const std::int64_t count = std::min({steps_left(), most, to_check});
  monitor_->advance(count);
  if (goal_.or_settled && count == to_check && simulation.steps() >= next_look_) {
    next_look_ = simulation.steps() + (simulation.steps() / 50);
    settled_ = monitor_->settling() != Settling::unsettled;
  }
}

std::int64_t Course::steps_taken() const { return monitor_->simulation().steps() - first_step_; }

std::int64_t Course::steps_left() const {
  const Simulation& simulation = monitor_->simulation();
  return goal_.step ? *goal_.step - simulation.steps() : simulation.steps_until(goal_.time);
}

double Course::share() const {
  return over() ? 1 : double(steps_taken()) / (double(steps_taken()) + double(steps_left()));
}

} // namespace eddyline
