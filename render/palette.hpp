// Which colours stand for which values.
#pragma once

#include "render/look.hpp"

namespace eddyline {

using Rgba = std::array<std::uint8_t, 4>;

/// A signed field's colours diverge about zero.
constexpr bool is_signed(Field field) { return entry_of(field).colors == ColorScale::diverging; }

/// The phase has no scale: it is drawn as a liquid.
constexpr bool has_colors(Field field) {
  return source_of(field) != Source::none && source_of(field) != Source::phase;
}

/// The colours of evenly spaced values, up to `reach` times the colour range. They start at zero
/// or, for a signed field, as far below it.
std::vector<Rgba> palette(const Scene::View& view, int reach = 1);

/// The value at the high end, in SI units, that suits the scene's field.
double usual_color_range(const Scene& scene);
inline double color_range(const Scene& scene) {
  return scene.view.range.value_or(usual_color_range(scene));
}

} // namespace eddyline
