#pragma once

#include "sim/system/clock.hpp"

#include <map>
#include <string>

namespace eddyline {

/// Decides when the next frame is drawn, and keeps a histogram of the frames' times.
class FramePacer {
public:
  /// Some displays do not wait for their refresh, and a minimised window has none.
  explicit FramePacer(std::chrono::microseconds shortest) : shortest_(shortest) {}

  /// Call it in each frame in which something moves, or input arrives.
  void stay_awake() { active_ = Clock::now(); }
  /// Lets it rest from the next frame on.
  void doze() { active_ = {}; }
  /// Waits until the next frame is due. With nothing moving, that is at the next event, or soon if
  /// something on the screen changes with time.
  void end_frame(bool changes_with_time);
  [[nodiscard]] std::string summary() const;

private:
  [[nodiscard]] int milliseconds_under(double share) const;

  std::chrono::microseconds shortest_;
  Clock::time_point start_ = Clock::now(), began_ = start_, active_ = start_;
  std::map<int, int> counts_; ///< By milliseconds, without the first frame.
  int frames_ = 0;
};

} // namespace eddyline
