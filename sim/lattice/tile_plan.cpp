#include "sim/lattice/tile_plan.hpp"

namespace eddyline {
namespace {

enum class Work : std::uint8_t { plain, general, none };

/// The work for each tile that has some of a band's rows.
class BandOfTiles {
public:
  BandOfTiles(const Geometry& geometry, Rows rows, int depth)
      : grid_(geometry.grid()), rows_(rows),
        tile_rows_{rows.y0 / kTileSide, divide_up(rows.y1, kTileSide)},
        work_(std::size_t(tile_rows_.count()) * grid_.tiles_x(), Work::plain) {
    const Arc& held = geometry.held_tiles();
    for (int place = 0; place < held.count; ++place) {
      if (const Tile* tile = geometry.tile(held.item(place))) {
        make_general(tile->occupied.grown(depth - 1));
      }
    }
    make_general({0, 0, depth, grid_.ny});
    make_general({0, 0, grid_.nx, depth});
    make_general({grid_.nx - depth, 0, grid_.nx, grid_.ny});
    make_general({0, grid_.ny - depth, grid_.nx, grid_.ny});
    for_tiles([&](int index, Work& work) {
      const CellRange range = grid_.cells_of(index);
      const Tile* tile = geometry.tile(index);
      if (tile != nullptr && tile->solid_cells == range.width() * range.height()) {
        work = Work::none;
      }
    });
  }

  /// The longest upright runs of plain tiles in the strip of columns from `first`. A run that is
  /// too small to repay the wavefront's start-up is left to the general kernel.
  void take_runs(int first, std::vector<CellRange>& runs) {
    constexpr int kSmallestRun = 3;
    const auto plain_columns = [&](int y) {
      const int limit = std::min(first + kStripTiles, grid_.tiles_x());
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
    for (int y0 = tile_rows_.y0, y1 = y0; y0 < tile_rows_.y1; y0 = y1) {
      const auto [x0, x1] = plain_columns(y0);
      while (y1 < tile_rows_.y1 && plain_columns(y1) == std::pair{x0, x1}) {
        ++y1;
      }
      if ((x1 - x0) * (y1 - y0) >= kSmallestRun) {
        runs.push_back(clipped({x0 * kTileSide, y0 * kTileSide, x1 * kTileSide, y1 * kTileSide}));
        for (int y = y0; y < y1; ++y) {
          std::fill_n(&at(x0, y), x1 - x0, Work::none);
        }
      }
    }
  }

  void take_the_rest(std::vector<CellRange>& tiles) {
    for_tiles([&](int index, Work work) {
      if (work != Work::none) {
        tiles.push_back(clipped(grid_.cells_of(index)));
      }
    });
  }

private:
  Work& at(int x, int y) { return work_[((y - tile_rows_.y0) * grid_.tiles_x()) + x]; }

  template <class Visit> void for_tiles(const Visit& visit) {
    for (int i = 0; i < std::ssize(work_); ++i) {
      visit((tile_rows_.y0 * grid_.tiles_x()) + i, work_[i]);
    }
  }

  [[nodiscard]] CellRange clipped(const CellRange& range) const {
    const Rows rows = Rows{range.y0, range.y1}.within(rows_);
    return {std::max(range.x0, 0), rows.y0, std::min(range.x1, grid_.nx), rows.y1};
  }

  void make_general(const CellRange& cells) {
    const CellRange range = clipped(cells);
    for (int y = range.y0 / kTileSide; range.height() > 0 && y * kTileSide < range.y1; ++y) {
      for (int x = range.x0 / kTileSide; x * kTileSide < range.x1; ++x) {
        at(x, y) = Work::general;
      }
    }
  }

  Grid grid_;
  Rows rows_, tile_rows_;
  std::vector<Work> work_;
};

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

TilePlan plan_tiles(const Geometry& geometry, int depth, int warps, Part part) {
  TilePlan plan;
  std::vector<CellRange> runs;
  for (const Rows rows : geometry.slab().bands(part)) {
    if (rows.count() > 0) {
      BandOfTiles band(geometry, rows, depth);
      for (int first = 1; warps > 0 && first < geometry.grid().tiles_x(); first += kStripTiles) {
        band.take_runs(first, runs);
      }
      band.take_the_rest(plan.general);
    }
  }
  if (!runs.empty()) {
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
  return plan;
}

} // namespace eddyline
