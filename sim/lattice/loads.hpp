// The force and moment on each body.
#pragma once

#include "sim/lattice/atomic.hpp"
#include "sim/lattice/backend.hpp"
#include "sim/lattice/near_walls.hpp"

namespace eddyline {

/// Loads are summed as fixed-point integers, so that the order of the sum cannot matter.
struct FixedLoad {
  static constexpr double kForceUnit = 0x1p-46, kMomentUnit = 0x1p-36;
  long long fx, fy, moment;
};

EDDY_INLINE void add_fixed(long long& sum, double value) {
  add_atomically(sum, static_cast<long long>(std::abs(value) < 0x1p56 ? std::rint(value) : 0));
}

/// Momentum exchange in the wall's own frame. The populations are stored
/// without their weights, so this is the force of the gauge pressure: still fluid exerts none.
template <class Real> struct AddLoads {
  Lattice<Real> lattice;
  Real blend;
  FixedLoad* loads;

  EDDY_INLINE void operator()(int i, int /*row*/) const {
    const WallCell& wall = lattice.walls.walls[i];
    if (!lattice.own.contains(wall.y) ||
        lattice.walls.wall(lattice.walls.code(wall.x, wall.y), wall.x, wall.y) != &wall) {
      return; // It is another rank's, or an edit has replaced it.
    }
    const Populations<Real> leaving = lattice.field.load(wall.x, wall.y);
    WallCell without_bed = wall;
    without_bed.porous = 0;
    StoredNeighbours<Real> around(lattice, wall.x, wall.y, nullptr);
    const Populations<Real> arriving =
        arrive(around, wall.x, wall.y, &without_bed, lattice.boundaries, blend);
    Load load;
    int slot = -1;
    const auto flush = [&] {
      add_fixed(loads[slot].fx, load.fx / FixedLoad::kForceUnit);
      add_fixed(loads[slot].fy, load.fy / FixedLoad::kForceUnit);
      add_fixed(loads[slot].moment, load.moment / FixedLoad::kMomentUnit);
      load = {};
    };
    if (wall.porous != 0) {
      slot = wall.porous - 1;
      const BodyMotion<Real>& bed = lattice.boundaries.bodies[slot];
      const Moments<Real> own = bed.flow_at(Real(wall.x), Real(wall.y), blend);
      const Moments<Real> m = moments(arriving);
      load.fx = double(bed.drag_of_arriving() * (m.ux - own.ux));
      load.fy = double(bed.drag_of_arriving() * (m.uy - own.uy));
      load.moment =
          cross({wall.x - double(bed.center_x), wall.y - double(bed.center_y)}, {load.fx, load.fy});
    }
    EDDY_UNROLL
    for (int q = 1; q < kDirections; ++q) {
      if (!wall.cut(q)) {
        continue;
      }
      if (slot >= 0 && slot != wall.body[q - 1]) {
        flush();
      }
      slot = wall.body[q - 1];
      const BodyMotion<Real>& body = lattice.boundaries.bodies[slot];
      const Moments<Real> surface = surface_flow(lattice.boundaries, wall, q, blend);
      const double both = double(leaving[q]) + double(arriving[opposite(q)]);
      const double net = double(leaving[q]) - double(arriving[opposite(q)]);
      const double fx = (cx(q) * both) - (double(surface.ux) * net);
      const double fy = (cy(q) * both) - (double(surface.uy) * net);
      const double reach = wall.fraction<double>(q);
      load.fx += fx;
      load.fy += fy;
      load.moment += ((wall.x - double(body.center_x) + (reach * cx(q))) * fy) -
                     ((wall.y - double(body.center_y) + (reach * cy(q))) * fx);
    }
    flush();
  }
};

} // namespace eddyline
