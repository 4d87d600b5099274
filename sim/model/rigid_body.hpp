// The motion of one rigid body, in lattice units. Its velocity changes every kMoveSteps steps.
//
// Its momentum gains exactly what the fluid has lost. Its next velocity also allows for how the
// fluid will resist a change of it, which keeps a light body stable.
#pragma once

#include "sim/core/inline.hpp"
#include "sim/core/vec2.hpp"

#include <array>

namespace eddyline {

inline constexpr int kMoveSteps = 8;
/// No point of a moving body goes faster, in cells a step.
inline constexpr double kFastestBody = 0.3;

/// The parts along x, along y, and about the pivot.
struct Triple {
  double x = 0, y = 0, turn = 0;

  constexpr double& operator[](int axis) { return axis == 0 ? x : (axis == 1 ? y : turn); }
  constexpr double operator[](int axis) const { return axis == 0 ? x : (axis == 1 ? y : turn); }
  friend constexpr Triple operator+(Triple a, Triple b) {
    return {a.x + b.x, a.y + b.y, a.turn + b.turn};
  }
  friend constexpr Triple operator-(Triple a, Triple b) { return a + (b * -1); }
  friend constexpr Triple operator*(Triple a, double s) { return {a.x * s, a.y * s, a.turn * s}; }
  /// Part by part.
  friend constexpr Triple operator*(Triple a, Triple b) {
    return {a.x * b.x, a.y * b.y, a.turn * b.turn};
  }
  [[nodiscard]] constexpr Vec2 linear() const { return {x, y}; }
};

constexpr double dot(Triple a, Triple b) { return (a.x * b.x) + (a.y * b.y) + (a.turn * b.turn); }
/// A force or a direction at the end of an arm.
constexpr Triple acting_at(Vec2 arm, Vec2 force) { return {force.x, force.y, cross(arm, force)}; }

struct Rotation {
  double cos = 1, sin = 0;

  EDDY_INLINE static Rotation by(double radians) { return {std::cos(radians), std::sin(radians)}; }
  [[nodiscard]] constexpr Vec2 operator()(Vec2 v) const {
    return {(v.x * cos) - (v.y * sin), (v.x * sin) + (v.y * cos)};
  }
};

/// A symmetric matrix that turns a velocity into a momentum.
struct Inertia {
  std::array<Triple, 3> rows{};

  /// `own` is about the centre of the mass, which lies at the end of the arm.
  static constexpr Inertia of(double mass, double own, Vec2 arm) {
    return {{{{mass, 0, -mass * arm.y},
              {0, mass, mass * arm.x},
              {-mass * arm.y, mass * arm.x, own + (mass * dot(arm, arm))}}}};
  }
  constexpr Triple operator*(Triple v) const {
    return {dot(rows[0], v), dot(rows[1], v), dot(rows[2], v)};
  }
  constexpr Inertia operator+(const Inertia& other) const {
    return {{rows[0] + other.rows[0], rows[1] + other.rows[1], rows[2] + other.rows[2]}};
  }
  /// Adds a mass that resists only along `way`.
  constexpr void add(Triple way, double mass) {
    *this = *this + Inertia{{way * (way.x * mass), way * (way.y * mass), way * (way.turn * mass)}};
  }

  /// The velocity with this momentum along the axes whose `free` is 1. It is 0 along the others.
  [[nodiscard]] EDDY_INLINE Triple solve(Triple momentum, Triple free) const {
    const auto kept = [&](int axis) {
      Triple row = rows[axis] * free * free[axis];
      row[axis] += 1 - free[axis];
      return row;
    };
    const auto across = [](Triple a, Triple b) {
      return Triple{(a.y * b.turn) - (a.turn * b.y), (a.turn * b.x) - (a.x * b.turn),
                    (a.x * b.y) - (a.y * b.x)};
    };
    const Inertia adjugate{
        {across(kept(1), kept(2)), across(kept(2), kept(0)), across(kept(0), kept(1))}};
    return (adjugate * (momentum * free)) * (1 / dot(kept(0), adjugate.rows[0]));
  }
};

struct BodyMotionState {
  Triple place;             ///< From where it is drawn, at the last change of the velocity.
  Triple velocity, earlier; ///< Since that change, and before it.
  Triple owed;              ///< Its momentum, less the part that shows in its velocity.

  [[nodiscard]] constexpr Triple place_after(int steps) const { return place + (velocity * steps); }
  /// It has no jumps.
  [[nodiscard]] constexpr Triple velocity_after(int steps) const {
    return velocity + ((velocity - earlier) * ((double(steps) / kMoveSteps) - 0.5));
  }
};

/// What acts on a free body, besides the flow round it.
struct Fall {
  Vec2 gravity; ///< On its mass, less that of the fluid in its place.
  Vec2 push;    ///< On the fluid in its place.
};

struct RigidBody {
  Vec2 pivot;    ///< As it is drawn.
  Vec2 centroid; ///< From the pivot.
  double reach, area, mass, inertia;
  /// A bound on how the fluid at its outline resists a change of velocity, over kMoveSteps / 2.
  double rim_mass, rim_inertia;
  Triple free, spring, damping;

