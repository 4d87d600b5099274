// The moving bodies as the kernels see them: their shapes, where they are, and the cells near them.
#pragma once

#include "sim/device/atomic.hpp"
#include "sim/lattice/lattice.hpp"
#include "sim/lattice/motion_settings.hpp"

namespace eddyline {

/// One of the scene's moving bodies. See DistanceTable.
struct MovingPart {
  /// Its box has this many cells to spare: for one link, and for kMoveSteps at full speed.
  static constexpr int kMargin = 4;

  int slot, unit;
  const float* nodes;
  int nx, ny;
  float per_spacing;
  Vec2 middle; ///< From the pivot.
  Vec2 half_size;
  double radius, area;
};

/// Where a part is until its velocity next changes.
struct PlacedPart {
  struct Frame {
    Vec2 middle;
    float cos, sin;
  };
  CellRange box; ///< It may reach past the grid's edges.
  std::array<Frame, kMoveSteps + 1> frames;
};

/// The distance to one part, from points near one cell.
struct NearDistance {
  const MovingPart& part;
  float x, y, cos,
      sin; ///< The cell's place among the nodes, and the part's axes over their spacing.

  [[nodiscard]] EDDY_INLINE float at(float dx, float dy) const {
    const float u = x + ((cos * dx) + (sin * dy));
    const float v = y + ((cos * dy) - (sin * dx));
    // It has no branch, so that a GPU can wait for several of these at once.
    const bool inside = u >= 0 && v >= 0 && u < float(part.nx - 1) && v < float(part.ny - 1);
    const int i = static_cast<int>(inside ? u : 0);
    const int j = static_cast<int>(inside ? v : 0);
    const float* low = part.nodes + (std::ptrdiff_t{j} * part.nx) + i;
    const float below = low[0] + ((u - float(i)) * (low[1] - low[0]));
    const float above = low[part.nx] + ((u - float(i)) * (low[part.nx + 1] - low[part.nx]));
    return inside ? below + ((v - float(j)) * (above - below)) : DistanceTable::kBand;
  }
  /// It points outwards, and is about 1 long.
  [[nodiscard]] EDDY_INLINE Vec2 slope() const {
    return {double(at(0.5F, 0) - at(-0.5F, 0)), double(at(0, 0.5F) - at(0, -0.5F))};
  }
};

/// The tiles that the parts' boxes meet, if each box grows by `more` cells on every side.
struct TilesOfParts {
  static constexpr int kWordBits = 32;

  int more;
  std::uint32_t* parts; ///< For each tile of the grid, a bit for each part.
  int *list, *count;    ///< The tiles that have any, in no fixed order.
};

struct MovingParts {
  Grid grid;
  int count;
  const MovingPart* parts;
  PlacedPart* placed;
  TilesOfParts tight, wide;

  [[nodiscard]] constexpr int words() const { return divide_up(count, TilesOfParts::kWordBits); }

  /// The shortest way that is equal to this one across periodic edges.
  [[nodiscard]] EDDY_INLINE Vec2 shortest(Vec2 way) const {
    const auto wrapped = [](double along, int cells, bool periodic) {
      return periodic ? along - (cells * std::rint(along / cells)) : along;
    };
    return {wrapped(way.x, grid.nx, grid.periodic_x), wrapped(way.y, grid.ny, grid.periodic_y)};
  }

  [[nodiscard]] EDDY_INLINE NearDistance distance(int part, int frame, Cell cell) const {
    const MovingPart& shape = parts[part];
    const PlacedPart::Frame& at = placed[part].frames[frame];
    const Vec2 way = shortest(Vec2{double(cell.x), double(cell.y)} - at.middle);
    const float cos = at.cos * shape.per_spacing;
    const float sin = at.sin * shape.per_spacing;
    return {shape, (float(shape.nx - 1) / 2) + ((cos * float(way.x)) + (sin * float(way.y))),
            (float(shape.ny - 1) / 2) + ((cos * float(way.y)) - (sin * float(way.x))), cos, sin};
  }

