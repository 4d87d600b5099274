// How a block lays out its cells and its walls in memory.
#pragma once

#include "sim/bodies/slab.hpp"

#include <cstddef>

namespace eddyline {

/// Rows are padded to whole tiles.
constexpr int pitch_for(int nx) { return divide_up(nx, kTileSide) * kTileSide; }
/// On a CPU, runs that are a multiple of 2 kB apart would compete for the same few cache sets.
constexpr int staggered_pitch_for(int nx) {
  return pitch_for(nx) + (pitch_for(nx) % 512 == 0 ? kTileSide : 0);
}

/// Each row of cells is nine runs of `pitch` values, so a band of rows is contiguous.
template <class Real> struct PopulationArray {
  Real* data;
  int pitch;
  Arc rows{};

  [[nodiscard]] EDDY_INLINE Real* row(int y) const {
    return data + (std::ptrdiff_t{rows.place(y)} * kDirections * pitch);
  }
  [[nodiscard]] EDDY_INLINE Real& at(int q, int x, int y) const { return row(y)[(q * pitch) + x]; }
  [[nodiscard]] EDDY_INLINE Populations<Real> load(int x, int y) const {
    return each_direction<Real>([&](int q) { return at(q, x, y); });
  }
  EDDY_INLINE void store(int x, int y, const Populations<Real>& f) const {
    EDDY_UNROLL
    for (int q = 0; q < kDirections; ++q) {
      at(q, x, y) = f[q];
    }
  }
};

struct WallMap {
  const CellCode* codes;
  int pitch;
  const std::uint32_t* first_wall; ///< By tile: where its wall cells start in `walls`.
  const WallCell* walls;
  Arc rows, tiles;

  [[nodiscard]] EDDY_INLINE CellCode code(int x, int y) const {
    return codes[(std::ptrdiff_t{rows.place(y)} * pitch) + x];
  }
  /// Null unless `code`, which is that of cell (x, y), is a wall cell's.
  [[nodiscard]] EDDY_INLINE const WallCell* wall(CellCode code, int x, int y) const {
    if (code < kFirstWallCell) {
      return nullptr;
    }
    const int tile = ((y / kTileSide) * (pitch / kTileSide)) + (x / kTileSide);
    return walls + first_wall[tiles.place(tile)] + (code - kFirstWallCell);
  }
  [[nodiscard]] EDDY_INLINE const WallCell* wall_at(int x, int y) const {
    return wall(code(x, y), x, y);
  }
  [[nodiscard]] EDDY_INLINE bool solid(int x, int y) const { return code(x, y) == kSolidCell; }
  /// False for a record in `walls` that an edit has replaced. This rank must hold its row.
  [[nodiscard]] EDDY_INLINE bool in_use(const WallCell& cell) const {
    return wall_at(cell.x, cell.y) == &cell;
  }
};

} // namespace eddyline
