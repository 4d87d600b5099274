// What a function of time does, found by sampling it.
#pragma once

#include <functional>
#include <optional>
#include <span>

namespace eddyline {

struct SignalSummary {
  double least = 0, most = 0;
  double least_at = 0, most_at = 0;
  /// How quickly it changes, in rad/s: the frequency of a sine that changes as much.
  double rate = 0;
  std::optional<double> period{};
  double rests_from = 0;            ///< It keeps one value from then on. This may be infinite.
  std::optional<double> fails_at{}; ///< A time at which it is not finite.
  double steepest = 0;              ///< The most that it changes in a second, apart from any jumps.

  /// The value that is furthest from zero. For an even swing it is the positive one.
  [[nodiscard]] double peak() const { return -least > 1.000001 * most ? least : most; }
};

/// Covers the times from 0 to `horizon`. `corners` are times that must be among the samples.
SignalSummary summarise(const std::function<double(double)>& value, double horizon,
                        std::span<const double> corners);

} // namespace eddyline
