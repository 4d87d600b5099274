#include "app/window/timeline.hpp"

#include "sim/core/error.hpp"
#include "sim/run/scene_change.hpp"

namespace eddyline {
namespace {

constexpr std::size_t kMostMoments = 100, kMostForUndo = 4;
constexpr double kShortestGap = 0.1, kLongestGap = 0.5; ///< In seconds on the clock.
/// Copying takes at most this share of the time.
constexpr double kCost = 0.02;

} // namespace

std::size_t Timeline::bytes() const {
  std::size_t held = 0;
  for (const Kept& moment : moments_) {
    held += moment->bytes();
  }
  return held;
}

void Timeline::clear() {
  moments_.clear();
  visited_.reset();
}

void Timeline::follow(const Simulation& simulation) {
  const std::int64_t steps = simulation.steps();
  if (visited_ && visited_->progress.steps == steps) {
    return;
  }
  if (visited_) { // The flow has gone on from there, so the later moments will not come.
    moments_.erase(std::ranges::find(moments_, std::exchange(visited_, {})) + 1, moments_.end());
  }
  if (!moments_.empty() && moments_.back()->progress.steps > steps) {
    std::erase_if(moments_, [&](const Kept& moment) { return moment->progress.steps >= steps; });
  }
  if (Clock::now() >= due_ && !simulation.divergence() &&
      (moments_.empty() || moments_.back()->progress.steps < steps)) {
    add(simulation);
  }
}

/// The moments take up to a quarter of the memory that would be free without them.
void Timeline::add(const Simulation& simulation) {
  const Clock::time_point start = Clock::now();
  const std::size_t held = bytes();
  const std::size_t most =
      std::size_t{simulation.device().kind() == DeviceKind::cuda ? 4096U : 512U} << 20U;
  const std::size_t room = std::min((simulation.device().free_bytes() + held) / 4, most);
  const std::size_t count = std::min(room / simulation.moment_bytes(), kMostMoments);
  Kept moment;
  while (!moments_.empty() && moments_.size() >= count) {
    moment = moments_.front().use_count() == 1 ? moments_.front() : moment;
    moments_.pop_front();
  }
  try {
    if (count > 0) {
      moment = moment ? moment : std::make_shared<Moment>();
      simulation.capture(*moment, true);
      moments_.push_back(std::move(moment));
    }
  } catch (const std::bad_alloc&) {
    clear();
  }
  // Fewer moments lie further apart.
  const double gap =
      std::clamp(kShortestGap * kMostMoments / double(count + 1), kShortestGap, kLongestGap);
  due_ = start + std::chrono::duration_cast<Clock::duration>(
                     std::chrono::duration<double>(std::max(gap, seconds_since(start) / kCost)));
}

std::vector<double> Timeline::times(const Simulation& simulation) const {
  std::vector<double> times;
  times.reserve(moments_.size() + 1);
  for (const Kept& moment : moments_) {
    times.push_back(moment->progress.time());
  }
  if (times.empty() || times.back() < simulation.time()) {
    times.push_back(simulation.time());
  }
  return times;
}

Jump Timeline::jump_to_present(const Simulation& simulation) {
  const bool kept_already = visited_ && simulation.status().revision == visited_revision_;
  const Kept present = kept_already ? visited_ : std::make_shared<Moment>();
  try {
    if (!kept_already) {
      simulation.capture(*present, true);
    }
  } catch (const std::bad_alloc&) {
    throw InputError("there is not enough memory to keep the present flow for Undo");
  }
  if (!visited_) {
    std::erase_if(moments_,
                  [&](const Kept& moment) { return moment->progress.steps >= simulation.steps(); });
    moments_.push_back(present);
  }
  for_undo_.push_back(present);
  if (for_undo_.size() > kMostForUndo) {
    for_undo_.pop_front();
  }
  return {[this, kept = std::weak_ptr(present)] {
    const Kept moment = kept.lock();
    if (!moment) { // It was too many jumps ago. The scene still comes back.
      return Jump{};
    }
    const Runner::Access state = runner_->access();
    follow(state->simulation);
    Jump back = jump_to_present(state->simulation);
    visit(moment, *state);
    return back;
  }};
}

void Timeline::visit(const Kept& moment, Runner::State& state) {
  if (SceneChange(state.simulation.scene(), moment->scene).grid) {
    state.simulation.apply(moment->scene);
  }
  state.simulation.return_to(*moment);
  state.simulation.check();
  state.paused = state.wants_pause = true;
  if (std::ranges::count(moments_, moment) == 0) {
    moments_ = {moment};
  }
  visited_ = moment;
  visited_revision_ = state.simulation.status().revision;
}

void Timeline::go_to(double time) {
  const Runner::Access state = runner_->access();
  follow(state->simulation);
  const auto nearest = [&] {
    return std::ranges::min(
        moments_, {}, [&](const Kept& moment) { return std::abs(moment->progress.time() - time); });
  };
  if (moments_.empty() || nearest() == visited_) {
    return;
  }
  Jump back = session_->is_jumping() ? Jump{} : jump_to_present(state->simulation);
  const Kept moment = nearest();
  visit(moment, *state);
  session_->jump_to(moment->scene, std::move(back));
}

} // namespace eddyline
