// One level of the multigrid, as kernels see it: a network of conductances on a grid.
//
// Most cells are regular: one node, joined to its four neighbours with weight 1. Every other node
// is listed, with its own links. A coarse cell that a wall divides has one node for each part, so
// no level joins what a wall keeps apart. A cell's first node has the cell's index, and the
// others come after all the cells.
#pragma once

#include "sim/geometry/tile.hpp"

namespace eddyline {

/// A link to this node leads to a fixed value: an open edge of the domain.
inline constexpr int kGround = -1;
/// Red, black, and two more for the seam of a periodic side with an odd number of cells.
inline constexpr int kColors = 4;

struct Link {
  int node;
  float weight;
};

/// A listed node. Its links and children end where those of the next row begin.
struct NodeRow {
  int node, parent, first_link, first_child;
};

struct LevelView {
  int nx, ny;
  /// By tile, the start of a page of kTileCells. A page holds the row of each cell's first node,
  /// or -1 for a regular cell. A tile of regular cells has 0, and no page.
  const int *page_starts, *pages;
  const NodeRow* rows;
  const int* extra_rows; ///< The rows of the nodes that come after the cells.
  const Link* links;
  const int* children; ///< Nodes of the next finer level.

  [[nodiscard]] EDDY_INLINE int page_at(unsigned x, unsigned y) const {
    return page_starts[(y / kTileSide * ((unsigned(nx) + kTileSide - 1) / kTileSide)) +
                       (x / kTileSide)];
  }
  [[nodiscard]] EDDY_INLINE int row_at(unsigned x, unsigned y) const {
    const int page = page_at(x, y);
    return page == 0 ? -1 : pages[page + (y % kTileSide * kTileSide) + (x % kTileSide)];
  }
  [[nodiscard]] EDDY_INLINE int row_of(int node) const {
    return node < nx * ny ? row_at(node % nx, node / nx) : extra_rows[node - (nx * ny)];
  }

  /// Calls `visit(value at the far end, weight)` for each link of a node.
  template <class T, class Visit>
  EDDY_INLINE void for_links(const T* values, int node, int row, const Visit& visit) const {
    if (row < 0) {
      visit(values[node - 1], 1.0F);
      visit(values[node + 1], 1.0F);
      visit(values[node - nx], 1.0F);
      visit(values[node + nx], 1.0F);
      return;
    }
    for (int k = rows[row].first_link; k < rows[row + 1].first_link; ++k) {
      visit(links[k].node == kGround ? T(0) : values[links[k].node], links[k].weight);
    }
  }

  /// A node's entry of A v. As a sum of differences, it is exactly zero for a constant.
  template <class Wide, class T>
  [[nodiscard]] EDDY_INLINE Wide product(const T* values, int node, int row) const {
    const Wide own = values[node];
    Wide sum = 0;
    for_links(values, node, row,
              [&](T other, float weight) { sum += Wide(weight) * (own - Wide(other)); });
    return sum;
  }

  [[nodiscard]] EDDY_INLINE float diagonal(int row) const {
    if (row < 0) {
      return 4;
    }
    float sum = 0;
    for (int k = rows[row].first_link; k < rows[row + 1].first_link; ++k) {
      sum += links[k].weight;
    }
    return sum;
  }
};

} // namespace eddyline
