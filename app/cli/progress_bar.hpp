#pragma once

#include "sim/core/interface.hpp"
#include "sim/system/clock.hpp"

#include <string>

namespace eddyline {

/// On stderr: one line that is redrawn on a terminal, and a new line now and then in a log.
class ProgressBar : Immovable {
public:
  explicit ProgressBar(std::string label);
  ~ProgressBar() { clear(); }

  /// `share` runs from 0 to 1. At 0 the time left is not known, so the time so far is shown.
  void show(double share);
  /// Clears the bar, so that other text can be printed.
  void clear() const;

private:
  std::string label_;
  bool terminal_;
  Clock::time_point start_ = Clock::now();
  double next_;
};

} // namespace eddyline
