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

  /// The same as `place`, before a FindTilesOfParts.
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

/// Finds where a free body would come too near to another body or a wall in the next kMoveSteps.
/// Bodies do not bounce, and they slide with no friction but the fluid's.
template <class Real> struct FindContacts {
  static constexpr double kGap = 1; ///< In cells. It leaves some fluid between two walls.
  static constexpr float kNear = 3.5F;

  MovingUnits<Real> all;
  int rows; ///< Of its launch.
  WallMap fixed;
  Boundaries<Real> boundaries;

  EDDY_INLINE void operator()(int place, int row) const {
    all.moving.for_cells(all.moving.tight, place, row, rows, [&](Cell cell) {
      all.moving.for_parts_at(cell, 0, [&](int part) { look_round(part, cell); });
    });
  }

  EDDY_INLINE void look_round(int part, Cell cell) const {
    const MovingParts& moving = all.moving;
    const int unit = moving.parts[part].unit;
    if (const Triple free = all.units[unit].body.free; dot(free, free) == 0) {
      return;
    }
    const NearDistance own = moving.distance(part, 0, cell);
    const float here = own.at(0, 0);
    if (std::abs(here) > kNear) {
      return;
    }
    const Vec2 centre{double(cell.x), double(cell.y)};
    moving.for_parts_at(cell, 0, [&](int other) {
      const NearDistance theirs = moving.distance(other, 0, cell);
      if (const float there = theirs.at(0, 0);
          moving.parts[other].unit != unit && std::abs(here - there) < 1) {
        touch(part, other, centre, theirs.slope() - own.slope(), double(here + there));
      }
    });
    const WallCell* wall = fixed.wall_at(cell.x, cell.y);
    EDDY_KEEP_LOOP
    for (int side = 0; side < kSides; ++side) {
      const int q = outward_link(side);
      const bool edge = boundaries.touches(side, cell.x, cell.y) &&
                        !is_open(boundaries.type_at(side, cell.x, cell.y));
      if (edge || (wall != nullptr && wall->cut(q))) {
        const Vec2 way = link(q) * (edge ? 0.5 : wall->fraction<double>(q));
        touch(part, -1, centre + way, edge ? link(q) * -1 : normal_of(*wall),
              double(own.at(float(way.x), float(way.y))));
      }
    }
  }

  static constexpr Vec2 link(int q) { return {double(cx(q)), double(cy(q))}; }

  /// Out of a fixed wall.
  EDDY_INLINE static Vec2 normal_of(const WallCell& wall) {
    Vec2 sum;
    for (int q = 1; q < kDirections; ++q) {
      sum = wall.cut(q) ? sum - (link(q) * (weight<double>(q) / (wall.fraction<double>(q) + 0.1)))
                        : sum;
    }
    return sum;
  }

  /// How a part's unit moves a point along a normal.
  struct Lever {
    Vec2 arm;
    Triple way;
    double speed = 0, ease = 0; ///< The ease is the speed that a unit of impulse would add.
  };
  [[nodiscard]] EDDY_INLINE Lever lever_of(int index, Vec2 at, Vec2 normal) const {
    const MovingPart& part = all.moving.parts[index];
    const PlacedPart::Frame& frame = all.moving.placed[index].frames[0];
    const RigidBody& body = all.units[part.unit].body;
    const Vec2 arm = all.moving.shortest(at - frame.middle) +
                     Rotation{double(frame.cos), double(frame.sin)}(part.middle);
    const Triple way = acting_at(arm, normal);
    const double mass = body.mass + body.rim_mass;
    const double inertia =
        body.inertia + body.rim_inertia + (mass * dot(body.centroid, body.centroid));
    return {arm, way, dot(way, all.states[index].motion.velocity),
            dot(way * way * body.free, {1 / mass, 1 / mass, 1 / inertia})};
  }

  /// `other` is a part, or -1 for a fixed wall. `away` points from that to this part.
  EDDY_INLINE void touch(int part, int other, Vec2 at, Vec2 away, double gap) const {
    constexpr double kFastestParting = 0.02, kStiffness = 2000, kDeepest = -0.75;
    const double size = std::sqrt(dot(away, away));
    if (size < 1e-3 || gap < kDeepest) { // Deeper bodies were drawn to overlap.
      return;
    }
    const int unit = all.moving.parts[part].unit;
    const RigidBody& body = all.units[unit].body;
    const Lever own = lever_of(part, at, away / size);
    const Lever theirs = other >= 0 ? lever_of(other, at, away / size) : Lever{};
    const double least = gap > kGap ? (kGap - gap) / kMoveSteps
                                    : std::fmin((kGap - gap) / (4 * kMoveSteps), kFastestParting);
    const double lacking = least - (own.speed - theirs.speed);
    const bool hinge =
        body.free.x + body.free.y == 0 && dot(own.arm, own.arm) < 0.1 * body.reach * body.reach;
    if (lacking <= 0 || own.ease <= 0 || hinge) {
      return;
    }
    const Triple way = own.way * Triple{1, 1, 1 / body.reach};
    const double weight = std::fmin(kStiffness * lacking, 50.0) / ContactSums::kUnit;
    ContactSums& sums = all.contacts[unit];
    EDDY_UNROLL
    for (int row = 0; row < 4; ++row) {
      const double factor = row < 3 ? way[row] : lacking * own.ease / (own.ease + theirs.ease);
      EDDY_UNROLL
      for (int axis = 0; axis < 3; ++axis) {
        add_rounded(sums.rows[row][axis], weight * factor * way[axis]);
      }
    }
  }
};

/// Gives each unit the least change of velocity that suits its contacts and the pointer.
template <class Real> struct ResolveContacts {
  MovingUnits<Real> all;
  MotionSettings::Hold hold;

  EDDY_INLINE void operator()(int index, int /*row*/) const {
    const RigidBody& body = all.units[index].body;
    BodyMotionState& motion = all.motion_of(index);
    ContactSums& sums = all.contacts[index];
    const Vec2 arm = body.arm_at(motion.place);
    const double mass = body.mass + body.rim_mass;
    const Triple scale{1, 1, body.reach};
    const auto row = [&](int i) {
      return Triple{double(sums.rows[i][0]), double(sums.rows[i][1]), double(sums.rows[i][2])} *
             scale * (mass * ContactSums::kUnit);
    };
    Inertia matrix = body.own(arm) + body.rim(arm) + Inertia{{row(0), row(1), row(2) * body.reach}};
    Triple impulse = row(3);
    sums = {};
    if (hold.unit == index) {
      constexpr double kFastest = 0.08, kSteps = 64, kFirmness = 2;
      const Vec2 held = Rotation::by(motion.place.turn)(hold.arm);
      const Vec2 gap =
          all.moving.shortest(hold.target - (body.pivot + motion.place.linear() + held));
      const Vec2 wanted = gap / std::fmax(kSteps, std::sqrt(dot(gap, gap)) / kFastest);
      for (int axis = 0; axis < 2; ++axis) {
        const Vec2 along{1.0 - axis, 0.0 + axis};
        const Triple way = acting_at(held, along);
        matrix.add(way, kFirmness * mass);
        impulse =
            impulse + (way * (kFirmness * mass * (dot(wanted, along) - dot(way, motion.velocity))));
      }
    }
    if (dot(impulse, impulse) > 0) {
      body.nudge(motion, matrix.solve(impulse, body.free));
      all.place(index);
    }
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
