// Outlines from arrays of solid cells.
#include "app/api/state.hpp"
#include "sim/formats/import/contour.hpp"
#include "sim/scene/validate.hpp"

namespace eddyline {

Rings rings_of(const Mask& mask) {
  if (mask.columns < 1 || mask.rows < 1 ||
      mask.solid.size() != std::size_t(mask.columns) * mask.rows) {
    throw InputError("a mask needs one value for each of its cells, and at least one cell");
  }
  // A rim of copies takes a shape that touches the border well past it.
  constexpr int kRim = 2;
  Shades shades{mask.columns + (2 * kRim), mask.rows + (2 * kRim), {}};
  for (int y = mask.rows + kRim - 1; y >= -kRim; --y) {
    const std::size_t row = std::size_t(std::clamp(y, 0, mask.rows - 1)) * mask.columns;
    for (int x = -kRim; x < mask.columns + kRim; ++x) {
      shades.values.push_back(mask.solid[row + std::clamp(x, 0, mask.columns - 1)] != 0 ? 255 : 0);
    }
  }
  std::optional<Rings> rings = trace_contours(shades, 127.5, kMostOutlinePoints);
  if (!rings) {
    throw InputError(fmt::format("the mask's outline is too intricate: the limit is {} points",
                                 kMostOutlinePoints));
  }
  move_points(*rings, [](Vec2 point) { return point - Vec2{kRim, kRim}; });
  return *std::move(rings);
}

std::string keys_of_mask(const Mask& mask, std::array<double, 2> size) {
  std::string outline;
  for (const Ring& ring : rings_of(mask)) {
    outline += "[";
    for (const auto [x, y] : ring) {
      outline +=
          fmt::format("[{:.9g}, {:.9g}], ", x * size[0] / mask.columns, y * size[1] / mask.rows);
    }
    outline += "], ";
  }
  if (outline.empty()) {
    throw InputError("the mask has no solid cell");
  }
  return fmt::format("shape = \"drawing\"\noutline = [{}]\n", outline);
}

} // namespace eddyline
