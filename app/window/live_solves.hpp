#pragma once

#include "app/window/runner.hpp"

namespace eddyline {

/// Fits the projection and the Poisson solves into the window's frames.
class LiveSolves {
public:
  // Call each once a frame. It takes `budget` seconds a frame, on average where it cannot be cut
  // that short. What an edit calls for is put off only while the user is still `editing`.
  void project(Runner& runner, double budget, bool editing);
  void solve(Runner::State& state, double budget, bool editing);

private:
  Clock::time_point projected_, next_solve_;
  double projection_seconds_ = 1; ///< It counts as slow until one has been timed.
  bool editing_ = false;
};

} // namespace eddyline
