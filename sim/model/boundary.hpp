// Streaming into a cell that touches a body or an edge of the domain. Every rule reads only the
// cell and its eight neighbours, so that any scheme can apply it.
#pragma once

#include "sim/model/edges.hpp"
#include "sim/model/porous.hpp"
#include "sim/model/walls.hpp"

namespace eddyline {

/// The populations that stream into any fluid cell (x, y). `wall` is null where no link is cut.
/// `around` also holds the cell's `mean_outflow(side)`, which an outlet advances by one step.
template <class Real, class Around>
EDDY_INLINE Populations<Real> stream(Around& around, int x, int y, const WallCell* wall,
                                     const Boundaries<Real>& b, const StepValues<Real>& values) {
  Populations<Real> f = pull<Real>(around);
  if (b.touches_any(x, y)) {
    cross_edges(f,
                {b.touches(kLeft, x, y), b.touches(kRight, x, y), b.touches(kBottom, x, y),
                 b.touches(kTop, x, y)},
                around, x, y, wall, b, values);
  }
  if (wall != nullptr) {
    CutLinks<Real> links = cut_links(*wall, b, values);
    if (b.touches_any(x, y)) {
      continue_past_open_edges(links, *wall, b, values);
    }
    bounce_off_bodies(f, links, around, b);
  }
  return f;
}

/// The input to the collision: the streamed populations, after the drag of any porous body.
template <class Real, class Around>
EDDY_INLINE Populations<Real> arrive(Around& around, int x, int y, const WallCell* wall,
                                     const Boundaries<Real>& b, const StepValues<Real>& values) {
  Populations<Real> f = stream(around, x, y, wall, b, values);
  if (wall != nullptr && wall->porous != 0) {
    apply_bed_drag(f, flow_in_bed(f, *wall, b, values));
  }
  return f;
}

} // namespace eddyline
