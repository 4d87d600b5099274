// Kernels that read the stored flow. None of them runs inside a step.
#pragma once

#include "sim/lattice/backend.hpp"
#include "sim/lattice/view.hpp"

namespace eddyline {

/// The velocity of a body's surface where link q of a wall cell meets it.
template <class Real>
EDDY_INLINE Moments<Real> surface_flow(const Boundaries<Real>& b, const WallCell& wall, int q,
                                       Real blend) {
  const Real reach = wall.fraction<Real>(q);
  return b.bodies[wall.body[q - 1]].flow_at(Real(wall.x) + (reach * Real(cx(q))),
                                            Real(wall.y) + (reach * Real(cy(q))), blend);
}

/// Central differences that stop at a body's surface, and are one-sided at the domain's edge.
template <class Real>
EDDY_INLINE Real vorticity(const Lattice<Real>& lattice, int x, int y, const Moments<Real>& here,
                           Real blend) {
  const Boundaries<Real>& b = lattice.boundaries;
  const WallCell* wall = lattice.walls.wall(lattice.walls.code(x, y), x, y);
  const auto slope = [&](int forwards) {
    Real rise = 0;
    Real run = 0;
    EDDY_UNROLL
    for (int way = 0; way < 2; ++way) {
      const int q = way == 0 ? forwards : opposite(forwards);
      Moments<Real> there = here;
      if (wall != nullptr && wall->cut(q)) {
        there = surface_flow(b, *wall, q, blend);
        run += wall->fraction<Real>(q);
      } else if (!b.touches((cx(q) != 0 ? kRight : kTop) - way, x, y)) {
        there = lattice.flow(wrap_once(x + cx(q), b.nx), wrap_once(y + cy(q), b.ny));
        run += 1;
      }
      rise += Real(cx(q)) * there.uy - Real(cy(q)) * there.ux;
    }
    return rise / std::max(run, Real(0.5));
  };
  return slope(kE) + slope(kN);
}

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

struct WatchedVelocity {
  float ux, uy;
};

template <class Real> struct AddTotals {
  Lattice<Real> lattice;
  Real blend;
  /// The last velocity of every 2^shift-th cell in each direction.
  WatchedVelocity* watched;
  int watched_shift, watched_width, first_watched_row;
  ExactParts parts;

  EDDY_INLINE void operator()(Totals& totals, int x, int y) const {
    if (lattice.walls.code(x, y) == kSolidCell) {
      return;
    }
    const Moments<Real> m = lattice.flow(x, y);
    const Real curl = vorticity(lattice, x, y, m, blend);
    const Real speed_squared = (m.ux * m.ux) + (m.uy * m.uy);
    // A maximum ignores NaN, so it is counted by itself. The comparison is false for NaN.
    if (!(std::abs(m.density) + speed_squared < Real(1e30))) {
      totals.broken += 1;
      totals.broken_x += x;
      totals.broken_y += y;
      return;
    }
    parts.add(double(m.density), totals.density, totals.density_rest);
    totals.ux += double(m.ux);
    totals.uy += double(m.uy);
    totals.speed_squared += double(speed_squared);
    totals.vorticity_squared += double(curl * curl);
    totals.least_density = std::min(totals.least_density, double(m.density));
    totals.most_density = std::max(totals.most_density, double(m.density));
    if (double(speed_squared) > totals.peak_speed_squared) {
      totals.peak_speed_squared = double(speed_squared);
      totals.peak_x = x;
      totals.peak_y = y;
    }
    if (((x | y) & ((1 << watched_shift) - 1)) == 0) {
      WatchedVelocity& last = watched[(((y >> watched_shift) - first_watched_row) * watched_width) +
                                      (x >> watched_shift)];
      const float dx = float(m.ux) - last.ux;
      const float dy = float(m.uy) - last.uy;
      totals.change_squared += double((dx * dx) + (dy * dy));
      totals.watched_squared += double(speed_squared);
      last = {float(m.ux), float(m.uy)};
    }
  }
};

/// The mass that the next step moves across each edge: what leaves along each link less what
/// comes back. The sum over the edges is therefore exactly the domain's loss.
template <class Real> struct AddEdgeFluxes {
  Lattice<Real> lattice;
  Real blend;

  /// Of two edges that share a corner link, it counts for the one with the higher claim.
  static constexpr int claim(EdgeType type) {
    if (type == EdgeType::inlet) {
      return 3;
    }
    return is_open(type) ? 2 : static_cast<int>(type == EdgeType::periodic);
  }

  EDDY_INLINE void operator()(EdgeFluxes& fluxes, int i, int side) const {
    const Boundaries<Real>& b = lattice.boundaries;
    const Cell cell = edge_cell(b.nx, b.ny, side, i);
    const EdgeType type = b.edges[side].type;
    if (cell.x >= b.nx || !lattice.own.contains(cell.y) || type == EdgeType::wall ||
        type == EdgeType::slip || lattice.walls.code(cell.x, cell.y) == kSolidCell) {
      return;
    }
    const Populations<Real> leaving = lattice.field.load(cell.x, cell.y);
    const Populations<Real> arriving = stream_into(lattice, cell.x, cell.y, blend, nullptr);
    double net = 0;
    EDDY_UNROLL
    for (int q = 1; q < kDirections; ++q) {
      const int upright = cx(q) > 0 ? kLeft : kRight;
      const int level = cy(q) > 0 ? kBottom : kTop;
      const int own_side = is_upright(side) ? upright : level;
      const bool crosses = (is_upright(side) ? cx(q) : cy(q)) != 0 && own_side == side;
      const int other = is_upright(side) ? level : upright;
      const bool in_corner =
          (is_upright(side) ? cy(q) : cx(q)) != 0 && b.touches(other, cell.x, cell.y);
      const EdgeType rival = b.edges[other].type;
      const bool yields =
          claim(rival) > claim(type) || (claim(rival) == claim(type) && is_upright(other));
      if (crosses && !(in_corner && yields)) {
        net += double(leaving[opposite(q)]) - double(arriving[q]);
      }
    }
    EDDY_UNROLL
    for (int each = 0; each < kSides; ++each) {
      fluxes.out[each] += each == side ? net : 0;
    }
  }
};

} // namespace eddyline
