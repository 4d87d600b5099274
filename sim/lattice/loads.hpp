// The force and moment on each body.
#pragma once

#include "sim/device/atomic.hpp"
#include "sim/lattice/block.hpp"
#include "sim/lattice/lattice.hpp"

namespace eddyline {

/// Momentum exchange in the wall's own frame. The populations are stored without their weights, so
/// this is the force of the gauge pressure. The links measure it on a staircase half way along
/// them, and the slivers of fluid between that staircase and the true wall are then added.
template <class Real> struct AddLoads {
  Lattice<Real> lattice;
  StepValues<Real> values;
  StillDensity still;
  LoadShare share;
  double per_magnitude;
  FixedLoad* loads;

  /// One wall cell, with the populations that leave it and arrive in it in the next step.
  struct Exchange {
    const WallCell* wall;
    Vec2 center;
    Populations<Real> leaving, arriving;
  };

  static constexpr Vec2 link(int q) { return {double(cx(q)), double(cy(q))}; }

  /// A force at a point, with its moment about the body's centre.
  [[nodiscard]] EDDY_INLINE Load load_at(int slot, Vec2 at, Vec2 force) const {
    const Boundaries<Real>& b = lattice.boundaries;
    const std::array<double, 2> arm = b.arm(b.bodies[slot], at.x, at.y);
    return {force.x, force.y, cross({arm[0], arm[1]}, force)};
  }

  EDDY_INLINE void add(int slot, const Load& load) const {
    const double per_force = per_magnitude * share.cell;
    add_rounded(loads[slot].fx, load.fx * (per_force / FixedLoad::kForceUnit));
    add_rounded(loads[slot].fy, load.fy * (per_force / FixedLoad::kForceUnit));
    add_rounded(loads[slot].moment,
                load.moment * (per_force * share.cell / FixedLoad::kMomentUnit));
  }

  /// The momentum that goes out along a link and comes back.
  [[nodiscard]] EDDY_INLINE Vec2 bounced(const Exchange& cell, int q) const {
    return link(q) * (double(cell.leaving[q]) + double(cell.arriving[opposite(q)]) +
                      (2 * weight<double>(q) * still.at(cell.center + (link(q) * 0.5))));
  }

  [[nodiscard]] EDDY_INLINE Load on_link(const Exchange& cell, int q) const {
    const Relaxation<Real>& r = lattice.field.relaxation;
    const Vec2 pull =
        (still.slope * (1.0 / 3)) + (Vec2{double(r.half_force_x), double(r.half_force_y)} * 2);
    const double reach = cell.wall->template fraction<double>(q);
    Vec2 force = bounced(cell, q) + (pull * (6 * weight<double>(q) * (reach - 0.5)));
    if (lattice.boundaries.any_moving) {
      const Moments<Real> surface = surface_flow(lattice.boundaries, *cell.wall, q, values);
      const double net = double(cell.leaving[q]) - double(cell.arriving[opposite(q)]);
      force = force - (Vec2{double(surface.ux), double(surface.uy)} * net);
    }
    return load_at(cell.wall->body[q - 1], cell.center + (link(q) * reach), force);
  }

  EDDY_INLINE void add_bed(const Exchange& cell) const {
    const WallCell& wall = *cell.wall;
    const BedFlow<Real> bed = flow_in_bed(cell.arriving, wall, lattice.boundaries, values);
    // A bed that misses the cell's centre may cross only one of its two middle lines.
    const auto part = [](int filled) {
      return filled > 0 ? filled * (1.0 / WallCell::kWholeCell) : 1;
    };
    const double grains = double(lattice.boundaries.bodies[wall.porous - 1].solid_fraction) *
                          part(wall.filled[0]) * part(wall.filled[1]);
    const Vec2 force = Vec2{double(bed.loss_x), double(bed.loss_y)} - (still.slope * (grains / 3));
    add(wall.porous - 1, load_at(wall.porous - 1, cell.center, force));
  }

  /// Where a wall runs into an edge of the domain, it has a share of the link through the corner,
  /// and the pressure on the edge acts on the end of the sliver.
  EDDY_INLINE void add_ends(const Exchange& cell) const {
    const WallCell& wall = *cell.wall;
    const double density = double(moments(cell.leaving).density);
    EDDY_KEEP_LOOP
    for (int end = 0; end < 2 * kSides; ++end) {
      const int side = end / 2;
      const int way = end % 2 == 0 ? 1 : -1;
      const int out =
          is_upright(side) ? direction(-inward_sign(side), 0) : direction(0, -inward_sign(side));
      const int q = is_upright(side) ? direction(0, way) : direction(way, 0);
      if (lattice.boundaries.touches(side, wall.x, wall.y) && wall.cut(q)) {
        const int corner = direction(cx(q) + cx(out), cy(q) + cy(out));
        const Vec2 at = cell.center + (link(corner) * 0.5);
        const double on_edge =
            (density + still.at(at)) * (wall.fraction<double>(q) - (1.0 / 3)) / 3;
        add(wall.body[q - 1],
            load_at(wall.body[q - 1], at, bounced(cell, corner) - (link(out) * on_edge)));
      }
    }
  }

  EDDY_INLINE void operator()(int i, int /*row*/) const {
    const WallCell& wall = lattice.walls.walls[i];
    if (!lattice.own.contains(wall.y) || !lattice.walls.in_use(wall) ||
        !share.counts(wall.x, wall.y)) {
      return;
    }
    StoredNeighbours<Real> around(lattice, wall.x, wall.y, nullptr);
    const Exchange cell{&wall,
                        {double(wall.x), double(wall.y)},
                        around.own(),
                        stream(around, wall.x, wall.y, &wall, lattice.boundaries, values)};
    if (wall.porous != 0) {
      add_bed(cell);
    }
    if (lattice.boundaries.touches_any(wall.x, wall.y)) {
      add_ends(cell);
    }
    // The links of this cell on one body are added to the totals together.
    Load sum;
    int slot = -1;
    EDDY_KEEP_LOOP
    for (int q = 1; q <= kDirections; ++q) {
      const bool cut = q < kDirections && wall.cut(q);
      if (slot >= 0 && (q == kDirections || (cut && wall.body[q - 1] != slot))) {
        add(slot, sum);
        sum = {};
      }
      if (cut) {
        slot = wall.body[q - 1];
        const Load load = on_link(cell, q);
        sum = {sum.fx + load.fx, sum.fy + load.fy, sum.moment + load.moment};
      }
    }
  }
};

} // namespace eddyline
