// The stored flow, read right up to the bodies.
#pragma once

#include "sim/lattice/view.hpp"

namespace eddyline {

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
