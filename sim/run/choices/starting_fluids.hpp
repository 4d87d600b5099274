// Where two fluids lie at the start, found from the regions alone. Lengths are in metres.
#pragma once

#include "sim/scene/scene.hpp"

namespace eddyline {

/// Evenly spaced points, in rows from `first` on.
struct PointGrid {
  Vec2 first, spacing;
  int nx, ny;
};
/// Whether each point is in the heavier fluid. Painted strokes count only if asked for.
std::vector<bool> heavier_at(const Scene& scene, const PointGrid& points, bool strokes);

/// The bubbles of the lighter fluid whose pressure will change against that of the rest.
struct Trapped {
  double depth = 0;  ///< Of the heavier fluid over the deepest one.
  double radius = 0; ///< Of the smallest one. 0 if there is none.
};
Trapped find_trapped(const Scene& scene);

} // namespace eddyline
