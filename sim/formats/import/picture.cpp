#include "sim/formats/import/picture.hpp"

#include "sim/core/text.hpp"
#include "sim/formats/import/library_calls.hpp"
#include "sim/scene/outline.hpp"
#include "sim/scene/validate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

namespace eddyline {

Imported trace_picture(const std::filesystem::path& file, double threshold, bool invert) {
  double cutoff = std::clamp(255 * (1 - threshold), 0.5, 254.5);
  const bool drawing = lowercase(file.extension()) == ".svg";
  Ink ink = drawing ? ink_of_svg(file, cutoff) : Ink{darkness_of_bitmap(file)};
  const Vec2 size{double(ink.shades.width), double(ink.shades.height)};
  if (invert) {
    cutoff = 255 - cutoff;
    std::ranges::transform(ink.shades.values, ink.shades.values.begin(),
                           [](int value) { return 255 - value; });
  }
  std::optional<Rings> rings = trace_contours(ink.shades, cutoff, kMostOutlinePoints);
  if (!rings) {
    refuse(file, fmt::format("its outline is too intricate: the limit is {} points. Blur it, or "
                             "make it smaller",
                             kMostOutlinePoints));
  }
  if (rings->empty()) {
    refuse(file, invert ? "nothing in it is light enough to be solid; lower the threshold"
                        : "nothing in it is dark and opaque enough to be solid; raise the "
                          "threshold, or invert it");
  }
  const Box frame = drawing && !invert ? bounds_of(Outline{{}, *rings}) : Box{{}, size};
  move_points(*rings, [&](Vec2 point) {
    const Vec2 scaled = (point - frame.center()) / frame.size().x;
    return Vec2{scaled.x, scaled.y * ink.pixel_aspect};
  });
  return Imported(*std::move(rings), std::move(ink.warnings));
}

} // namespace eddyline
