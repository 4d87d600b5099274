#pragma once

#include "sim/scene/scene.hpp"

namespace eddyline {

/// A picture as one byte for each pixel, the top row first.
struct Shades {
  int width = 0, height = 0;
  std::vector<std::uint8_t> values;
};

/// The outlines of what is above `cutoff`, in pixels from the bottom left corner, to be filled by
/// the even-odd rule. Steps between pixels are smoothed away, by less than half a pixel. Pixels
/// that touch at a corner are joined, so that a fine line lets nothing through. None if they would
/// have more than `most_points`.
std::optional<Rings> trace_contours(const Shades& shades, double cutoff, std::size_t most_points);

} // namespace eddyline
