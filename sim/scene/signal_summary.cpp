#include "sim/scene/signal_summary.hpp"

#include "sim/core/vec2.hpp"

#include <fmt/format.h>

#include <tuple>
#include <vector>

namespace eddyline {
namespace {

using Function = std::function<double(double)>;

/// Numbers from 0 to 1 that never fall into step with a period.
double scattered(int i) { return std::fmod((i + 1) * std::numbers::phi, 1.0); }

double to_digits(double value, int digits) {
  return std::strtod(fmt::format("{:.{}g}", value, digits).c_str(), nullptr);
}

/// Uneven times in order. They crowd near the start, where a short pulse is most likely.
std::vector<double> uneven_times(double horizon) {
  constexpr int kSpread = 4096, kEarly = 256;
  std::vector<double> times;
  for (int i = 0; i < kSpread + kEarly; ++i) {
    const double place = i + scattered(i);
    times.push_back(horizon * (i < kSpread ? place / kSpread : std::exp2((kSpread - place) / 8)));
  }
  std::ranges::sort(times);
  return times;
}

/// The time between `before` and `after` at which `holds` becomes true.
template <class Holds> double first_time(double before, double after, const Holds& holds) {
  for (int i = 0; i < 60; ++i) {
    const double middle = (before + after) / 2;
    (holds(middle) ? after : before) = middle;
  }
  return after;
}

/// Climbs from a sample to the nearest peak of `sign` times the value.
Vec2 climb(const Function& value, Vec2 best, double sign, double width, double horizon) {
  for (int round = 0; round < 36; ++round, width /= 3) {
    const double middle = best.x;
    for (int i = -4; i <= 4; ++i) {
      const double time = std::clamp(middle + (width * i / 4), 0.0, horizon);
      if (const double there = value(time); sign * there > sign * best.y) {
        best = {time, there};
      }
    }
  }
  return best;
}

/// Finds the delay after which the value has changed by a good part of its spread.
double rate_of(const Function& value, std::span<const double> times, double horizon) {
  std::vector<double> values(times.size());
  std::ranges::transform(times, values.begin(), value);
  const auto mean_of = [&](const auto& term) {
    double sum = 0;
    for (std::size_t i = 1; i < times.size(); ++i) {
      sum += term(i) * (times[i] - times[i - 1]);
    }
    return sum / (times.back() - times.front());
  };
  const double mean = mean_of([&](std::size_t i) { return values[i]; });
  const double variance = mean_of([&](std::size_t i) { return std::pow(values[i] - mean, 2); });
  for (int halvings = 32; halvings > 0 && variance > 0; halvings -= 2) {
    const double delay = std::ldexp(horizon, -halvings);
    const double change = mean_of([&](std::size_t i) {
      return std::pow(value(std::min(times[i] + delay, horizon)) - values[i], 2);
    });
    if (change > 0.04 * variance) {
      return std::sqrt(change / variance) / delay;
    }
  }
  return 0;
}

/// Of the slopes before and after a time, at most one has a jump.
double steepest_of(const Function& value, std::span<const double> times, double horizon) {
  const double step = 1e-7 * horizon;
  double steepest = 0;
  for (const double time : times) {
    const auto rise = [&](int steps) {
      return std::abs(value(time + ((steps + 1) * step)) - value(time + (steps * step)));
    };
    steepest = std::fmax(steepest, std::min(rise(0), rise(1)) / step);
  }
  return to_digits(steepest, 5);
}

/// A period is the time between two rises through one level, after which all repeats.
std::optional<double> period_of(const Function& value, const SignalSummary& found, double start) {
  const double range = found.most - found.least;
  const auto is_high = [&](double time) { return value(time) > found.least + (0.618 * range); };
  const double step = 0.2 / found.rate;
  std::optional<double> first_rise;
  for (int i = 0, rises = 0; i < 8192 && rises < 32; ++i) {
    const double time = start + (i * step);
    if (is_high(time) || !is_high(time + step)) {
      continue;
    }
    const double rise = first_time(time, time + step, is_high);
    const double period = rise - first_rise.value_or(rise);
    bool repeats = rises++ > 0;
    for (int k = 0; k < 64 && repeats; ++k) {
      const double at = start + (4 * period * scattered(k));
      repeats = std::abs(value(at + period) - value(at)) <= 1e-4 * range;
    }
    if (repeats) {
      return to_digits(period, 9);
    }
    first_rise = first_rise.value_or(rise);
  }
  return std::nullopt;
}

} // namespace

SignalSummary summarise(const Function& value, double horizon, std::span<const double> corners) {
  const std::vector<double> uneven = uneven_times(horizon);
  std::vector<double> times = uneven;
  // A division by zero is most often at a round time.
  const double per_second = horizon > 0 ? std::pow(10, 2 - std::floor(std::log10(horizon))) : 1;
  for (int i = 0; i < 1000; ++i) {
    times.push_back(std::min(i / per_second, horizon));
  }
  for (const double corner : corners) {
    times.push_back(std::clamp(corner, 0.0, horizon));
  }
  times.push_back(horizon);
  std::ranges::sort(times);

  SignalSummary found;
  const auto fails = [&](double time) { return !std::isfinite(value(time)); };
  std::vector<Vec2> samples;
  for (const double time : times) {
    if (fails(time)) {
      found.fails_at = samples.empty() ? 0 : first_time(samples.back().x, time, fails);
      return found;
    }
    samples.push_back({time, value(time)});
  }
  const auto [lowest, highest] = std::ranges::minmax(samples, {}, &Vec2::y);
  const auto extreme = [&](Vec2 sample, double sign) {
    const Vec2 peak = climb(value, sample, sign, horizon / 2048, horizon);
    if (std::abs(peak.y) > 1e6 * std::max(highest.y, -lowest.y)) {
      found.fails_at = peak.x;
    }
    return std::pair{to_digits(peak.y, 12), peak.x};
  };
  std::tie(found.least, found.least_at) = extreme(lowest, -1);
  std::tie(found.most, found.most_at) = extreme(highest, 1);
  if (found.fails_at || found.least == found.most) {
    return found;
  }
  found.rate = rate_of(value, uneven, horizon);
  found.steepest = steepest_of(value, times, horizon);
  for (std::size_t i = 1; i < samples.size(); ++i) {
    if (std::abs(samples[i - 1].y - samples.back().y) > 1e-4 * (found.most - found.least)) {
      found.rests_from = samples[i].x;
    }
  }
  found.period = found.rate > 0 ? period_of(value, found, horizon / 2) : std::nullopt;
  if (found.period || found.rests_from > 0.98 * horizon) {
    found.rests_from = Box::kFar;
  }
  return found;
}

} // namespace eddyline
