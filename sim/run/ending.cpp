#include "sim/run/ending.hpp"

#include "sim/scene/driving.hpp"

#include <fmt/format.h>

namespace eddyline {
namespace {

/// Convective times.
constexpr double kPatience = 1000;

} // namespace

Goal goal_of_run(const Scene& scene, std::optional<std::int64_t> step, bool recorded) {
  const bool timed = scene.run.until || step || recorded || scene.run.stop_when_settled == false ||
                     !is_driven(scene);
  return {timed ? std::optional(scene.end_time()) : std::nullopt, step,
          scene.run.stop_when_settled.value_or(!timed)};
}

Course::Course(Monitor& monitor, const Goal& goal)
    : monitor_(&monitor), goal_(goal), first_step_(monitor.simulation().steps()),
      first_time_(monitor.simulation().time()) {
  const Scene& scene = monitor.simulation().scene();
  end_ = goal.time.value_or(std::max(first_time_, scene.run.average_from.value_or(0)) +
                            (kPatience * scene.convective_time()));
}

void Course::advance(std::int64_t most) {
  const Simulation& simulation = monitor_->simulation();
  const double time_before = simulation.time();
  const std::int64_t to_check =
      simulation.check_interval() - (simulation.steps() % simulation.check_interval());
  const std::int64_t count = std::min({steps_left(), most, to_check});
  monitor_->expect_end(goal_.step ? time_before + (double(steps_left()) * simulation.units().time())
                                  : end_);
  monitor_->advance(count);
  if (!goal_.or_settled) {
    return;
  }
  if (count == to_check) {
    nudge_if_due();
    if (simulation.steps() >= next_look_) {
      next_look_ = simulation.steps() + (simulation.steps() / 50);
      settled_ = has_settled();
    }
  }
  if (!goal_.time && !goal_.step && steps_left() <= 0 && !monitor_->oscillates()) {
    const Scene& scene = simulation.scene();
    const double across = std::max(scene.reference.length, simulation.passage().width);
    end_ = std::max(end_, first_time_ + (2 * across * across / scene.viscosity()));
  }
}

bool Course::has_settled() const {
  const Record& record = monitor_->record();
  const Simulation& simulation = monitor_->simulation();
  const Settling settling = monitor_->settling();
  // Averaged fields that have just started again are not an answer.
  const bool fields_ready =
      !simulation.scene().run.average_fields ||
      record.fields_from <=
          std::max(monitor_->window_start(), std::lerp(record.changed_at, simulation.time(), 0.6));
  return settling == Settling::steady || (settling == Settling::averages_settled && fields_ready);
}

/// A symmetric wake can look steady for long after it has become unstable. So at the first check
/// after ten convective times, it is pushed, and must show whether it comes back.
void Course::nudge_if_due() {
  constexpr double kLeastUnstableReynolds = 30;
  const Simulation& simulation = monitor_->simulation();
  const Scene& scene = simulation.scene();
  const double late =
      simulation.time() - monitor_->record().changed_at - (10 * scene.convective_time());
  if (late >= 0 && late < simulation.check_interval() * simulation.units().time() &&
      scene.reynolds() >= kLeastUnstableReynolds && simulation.geometry().wall_cells() > 0 &&
      main_stream(scene).exists()) {
    monitor_->nudge();
  }
}

std::optional<Warning> Course::shortfall() const {
  const Simulation& simulation = monitor_->simulation();
  const Warning::Kind kind = Warning::Kind::unsettled;
  if (steps_taken() == 0 && !monitor_->is_current(simulation.time())) {
    return Warning{kind, "",
                   fmt::format("{} has passed, so the changed scene has taken no step and has no "
                               "figures. Raise it to go on.",
                               goal_.step ? "--steps" : fmt::format("run.until ({:.4g} s)", end_))};
  }
  if (!goal_.time && !goal_.step && !cut_off() && steps_left() <= 0) {
    return Warning{kind, "",
                   fmt::format("The flow has not settled after {:.4g} s, so the run gave up. Set "
                               "run.until to go further.",
                               simulation.time())};
  }
  return settling_warning(*monitor_);
}

std::int64_t Course::steps_taken() const { return monitor_->simulation().steps() - first_step_; }

std::int64_t Course::steps_left() const {
  const Simulation& simulation = monitor_->simulation();
  return goal_.step ? *goal_.step - simulation.steps() : simulation.steps_until(end_);
}

double Course::share() const {
  return over() ? 1 : double(steps_taken()) / (double(steps_taken()) + double(steps_left()));
}

} // namespace eddyline
