// Many small flows at once. Each has a queue of its own, and is stepped just as it would be alone.
#pragma once

#include "sim/run/schedule.hpp"

namespace eddyline {

/// How many of `count` flows like this one to step at once. It is 1 if one fills the device.
int lanes_for(const Device& device, const Scene& scene, std::size_t count);

/// Calls `work(i)` for each i below `count`, on that many threads. They start in order.
void in_lanes(const Device& device, int lanes, std::size_t count,
              const std::function<void(std::size_t)>& work);

/// Steps flows in slices, so that the caller can show their progress and stop them.
class Slices {
public:
  /// Takes at most the given steps of one flow. Returns the share of its work that is done.
  using Work = std::function<double(std::size_t flow, std::int64_t most_steps)>;
  /// It is called on the caller's thread, about ten times a second. False stops the work.
  using Watch = std::function<bool(double share)>;

  /// `updates` are those of one step of all the flows.
  explicit Slices(double updates);
  void run(const Device& device, int lanes, std::size_t count, const Work& work,
           const Watch& watch);

private:
  std::int64_t steps_;
};

} // namespace eddyline
