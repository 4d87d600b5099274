#pragma once

#include "sim/run/series.hpp"

#include <optional>

namespace eddyline {

struct Spectrum {
  double spacing = 0;            ///< Hz from one entry to the next, starting at 0.
  std::vector<double> amplitude; ///< The amplitude of the sine wave at each frequency.
};

/// The spectrum under a Hann window, with the mean removed. Empty if there are too few samples.
Spectrum spectrum_of(const Samples& samples);

/// The frequency, up to `highest`, of a lasting oscillation of at least `least_amplitude`. None if
/// the samples cover fewer than two and a half cycles, or if the oscillation is decaying.
std::optional<double> lasting_frequency(const Samples& samples, double least_amplitude,
                                        double highest);

} // namespace eddyline
