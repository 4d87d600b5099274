// Kernels that add the stored flow up.
#pragma once

#include "sim/fields/field_kernels.hpp"

namespace eddyline {

template <class Real> struct AddTotals {
  FlowView<Real> flow;
  WatchedCells watched;
  ExactParts parts;

  EDDY_INLINE void operator()(Totals& totals, int x, int y) const {
    if (flow.walls.solid(x, y)) {
      return;
    }
    const Moments<Real> m = flow.at(x, y);
    add(totals, x, y, m, vorticity(flow, x, y, m));
  }

  EDDY_INLINE void add(Totals& totals, int x, int y, const Moments<Real>& m, Real curl) const {
    const Real speed_squared = (m.ux * m.ux) + (m.uy * m.uy);
    // A maximum would ignore NaN, so such cells are counted apart. This test is true for NaN.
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
    if (((x | y) & ((1 << watched.shift) - 1)) == 0) {
      Point& last =
          watched.velocities[(((y >> watched.shift) - watched.first_row) * watched.width) +
                             (x >> watched.shift)];
      const float dx = float(m.ux) - last.x;
      const float dy = float(m.uy) - last.y;
      totals.change_squared += double((dx * dx) + (dy * dy));
      totals.watched_squared += double(speed_squared);
      last = {float(m.ux), float(m.uy)};
    }
  }
};

/// The same sums in the same order, for a CPU. It takes a run of plain cells in vectors.
template <class Real> struct AddTotalsByRun {
  static constexpr int kRun = 64;
  AddTotals<Real> cell;

  void operator()(Totals& totals, int run, int y) const {
    const int x0 = run * kRun;
    if (!is_plain(x0, y)) {
      for (int x = x0; x < std::min(x0 + kRun, cell.flow.boundaries.nx); ++x) {
        cell(totals, x, y);
      }
      return;
    }
    const Run below = flow_from(x0, y - 1);
    const Run here = flow_from(x0, y);
    const Run above = flow_from(x0, y + 1);
    const Real before = cell.flow.at(x0 - 1, y).uy;
    const Real after = cell.flow.at(x0 + kRun, y).uy;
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
    const Boundaries<Real>& b = cell.flow.boundaries;
    if (b.any_porous || x0 == 0 || x0 + kRun >= b.nx || y == 0 || y + 1 == b.ny) {
      return false;
    }
    CellCode any = kPlainCell;
    for (int i = 0; i < kRun; ++i) {
      any |= cell.flow.walls.code(x0 + i, y);
    }
    return any == kPlainCell;
  }

  [[nodiscard]] Run flow_from(int x0, int y) const {
    Run run{};
    cell.flow.stored.with_reader([&](const auto& stored) {
      for (int i = 0; i < kRun; ++i) {
        const Moments<Real> m = stored(x0 + i, y);
        run.density[i] = m.density;
        run.ux[i] = m.ux;
        run.uy[i] = m.uy;
      }
    });
    return run;
  }
};

} // namespace eddyline
