#include "sim/solvers/poisson/open_squares.hpp"

#include <utility>

namespace eddyline {
namespace {

/// Calls `visit(square)` for each square that has a cell of the range.
template <class Visit> void for_squares(const Grid& grid, CellRange cells, const Visit& visit) {
  cells = cells.within({0, 0, grid.nx, grid.ny});
  for (int y = cells.y0 / kSquareSide; y * kSquareSide < cells.y1; ++y) {
    for (int x = cells.x0 / kSquareSide; x * kSquareSide < cells.x1; ++x) {
      visit((y * divide_up(grid.nx, kSquareSide)) + x);
    }
  }
}

} // namespace

OpenSquares find_open_squares(const MultigridLevel& level, std::int64_t least_cells) {
  const Grid& grid = level.grid;
  // The kernels of the squares take the cell at a square's corner to be red.
  if (grid.cells() < least_cells || level.first_row % 2 != 0) {
    return {};
  }
  const int columns = divide_up(grid.nx, kSquareSide);
  const int rows = divide_up(grid.ny, kSquareSide);
  OpenSquares squares{std::vector<std::uint8_t>(std::size_t(columns) * rows, 1), {}};
  std::vector<std::uint8_t> near(squares.open.size());
  std::int64_t open = std::ssize(squares.open);
  const auto close = [&](int square) {
    if (std::exchange(squares.open[square], 0) != 0) {
      --open;
      const int x = square % columns * kSquareSide;
      const int y = square / columns * kSquareSide;
      for_squares(grid, CellRange{x, y, x + kSquareSide, y + kSquareSide}.grown(1),
                  [&](int beside) { near[beside] = 1; });
    }
  };
  for (int tile = 0; tile < grid.tiles(); ++tile) {
    if (level.page_starts[tile] == 0) {
      continue;
    }
    const CellRange range = grid.cells_of(tile);
    for (int y = range.y0; y < range.y1; y += kCycleReach) {
      unsigned cells = 0;
      for (int row = y; row < y + kCycleReach; ++row) {
        cells |= level.irregular_cells(range.x0 / kTileSide, row);
      }
      for (int x = range.x0; cells != 0; x += kCycleReach, cells >>= kCycleReach) {
        if (cells % (1U << kCycleReach) != 0) {
          for_squares(grid, CellRange{x, y, x + kCycleReach, y + kCycleReach}.grown(kCycleReach),
                      close);
        }
      }
    }
  }
  if (open * kSquareSide * kSquareSide < least_cells) {
    return {};
  }
  for (int square = 0; square < std::ssize(near); ++square) {
    if (near[square] != 0) {
      squares.near_walls.push_back(
          {square % columns * kSquareSide, square / columns * kSquareSide});
    }
  }
  return squares;
}

} // namespace eddyline
