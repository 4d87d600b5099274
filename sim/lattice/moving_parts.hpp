// The moving bodies as the kernels see them: their shapes, where they are, and the cells near them.
#pragma once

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
  int neighbours;
};

/// The distance to one part, from points near one cell.
struct NearDistance {
  const MovingPart& part;
  float x, y, cos,
      sin; ///< The cell's place among the nodes, and the part's axes over their spacing.

  [[nodiscard]] EDDY_INLINE float at(float dx, float dy) const {
    const float u = x + ((cos * dx) + (sin * dy));
    const float v = y + ((cos * dy) - (sin * dx));
    if (!(u >= 0 && v >= 0 && u < float(part.nx - 1) && v < float(part.ny - 1))) {
      return DistanceTable::kBand;
    }
    const int i = static_cast<int>(u);
    const int j = static_cast<int>(v);
    const float* low = part.nodes + (std::ptrdiff_t{j} * part.nx) + i;
    const float below = low[0] + ((u - float(i)) * (low[1] - low[0]));
    const float above = low[part.nx] + ((u - float(i)) * (low[part.nx + 1] - low[part.nx]));
    return below + ((v - float(j)) * (above - below));
  }
  /// It points outwards, and is about 1 long.
  [[nodiscard]] EDDY_INLINE Vec2 slope() const {
    return {double(at(0.5F, 0) - at(-0.5F, 0)), double(at(0, 0.5F) - at(0, -0.5F))};
  }
};

/// One tile's worth of the cells in a part's box.
struct BoxChunk {
  int part;
  Cell first; ///< From the box's corner.
};

struct MovingParts {
  Grid grid;
  int count;
  const MovingPart* parts;
  PlacedPart* placed;
  /// For each part, room for `count` others whose boxes are near its own. They are in order.
  std::uint16_t* neighbours;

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

  /// Returns false if that place of the chunk is outside its part's box, which has grown by `more`
  /// cells on each side.
  EDDY_INLINE bool find_cell(const BoxChunk& chunk, int place, int more, Cell& cell) const {
    const auto along = [&](int low, int high, int offset, int cells, bool periodic, int& at) {
      at = (periodic ? low : std::max(low, 0)) + offset;
      const bool inside = at < high && (periodic ? offset : at) < cells;
      at = inside && periodic ? wrap(at, cells) : at;
      return inside;
    };
    const CellRange box = placed[chunk.part].box.grown(more);
    return along(box.y0, box.y1, chunk.first.y + (place / kTileSide), grid.ny, grid.periodic_y,
                 cell.y) &&
           along(box.x0, box.x1, chunk.first.x + (place % kTileSide), grid.nx, grid.periodic_x,
                 cell.x);
  }
  [[nodiscard]] EDDY_INLINE bool has(int part, Cell cell, int more) const {
    const CellRange box = placed[part].box.grown(more);
    return unsigned(grid.periodic_x ? wrap(cell.x - box.x0, grid.nx) : cell.x - box.x0) <
               unsigned(box.width()) &&
           unsigned(grid.periodic_y ? wrap(cell.y - box.y0, grid.ny) : cell.y - box.y0) <
               unsigned(box.height());
  }
  /// The same as `find_cell`, but a cell in several boxes belongs to the first of them.
  EDDY_INLINE bool find_own_cell(const BoxChunk& chunk, int place, int more, Cell& cell) const {
    return find_cell(chunk, place, more, cell) && owns(chunk.part, cell, more);
  }
  [[nodiscard]] EDDY_INLINE bool owns(int part, Cell cell, int more) const {
    EDDY_KEEP_LOOP
    for (int i = 0; i < placed[part].neighbours && neighbours[(part * count) + i] < part; ++i) {
      if (has(neighbours[(part * count) + i], cell, more)) {
        return false;
      }
    }
    return true;
  }
  /// Calls `visit(part)` for `owner`, and for each other part whose box has the cell.
  template <class Visit>
  EDDY_INLINE void for_parts_at(int owner, Cell cell, const Visit& visit) const {
    EDDY_KEEP_LOOP
    for (int i = -1; i < placed[owner].neighbours; ++i) {
      if (const int part = i < 0 ? owner : neighbours[(owner * count) + i];
          i < 0 || has(part, cell, 0)) {
        visit(part);
      }
    }
  }
};

} // namespace eddyline
