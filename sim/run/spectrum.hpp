#pragma once

#include "sim/run/series.hpp"

#include <optional>

namespace eddyline {

struct Spectrum {
  double spacing = 0;            ///< Hz from one entry to the next, starting at 0.
  std::vector<double> amplitude; ///< Of the sine wave at each frequency.
};

/// Under a Hann window, with the mean removed. Empty if there are too few samples.
Spectrum spectrum_of(const Samples& samples);

/// The frequency, up to `highest`, of a lasting oscillation of at least this amplitude. There is
/// none if the samples hold under two and a half cycles of it, or if it is dying away.
std::optional<double> lasting_frequency(const Samples& samples, double least_amplitude,
                                        double highest);

} // namespace eddyline
