#include "app/window/live_solves.hpp"

#include <utility>

namespace eddyline {

constexpr double kFrame = 1.0 / 60;

void LiveSolves::project(Runner& runner, double budget, bool editing) {
  constexpr double kLongestHitch = 1.5 * kFrame;
  // With more wall cells, a projection would delay the next stroke by a quarter of a second.
  constexpr std::int64_t kMostWallCells = 100'000;
  if (editing && !std::exchange(editing_, true)) {
    projected_ = Clock::now();
  }
  editing_ = editing;
  // During a drag, a projection makes the stroke stutter, so the pause grows faster than the
  // projection's duration. A slow projection waits until the drag ends.
  const double pause = kFrame * (std::pow(projection_seconds_ / budget, 1.5) - 2);
  if (!editing || (projection_seconds_ < kLongestHitch && seconds_since(projected_) >= pause)) {
    const Runner::Access state = runner.access();
    const Clock::time_point start = Clock::now();
    if (state->simulation.geometry().wall_cells() <= kMostWallCells &&
        state->simulation.finish_edits()) {
      projection_seconds_ = seconds_since(start);
      projected_ = Clock::now();
    }
  }
}

void LiveSolves::solve(Runner::State& state, double budget, bool editing) {
  constexpr double kSmoothingPause = 0.2; // Seconds between rounds: slow enough to watch.
  Simulation& simulation = state.simulation;
  simulation.fields().poisson().set_time_limit(budget);
  const Scene::Poisson& asked = simulation.scene().poisson;
  // Even over budget, the screen must not show a field from before the last finished edit.
  if (Clock::now() >= next_solve_ || (!editing && !simulation.fields().poisson().solved_at())) {
    const Clock::time_point start = Clock::now();
    state.monitor.sample_poisson();
    const double pause = std::max(kFrame * ((seconds_since(start) / budget) - 1.5),
                                  asked.smoothing > 0 && !asked.pressure ? kSmoothingPause : 0);
    next_solve_ = Clock::now() +
                  std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(pause));
  }
}

} // namespace eddyline
