#include "sim/lattice/tile_plan.hpp"

namespace eddyline {
namespace {

enum class Work : std::uint8_t { plain, general, none };

std::vector<Work> classify(const Geometry& geometry, int depth) {
  const Grid& grid = geometry.grid();
  std::vector<Work> work(grid.tiles(), Work::plain);
  for (int index = 0; index < grid.tiles(); ++index) {
    const CellRange halo = grid.cells_of(index).grown(depth);
    if (halo.x0 < 0 || halo.y0 < 0 || halo.x1 > grid.nx || halo.y1 > grid.ny) {
      work[index] = Work::general;
    }
    if (const Tile* tile = geometry.tile(index)) {
      const CellRange reach = tile->occupied.grown(depth - 1);
      for (int y = std::max(reach.y0, 0) / kTileSide; y * kTileSide < std::min(reach.y1, grid.ny);
           ++y) {
        for (int x = std::max(reach.x0, 0) / kTileSide; x * kTileSide < std::min(reach.x1, grid.nx);
             ++x) {
          work[(y * grid.tiles_x()) + x] = Work::general;
        }
      }
    }
  }
  for (int index = 0; index < grid.tiles(); ++index) {
    const CellRange range = grid.cells_of(index);
    const Tile* tile = geometry.tile(index);
    if (tile != nullptr && tile->solid_cells == range.width() * range.height()) {
      work[index] = Work::none;
    }
  }
  return work;
}

/// The longest upright runs of plain tiles in the strip of columns from `first`. A run that is
/// too small to repay the wavefront's start-up is left to the general kernel.
void find_runs(const Grid& grid, int first, std::vector<Work>& work, std::vector<CellRange>& runs) {
  constexpr int kSmallestRun = 3;
  const auto at = [&](int x, int y) -> Work& { return work[(y * grid.tiles_x()) + x]; };
  const auto plain_columns = [&](int y) {
    const int limit = std::min(first + kStripTiles, grid.tiles_x());
    int x0 = first;
    while (x0 < limit && at(x0, y) != Work::plain) {
      ++x0;
    }
    int x1 = x0;
    while (x1 < limit && at(x1, y) == Work::plain) {
      ++x1;
    }
    return std::pair{x0, x1};
  };
  for (int y0 = 0, y1 = 0; y0 < grid.tiles_y(); y0 = y1) {
    const auto [x0, x1] = plain_columns(y0);
    while (y1 < grid.tiles_y() && plain_columns(y1) == std::pair{x0, x1}) {
      ++y1;
    }
    if ((x1 - x0) * (y1 - y0) >= kSmallestRun) {
      runs.push_back({x0 * kTileSide, y0 * kTileSide, x1 * kTileSide, y1 * kTileSide});
      for (int y = y0; y < y1; ++y) {
        std::fill(&at(x0, y), &at(x1, y), Work::none);
      }
    }
  }
}

/// The least height at which the runs make a whole number of rounds of `warps` pieces, for the
/// fewest rounds that keep a piece short enough to balance.
int piece_height(const std::vector<CellRange>& runs, int warps) {
  constexpr int kTallest = 320;
  constexpr int kShortest = 8;
  const auto pieces = [&](int height) {
    std::int64_t count = 0;
    for (const CellRange& run : runs) {
      count += divide_up(run.height(), height);
    }
    return count;
  };
  const std::int64_t room = (pieces(kTallest) + warps - 1) / warps * warps;
  int low = kShortest;
  for (int high = kTallest; low < high;) {
    const int middle = (low + high) / 2;
    if (pieces(middle) <= room) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

} // namespace

TilePlan plan_tiles(const Geometry& geometry, int depth, int warps) {
  const Grid& grid = geometry.grid();
  std::vector<Work> work = classify(geometry, depth);
  TilePlan plan;
  if (warps > 0) {
    std::vector<CellRange> runs;
    for (int first = 1; first < grid.tiles_x(); first += kStripTiles) {
      find_runs(grid, first, work, runs);
    }
    const int height = piece_height(runs, warps);
    for (const CellRange& run : runs) {
      const int pieces = divide_up(run.height(), height);
      const auto cut = [&](int i) {
        return run.y0 + static_cast<int>(std::int64_t{run.height()} * i / pieces);
      };
      for (int i = 0; i < pieces; ++i) {
        plan.strips.push_back({run.x0, cut(i), run.x1, cut(i + 1)});
      }
    }
    // Neighbours in x run side by side and share their halos through the cache. Short pieces go
    // last, to fill the gaps.
    std::ranges::stable_sort(plan.strips, {}, [&](const CellRange& strip) {
      return std::pair{2 * strip.height() < height, strip.y0 / height};
    });
  }
  for (int index = 0; index < grid.tiles(); ++index) {
    if (work[index] != Work::none) {
      plan.general.push_back(grid.cells_of(index));
    }
  }
  return plan;
}

} // namespace eddyline
