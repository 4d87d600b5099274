// Which colours stand for which values.
#pragma once

#include "sim/scene/scene.hpp"

namespace eddyline {

using Rgba = std::array<std::uint8_t, 4>;

/// A signed field's colours diverge about zero.
constexpr bool is_signed(Field field) { return entry_of(field).colors == ColorMap::diverging; }

/// Evenly spaced colours from the low end of the scale to the high one.
std::vector<Rgba> palette(bool diverging);

/// The value at the high end, in SI units, that suits the scene's field.
double usual_color_range(const Scene& scene);
inline double color_range(const Scene& scene) {
  return scene.view.range.value_or(usual_color_range(scene));
}

} // namespace eddyline
