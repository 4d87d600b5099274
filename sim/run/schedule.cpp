#include "sim/run/schedule.hpp"

namespace eddyline {
namespace {

constexpr std::int64_t kNever = std::numeric_limits<std::int64_t>::max();

std::int64_t steps_to_check(const Simulation& simulation) {
  return simulation.progress().steps_to_multiple(check_interval(simulation.scene()));
}

} // namespace

Schedule::Schedule(Simulation& simulation) : simulation_(&simulation) {
  const auto steps_to_move = [&simulation] {
    const int interval = simulation.fields().markers().interval();
    return interval > 0 ? simulation.progress().steps_to_multiple(interval) : kNever;
  };
  const auto move_markers = [&simulation] {
    const Phase phase(simulation.device(), "markers");
    Fields& fields = simulation.fields();
    fields.markers().move(simulation.scene(), fields.view(), simulation.progress());
  };
  const auto steps_to_any_check = [&simulation] {
    const std::int64_t early = simulation.progress().early_check - simulation.steps();
    return std::min(steps_to_check(simulation), early > 0 ? early : kNever);
  };
  tasks_ = {{steps_to_move, move_markers},
            {steps_to_any_check, [&simulation] { simulation.govern(); }}};
}

Schedule::Schedule(Monitor& monitor) : Schedule(monitor.simulation()) {
  monitor_ = &monitor;
  const auto steps_to_sample = [&monitor] {
    return monitor.simulation().progress().steps_to_multiple(monitor.sample_interval());
  };
  tasks_.push_back({[&monitor] { return steps_to_check(monitor.simulation()); },
                    [&monitor] { monitor.record_totals(); }});
  tasks_.push_back({steps_to_sample, [&monitor] { monitor.sample(); }});
}

void Schedule::run(Task last) {
  std::vector<Task> tasks = tasks_;
  tasks.push_back(std::move(last));
  std::vector<std::int64_t> waits(tasks.size());
  if (monitor_ != nullptr) {
    monitor_->follow();
  }
  while (!simulation_->divergence()) {
    std::ranges::transform(tasks, waits.begin(), [](Task& task) { return task.steps_to_go(); });
    const std::int64_t steps = std::ranges::min(waits);
    if (steps <= 0) {
      break;
    }
    simulation_->step(static_cast<int>(steps));
    for (std::size_t i = 0; i < tasks.size(); ++i) {
      if (waits[i] == steps) {
        tasks[i].work();
      }
    }
  }
  if (monitor_ != nullptr) {
    monitor_->fetch_samples();
  }
}

void Schedule::advance(std::int64_t steps) {
  run({[this, steps, first = simulation_->steps()] {
    return steps - (simulation_->steps() - first);
  }});
}

void Schedule::advance_to(double time) {
  run({[this, time] { return simulation_->progress().steps_until(time); }});
}

} // namespace eddyline
