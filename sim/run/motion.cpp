#include "sim/run/motion.hpp"

namespace eddyline {
namespace {

constexpr double kRadians = to_radians(1); // In one degree.

/// In metres and radians.
Triple place_on(const SetPath& path, double time) {
  const auto at = [&](int axis) {
    const double value = path[axis] ? path[axis]->at(time) : 0;
    return std::isfinite(value) ? value : 0; // The Governor stops the flow before such a time.
  };
  return {at(0), at(1), at(kAngle) * kRadians};
}

/// A cell is `lengths` times as many new cells, and a speed `speeds` times as many of them a step.
MovingState converted(MovingState state, double lengths, double speeds, int frame) {
  if (lengths == 1 && speeds == 1) {
    return state;
  }
  BodyMotionState& motion = state.motion;
  const Triple velocity{speeds, speeds, speeds / lengths};
  const Triple force = Triple{1, 1, lengths} * (speeds * speeds * lengths);
  const Triple now = motion.place_after(frame) * Triple{lengths, lengths, 1};
  motion = {now - (motion.velocity * velocity * frame), motion.velocity * velocity,
            motion.earlier * velocity, motion.owed * force * (lengths / speeds)};
  return {motion,
          state.impulse * force,
          {state.load.value * force, state.load.trend * force * (speeds / lengths),
           state.load.started}};
}

RigidBody rigid_body(const Scene& scene, const MovingUnit& unit, const Units& units, Vec2 pivot,
                     std::span<const MotionSettings::Part> parts) {
  // A cell of wall resists a sudden change of its speed with up to its own mass in each step.
  constexpr double kRim = kMoveSteps / 2.0;
  const double cell = units.length();
  RigidBody body{.pivot = pivot,
                 .centroid = unit.bulk.area > 0 ? (unit.bulk.centroid - unit.pivot) / cell : Vec2{},
                 .reach = (unit.reach / cell) + DistanceTable::kThinnest,
                 .area = unit.bulk.area / (cell * cell),
                 .mass = unit.mass / units.mass(),
                 .inertia = unit.inertia / (units.mass() * cell * cell),
                 .rim_mass = 1,
                 .rim_inertia = 1,
                 .free = {},
                 .spring = {},
                 .damping = {}};
  for (const MotionSettings::Part& part : parts) {
    const Vec2 arm = part.shape->middle - (pivot + body.centroid);
    body.rim_mass += kRim * part.shape->perimeter;
    body.rim_inertia += kRim * (part.shape->rim_polar + (part.shape->perimeter * dot(arm, arm)));
  }
  for (int axis = 0; axis < kAxes; ++axis) {
    const double mass = units.mass() * scene.domain.depth * (axis == kAngle ? cell * cell : 1);
    body.free[axis] = unit.mobility->free[axis] ? 1 : 0;
    body.damping[axis] = unit.mobility->damping[axis].value_or(0) * units.time() / mass;
    body.spring[axis] = unit.mobility->spring[axis].value_or(0) * std::pow(units.time(), 2) / mass;
  }
  return body;
}

/// The bodies end at a seam. They also keep away from the cells that hold an outlet's mean.
Box room_of(const LevelLayout& level, const BoundaryTable& table) {
  const auto inset = [&](int side) {
    return table.edges[side].has_means() ? 2.5 : (level.seams[side] ? 0 : -Box::kFar);
  };
  const CellRange& core = level.core;
  return {{core.x0 - 0.5 + inset(kLeft), core.y0 - 0.5 + inset(kBottom)},
          {core.x1 - 0.5 - inset(kRight), core.y1 - 0.5 - inset(kTop)}};
}

/// Along a periodic axis, the body force stands for a pressure gradient, and is no weight.
std::function<Vec2(double)> gravity_of(const Scene& scene, const Progress& progress,
                                       const LevelLayout& level, const Units& units) {
  return by_step([gravity = scene.fluid.gravity, all = scene.fluid.acceleration,
                  driving = driving_acceleration(scene)](
                     double time) { return gravity + all.at(time) - driving.at(time); },
                 progress, level, units.acceleration());
}

Motion pose_at(const MovingUnit& unit, Triple place) {
  return {unit.pivot, place.linear(), std::remainder(place.turn / kRadians, 360)};
}

} // namespace

void add_motion(const Scene& scene, const Progress& progress, const Drag& drag,
                const LevelLayout& level, const Geometry& geometry, BlockSettings& settings) {
  const Units units = Units(scene, progress.time_step).at_depth(level.depth);
  const auto in_cells = [&](Vec2 at) { return level.from_domain(to_cells(at, scene.cell_size())); };
  const SavedMotion& saved = progress.motion;
  MotionSettings& motion = settings.motion;
  motion.room = room_of(level, settings.boundaries);
  motion.gravity = gravity_of(scene, progress, level, units);
  for (const MovingUnit& unit : moving_units(scene)) {
    const SetPath& set = unit.mobility->move;
    const auto seconds = by_step([](double time) { return time; }, progress, level, 1);
    const auto path = [set, seconds, per_cell = 1 / units.length()](double step) {
      return place_on(set, seconds(step)) * Triple{per_cell, per_cell, 1};
    };
    std::optional<BodyMotionState> shared;
    if (progress.steps == 0) {
      const Triple velocity = (path(kMoveSteps) - path(0)) * (1.0 / kMoveSteps);
      shared = {path(0), velocity, velocity, {}};
    }
    const int first = static_cast<int>(motion.parts.size());
    for (const std::size_t index : unit.bodies) {
      const Body& body = scene.bodies[index];
      MovingState state;
      if (const auto found = saved.states.find(body.name);
          found != saved.states.end() && progress.steps > 0) {
        state = converted(found->second, std::ldexp(1.0, level.depth - saved.depth),
                          progress.time_step / saved.time_step, int(settings.step % kMoveSteps));
        shared = shared.value_or(state.motion);
      }
      motion.parts.push_back({geometry.slot_of(index), geometry.distances_of(index),
                              body.bulk.area / std::pow(units.length(), 2), state});
      if (drag.hold && drag.hold->body == body.name) {
        motion.hold = {static_cast<int>(motion.units.size()),
                       (drag.hold->point - unit.pivot) / units.length(),
                       in_cells(drag.hold->target)};
      }
    }
    const RigidBody body = rigid_body(scene, unit, units, in_cells(unit.pivot),
                                      std::span(motion.parts).subspan(first));
    BodyMotionState& state = motion.parts[first].state.motion = shared.value_or(BodyMotionState{});
    if (progress.steps == 0) {
      body.nudge(state, {});
    } else if (body.free.turn == 0) { // After an edit, it need not make up for whole turns.
      constexpr double kTurn = 2 * std::numbers::pi;
      const double wanted = path(double(settings.step)).turn;
      state.place.turn += kTurn * std::round((wanted - state.place.turn) / kTurn);
    }
    motion.units.push_back({body, first, static_cast<int>(unit.bodies.size()), path});
    for (int axis = 0; axis < kAxes; ++axis) {
      motion.timed = motion.timed || set[axis].value_or(0).is_timed();
    }
  }
}

SavedMotion present_motion(const Scene& scene, const Progress& progress, const Levels& levels) {
  SavedMotion saved;
  for (int i = 0; i < levels.count(); ++i) {
    const Level& level = levels[i];
    if (const std::map<int, MovingState> by_slot = level.block->moving_states(); !by_slot.empty()) {
      saved = {level.layout.depth, progress.time_step, {}};
      for (std::size_t body = 0; body < scene.bodies.size(); ++body) {
        if (const auto found = by_slot.find(level.geometry->slot_of(body));
            found != by_slot.end()) {
          saved.states.emplace(scene.bodies[body].name, found->second);
        }
      }
    }
  }
  return saved;
}

void follow_renames(const Scene& before, const Scene& after, SavedMotion& motion) {
  for (std::size_t i = 0; i < after.bodies.size() && before.bodies.size() == after.bodies.size();
       ++i) {
    const Body& old = before.bodies[i];
    if (const Body& now = after.bodies[i];
        old.name != now.name && old.shape == now.shape && motion.states.contains(old.name)) {
      motion.states.try_emplace(now.name, motion.states.at(old.name));
    }
  }
}

BodiesNow bodies_now(const Scene& scene, const Progress& progress, const Levels& levels) {
  const SavedMotion motion = present_motion(scene, progress, levels);
  const double finer = std::ldexp(1.0, motion.depth);
  const double cell = scene.cell_size() / finer;
  const auto frame = static_cast<int>((progress.steps << motion.depth) % kMoveSteps);
  const Vec2 periods = periods_of(scene);
  BodiesNow now;
  for (const MovingUnit& unit : moving_units(scene)) {
    for (const std::size_t index : unit.bodies) {
      const std::string& name = scene.bodies[index].name;
      const BodyMotionState& state = motion.states.at(name).motion;
      Triple place = state.place_after(frame) * Triple{cell, cell, 1};
      const Vec2 pivot = unit.pivot + place.linear();
      place.x -= periods.x > 0 ? periods.x * std::floor(pivot.x / periods.x) : 0;
      place.y -= periods.y > 0 ? periods.y * std::floor(pivot.y / periods.y) : 0;
      now.poses.emplace(name, pose_at(unit, place));
      now.rates[name] = {to_cells(unit.pivot + place.linear(), scene.cell_size()),
                         state.velocity_after(frame) * Triple{1, 1, finer},
                         (state.velocity - state.earlier) * Triple{1, 1, finer} *
                             (finer / kMoveSteps)};
    }
  }
  return now;
}

Poses starting_poses(const Scene& scene) {
  Poses poses;
  for (const MovingUnit& unit : moving_units(scene)) {
    for (const std::size_t index : unit.bodies) {
      poses.emplace(scene.bodies[index].name, pose_at(unit, place_on(unit.mobility->move, 0)));
    }
  }
  return poses;
}

std::map<std::string, WallSpeed> starting_speeds(const Scene& scene, double time_step) {
  std::map<std::string, WallSpeed> speeds;
  for (const MovingUnit& unit : moving_units(scene)) {
    const Triple start = place_on(unit.mobility->move, 0);
    const Triple v = (place_on(unit.mobility->move, time_step) - start) * (1 / time_step);
    const double fastest = length(v.linear()) + (std::abs(v.turn) * unit.reach);
    for (const std::size_t index : unit.bodies) {
      const Vec2 arm = Rotation::by(start.turn)(pivot_of(scene.bodies[index]) - unit.pivot);
      if (fastest > 0.01 * scene.reference.speed) {
        speeds[scene.bodies[index].name] = {v.linear() + (Vec2{-arm.y, arm.x} * v.turn), v.turn};
      }
    }
  }
  return speeds;
}

} // namespace eddyline
