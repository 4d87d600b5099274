// All that probes, totals, tracers and the Poisson solves know of a flow: its density and velocity,
// and the walls around it. Their kernels do not depend on what a cell stores.
#pragma once

#include "sim/device/loops.hpp"
#include "sim/lattice/arrays.hpp"
#include "sim/model/boundary.hpp"

#include <variant>

namespace eddyline {

/// Turns what a cell stores into its density and velocity. Only this class knows the cell model.
template <class Real> class StoredMoments {
public:
  explicit StoredMoments(const StoredCells<Real>& cells) : cells_(cells) {}

  /// The velocity is the mean of the velocities before and after the step's body force.
  EDDY_INLINE Moments<Real> operator()(int x, int y) const { return cells_.flow(x, y); }
  /// Calls `work` with the same function, made for the present model. It has no branch, so a loop
  /// can read many cells at once.
  template <class Work> EDDY_INLINE void with_reader(const Work& work) const {
    with_storage(cells_.relaxation, [&]<class M>(M) {
      work([&](int x, int y) {
        return M::flow(cells_.template load<M>(x, y), cells_.relaxation_at(x, y));
      });
    });
  }
  [[nodiscard]] EDDY_INLINE Real half_force_x(int x, int y) const {
    return cells_.relaxation_at(x, y).half_force_x;
  }
  [[nodiscard]] EDDY_INLINE Real half_force_y(int x, int y) const {
    return cells_.relaxation_at(x, y).half_force_y;
  }
  /// Zero if the flow does not carry it.
  [[nodiscard]] EDDY_INLINE Real scalar(int which, int x, int y) const {
    return cells_.scalars.has(which) ? cells_.at(cells_.first_of(which), x, y) : 0;
  }
  /// The share of the second fluid, or zero without one.
  [[nodiscard]] EDDY_INLINE Real phase(int x, int y) const {
    const Real heavier = cells_.scalars.phase
                             ? std::clamp(cells_.at(cells_.first_of(kHeat), x, y), Real(0), Real(1))
                             : 0;
    return cells_.scalars.first_is_heavier ? 1 - heavier : heavier;
  }
  [[nodiscard]] double viscosity() const { return (double(cells_.relaxation.tau) - 0.5) / 3; }

private:
  StoredCells<Real> cells_;
};

template <class Real> struct FlowView {
  StoredMoments<Real> stored;
  WallMap walls;
  Boundaries<Real> boundaries;
  /// The boundaries' values for the next step, and how much each port's value rises in that step.
  StepValues<Real> values, rates;
  Rows own; ///< This rank's rows. It can also read the halo around them.
  /// One for each of `walls.walls`, or null without porous bodies. What a porous cell stores does
  /// not give its velocity, so that is worked out from the next step.
  const BedFlow<Real>* beds;
  Transport<Real> transport;

  /// Whether a solid cell has a temperature.
  [[nodiscard]] EDDY_INLINE bool conducts(int x, int y) const {
    return transport.conducts(walls.owner(x, y));
  }

  /// Null unless the cell is porous.
  [[nodiscard]] EDDY_INLINE const BedFlow<Real>* bed_at(int x, int y) const {
    const WallCell* cell =
        beds != nullptr && walls.code(x, y) < kFirstMovingCell ? walls.wall_at(x, y) : nullptr;
    return cell != nullptr && cell->porous != 0 ? beds + (cell - walls.walls) : nullptr;
  }

  /// The excess density and the velocity of a fluid cell.
  [[nodiscard]] EDDY_INLINE Moments<Real> at(int x, int y) const {
    const Moments<Real> m = stored(x, y);
    if (const BedFlow<Real>* bed = bed_at(x, y)) {
      return {m.density, bed->ux + stored.half_force_x(x, y), bed->uy + stored.half_force_y(x, y)};
    }
    return m;
  }
};

using AnyFlowView = std::variant<FlowView<float>, FlowView<double>>;

/// Calls `op(x, y)` for each of this rank's own cells of a FlowView or a Lattice.
template <class DeviceType, class Cells, class Op>
void for_own_cells(const DeviceType& device, const char* name, const Cells& cells, const Op& op) {
  device.for_each(name, cells.boundaries.nx, cells.own.count(), FromRow<Op>{cells.own.y0, op});
}

/// Central differences that stop at a body's surface, and are one-sided at the domain's edge.
template <class Real>
EDDY_INLINE Real vorticity(const FlowView<Real>& flow, int x, int y, const Moments<Real>& here) {
  const Boundaries<Real>& b = flow.boundaries;
  const WallCell* wall = flow.walls.wall_at(x, y);
  const auto slope = [&](int forwards) {
    Real rise = 0;
    Real run = 0;
    EDDY_UNROLL
    for (int way = 0; way < 2; ++way) {
      const int q = way == 0 ? forwards : opposite(forwards);
      Moments<Real> there = here;
      if (wall != nullptr && wall->cut(q)) {
        there = wall_flow(b, *wall, q, flow.values);
        run += wall->fraction<Real>(q);
      } else if (!b.touches((cx(q) != 0 ? kRight : kTop) - way, x, y)) {
        there = flow.at(wrap_once(x + cx(q), b.nx), wrap_once(y + cy(q), b.ny));
        run += 1;
      }
      rise += Real(cx(q)) * there.uy - Real(cy(q)) * there.ux;
    }
    return rise / std::max(run, Real(0.5));
  };
  return slope(kE) + slope(kN);
}

} // namespace eddyline
