#include "sim/formats/import/overlap.hpp"

#include "sim/formats/import/contour.hpp"
#include "sim/formats/import/library_calls.hpp"
#include "sim/scene/outline.hpp"
#include "sim/scene/validate.hpp"

#include <numeric>
#include <utility>

namespace eddyline {
namespace {

/// A square image, stretched to cover a box. `side` is a multiple of 4, as Cairo's rows require.
struct Raster {
  Box box;
  int side;

  /// Converts from pixels, counted from the bottom left.
  [[nodiscard]] Vec2 point_at(Vec2 pixel) const {
    return box.low + (Vec2{pixel.x * box.size().x, pixel.y * box.size().y} / side);
  }

  /// Every ring is first made counter-clockwise.
  [[nodiscard]] Shades fill(const Rings& rings, cairo_fill_rule_t rule) const {
    Shades shades{side, side, std::vector<std::uint8_t>(static_cast<std::size_t>(side) * side)};
    const CairoSurface surface(cairo_image_surface_create_for_data(
        shades.values.data(), CAIRO_FORMAT_A8, side, side, side));
    const CairoContext context(cairo_create(surface.get()));
    for (Ring ring : rings) {
      if (area_of(ring) < 0) {
        std::ranges::reverse(ring);
      }
      cairo_new_sub_path(context.get());
      for (const Vec2 point : ring) {
        cairo_line_to(context.get(), (point.x - box.low.x) / box.size().x * side,
                      (box.high.y - point.y) / box.size().y * side);
      }
    }
    cairo_set_fill_rule(context.get(), rule);
    cairo_fill(context.get());
    cairo_surface_flush(surface.get());
    return shades;
  }
};

/// In pixels.
double covered_area(const Shades& shades) {
  return double(std::accumulate(shades.values.begin(), shades.values.end(), std::int64_t{0})) / 255;
}

} // namespace

std::optional<Vec2> reversed_loop(const Ring& ring, double share) {
  const Raster raster{bounds_of(ring), 64};
  const auto [low, high] = raster.box;
  // With a frame round the ring, the winding number is zero only inside a reversed loop.
  const Shades shades =
      raster.fill({ring, {low, {high.x, low.y}, high, {low.x, high.y}}}, CAIRO_FILL_RULE_WINDING);
  const double reversed = 1 - (covered_area(shades) / double(shades.values.size()));
  if (reversed <= share * std::abs(area_of(ring)) / (raster.box.size().x * raster.box.size().y)) {
    return std::nullopt;
  }
  const auto [row, column] =
      std::div(int(std::ranges::min_element(shades.values) - shades.values.begin()), raster.side);
  return raster.point_at({column + 0.5, raster.side - row - 0.5});
}

std::optional<Rings> union_if_overlapping(const Rings& rings) {
  const Box box = bounds_of(Outline{{}, rings});
  const Raster coarse{box, rings.size() > 1 ? 1024 : 64};
  if (covered_area(coarse.fill(rings, CAIRO_FILL_RULE_WINDING)) <
      covered_area(coarse.fill(rings, CAIRO_FILL_RULE_EVEN_ODD)) + 2) {
    return std::nullopt;
  }
  const Raster fine{box, 4096};
  std::optional<Rings> united =
      trace_contours(fine.fill(rings, CAIRO_FILL_RULE_WINDING), 127.5, kMostOutlinePoints);
  if (!united) {
    throw InputError(fmt::format("the union of its outlines has more than the limit of {} points",
                                 kMostOutlinePoints));
  }
  // Drops the specks that a sharp corner leaves where it is thinner than a pixel.
  std::erase_if(*united, [](const Ring& ring) { return std::abs(area_of(ring)) < 16; });
  move_points(*united, [&](Vec2 pixel) { return fine.point_at(pixel); });
  return united->empty() ? std::nullopt : std::move(united);
}

} // namespace eddyline
