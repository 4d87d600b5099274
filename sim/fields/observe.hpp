// Kernels that sample the stored flow. None of them runs inside a step.
#pragma once

#include "sim/lattice/block.hpp"
#include "sim/lattice/near_walls.hpp"

namespace eddyline {

template <class Real> struct SampleView {
  Lattice<Real> lattice;
  Quantity quantity;
  Real blend;
  const CellAverage* averages; ///< Null while they are off.
  float average_count;

  [[nodiscard]] EDDY_INLINE Real value(int x, int y) const {
    const Moments<Real> m = lattice.flow(x, y);
    if (quantity == Quantity::pressure) {
      return m.density;
    }
    if (quantity == Quantity::vorticity) {
      return vorticity(lattice, x, y, m, blend);
    }
    if (quantity == Quantity::speed || averages == nullptr) {
      return quantity == Quantity::rms_speed ? 0 : std::sqrt((m.ux * m.ux) + (m.uy * m.uy));
    }
    const CellAverage mean =
        averages[(std::ptrdiff_t{y - lattice.own.y0} * lattice.boundaries.nx) + x];
    return std::sqrt(quantity == Quantity::rms_speed ? mean.squares / average_count
                                                     : (mean.ux * mean.ux) + (mean.uy * mean.uy));
  }

  EDDY_INLINE ViewSample operator()(int x, int y) const {
    return lattice.walls.code(x, y) == kSolidCell ? ViewSample{0, 0}
                                                  : ViewSample{float(value(x, y)), 1};
  }
};

/// Fills `Lattice::beds`, in every row whose two neighbours are held.
template <class Real> struct FindBedFlows {
  Lattice<Real> lattice;
  Real blend;
  BedFlow<Real>* out;

  EDDY_INLINE void operator()(int i, int /*row*/) const {
    const WallCell& cell = lattice.walls.walls[i];
    const Boundaries<Real>& b = lattice.boundaries;
    const auto held = [&](int y) { return lattice.walls.rows.holds(wrap_once(y, b.ny)); };
    if (cell.porous != 0 && held(cell.y - 1) && held(cell.y) && held(cell.y + 1) &&
        lattice.walls.in_use(cell)) {
      StoredNeighbours<Real> around(lattice, cell.x, cell.y, nullptr);
      out[i] = flow_in_bed(stream(around, cell.x, cell.y, &cell, b, blend), cell, b, blend);
    }
  }
};

template <class Real> struct GatherFlow {
  Lattice<Real> lattice;
  const Cell* cells;
  Moments<double>* out;

  EDDY_INLINE void operator()(int i, int /*row*/) const {
    const auto [x, y] = cells[i];
    const bool known = lattice.own.contains(y) && lattice.walls.code(x, y) != kSolidCell;
    const Moments<Real> m = known ? lattice.flow(x, y) : Moments<Real>{};
    out[i] = {double(m.density), double(m.ux), double(m.uy)};
  }
};

/// Welford's update, which keeps its digits in single precision.
template <class Real> struct AddToAverages {
  Lattice<Real> lattice;
  CellAverage* averages;
  float share; ///< One over the number of samples.

  EDDY_INLINE void operator()(int x, int y) const {
    CellAverage& mean = averages[(std::ptrdiff_t{y - lattice.own.y0} * lattice.boundaries.nx) + x];
    const Moments<Real> m =
        lattice.walls.code(x, y) == kSolidCell ? Moments<Real>{} : lattice.flow(x, y);
    const CellAverage old = share == 1 ? CellAverage{} : mean;
    const float dx = float(m.ux) - old.ux;
    const float dy = float(m.uy) - old.uy;
    mean = {old.density + (share * (float(m.density) - old.density)), old.ux + (share * dx),
            old.uy + (share * dy), old.squares + ((1 - share) * ((dx * dx) + (dy * dy)))};
  }
};

} // namespace eddyline
