// The force and moment on each body.
#pragma once

#include "sim/lattice/atomic.hpp"
#include "sim/lattice/backend.hpp"
#include "sim/lattice/near_walls.hpp"

namespace eddyline {

/// Loads are summed as fixed-point integers, so that the order of the sum cannot matter. The units
/// are these times `LatticeSettings::magnitude`.
struct FixedLoad {
  static constexpr double kForceUnit = 0x1p-46, kMomentUnit = 0x1p-36;
  long long fx, fy, moment;
};

/// Momentum exchange in the wall's own frame. The populations are stored without their weights, so
/// this is the force of the gauge pressure. The links measure it on a staircase half way along
/// them, and the slivers of fluid between that staircase and the true wall are then added.
template <class Real> struct AddLoads {
  Lattice<Real> lattice;
  Real blend;
  StillDensity still;
  double per_magnitude;
  FixedLoad* loads;

  /// One cell's forces on one body, which go into the totals together.
  class Share {
  public:
    EDDY_INLINE explicit Share(const AddLoads& kernel) : kernel_(&kernel) {}

    EDDY_INLINE void add(int slot, Vec2 at, Vec2 force) {
      if (slot != slot_) {
        flush();
        slot_ = slot;
      }
      const Boundaries<Real>& b = kernel_->lattice.boundaries;
      const std::array<double, 2> arm = b.arm(b.bodies[slot], at.x, at.y);
      load_ = {load_.fx + force.x, load_.fy + force.y,
               load_.moment + cross({arm[0], arm[1]}, force)};
    }
    EDDY_INLINE void flush() {
      if (slot_ >= 0) {
        FixedLoad& total = kernel_->loads[slot_];
        add_rounded(total.fx, load_.fx * kernel_->per_magnitude / FixedLoad::kForceUnit);
        add_rounded(total.fy, load_.fy * kernel_->per_magnitude / FixedLoad::kForceUnit);
        add_rounded(total.moment, load_.moment * kernel_->per_magnitude / FixedLoad::kMomentUnit);
      }
      load_ = {};
    }

  private:
    const AddLoads* kernel_;
    Load load_;
    int slot_ = -1;
  };

  static constexpr Vec2 link(int q) { return {double(cx(q)), double(cy(q))}; }

  EDDY_INLINE void operator()(int i, int /*row*/) const {
    const WallCell& wall = lattice.walls.walls[i];
    if (!lattice.own.contains(wall.y) || !lattice.walls.in_use(wall)) {
      return;
    }
    const Boundaries<Real>& b = lattice.boundaries;
    const Populations<Real> leaving = lattice.field.load(wall.x, wall.y);
    StoredNeighbours<Real> around(lattice, wall.x, wall.y, nullptr);
    const Populations<Real> arriving = stream(around, wall.x, wall.y, &wall, b, blend);
    const Vec2 cell{double(wall.x), double(wall.y)};
    const auto exchange = [&](int q) {
      return double(leaving[q]) + double(arriving[opposite(q)]) +
             (2 * weight<double>(q) * still.at(cell + (link(q) / 2)));
    };

    Share share(*this);
    if (wall.porous != 0) {
      const BedFlow<Real> bed = flow_in_bed(arriving, wall, b, blend);
      // A bed that misses the cell's centre may cross only one of its two middle lines.
      const auto share_of = [](int filled) {
        return filled > 0 ? double(filled) / WallCell::kWholeCell : 1;
      };
      const double grains = double(b.bodies[wall.porous - 1].solid_fraction) *
                            share_of(wall.filled[0]) * share_of(wall.filled[1]);
      share.add(wall.porous - 1, cell,
                Vec2{double(bed.loss_x), double(bed.loss_y)} - (still.slope * (grains / 3)));
    }
    const Vec2 weight_of_fluid =
        (still.slope / 3) +
        (Vec2{double(lattice.relaxation.half_force_x), double(lattice.relaxation.half_force_y)} *
         2);
    EDDY_UNROLL
    for (int q = 1; q < kDirections; ++q) {
      if (!wall.cut(q)) {
        continue;
      }
      const Moments<Real> surface = surface_flow(b, wall, q, blend);
      const double net = double(leaving[q]) - double(arriving[opposite(q)]);
      const double reach = wall.fraction<double>(q);
      Vec2 force = (link(q) * exchange(q)) - (Vec2{double(surface.ux), double(surface.uy)} * net) +
                   (weight_of_fluid * (6 * weight<double>(q) * (reach - 0.5)));
      share.add(wall.body[q - 1], cell + (link(q) * reach), force);

      // Where the wall runs into an edge of the domain, it has a share of the link through the
      // corner, and the pressure on the edge acts on the end of the sliver.
      EDDY_UNROLL
      for (int side = 0; side < kSides; ++side) {
        const int out =
            is_upright(side) ? direction(-inward_sign(side), 0) : direction(0, -inward_sign(side));
        if (cx(q) * cy(q) == 0 && q != out && q != opposite(out) &&
            b.touches(side, wall.x, wall.y)) {
          const int corner = direction(cx(q) + cx(out), cy(q) + cy(out));
          const Vec2 at = cell + (link(corner) / 2);
          const double pressure = (double(moments(leaving).density) + still.at(at)) / 3;
          force =
              (link(corner) * exchange(corner)) - (link(out) * (pressure * (reach - (1.0 / 3))));
          share.add(wall.body[q - 1], at, force);
        }
      }
    }
    share.flush();
  }
};

} // namespace eddyline
