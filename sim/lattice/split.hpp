// The plain reference scheme: three sweeps a step, none of which reads what it writes elsewhere.
// Its cycle of collide, stream and update is entered at the stream, because the stored
// populations have already collided.
#pragma once

#include "sim/lattice/view.hpp"

namespace eddyline {

template <class Real> struct SplitStream {
  Pass<Real> pass;
  Real blend;
  EDDY_INLINE void operator()(int x, int y) const {
    if (pass.lattice.walls.code(x, y) != kSolidCell) {
      pass.target.store(x, y, stream_into(pass.lattice, x, y, blend, pass.lattice.outflow));
    }
  }
};

template <class Real> struct SplitUpdate {
  Pass<Real> pass;
  EDDY_INLINE void operator()(int x, int y) const {
    pass.lattice.field.store(x, y, pass.target.load(x, y));
  }
};

template <class Real> struct SplitCollide {
  Lattice<Real> lattice;
  EDDY_INLINE void operator()(int x, int y) const {
    if (lattice.walls.code(x, y) != kSolidCell) {
      Populations<Real> f = lattice.field.load(x, y);
      collide(f, lattice.relaxation);
      lattice.field.store(x, y, f);
    }
  }
};

/// Leaves the result in `pass.lattice`.
template <class Device, class Real> void split_step(const Pass<Real>& pass, Real blend) {
  for_own_cells<Device>(pass.lattice, SplitStream<Real>{pass, blend});
  for_own_cells<Device>(pass.lattice, SplitUpdate<Real>{pass});
  for_own_cells<Device>(pass.lattice, SplitCollide<Real>{pass.lattice});
}

} // namespace eddyline
