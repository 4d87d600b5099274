#pragma once

#include "app/panels/state/session.hpp"
#include "app/window/runner.hpp"

namespace eddyline {

/// Copies of the flow over the last seconds, for the time bar.
class Timeline : Immovable {
public:
  Timeline(Runner& runner, Session& session) : runner_(&runner), session_(&session) {}

  /// Call it once a frame. It keeps a moment if one is due.
  void follow(const Simulation& simulation);
  [[nodiscard]] std::size_t bytes() const;
  /// Frees the moments, but not those that undo needs.
  void clear();
  /// Goes to the moment that is nearest to a time, and pauses. A gesture's jumps are one undo step.
  void go_to(double time);

  /// The times of the moments and of the present.
  [[nodiscard]] std::vector<double> times(const Simulation& simulation) const;
  /// Whether the flow rests at a moment that has later ones.
  [[nodiscard]] bool is_in_the_past() const { return visited_ && visited_ != moments_.back(); }

private:
  using Kept = std::shared_ptr<Moment>;

  void add(const Simulation& simulation);
  /// Keeps the present, and returns the jump to it.
  Jump jump_to_present(const Simulation& simulation);
  void visit(const Kept& moment, Runner::State& state);

  Runner* runner_;
  Session* session_;
  std::deque<Kept> moments_;
  std::deque<Kept> for_undo_;
  Kept visited_; ///< One of `moments_`, until the flow goes on from it.
  int visited_revision_ = 0;
  Clock::time_point due_;
};

} // namespace eddyline
