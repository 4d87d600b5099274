// What a block is told of its moving bodies, and what it tells of them. All is in lattice units.
#pragma once

#include "sim/bodies/distance_table.hpp"
#include "sim/model/rigid_body.hpp"

#include <functional>

namespace eddyline {

/// All that changes of one of the scene's moving bodies. Those of a group have the same motion.
struct MovingState {
  BodyMotionState motion;
  Triple impulse; ///< From the fluid, since the velocity last changed.
  SmoothLoad load;
};

/// A place and a velocity, in the domain's cells and steps.
struct PoseSample {
  Triple place, velocity;
};

struct MotionSettings {
  struct Unit {
    RigidBody body;
    int first_part, parts;
    std::function<Triple(double step)> path;
  };
  struct Part {
    int slot;
    std::shared_ptr<const DistanceTable> shape;
    double area;
    MovingState state;
  };
  /// The pointer has hold of a point of a free body.
  struct Hold {
    int unit = -1;
    Vec2 arm{}, target{};
  };

  std::vector<Unit> units;
  std::vector<Part> parts;
  bool timed = false; ///< Some path changes with time.
  std::function<Vec2(double step)> gravity;
  Box room; ///< The bodies end here.
  Hold hold;
};

} // namespace eddyline
