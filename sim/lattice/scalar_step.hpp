// Steps the heat or the dye of any one cell of a lattice.
#pragma once

#include "sim/lattice/lattice.hpp"
#include "sim/model/carrying_rules.hpp"

namespace eddyline {

EDDY_INLINE Medium medium_at(const WallMap& walls, int x, int y) {
  const CellCode code = walls.code(x, y);
  return {walls.wall(code, x, y), code == kSolidCell, code == kSolidCell ? walls.owner(x, y) : 0};
}

template <class Real, class Around>
EDDY_INLINE CarryingCell<Real, Around> carrying_cell(const Lattice<Real>& lattice,
                                                     const StepValues<Real>& values, int scalar,
                                                     Cell cell, const Around& around) {
  const Boundaries<Real>& b = lattice.boundaries;
  std::array<Medium, kSides> next{};
  EDDY_UNROLL
  for (int side = 0; side < kSides; ++side) {
    if (const int q = outward_link(side); !b.touches(side, cell.x, cell.y)) {
      next[side] = medium_at(lattice.walls, wrap_once(cell.x + cx(q), b.nx),
                             wrap_once(cell.y + cy(q), b.ny));
    }
  }
  const Medium own = medium_at(lattice.walls, cell.x, cell.y);
  unsigned conducting = 0;
  for (int q = 1; q < kDirections && own.wall != nullptr && lattice.walls.owners != nullptr; ++q) {
    const Sides sides = Sides::touched(b, cell.x, cell.y);
    if (own.wall->cut(q) && !sides.cross_x(opposite(q)) && !sides.cross_y(opposite(q))) {
      const Medium end = medium_at(lattice.walls, wrap_once(cell.x + cx(q), b.nx),
                                   wrap_once(cell.y + cy(q), b.ny));
      conducting |= lattice.transport.conducts(end.owner) ? 1U << q : 0;
    }
  }
  return {b, values, lattice.transport, cell.x, cell.y, own, next, scalar, around, conducting};
}

/// A copy of what a Vicinity reads, from the stored field. Indices wrap round.
template <class Real> class StoredVicinity {
public:
  EDDY_INLINE StoredVicinity(const Lattice<Real>& lattice, int scalar, Cell cell) {
    const Boundaries<Real>& b = lattice.boundaries;
    EDDY_KEEP_LOOP
    for (int i = 0; i < kCells; ++i) {
      const int x = wrap_once(cell.x + (i % 3) - 1, b.nx);
      const int y = wrap_once(cell.y + (i / 3) - 1, b.ny);
      const Populations<Real> f = lattice.field.leaving(x, y);
      const ScalarCell<Real> held = lattice.field.scalar_at(scalar, x, y);
      EDDY_UNROLL
      for (int q = 0; q < kDirections; ++q) {
        leaving_[(q * kCells) + i] = f[q];
      }
      EDDY_UNROLL
      for (int value = 0; value < kScalarValues; ++value) {
        scalar_[(value * kCells) + i] = held[value];
      }
    }
  }

  [[nodiscard]] EDDY_INLINE Vicinity<Real> view() const {
    return {{&leaving_[1], &leaving_[4], &leaving_[7]},
            {&scalar_[1], &scalar_[4], &scalar_[7]},
            kCells,
            kCells};
  }

private:
  static constexpr int kCells = 9;
  std::array<Real, std::size_t{kDirections} * kCells> leaving_{};
  std::array<Real, std::size_t{kScalarValues} * kCells> scalar_{};
};

template <class Real>
EDDY_INLINE ScalarCell<Real> carry(const Lattice<Real>& lattice, const StepValues<Real>& values,
                                   int scalar, Cell cell, const Vicinity<Real>& around) {
  if (lattice.walls.code(cell.x, cell.y) == kPlainCell &&
      !lattice.boundaries.touches_any(cell.x, cell.y)) {
    return carried(around, lattice.transport.diffusivity[scalar]);
  }
  return carrying_cell(lattice, values, scalar, cell, around).stepped();
}

/// Steps each scalar that the lattice has into the target.
template <class Real>
EDDY_INLINE void carry_all(const Lattice<Real>& lattice, const StepValues<Real>& values,
                           const StoredCells<Real>& target, Cell cell) {
  EDDY_KEEP_LOOP
  for (int scalar = 0; scalar < kScalars; ++scalar) {
    if (lattice.field.scalars.has(scalar)) {
      const StoredVicinity<Real> around(lattice, scalar, cell);
      target.set_scalar(scalar, cell.x, cell.y,
                        carry(lattice, values, scalar, cell, around.view()));
    }
  }
}

} // namespace eddyline
