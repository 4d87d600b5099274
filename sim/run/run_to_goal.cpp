#include "sim/run/run_to_goal.hpp"

#include "sim/run/schedule.hpp"
#include "sim/scene/heat.hpp"
#include "sim/scene/two_fluids.hpp"

#include <fmt/format.h>

namespace eddyline {
namespace {

/// A run gives up after this many convective times.
constexpr double kPatience = 1000;
/// Creeping fluids get up to this many times the usual length of a run.
constexpr double kMostCreeping = 100;

/// A flow that is driven in cycles gets 50 of them, and any other gets its last change.
double patience_of(const Scene& scene) {
  const Timing timing = timing_of(scene);
  return std::max(kPatience * scene.convective_time(), 50 * timing.period.value_or(0)) +
         (std::isfinite(timing.rests_from) ? timing.rests_from : 0);
}

/// Whether two fluids that have no end of their own were still creeping one way in the later half
/// of the run, as in a capillary that fills.
bool still_creeps(const Monitor& monitor) {
  const Scene& scene = monitor.simulation().scene();
  if (!scene.second_fluid || scene.run.until || scene.run.stop_when_settled == false ||
      is_driven(scene)) {
    return false;
  }
  const double now = monitor.simulation().time();
  const auto creeps = [&](const Series& series, double size) {
    const auto mean = [&](int sixth) {
      return series.mean_between(now * sixth / 6, now * (sixth + 1) / 6);
    };
    return (mean(5) - mean(4)) * (mean(4) - mean(3)) > 0 &&
           std::abs(mean(5) - mean(3)) > 0.003 * size;
  };
  const auto& second = monitor.record().second_fluid;
  const bool falls = peak_weight(scene) != Vec2{}; // Without weight, a drop at rest may wander.
  return creeps(second["area"], second["area"].last()) ||
         creeps(second["perimeter"], second["perimeter"].last()) ||
         (falls && (creeps(second["x"], 3 * scene.reference.length) ||
                    creeps(second["y"], 3 * scene.reference.length)));
}

} // namespace

Goal goal_of_run(const Scene& scene, std::optional<std::int64_t> step, bool recorded) {
  const bool timed = scene.run.until || step || recorded || scene.run.stop_when_settled == false ||
                     !(is_driven(scene) || has_sources(scene)) ||
                     !std::isfinite(timing_of(scene).rests_from);
  return {timed ? std::optional(scene.end_time()) : std::nullopt, step,
          scene.run.stop_when_settled.value_or(!timed)};
}

RunToGoal::RunToGoal(Monitor& monitor, const Goal& goal)
    : monitor_(&monitor), goal_(goal), first_step_(monitor.simulation().steps()),
      first_time_(monitor.simulation().time()) {
  const Scene& scene = monitor.simulation().scene();
  end_ = goal.time.value_or(std::max(first_time_, scene.run.average_from.value_or(0)) +
                            patience_of(scene));
}

void RunToGoal::go(const Watch& watch) {
  const Simulation& simulation = monitor_->simulation();
  std::int64_t next_watch = 0;
  const auto report = [&] {
    monitor_->expect_end(
        goal_.step ? simulation.time() + (double(steps_left()) * simulation.units().time()) : end_);
    next_watch = simulation.steps() + std::min(watch(), kAtNextCheck);
  };
  const auto steps_to_go = [&] {
    const int interval = check_interval(simulation.scene());
    return cut_off() ? 0
                     : std::min({steps_left(), next_watch - simulation.steps(),
                                 simulation.progress().steps_to_multiple(interval)});
  };
  report();
  Schedule(*monitor_).run({steps_to_go, [&] {
                             review();
                             if (!cut_off()) {
                               report();
                             }
                           }});
}

/// Finds whether the flow has settled, and gives a slow flow more time.
void RunToGoal::review() {
  const Simulation& simulation = monitor_->simulation();
  monitor_->fetch_samples();
  if (goal_.time && !goal_.step && steps_left() <= 0 && still_creeps(*monitor_)) {
    end_ = std::min(1.5 * end_, kMostCreeping * *goal_.time);
  }
  if (!goal_.or_settled) {
    return;
  }
  if (simulation.steps() % check_interval(simulation.scene()) == 0) {
    disturb_if_due();
    if (simulation.steps() >= next_look_) {
      next_look_ = simulation.steps() + (simulation.steps() / 50);
      settled_ = has_settled();
    }
  }
  if (open_ended() && steps_left() <= 0 && !monitor_->oscillates()) {
    const Scene& scene = simulation.scene();
    const double across = std::max(scene.reference.length, simulation.progress().passage.width);

    const double of_heat =
        scene.heat ? 10 * conduction_time(scene, simulation.progress().passage) : 0;
    end_ = std::max(end_, first_time_ + std::max(2 * across * across / scene.viscosity(), of_heat));
  }
}

bool RunToGoal::has_settled() const {
  const Record& record = monitor_->record();
  const Simulation& simulation = monitor_->simulation();
  const Settling settling = monitor_->settling();
  // Averaged fields that have just started again are not an answer.
  const bool fields_ready =
      !simulation.scene().run.average_fields ||
      record.fields_from <=
          std::max(monitor_->window_start(), std::lerp(record.changed_at, simulation.time(), 0.6));
  return settling == Settling::steady || (settling != Settling::unsettled && fields_ready);
}

/// A symmetric wake can look steady for long after it has become unstable. So it is disturbed at
/// the first check after ten convective times. A stable wake then comes back to rest.
void RunToGoal::disturb_if_due() {
  constexpr double kLeastUnstableReynolds = 30;
  const Simulation& simulation = monitor_->simulation();
  const Scene& scene = simulation.scene();
  const double late =
      simulation.time() - monitor_->record().changed_at - (10 * scene.convective_time());
  if (late >= 0 && late < check_interval(simulation.scene()) * simulation.units().time() &&
      scene.reynolds() >= kLeastUnstableReynolds &&
      (simulation.geometry().wall_cells() > 0 || has_moving_bodies(scene)) &&
      main_stream(scene).exists()) {
    monitor_->simulation().disturb_wake();
  }
}

std::optional<Warning> RunToGoal::shortfall() const {
  const Simulation& simulation = monitor_->simulation();
  const Warning::Kind kind = Warning::Kind::unsettled;
  if (steps_taken() == 0 && !monitor_->is_current(simulation.time())) {
    return Warning{kind, "",
                   fmt::format("{} has passed, so the changed scene has taken no step and has no "
                               "figures. Raise it to go on.",
                               goal_.step ? "--steps" : fmt::format("run.until ({:.4g} s)", end_))};
  }
  if ((!goal_.time || still_creeps(*monitor_)) && !goal_.step && !cut_off() && steps_left() <= 0) {
    return Warning{kind, "",
                   fmt::format("The flow has not settled after {:.4g} s, so the run gave up. Set "
                               "run.until to go further.",
                               simulation.time())};
  }
  return settling_warning(*monitor_);
}

std::int64_t RunToGoal::steps_taken() const { return monitor_->simulation().steps() - first_step_; }

std::int64_t RunToGoal::steps_left() const {
  const Simulation& simulation = monitor_->simulation();
  return goal_.step ? *goal_.step - simulation.steps() : simulation.progress().steps_until(end_);
}

double RunToGoal::share() const {
  if (over()) {
    return 1;
  }
  return open_ended() ? 0 : double(steps_taken()) / (double(steps_taken()) + double(steps_left()));
}

} // namespace eddyline
