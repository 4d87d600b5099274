// The grid is divided into square tiles. Geometry is rasterised, stored and uploaded by tile.
#pragma once

#include "sim/core/integers.hpp"
#include "sim/model/wall_cell.hpp"

#include <algorithm>
#include <vector>

namespace eddyline {

inline constexpr int kTileSide = 16;
inline constexpr int kTileCells = kTileSide * kTileSide;

/// A cell's kind: plain fluid, solid, or kFirstWallCell plus the cell's index among its tile's wall
/// cells.
using CellCode = std::uint16_t;
inline constexpr CellCode kPlainCell = 0, kSolidCell = 1, kFirstWallCell = 2;
/// A cell at a moving body has this code plus its index among all such cells. No Tile has one.
inline constexpr CellCode kFirstMovingCell = kFirstWallCell + kTileCells;
inline constexpr int kMostMovingCells = (1 << 16) - kFirstMovingCell;

/// Cells x0 <= x < x1, y0 <= y < y1.
struct CellRange {
  int x0 = 0, y0 = 0, x1 = 0, y1 = 0;

  [[nodiscard]] constexpr int width() const { return x1 - x0; }
  [[nodiscard]] constexpr int height() const { return y1 - y0; }
  [[nodiscard]] constexpr CellRange grown(int by) const {
    return {x0 - by, y0 - by, x1 + by, y1 + by};
  }
  [[nodiscard]] constexpr bool contains(int x, int y) const {
    return x >= x0 && x < x1 && y >= y0 && y < y1;
  }
  [[nodiscard]] constexpr bool empty() const { return x0 >= x1 || y0 >= y1; }
  [[nodiscard]] constexpr CellRange shifted(int x, int y) const {
    return {x0 + x, y0 + y, x1 + x, y1 + y};
  }
  /// The cells that are also in `other`, which may have shrunk to less than nothing.
  [[nodiscard]] constexpr CellRange within(CellRange other) const {
    other.x0 = std::min(other.x0, other.x1);
    other.y0 = std::min(other.y0, other.y1);
    const int left = std::clamp(x0, other.x0, other.x1);
    const int bottom = std::clamp(y0, other.y0, other.y1);
    return {left, bottom, std::clamp(x1, left, other.x1), std::clamp(y1, bottom, other.y1)};
  }
  bool operator==(const CellRange&) const = default;
};

struct Grid {
  int nx = 0, ny = 0;
  bool periodic_x = false, periodic_y = false;

  [[nodiscard]] constexpr std::int64_t cells() const { return std::int64_t{nx} * ny; }
  [[nodiscard]] constexpr int tiles_x() const { return divide_up(nx, kTileSide); }
  [[nodiscard]] constexpr int tiles_y() const { return divide_up(ny, kTileSide); }
  [[nodiscard]] constexpr int tiles() const { return tiles_x() * tiles_y(); }
  [[nodiscard]] constexpr int tile_at(int x, int y) const {
    return ((y / kTileSide) * tiles_x()) + (x / kTileSide);
  }
  [[nodiscard]] constexpr CellRange cells_of(int tile) const {
    const int x0 = (tile % tiles_x()) * kTileSide;
    const int y0 = (tile / tiles_x()) * kTileSide;
    return {x0, y0, std::min(x0 + kTileSide, nx), std::min(y0 + kTileSide, ny)};
  }
  /// Whether (x, y) is a cell, counting those reached across a periodic edge.
  [[nodiscard]] constexpr bool reaches(int x, int y) const {
    return (periodic_x || (x >= 0 && x < nx)) && (periodic_y || (y >= 0 && y < ny));
  }
  bool operator==(const Grid&) const = default;
};

constexpr int place_in_tile(int x, int y) {
  return ((y % kTileSide) * kTileSide) + (x % kTileSide);
}

/// A bit for the tile, among the nine round `range`, that holds a cell.
constexpr unsigned exit_bit(const CellRange& range, int x, int y) {
  const int column = int{x >= range.x0} + int{x >= range.x1};
  const int row = int{y >= range.y0} + int{y >= range.y1};
  return 1U << unsigned((3 * row) + column);
}

/// A tile that has at least one cell that is not plain fluid.
struct Tile {
  std::array<CellCode, kTileCells> codes{};
  std::vector<WallCell> walls;
  /// One more than the slot of each solid cell's body. Empty unless a body that conducts is near.
  std::vector<std::uint16_t> owners;
  CellRange occupied; ///< Bounds of the cells that are not plain.
  int solid_cells = 0;
  /// Each fluid cell's pocket, below `pockets`. Cells joined by open links in the tile share one.
  std::array<std::uint8_t, kTileCells> pocket{};
  int pockets = 0;
  /// By pocket: the `exit_bit` of each neighbouring tile that one of its open links leads into.
  std::vector<std::uint16_t> exits;

  [[nodiscard]] const WallCell* wall_at(int x, int y) const {
    const CellCode code = codes[place_in_tile(x, y)];
    return code >= kFirstWallCell ? &walls[code - kFirstWallCell] : nullptr;
  }
};

} // namespace eddyline
