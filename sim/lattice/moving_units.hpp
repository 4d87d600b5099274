// The kernels that change the moving bodies' velocities, every kMoveSteps steps.
#pragma once

#include "sim/device/atomic.hpp"
#include "sim/lattice/block.hpp"
#include "sim/lattice/moving_parts.hpp"

namespace eddyline {

/// A body or a group. Its first part holds its motion.
struct DeviceUnit {
  RigidBody body;
  int first_part, parts;
};

/// The normal equations of a unit's contacts, in fixed point: three rows of a matrix, and the right
/// side. A turn counts by the speed that it gives at the unit's reach.
struct ContactSums {
  static constexpr double kUnit = 0x1p-30;
  std::array<std::array<long long, 3>, 4> rows;
};

template <class Real> struct MovingUnits {
  MovingParts moving;
  const DeviceUnit* units;
  MovingState* states;      ///< By part.
  FixedLoad* impulses;      ///< By `load_index`.
  double magnitude;         ///< Of those.
  ContactSums* contacts;    ///< By unit.
  BodyMotion<Real>* bodies; ///< By slot.

  [[nodiscard]] EDDY_INLINE BodyMotionState& motion_of(int unit) const {
    return states[units[unit].first_part].motion;
  }

  /// It also empties the lists of tiles, for a FindTilesOfParts.
  EDDY_INLINE void place_anew(int index) const {
    if (index == 0) {
      *moving.tight.count = *moving.wide.count = 0;
    }
    place(index);
  }

  /// Gives the motion of a unit to its parts, and to the rules at their walls.
  EDDY_INLINE void place(int index) const {
    const DeviceUnit& unit = units[index];
    const BodyMotionState motion = motion_of(index);
    const Vec2 centre{moving.grid.nx / 2.0, moving.grid.ny / 2.0};
    // The last frame must have the bits of the first one of the next move.
    const Rotation first = Rotation::by(motion.place.turn);
    const Rotation last = Rotation::by(motion.place_after(kMoveSteps).turn);
    const Rotation each_step = Rotation::by(motion.velocity.turn);
    for (int i = unit.first_part; i < unit.first_part + unit.parts; ++i) {
      const MovingPart& part = moving.parts[i];
      PlacedPart& placed = moving.placed[i];
      states[i].motion = motion;
      Vec2 arm{};
      Rotation turn = first;
      EDDY_UNROLL
      for (int frame = 0; frame <= kMoveSteps; ++frame) {
        const Triple at = motion.place_after(frame);
        const Vec2 next = each_step({turn.cos, turn.sin});
        placed.frames[frame] = {
            centre + moving.shortest(unit.body.pivot + at.linear() + turn(part.middle) - centre),
            float(turn.cos), float(turn.sin)};
        arm = frame == kMoveSteps / 2 ? turn(part.middle) : arm;
        turn = frame + 1 < kMoveSteps ? Rotation{next.x, next.y} : last;
      }
      placed.box = box_round(part, placed.frames[0]);
      const Vec2 middle = placed.frames[kMoveSteps / 2].middle;
      bodies[part.slot].follow(middle - arm, middle, motion.velocity.linear(),
                               motion.velocity.turn);
    }
  }

  EDDY_INLINE static CellRange box_round(const MovingPart& part, const PlacedPart::Frame& frame) {
    const double cos = std::abs(double(frame.cos));
    const double sin = std::abs(double(frame.sin));
    const Vec2 half{std::fmin((cos * part.half_size.x) + (sin * part.half_size.y), part.radius),
                    std::fmin((sin * part.half_size.x) + (cos * part.half_size.y), part.radius)};
    const auto cell = [](double at) { return int(std::ceil(std::fmin(std::fmax(at, -1e9), 1e9))); };
    const Vec2 low = frame.middle - half;
    const Vec2 high = frame.middle + half;
    return CellRange{cell(low.x), cell(low.y), cell(high.x), cell(high.y)}.grown(
        MovingPart::kMargin);
  }
};

template <class Real> struct PlaceUnits {
  MovingUnits<Real> all;
  EDDY_INLINE void operator()(int unit, int /*row*/) const { all.place_anew(unit); }
};

template <class Real> struct AdvanceUnits {
  MovingUnits<Real> all;
  const Triple *from, *to; ///< By unit: the next stretch of its set path.
  Fall fall;
  Box room;

  EDDY_INLINE void operator()(int index, int /*row*/) const {
    const DeviceUnit& unit = all.units[index];
    Triple impulse;
    bool gone = true;
    for (int i = unit.first_part; i < unit.first_part + unit.parts; ++i) {
      FixedLoad& sum = all.impulses[load_index(all.moving.parts[i].slot)];
      const Triple own = from_fixed(sum, all.magnitude);
      sum = {};
      all.states[i].load.add(own * (1.0 / kMoveSteps));
      impulse = impulse + own;
      const CellRange& box = all.moving.placed[i].box;
      const Grid& grid = all.moving.grid;
      gone = gone && (!all.moving.meet(box, {0, 0, grid.nx, grid.ny}) || box.x1 < room.low.x ||
                      box.x0 > room.high.x || box.y1 < room.low.y || box.y0 > room.high.y);
    }
    BodyMotionState& motion = all.motion_of(index);
    unit.body.advance(motion, impulse, from[index], to[index], fall);
    if (gone && unit.body.spring.x + unit.body.spring.y == 0) { // It has left, and waits outside.
      motion.velocity = motion.velocity * (Triple{1, 1, 1} - unit.body.free);
      motion.owed = {};
    }
    all.place_anew(index);
  }

  static constexpr Triple from_fixed(const FixedLoad& sum, double magnitude) {
    return Triple{double(sum.fx) * FixedLoad::kForceUnit, double(sum.fy) * FixedLoad::kForceUnit,
                  double(sum.moment) * FixedLoad::kMomentUnit} *
           magnitude;
  }
};

/// Replaces a sample's load on each part by the smooth one, which has no buoyancy.
template <class Real> struct SampleParts {
  MovingUnits<Real> all;
  int frame;
  FixedSums out;
  double per_magnitude, cell; ///< See LoadSums.
  double buoyancy_x;          ///< On one cell.

  EDDY_INLINE void operator()(int index, int /*row*/) const {
    const MovingPart& part = all.moving.parts[index];
    const MovingState& state = all.states[index];
    const Triple load = state.load.after(frame) * (per_magnitude * cell);
    FixedLoad& sum = out.loads[load_index(part.slot)];
    sum = {0, 0, 0, state.load.started ? sum.pressure_x : 0};
    add_rounded(sum.fx, load.x / FixedLoad::kForceUnit);
    add_rounded(sum.fy, load.y / FixedLoad::kForceUnit);
    add_rounded(sum.moment, load.turn * cell / FixedLoad::kMomentUnit);
    add_rounded(sum.pressure_x,
                -buoyancy_x * part.area * per_magnitude * cell / FixedLoad::kForceUnit);
    if (out.poses != nullptr) {
      out.poses[part.slot] = {state.motion.place_after(frame) * Triple{cell, cell, 1},
                              state.motion.velocity_after(frame) * Triple{1, 1, 1 / cell}};
    }
  }
};

} // namespace eddyline