  /// Whether two ranges share a cell, also across periodic edges.
  [[nodiscard]] EDDY_INLINE bool meet(const CellRange& a, const CellRange& b) const {
    const auto overlap = [](int apart, int first, int second, int cells, bool periodic) {
      const int ahead = periodic ? wrap(apart, cells) : apart;
      return periodic ? ahead < first || ahead + second > cells : ahead < first && ahead > -second;
    };
    return overlap(b.x0 - a.x0, a.width(), b.width(), grid.nx, grid.periodic_x) &&
           overlap(b.y0 - a.y0, a.height(), b.height(), grid.ny, grid.periodic_y);
  }

  /// Returns false if that place of a listed tile is outside the grid.
  EDDY_INLINE bool find_cell(const TilesOfParts& tiles, int listed, int place, Cell& cell) const {
    const CellRange range = grid.cells_of(tiles.list[listed]);
    cell = {range.x0 + (place % kTileSide), range.y0 + (place / kTileSide)};
    return range.contains(cell.x, cell.y);
  }
  /// Calls `visit(cell)` for one place in each `rows`-th of the listed tiles.
  template <class Visit>
  EDDY_INLINE void for_cells(const TilesOfParts& tiles, int place, int row, int rows,
                             const Visit& visit) const {
    EDDY_KEEP_LOOP
    for (const int end = *tiles.count; row < end; row += rows) {
      if (Cell cell{}; find_cell(tiles, row, place, cell)) {
        visit(cell);
      }
    }
  }

  /// Calls `visit(part)`, in order, for each part whose box has the cell if it grows by `more`.
  template <class Visit>
  EDDY_INLINE void for_parts_at(Cell cell, int more, const Visit& visit) const {
    const std::uint32_t* bits =
        (more > 0 ? wide : tight).parts + (std::ptrdiff_t{grid.tile_at(cell.x, cell.y)} * words());
    EDDY_KEEP_LOOP
    for (int word = 0; word < words(); ++word) {
      EDDY_KEEP_LOOP
      for (std::uint32_t left = bits[word]; left != 0; left &= left - 1) {
        const int part = (word * TilesOfParts::kWordBits) + lowest_bit(left);
        const CellRange box = placed[part].box.grown(more);
        if (unsigned(grid.periodic_x ? wrap(cell.x - box.x0, grid.nx) : cell.x - box.x0) <
                unsigned(box.width()) &&
            unsigned(grid.periodic_y ? wrap(cell.y - box.y0, grid.ny) : cell.y - box.y0) <
                unsigned(box.height())) {
          visit(part);
        }
      }
    }
  }
};

/// Fills both TilesOfParts. Their counts must be zero.
struct FindTilesOfParts {
  MovingParts moving;

  EDDY_INLINE void operator()(int tile) const {
    const CellRange cells = moving.grid.cells_of(tile);
    std::uint32_t any_tight = 0;
    std::uint32_t any_wide = 0;
    for (int word = 0; word < moving.words(); ++word) {
      const int first = word * TilesOfParts::kWordBits;
      std::uint32_t tight = 0;
      std::uint32_t wide = 0;
      for (int bit = 0; bit < TilesOfParts::kWordBits && first + bit < moving.count; ++bit) {
        if (const CellRange box = moving.placed[first + bit].box;
            moving.meet(cells, box.grown(moving.wide.more))) {
          wide |= 1U << bit;
          tight |= unsigned{moving.meet(cells, box)} << bit;
        }
      }
      any_tight |= moving.tight.parts[(tile * moving.words()) + word] = tight;
      any_wide |= moving.wide.parts[(tile * moving.words()) + word] = wide;
    }
    const auto list = [&](const TilesOfParts& tiles, std::uint32_t any) {
      if (any != 0) {
        tiles.list[AtomicRef<int>(*tiles.count).fetch_add(1, kRelaxed)] = tile;
      }
    };
    list(moving.tight, any_tight);
    list(moving.wide, any_wide);
  }
};

} // namespace eddyline
