// Sorts a grid's tiles for a tiled pass on a GPU: plain fluid goes to the wavefront in tall
// strips, anything near an edge or a body goes to the general kernel, and solid is skipped.
#pragma once

#include "sim/geometry/geometry.hpp"

namespace eddyline {

/// A strip is as wide as what one warp can finish: 64 columns less a halo on each side.
inline constexpr int kStripTiles = 3;

struct TilePlan {
  /// Each is at most kStripTiles wide. All cells within `depth - 1` of it are plain fluid, and
  /// none of those lies on the domain's edge.
  std::vector<CellRange> strips;
  std::vector<CellRange> general;
};

/// Strips are cut to lengths that keep `warps` resident warps evenly busy. 0 warps: no strips.
TilePlan plan_tiles(const Geometry& geometry, int depth, int warps, Part part = Part::inside);

} // namespace eddyline
