// The Laplacian of a geometry, and its coarser copies. The time to build them follows the length
// of the walls and edges, not the number of cells.
#pragma once

#include "sim/geometry/geometry.hpp"
#include "sim/poisson/level.hpp"

namespace eddyline {

/// The arrays behind a LevelView.
struct Level {
  explicit Level(const Grid& shape);

  Grid grid;
  std::vector<int> page_starts, pages;
  std::vector<NodeRow> rows; ///< With one more, to end the last.
  std::vector<int> extra_rows;
  std::vector<Link> links;
  std::vector<int> children;
  std::array<std::vector<int>, kColors> rows_by_color;

  // Only the coarsening needs these.
  std::vector<std::uint8_t> link_sides;
  std::vector<int> row_cells; ///< The rows of one cell follow each other.

  [[nodiscard]] LevelView view() const {
    return {grid.nx,     grid.ny,           page_starts.data(), pages.data(),
            rows.data(), extra_rows.data(), links.data(),       children.data()};
  }
  [[nodiscard]] std::size_t nodes() const { return grid.cells() + extra_rows.size(); }
};

/// From the grid itself down to a single cell, where each node is one whole region.
using Hierarchy = std::vector<Level>;

/// Node numbers have 32 bits.
inline constexpr std::int64_t kMostPoissonCells = 2'000'000'000;

inline std::array<bool, kSides> open_sides(const Scene& scene) {
  std::array<bool, kSides> open{};
  std::ranges::transform(scene.edges, open.begin(), is_open, &Edge::type);
  return open;
}

/// Five-point differences, with no flux through a cut link or an edge, and a fixed value on the
/// face of each `grounded` edge. Solid cells are joined to each other like a sealed pocket of
/// fluid, which keeps the inside of a body regular; their source and solution are zero.
Hierarchy build_hierarchy(const Geometry& geometry, const std::array<bool, kSides>& grounded);

} // namespace eddyline
