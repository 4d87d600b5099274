#include "app/window/live_solves.hpp"

namespace eddyline {
namespace {

constexpr double kFrame = 1.0 / 60;
/// Seconds between rounds of smoothing alone: slow enough to watch.
constexpr double kSmoothingPause = 0.2;

/// Does the work, and returns when it may be done again.
template <class Work> Clock::time_point rationed(double budget, double least_pause, Work work) {
  const Clock::time_point start = Clock::now();
  work();
  const double frames_owed = (seconds_since(start) / budget) - 1.5;
  return Clock::now() + std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(
                            std::max(frames_owed * kFrame, least_pause)));
}

} // namespace

void LiveSolves::project(Runner& runner, double budget, bool editing) {
  if (!editing || Clock::now() >= next_projection_) {
    const Runner::Access state = runner.access();
    next_projection_ = rationed(budget, 0, [&] { state->simulation.project_edits(); });
  }
}

void LiveSolves::solve(Runner::State& state, double budget, bool editing) {
  Simulation& simulation = state.simulation;
  simulation.limit_poisson(budget);
  const Scene::Poisson& asked = simulation.scene().poisson;
  // Whatever the ration, the screen must not show a field from before an edit was finished.
  if (Clock::now() >= next_solve_ || (!editing && !simulation.poisson().solved_at())) {
    next_solve_ = rationed(budget, asked.smoothing > 0 && !asked.pressure ? kSmoothingPause : 0,
                           [&] { state.monitor.sample_poisson(); });
  }
}

} // namespace eddyline
