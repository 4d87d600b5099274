// Streaming into a cell that touches a body or an edge of the domain. Every rule reads only the
// cell and its eight neighbours, so that any scheme can apply it.
#pragma once

#include "sim/physics/edges.hpp"
#include "sim/physics/walls.hpp"

namespace eddyline {

/// The populations that reach any fluid cell (x, y) in one step. `wall` is null where no link is
/// cut. `around` also holds the cell's `mean_outflow(side)`, which an outlet moves on by a step.
template <class Real, class Around>
EDDY_INLINE Populations<Real> arrive(Around& around, int x, int y, const WallCell* wall,
                                     const Boundaries<Real>& b, Real blend) {
  Populations<Real> f = pull<Real>(around);
  if (b.touches_any(x, y)) {
    cross_edges(f,
                {b.touches(kLeft, x, y), b.touches(kRight, x, y), b.touches(kBottom, x, y),
                 b.touches(kTop, x, y)},
                around, x, y, wall, b, blend);
  }
  if (wall != nullptr) {
    bounce_off_bodies(f, cut_links(*wall, b, blend), around);
    if (wall->porous != 0) {
      seep(f, *wall, b.bodies[wall->porous - 1], blend);
    }
  }
  return f;
}

} // namespace eddyline
