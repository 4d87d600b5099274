#include "sim/measure/series.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace eddyline {

void Series::Count::add(double time, double value) {
  if (!started) {
    *this = {{value, value, value, value}, time, time, true};
    return;
  }
  Statistics& s = statistics;
  if (time > last_time) { // The trapezium rule.
    s.mean += (((s.last + value) / 2) - s.mean) * (time - last_time) / (time - first_time);
  }
  s = {value, s.mean, std::min(s.min, value), std::max(s.max, value)};
  last_time = time;
}

Statistics Samples::statistics() const {
  Series::Count count;
  for (std::size_t i = 0; i < times.size(); ++i) {
    count.add(times[i], values[i]);
  }
  return count.statistics;
}

double Samples::tapered_mean() const {
  double sum = 0;
  double weights = 0;
  for (std::size_t i = 1; i + 1 < times.size(); ++i) {
    const double taper = std::sin(std::numbers::pi * (times[i] - times.front()) / duration());
    const double weight = taper * taper * (times[i + 1] - times[i - 1]);
    sum += weight * values[i];
    weights += weight;
  }
  return weights > 0 ? sum / weights : kNoValue;
}

void Series::add(double time, double value, bool counted, std::size_t limit) {
  if (times_.size() >= limit) {
    const auto dropped = std::ssize(times_) - static_cast<std::ptrdiff_t>(limit / 2);
    times_.erase(times_.begin(), times_.begin() + dropped);
    values_.erase(values_.begin(), values_.begin() + dropped);
  }
  if (!times_.empty() && times_.back() == time) {
    values_.back() = value;
  } else {
    times_.push_back(time);
    values_.push_back(value);
  }
  if (counted) {
    count_.add(time, value);
  }
}

void Series::truncate(double time) {
  times_.erase(std::ranges::upper_bound(times_, time), times_.end());
  values_.resize(times_.size());
}

Samples Series::between(double from, double to) const {
  const std::size_t first = std::ranges::lower_bound(times_, from) - times_.begin();
  const std::size_t end = std::ranges::upper_bound(times_, std::max(from, to)) - times_.begin();
  return {std::span(times_).subspan(first, end - first),
          std::span(values_).subspan(first, end - first)};
}

} // namespace eddyline
