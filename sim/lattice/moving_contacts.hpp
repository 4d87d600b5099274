// The kernels that keep free bodies out of the walls and of each other.
#pragma once

#include "sim/lattice/loads.hpp"
#include "sim/lattice/moving_units.hpp"

namespace eddyline {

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
        const Vec2 way = link_of(q) * (edge ? 0.5 : wall->fraction<double>(q));
        touch(part, -1, centre + way, edge ? link_of(q) * -1 : normal_of(*wall),
              double(own.at(float(way.x), float(way.y))));
      }
    }
  }

  /// Out of a fixed wall.
  EDDY_INLINE static Vec2 normal_of(const WallCell& wall) {
    Vec2 sum;
    for (int q = 1; q < kDirections; ++q) {
      sum = wall.cut(q)
                ? sum - (link_of(q) * (weight<double>(q) / (wall.fraction<double>(q) + 0.1)))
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

} // namespace eddyline
