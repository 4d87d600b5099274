// The running means of the outlets of two fluids.
//
// An outlet that resists each cell's own changes would throw back a jet or a wave of water. So each
// cell's mean catches up with its outflow every kRestoreSteps, but for the excess that all outlets
// have in common. Only sound can cause that one.
#pragma once

#include "sim/device/atomic.hpp"
#include "sim/lattice/fluid_step.hpp"

namespace eddyline {

/// Sums the outlet cells' excess, in fixed point, and counts them.
struct OutletSums {
  static constexpr double kPerUnit = 0x1p36;
  Lattice<float> lattice;
  long long* sums;

  /// If the cell `i` of this side is an outlet's, visits its rule, its outflow and its mean.
  template <class Visit> EDDY_INLINE void if_outlet(int i, int side, const Visit& visit) const {
    const Boundaries<float>& b = lattice.boundaries;
    const auto [x, y] = edge_cell(b.nx, b.ny, side, i);
    if (x >= b.nx || y >= b.ny || lattice.walls.solid(x, y)) {
      return;
    }
    if (const EdgeRule<float> rule = b.rule_of(side, b.mark_at(side, x, y)); rule.absorbs()) {
      const Moments<float> flow{0, lattice.field.at(1, x, y), lattice.field.at(2, x, y)};
      visit(rule, double(detail::outflow_through(side, flow)),
            lattice.outflow[b.place_on_edge(side, x, y)]);
    }
  }
  EDDY_INLINE void operator()(int i, int side) const {
    if_outlet(i, side, [&](const EdgeRule<float>& /*rule*/, double outflow, double mean) {
      add_rounded(sums[0], (outflow - mean) * kPerUnit);
      add_rounded(sums[1], 1);
    });
  }
};

/// Sets the means for the next kRestoreSteps. It also clears the sums for the next time.
struct FollowOutflow {
  OutletSums found;
  long long* next_sums;
  float rise; ///< See StepValues::outflow_rise.

  EDDY_INLINE void operator()(int i, int side) const {
    if (i == 0 && side == 0) {
      next_sums[0] = next_sums[1] = 0;
    }
    found.if_outlet(i, side, [&](const EdgeRule<float>& rule, double outflow, double& mean) {
      const double common = double(found.sums[0]) / (double(found.sums[1]) * OutletSums::kPerUnit);
      mean =
          (outflow - common) + (kRestoreSteps * ((double(rule.following) * common) + double(rise)));
    });
  }
};

} // namespace eddyline
