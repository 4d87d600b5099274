// The stored flow, read right up to the bodies.
#pragma once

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

} // namespace eddyline
