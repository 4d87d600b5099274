// One level of the multigrid, as kernels see it: a network of conductances on a grid.
//
// Most cells are one node, joined with weight 1 to its four neighbours or, beside a wall, to some
// of them. Every other node is listed, with its own links. A coarse cell that a wall divides has
// one node for each part, so no level joins what a wall keeps apart. A cell's first node has the
// cell's index. The others come after all the cells, and then the copies of other ranks' nodes.
#pragma once

#include "sim/bodies/tile.hpp"
#include "sim/scene/kinds.hpp"

namespace eddyline {

/// A link to this node leads to a fixed value: an open edge of the domain.
inline constexpr int kGround = -1;
/// Red, black, and two more for the seam of a periodic side with an odd number of cells.
inline constexpr int kColors = 4;

/// An unlisted node has no row index. Instead it has a negative number that encodes its links.
constexpr int unlisted(int missing_sides) { return ~missing_sides; }
constexpr bool has_link(int row, int side) { return (row >> side & 1) != 0; }
/// A void cell is solid or an isolated fluid cell. On a coarse level, it contains only void cells.
inline constexpr int kRegular = unlisted(0), kVoid = unlisted((1 << kSides) - 1);

/// Away from walls, the V-cycle takes a square of cells through all its sweeps at once. Its result
/// there depends on the cells up to kCycleReach away.
inline constexpr int kSquareSide = 8, kCycleReach = 4;

struct Link {
  int node;
  float weight;
};

/// A listed node. Its links and children end where those of the next row begin.
struct NodeRow {
  int node, first_link, first_child;
};

/// A node that covers a whole connected component. It has no parent.
struct WholeComponent {
  int node;
  double cells; ///< Infinite if it has an open edge.
};

struct MultigridView {
  int nx, ny;
  /// By tile, the start of its page of kTileCells entries. A page holds the row of each cell's
  /// first node. A tile of regular cells has 0, and no page.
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
    return page == 0 ? kRegular : pages[page + (y % kTileSide * kTileSide) + (x % kTileSide)];
  }
  [[nodiscard]] EDDY_INLINE int row_of(int node) const {
    return node < nx * ny ? row_at(node % nx, node / nx) : extra_rows[node - (nx * ny)];
  }
  /// The index offset from a cell to its neighbour on this side.
  [[nodiscard]] constexpr int step(int side) const {
    return -inward_sign(side) * (is_upright(side) ? 1 : nx);
  }

  /// Calls `visit(value at the far end, weight)` for each link of a node.
  template <class T, class Visit>
  EDDY_INLINE void for_links(const T* values, int node, int row, const Visit& visit) const {
    if (row == kRegular) {
      EDDY_UNROLL
      for (int side = 0; side < kSides; ++side) {
        visit(values[node + step(side)], 1.0F);
      }
    } else if (row < 0) {
      EDDY_UNROLL
      for (int side = 0; side < kSides; ++side) {
        if (has_link(row, side)) {
          visit(values[node + step(side)], 1.0F);
        }
      }
    } else {
      // Four links at a time, so that a GPU waits for their loads together.
      const int end = rows[row + 1].first_link;
      EDDY_KEEP_LOOP
      for (int first = rows[row].first_link; first < end; first += kSides) {
        std::array<T, kSides> others{};
        std::array<float, kSides> weights{};
        EDDY_UNROLL
        for (int k = 0; k < kSides; ++k) {
          const Link link = links[std::min(first + k, end - 1)];
          others[k] = values[link.node == kGround ? node : link.node];
          others[k] = link.node == kGround ? T(0) : others[k];
          weights[k] = link.weight;
        }
        EDDY_UNROLL
        for (int k = 0; k < kSides; ++k) {
          if (first + k < end) {
            visit(others[k], weights[k]);
          }
        }
      }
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
      return float((row & 1) + (row >> 1 & 1) + (row >> 2 & 1) + (row >> 3 & 1));
    }
    float sum = 0;
    for (int k = rows[row].first_link; k < rows[row + 1].first_link; ++k) {
      sum += links[k].weight;
    }
    return sum;
  }
};

} // namespace eddyline
