// One level of the multigrid on the host, while it is built.
#pragma once

#include "sim/model/surroundings.hpp"
#include "sim/solvers/poisson/level.hpp"
#include "sim/system/communicator.hpp"

#include <functional>

namespace eddyline {

struct SideLink {
  int side, node;
  double weight;
};

/// Which squares of a level are open: all cells within kCycleReach of such a square are regular.
struct OpenSquares {
  std::vector<std::uint8_t> open; ///< By square, in rows.
  /// The corner of each square that is not open, or touches one that is not.
  std::vector<Cell> near_walls;
};

/// A vector that does not clear its new entries, so that the threads that fill it share the cost of
/// first touching its memory.
template <class T> struct NoClearing : std::allocator<T> {
  template <class U> void construct(U* place) { ::new (static_cast<void*>(place)) U; }
};
template <class T> using UnclearedVector = std::vector<T, NoClearing<T>>;

/// The tables that grow with the walls, of a level or of a part of one.
struct NodeTables {
  UnclearedVector<int> pages;
  UnclearedVector<NodeRow> rows; ///< A level has one extra entry, which ends the last row.
  UnclearedVector<Link> links;
  UnclearedVector<int> children;
  std::array<std::vector<int>, kColors> rows_by_color;
  std::vector<WholeComponent> components;

  // Only the coarsening needs these.
  UnclearedVector<std::uint8_t> link_sides;
  UnclearedVector<int> row_cells; ///< The rows of one cell follow each other.
  UnclearedVector<double> row_sizes;
};

struct MultigridLevel;

/// The nodes of some of a level's tiles. Each part can be built on a thread of its own.
class LevelPart : NodeTables {
public:
  explicit LevelPart(MultigridLevel& level) : level_(&level) {}

  void mark(int x, int y, int row);
  void add_row(Cell cell, int node, double size, std::span<const SideLink> its_links,
               std::span<const int> its_children);

private:
  friend MultigridLevel;

  MultigridLevel* level_;
  std::vector<int> tiles_; ///< By page.
};

/// The arrays behind a MultigridView.
struct MultigridLevel : NodeTables {
  /// The page that every tile of void cells shares, and the one after it.
  static constexpr int kVoidPage = 1, kFirstPage = kVoidPage + kTileCells;

  /// `shape` is this rank's slab of the level. All ranks must call this constructor together.
  MultigridLevel(const Grid& shape, const Communicator& communicator, double cells_in_a_node);

  Grid grid;
  int first_row, all_rows; ///< The slab's first row, and the row count over all ranks.
  std::vector<int> page_starts, extra_rows;
  OpenSquares squares; ///< Empty if the V-cycle is to take no square at once.

  BySeam<std::vector<int>> seams; ///< The nodes that each neighbouring rank keeps copies of.
  BySeam<int> copies{};           ///< How many of each neighbour's nodes are copied here.
  /// Set if the next level is this one gathered: the index there of this rank's first extra node.
  std::optional<int> gathered_extras_at;
  double regular_size; ///< Cells of the finest level in a node that is not listed.

  /// Call it once, when `extra_rows` has its size. `build(i, part)` makes each of `count` parts,
  /// and no two may share a tile. The tables do not depend on the number of threads.
  void fill(int count, bool threaded, const std::function<void(int, LevelPart&)>& build);

  /// A bit for each cell of a tile's row that is not regular. `column` counts tiles, and `y` cells.
  [[nodiscard]] unsigned irregular_cells(int column, int y) const {
    const bool inside = column >= 0 && column < grid.tiles_x() && y >= 0 && y < grid.ny;
    const int page = inside ? page_starts[grid.tile_at(column * kTileSide, y)] : 0;
    return page == 0 ? 0 : irregular_[((page - kVoidPage) / kTileSide) + (y % kTileSide)];
  }

  [[nodiscard]] MultigridView view() const {
    return {grid.nx,     grid.ny,           page_starts.data(), pages.data(),
            rows.data(), extra_rows.data(), links.data(),       children.data()};
  }
  [[nodiscard]] bool split() const { return grid.ny < all_rows; }
  [[nodiscard]] int nodes() const {
    return static_cast<int>(grid.cells() + std::ssize(extra_rows));
  }
  [[nodiscard]] int first_copy(int seam) const {
    return nodes() + (seam == kAbove ? 0 : copies[kAbove]);
  }
  /// The length of a vector.
  [[nodiscard]] int values() const { return first_copy(kBelow) + copies[kBelow]; }
  [[nodiscard]] int colors() const { return odd_seam_x() || odd_seam_y() ? kColors : 2; }
  /// The bytes that the level's tables take on a device.
  [[nodiscard]] std::size_t bytes() const;

  /// The neighbouring cell on a side. At an edge of the slab, it wraps to the opposite edge.
  [[nodiscard]] Cell beside(Cell cell, int side) const {
    const int way = -inward_sign(side);
    return is_upright(side) ? Cell{wrap_once(cell.x + way, grid.nx), cell.y}
                            : Cell{cell.x, wrap_once(cell.y + way, grid.ny)};
  }
  [[nodiscard]] bool on_border(Cell cell, int side) const {
    const int at = (is_upright(side) ? cell.x : cell.y) - inward_sign(side);
    return at < 0 || at >= (is_upright(side) ? grid.nx : grid.ny);
  }
  /// The negative code for these links of a cell's first node, or none if they must be listed.
  [[nodiscard]] std::optional<int> unlisted_row(Cell cell, std::span<const SideLink> its) const;

  /// Calls `visit(SideLink)` for each link of a node.
  template <class Visit> void for_links(int node, int row, const Visit& visit) const {
    for (int side = 0; row < 0 && side < kSides; ++side) {
      if (has_link(row, side)) {
        visit(SideLink{side, node + view().step(side), 1});
      }
    }
    for (int k = row < 0 ? 0 : rows[row].first_link; row >= 0 && k < rows[row + 1].first_link;
         ++k) {
      visit(SideLink{link_sides[k], links[k].node, links[k].weight});
    }
  }

private:
  friend LevelPart;
  struct Offsets;

  void place(const LevelPart& part, const Offsets& at);
  [[nodiscard]] bool odd_seam_x() const { return grid.periodic_x && grid.nx % 2 == 1; }
  [[nodiscard]] bool odd_seam_y() const { return grid.periodic_y && all_rows % 2 == 1; }

  UnclearedVector<std::uint16_t> irregular_; ///< By row of each page.
};

} // namespace eddyline
