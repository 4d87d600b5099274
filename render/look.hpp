// The colours and effects of everything that is drawn.
#pragma once

#include "sim/scene/scene.hpp"

#include <glm/vec3.hpp>

namespace eddyline {

/// Red, green and blue in sRGB, from 0 to 1.
using Rgb = glm::vec3;
constexpr Rgb rgb_of(unsigned code) {
  return Rgb(code >> 16U & 255U, code >> 8U & 255U, code & 255U) / 255.0F;
}
/// To and from "#rrggbb".
std::string name_of(Rgb color);
Rgb rgb_of(const std::string& name);
constexpr bool is_light(Rgb color) {
  return (0.3 * color.r) + (0.6 * color.g) + (0.1 * color.b) > 0.5;
}

/// A look, with what the view's own keys change in it.
struct Appearance {
  Rgb background, low, high; ///< A field's colours at zero and at its two ends, without a map.
  Rgb body, rim;
  Rgb marks; ///< Lines and tracers that have no hue of their own.
  Rgb paper; ///< Round the flow, and behind its labels.
  /// For a field that is never negative, and for one with both signs.
  std::optional<Colormap> sequential{}, diverging{};
  /// The mean of a hue's three channels, and how far they swing about it.
  float hue_lightness = 0.6F, hue_swing = 0.4F;
  std::optional<Rgb> smoke{}; ///< One colour for all smoke.
  bool plain_tracers = false; ///< Every tracer has the colour of `marks`.
  bool soft_clip = false;     ///< The colours near their end slowly, so that no area is flat.
  float glow = 0;
  float relief = 0; ///< Shades the field's slope, as a schlieren picture does.
  /// How much of the field's contrast is left while there is smoke over it.
  float under_smoke = 1;
  Rgb liquid = low; ///< The heavier of two fluids.

  /// For text on `paper`.
  [[nodiscard]] Rgb ink() const { return rgb_of(is_light(paper) ? 0x16181d : 0xebedf2); }
};

Appearance appearance_of(const Scene::View& view);

/// Gives the view this look, without any colours of its own.
void set_look(Scene::View& view, Look look);

} // namespace eddyline
