#pragma once

#include "render/palette.hpp"
#include "sim/formats/export/image.hpp"

namespace eddyline {

/// The colour bar's layout, measured from the top left of the picture.
struct ColorBar {
  struct Label {
    std::string words;
    Vec2 at, anchor; ///< `anchor`, in fractions of the text's size, is placed at `at`.
  };

  /// `em` is the height of the text.
  ColorBar(const Scene& scene, Vec2 picture, double em);

  std::vector<Rgba> colors;
  Vec2 corner, size, margin;
  std::vector<Label> labels;
};

/// Adds the colour bar, the clock and the caption that the scene's view asks for.
Image labelled(Image picture, const Scene& scene, double time);

/// Formats the time with enough decimals to change visibly at the scene's pace.
std::string format_time(const Scene& scene, double time);

} // namespace eddyline
