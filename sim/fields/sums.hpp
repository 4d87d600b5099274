// Kernels that add the stored flow up.
#pragma once

#include "sim/lattice/near_walls.hpp"
#include "sim/fields/totals.hpp"

namespace eddyline {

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
    add(totals, x, y, m, vorticity(lattice, x, y, m, blend));
  }

  EDDY_INLINE void add(Totals& totals, int x, int y, const Moments<Real>& m, Real curl) const {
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
    totals.peak_vorticity_squared = std::max(totals.peak_vorticity_squared, double(curl * curl));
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

/// The same sums in the same order, for a CPU: by runs of cells, in vectors where all are plain.
template <class Real> struct AddTotalsByRun {
  static constexpr int kRun = 64;
  AddTotals<Real> cell;

  void operator()(Totals& totals, int run, int y) const {
    const int x0 = run * kRun;
    if (!is_plain(x0, y)) {
      for (int x = x0; x < std::min(x0 + kRun, cell.lattice.boundaries.nx); ++x) {
        cell(totals, x, y);
      }
      return;
    }
    const Run below = flow_from(x0, y - 1);
    const Run here = flow_from(x0, y);
    const Run above = flow_from(x0, y + 1);
    const Real before = cell.lattice.flow(x0 - 1, y).uy;
    const Real after = cell.lattice.flow(x0 + kRun, y).uy;
    Totals sums = totals; // A copy stays in registers.
    for (int i = 0; i < kRun; ++i) {
      const Real across =
          (i + 1 < kRun ? here.uy[i + 1] : after) - (i > 0 ? here.uy[i - 1] : before);
      cell.add(sums, x0 + i, y, {here.density[i], here.ux[i], here.uy[i]},
               (across + (below.ux[i] - above.ux[i])) / 2);
    }
    totals = sums;
  }

private:
  struct Run {
    std::array<Real, kRun> density, ux, uy;
  };

  [[nodiscard]] bool is_plain(int x0, int y) const {
    const Boundaries<Real>& b = cell.lattice.boundaries;
    if (b.any_porous || x0 == 0 || x0 + kRun >= b.nx || y == 0 || y + 1 == b.ny) {
      return false;
    }
    CellCode any = kPlainCell;
    for (int i = 0; i < kRun; ++i) {
      any |= cell.lattice.walls.code(x0 + i, y);
    }
    return any == kPlainCell;
  }

  [[nodiscard]] Run flow_from(int x0, int y) const {
    const Real* const first = cell.lattice.field.row(y) + x0;
    const std::ptrdiff_t pitch = cell.lattice.field.pitch;
    Run run{};
    for (int i = 0; i < kRun; ++i) {
      const Moments<Real> m =
          flow_of(each_direction<Real>([&](int q) { return first[(q * pitch) + i]; }),
                  cell.lattice.relaxation);
      run.density[i] = m.density;
      run.ux[i] = m.ux;
      run.uy[i] = m.uy;
    }
    return run;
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
      const int horizontal = cy(q) > 0 ? kBottom : kTop;
      const int own_side = is_upright(side) ? upright : horizontal;
      const bool crosses = (is_upright(side) ? cx(q) : cy(q)) != 0 && own_side == side;
      const int other = is_upright(side) ? horizontal : upright;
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
