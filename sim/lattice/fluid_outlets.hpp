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
  StepValues<float> values;
  Fluids fluids;
  long long* sums;

  /// If the cell `i` of this side is an outlet's, visits its rule, its excess and its mean.
  template <class Visit> EDDY_INLINE void if_outlet(int i, int side, const Visit& visit) const {
    const Boundaries<float>& b = lattice.boundaries;
    const auto [x, y] = edge_cell(b.nx, b.ny, side, i);
    if (x >= b.nx || y >= b.ny || lattice.walls.solid(x, y)) {
      return;
    }
    const auto edges = CellEdges<float>::at(b, values, x, y);
    if (const EdgeRule<float> rule = edges.rule(side); rule.absorbs()) {
      const TwoFluids::Values cell = lattice.field.load<TwoFluids>(x, y);
      const float out = detail::outflow_through<float>(side, {0, cell[1], cell[2]});
      const int place = b.place_on_edge(side, x, y);
      double& mean = lattice.outflow[place];
      double excess = double(out) - mean;
      if (rule.holding > 0) { // The speed that the cell's pressure stands for.
        const Ambient& ambient = fluids.rules.ambient[place];
        const float share = share_of(cell[TwoFluids::kPhase]);
        excess =
            double(excess_pressure(cell[0], share, out, side, edges, fluids.mixture, ambient)) *
            double(rule.holding) /
            double(rule.following * fluids.mixture.density(greater(share, ambient.phase)));
      }
      visit(rule, excess, mean);
    }
  }
  EDDY_INLINE void operator()(int i, int side) const {
    if_outlet(i, side, [&](const EdgeRule<float>& /*rule*/, double excess, double /*mean*/) {
      add_rounded(sums[0], excess * kPerUnit);
      add_rounded(sums[1], 1);
    });
  }
};

/// Sets the means for the next kRestoreSteps. It also clears the sums for the next time.
struct FollowOutflow {
  OutletSums found;
  long long* next_sums;

  EDDY_INLINE void operator()(int i, int side) const {
    if (i == 0 && side == 0) {
      next_sums[0] = next_sums[1] = 0;
    }
    found.if_outlet(i, side, [&](const EdgeRule<float>& rule, double excess, double& mean) {
      const double common = double(found.sums[0]) / (double(found.sums[1]) * OutletSums::kPerUnit);
      const double rise = (double(rule.following) * common) + double(found.values.outflow_rise);
      mean += (excess - common) + (kRestoreSteps * rise);
    });
  }
};

} // namespace eddyline
