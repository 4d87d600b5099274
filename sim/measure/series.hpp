#pragma once

#include <cstddef>
#include <limits>
#include <span>
#include <vector>

namespace eddyline {

inline constexpr double kNoValue = std::numeric_limits<double>::quiet_NaN();

struct Statistics {
  double last = kNoValue, mean = kNoValue, min = kNoValue, max = kNoValue;
};

/// Samples at rising times, which need not be evenly spaced.
struct Samples {
  std::span<const double> times, values;

  [[nodiscard]] double duration() const { return times.empty() ? 0 : times.back() - times.front(); }
  /// The mean is over time, not over samples.
  [[nodiscard]] Statistics statistics() const;
  /// A mean under a Hann window, which hardly depends on where in its cycle a signal is cut off.
  [[nodiscard]] double tapered_mean() const;
};

/// One quantity's history. It keeps its latest samples, and running statistics of all that were
/// counted, so its memory stays flat however long the run.
class Series {
public:
  /// When it holds more than `limit` samples, it forgets the older half.
  void add(double time, double value, bool counted, std::size_t limit);
  void restart_count() { count_ = {}; }
  /// Forgets the samples after a time.
  void truncate(double time);

  [[nodiscard]] Samples between(double from,
                                double to = std::numeric_limits<double>::infinity()) const;
  [[nodiscard]] Samples all() const { return {times_, values_}; }
  [[nodiscard]] double last() const { return values_.empty() ? kNoValue : values_.back(); }
  [[nodiscard]] Statistics counted() const { return count_.statistics; }

  struct Count {
    Statistics statistics;
    double first_time = 0, last_time = 0;
    bool started = false;
    void add(double time, double value);
  };

  Series() = default;
  Series(std::vector<double> times, std::vector<double> values, const Count& count)
      : times_(std::move(times)), values_(std::move(values)), count_(count) {}
  [[nodiscard]] const Count& count() const { return count_; }

private:
  std::vector<double> times_, values_;
  Count count_;
};

} // namespace eddyline
