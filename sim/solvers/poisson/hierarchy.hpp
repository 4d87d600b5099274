// The Laplacian of a geometry, and its coarser levels. The time to build them is proportional to
// the length of the walls and edges, not to the number of cells.
#pragma once

#include "sim/bodies/geometry.hpp"
#include "sim/solvers/poisson/level_tables.hpp"

namespace eddyline {

/// From the grid itself down to a single cell. With several ranks each holds its slab of the fine
/// levels, and the whole of the small ones.
using Hierarchy = std::vector<MultigridLevel>;

/// The limit for one rank, because node numbers have 32 bits.
inline constexpr std::int64_t kMostPoissonCells = 2'000'000'000;

inline std::array<bool, kSides> open_sides(const Scene& scene) {
  std::array<bool, kSides> open{};
  for (int side = 0; side < kSides; ++side) {
    open[side] = scene.is_far(side) || is_open(scene.edges[side].type);
  }
  return open;
}

/// On a level with fewer cells in open squares, taking them at once does not repay its two
/// launches.
inline constexpr std::int64_t kLeastOpenCells = 1'000'000;

/// Five-point differences, with no flux through a cut link or an edge, and a fixed value on the
/// face of each `grounded` edge. A solid cell's source and solution are zero.
Hierarchy build_hierarchy(const Geometry& geometry, const std::array<bool, kSides>& grounded,
                          std::int64_t least_open_cells = kLeastOpenCells);

} // namespace eddyline
