#pragma once

#include "sim/scene/scene.hpp"

namespace eddyline {

/// A picture as one byte for each pixel, the top row first.
struct Shades {
  int width = 0, height = 0;
  std::vector<std::uint8_t> values;
};

/// The outlines of the areas above `cutoff`, in pixels from the bottom left corner, to be filled by
/// the even-odd rule. Smoothing removes the pixel steps, and moves points by under half a pixel.
/// Pixels that touch at a corner are joined, so that a thin line does not leak. Returns none if the
/// outlines would have more than `most_points`.
std::optional<Rings> trace_contours(const Shades& shades, double cutoff, std::size_t most_points);

} // namespace eddyline
