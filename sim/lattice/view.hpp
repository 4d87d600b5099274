// The lattice as kernels see it: plain pointers and sizes.
//
// The stored populations are those after a collision. A step therefore streams and then
// collides, and a wall rule finds all that it needs in memory.
#pragma once

#include "sim/bodies/slab.hpp"
#include "sim/model/boundary.hpp"
#include "sim/model/collision.hpp"

#include <cstddef>
#include <variant>

namespace eddyline {

/// Rows are padded to whole tiles.
constexpr int pitch_for(int nx) { return divide_up(nx, kTileSide) * kTileSide; }
/// On a CPU, runs that are a multiple of 2 kB apart would fight over the same few places in cache.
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
  /// False for a record in `walls` that an edit has replaced. Its row must be held.
  [[nodiscard]] EDDY_INLINE bool in_use(const WallCell& cell) const {
    return wall(code(cell.x, cell.y), cell.x, cell.y) == &cell;
  }
};

template <class Real> struct Lattice {
  PopulationArray<Real> field;
  double* outflow; ///< By edge_index: each outlet cell's running mean.
  WallMap walls;
  Boundaries<Real> boundaries;
  Relaxation<Real> relaxation;
  Rows own; ///< The others that are held are copies of the neighbours'.
  /// Beside `walls.walls`, for kernels that read the flow. In a porous cell, the stored populations
  /// do not tell the velocity, so it is worked out from the step that comes next.
  const BedFlow<Real>* beds = nullptr;

  /// Null unless the cell is porous.
  [[nodiscard]] EDDY_INLINE const BedFlow<Real>* bed_at(int x, int y) const {
    const WallCell* cell = beds != nullptr ? walls.wall(walls.code(x, y), x, y) : nullptr;
    return cell != nullptr && cell->porous != 0 ? beds + (cell - walls.walls) : nullptr;
  }

  /// The velocity is the mean of those before and after the step's forces, a bed's drag among them.
  [[nodiscard]] EDDY_INLINE Moments<Real> flow(int x, int y) const {
    const Moments<Real> m = flow_of(field.load(x, y), relaxation);
    if (const BedFlow<Real>* bed = bed_at(x, y)) {
      return {m.density, bed->ux + relaxation.half_force_x, bed->uy + relaxation.half_force_y};
    }
    return m;
  }
};

/// Lets a kernel or a reduction over a slab see the whole grid's coordinates.
template <class Op> struct FromRow {
  int first;
  Op op;
  EDDY_INLINE void operator()(int x, int y) const { op(x, first + y); }
  template <class Total> EDDY_INLINE void operator()(Total& total, int x, int y) const {
    op(total, x, first + y);
  }
};

/// Calls `op(x, y)` for each of this rank's own cells.
template <class Device, class Real, class Op>
void for_own_cells(const Lattice<Real>& lattice, const Op& op) {
  Device::for_each(lattice.boundaries.nx, lattice.own.count(), FromRow<Op>{lattice.own.y0, op});
}

struct AnyLattice {
  std::variant<Lattice<float>, Lattice<double>> lattice;
};

/// One trip through memory: from `lattice` into the other pair of arrays.
template <class Real> struct Pass {
  Lattice<Real> lattice;
  PopulationArray<Real> target;
  double* target_outflow;
};

/// The ramp's blend at each step of a tiled pass.
template <class Real> using Blends = std::array<Real, 8>;

/// A cell's neighbours in the stored field. Indices wrap; past an edge that is not periodic, the
/// edge's rule replaces what was read.
template <class Real> class StoredNeighbours {
public:
  /// The next mean outflow goes to `next_outflow`, unless that is null.
  EDDY_INLINE StoredNeighbours(const Lattice<Real>& lattice, int x, int y, double* next_outflow)
      : lattice_(&lattice), x_(x), y_(y), next_outflow_(next_outflow) {}

  EDDY_INLINE Real operator()(int q, int dx, int dy) const {
    return lattice_->field.at(q, shifted(x_, dx, lattice_->boundaries.nx),
                              shifted(y_, dy, lattice_->boundaries.ny));
  }
  [[nodiscard]] EDDY_INLINE double mean_outflow(int side) const {
    return lattice_->outflow[index(side)];
  }
  EDDY_INLINE void set_mean_outflow(int side, double value) {
    if (next_outflow_ != nullptr) {
      next_outflow_[index(side)] = value;
    }
  }

private:
  static constexpr int shifted(int i, int by, int n) {
    if (by < 0) {
      return i == 0 ? n - 1 : i - 1;
    }
    return by > 0 && i == n - 1 ? 0 : i + by;
  }
  [[nodiscard]] EDDY_INLINE int index(int side) const {
    return edge_index(lattice_->boundaries.nx, lattice_->boundaries.ny, side, x_, y_);
  }

  const Lattice<Real>* lattice_;
  int x_, y_;
  double* next_outflow_;
};

/// What streams into the fluid cell (x, y) from the stored field.
template <class Real>
EDDY_INLINE Populations<Real> stream_into(const Lattice<Real>& lattice, int x, int y, Real blend,
                                          double* next_outflow) {
  StoredNeighbours<Real> around(lattice, x, y, next_outflow);
  return arrive(around, x, y, lattice.walls.wall(lattice.walls.code(x, y), x, y),
                lattice.boundaries, blend);
}

} // namespace eddyline
