// Sorts a grid's tiles for a tiled pass: plain fluid goes to the wavefront in tall
// strips, anything near an edge or a body goes to the general kernel in patches, and solid is
// skipped.
#pragma once

#include "sim/bodies/geometry.hpp"

namespace eddyline {

/// The largest sizes of strips and patches, in cells. Widths are multiples of the tile side.
struct PlanShapes {
  int strip_width, patch_width, patch_height;
};

struct TilePlan {
  /// All cells within `depth - 1` of a strip are plain fluid, and none lies on the domain's edge.
  std::vector<CellRange> strips;
  std::vector<CellRange> general;
};

/// Strips are cut to lengths that balance the load on a device that runs `resident` strips at once.
/// If `resident` is 0, there are no strips.
TilePlan plan_tiles(const Geometry& geometry, int depth, int resident, Part part,
                    const PlanShapes& shapes);

} // namespace eddyline
