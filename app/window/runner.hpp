#pragma once

#include "sim/run/schedule.hpp"
#include "sim/system/clock.hpp"

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace eddyline {

/// Steps a simulation on a thread of its own, so that stepping never waits for a buffer swap and
/// the window never waits for more than a few milliseconds of stepping.
class Runner : Immovable {
public:
  struct State {
    explicit State(Simulation started) : simulation(std::move(started)), monitor(simulation) {}

    Simulation simulation;
    Monitor monitor;
    bool paused = false, flat_out = false;
    bool wants_pause = false; ///< The flow was paused from here, and the controls are to follow.
    double hurry_until = 0;   ///< Up to this simulated time, it steps as fast as it can.
    /// While this is set, the flow does not step. The runner finishes the edits, and then clears
    /// it.
    bool finishing = false;
    /// The work that the last projection took, with its groundwork. It counts as slow until timed.
    double projection_seconds = 1;
    /// If set, returns how many steps may be taken now. A recording stops the flow at each frame.
    std::function<std::int64_t()> steps_allowed;
    std::string failure; ///< Why the stepping stopped, if the device failed.

    // Over the last half second or so of running.
    double steps_per_second = 0, pace = 0;
  };

  /// Locks the state. The stepping waits while an Access exists. Only the window's thread may hold
  /// one, and it may hold several.
  class Access : Immovable {
  public:
    explicit Access(Runner& runner);
    ~Access();

    State* operator->() const { return &runner_->state_; }
    State& operator*() const { return runner_->state_; }

  private:
    Runner* runner_;
  };

  explicit Runner(Simulation simulation);
  ~Runner();

  [[nodiscard]] Access access() { return Access(*this); }

private:
  void run();
  void finish_some(std::unique_lock<std::mutex>& lock);
  [[nodiscard]] std::int64_t steps_due(double elapsed);
  void step(std::int64_t steps);

  State state_;
  std::mutex mutex_;
  std::condition_variable released_;
  std::atomic<bool> wanted_ = false;
  int accesses_ = 0;
  bool quit_ = false;

  double finishing_seconds_ = 0; ///< Since the last groundwork began.
  double owed_ = 0;              ///< Simulated seconds that the flow is behind its pace.
  double seconds_per_step_ = 1;  ///< Device time per step, as last measured.
  struct Tally {
    double seconds = 0, steps = 0, time = 0;
  } tally_;
  std::thread thread_;
};

} // namespace eddyline
