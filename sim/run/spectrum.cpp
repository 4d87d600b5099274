#include "sim/run/spectrum.hpp"

#include <algorithm>
#include <bit>
#include <complex>
#include <numbers>

namespace eddyline {
namespace {

/// The fast Fourier transform in Stockham's form. The number of values must be a power of two.
void transform(std::vector<std::complex<double>>& values) {
  std::vector<std::complex<double>> next(values.size());
  for (std::size_t half = values.size() / 2, stride = 1; half > 0; half /= 2, stride *= 2) {
    for (std::size_t k = 0; k < half; ++k) {
      const auto turn = std::polar(1.0, -std::numbers::pi * double(k) / double(half));
      for (std::size_t j = 0; j < stride; ++j) {
        const auto a = values[(stride * k) + j];
        const auto b = values[(stride * (k + half)) + j];
        next[(stride * 2 * k) + j] = a + b;
        next[(stride * ((2 * k) + 1)) + j] = (a - b) * turn;
      }
    }
    values.swap(next);
  }
}

double swing(const Samples& samples, std::size_t first, std::size_t count) {
  const auto [low, high] = std::ranges::minmax(samples.values.subspan(first, count));
  return (high - low) / 2;
}

} // namespace

Spectrum spectrum_of(const Samples& samples) {
  constexpr std::size_t kPadding = 8; // Zero padding, so that a parabola can locate a peak.
  if (samples.times.size() < 16) {
    return {};
  }
  const std::size_t count = std::bit_ceil(samples.times.size());
  const double step = samples.duration() / double(count);
  const double mean = samples.statistics().mean;
  std::vector<std::complex<double>> values(count * kPadding);
  for (std::size_t i = 0, after = 1; i < count; ++i) {
    const double time = samples.times.front() + (double(i) * step);
    while (after + 1 < samples.times.size() && samples.times[after] < time) {
      ++after;
    }
    const double part =
        (time - samples.times[after - 1]) / (samples.times[after] - samples.times[after - 1]);
    const double taper = std::sin(std::numbers::pi * double(i) / double(count));
    values[i] =
        taper * taper * (std::lerp(samples.values[after - 1], samples.values[after], part) - mean);
  }
  transform(values);
  Spectrum spectrum{1 / (samples.duration() * kPadding), std::vector<double>(values.size() / 2)};
  for (std::size_t i = 0; i < spectrum.amplitude.size(); ++i) {
    spectrum.amplitude[i] = 4 * std::sqrt(std::norm(values[i])) / double(count);
  }
  return spectrum;
}

std::optional<double> lasting_frequency(const Samples& samples, double least_amplitude,
                                        double highest) {
  const std::size_t half = samples.values.size() / 2;
  if (half < 8 ||
      !(swing(samples, half, half) > std::max(least_amplitude, swing(samples, 0, half) / 2))) {
    return std::nullopt;
  }
  const Spectrum spectrum = spectrum_of(samples);
  const auto last = static_cast<std::ptrdiff_t>(
      std::max(2.0, std::min(highest / spectrum.spacing, double(spectrum.amplitude.size() - 1))));
  const auto peak =
      std::max_element(spectrum.amplitude.begin() + 1, spectrum.amplitude.begin() + last);
  const double bend = peak[-1] - (2 * peak[0]) + peak[1];
  const double frequency = spectrum.spacing * (double(peak - spectrum.amplitude.begin()) +
                                               ((peak[-1] - peak[1]) / (2 * bend)));
  if (*peak < std::max(least_amplitude, peak[1]) || !(frequency * samples.duration() >= 2.5)) {
    return std::nullopt;
  }
  return frequency;
}

} // namespace eddyline