  [[nodiscard]] EDDY_INLINE Vec2 arm_at(Triple place) const {
    return Rotation::by(place.turn)(centroid);
  }
  [[nodiscard]] constexpr Inertia own(Vec2 arm) const { return Inertia::of(mass, inertia, arm); }
  [[nodiscard]] constexpr Inertia rim(Vec2 arm) const {
    return Inertia::of(rim_mass, rim_inertia, arm);
  }

  /// Moves on by kMoveSteps, in which the fluid has given this impulse. The set path goes `from`
  /// one place `to` another in the next kMoveSteps.
  EDDY_INLINE void advance(BodyMotionState& state, Triple impulse, Triple from, Triple to,
                           const Fall& fall) const {
    constexpr double kHalf = kMoveSteps / 2.0;
    const Triple v = state.velocity;
    const Triple middle = state.place_after(kMoveSteps / 2);
    const Triple start = state.place;
    state.place = state.place_after(kMoveSteps);
    state.earlier = v;
    state.velocity = on_path(state.place, from, to) * (Triple{1, 1, 1} - free);
    if (dot(free, free) > 0) {
      const Triple momentum =
          (own(arm_at(start)) * v) + state.owed + impulse +
          ((outer_force(middle, arm_at(middle), v, fall) - (damping * v)) * kMoveSteps);
      const Vec2 arm = arm_at(state.place);
      const Triple wanted = momentum + (impulse * 0.5) + (rim(arm) * v) +
                            (outer_force(state.place, arm, v, fall) * kHalf);
      Inertia all = own(arm) + rim(arm);
      for (int axis = 0; axis < 3; ++axis) {
        all.rows[axis][axis] += kHalf * (damping[axis] + (kHalf * spring[axis]));
      }
      state.velocity = state.velocity + all.solve(wanted - (all * state.velocity), free);
      state.owed = (momentum - (own(arm) * state.velocity)) * free;
    }
    nudge(state, {});
  }

  /// Adds to the velocity, as far as the lattice can carry it.
  EDDY_INLINE void nudge(BodyMotionState& state, Triple change) const {
    const Triple wanted = state.velocity + change;
    const double fastest =
        std::sqrt(dot(wanted.linear(), wanted.linear())) + (std::abs(wanted.turn) * reach);
    const Triple next = fastest <= kFastestBody
                            ? wanted
                            : (fastest < 1e300 ? wanted * (kFastestBody / fastest) : Triple{});
    if (dot(free, free) > 0) {
      state.owed = state.owed + ((rim(arm_at(state.place)) * (next - state.velocity)) * free);
    }
    state.velocity = next;
  }

private:
  /// After an edit or a jump of its path, a body glides back to it.
  [[nodiscard]] EDDY_INLINE Triple on_path(Triple place, Triple from, Triple to) const {
    constexpr double kGlide = 0.04;
    Triple velocity;
    for (int axis = 0; axis < 3; ++axis) {
      const double unit = kMoveSteps / (axis < 2 ? 1 : reach);
      const double step = to[axis] - from[axis];
      velocity[axis] =
          ((std::abs(step) <= 2 * kFastestBody * unit ? step : 0) +
           std::fmin(std::fmax(from[axis] - place[axis], -kGlide * unit), kGlide * unit)) /
          kMoveSteps;
    }
    return velocity;
  }

  /// Its last term comes from taking moments about a pivot that moves.
  [[nodiscard]] EDDY_INLINE Triple outer_force(Triple place, Vec2 arm, Triple v,
                                               const Fall& fall) const {
    return acting_at(arm, (fall.gravity * (mass - area)) + (fall.push * area)) - (spring * place) -
           Triple{0, 0, mass * v.turn * dot(v.linear(), arm)};
  }
};

/// The load on a body jumps a little each time that its wall passes a cell. This follows the load
/// and its trend (an alpha-beta filter), so it takes the jumps out and does not lag.
struct SmoothLoad {
  Triple value, trend;
  bool started = false;

  /// `mean` is over the last kMoveSteps.
  constexpr void add(Triple mean) {
    const Triple surprise = mean - (value + trend);
    *this = started ? SmoothLoad{value + trend + (surprise * 0.25), trend + (surprise * 0.03), true}
                    : SmoothLoad{mean, {}, true};
  }
  [[nodiscard]] constexpr Triple after(int steps) const {
    return value + (trend * (0.5 + (double(steps) / kMoveSteps)));
  }
};

} // namespace eddyline
