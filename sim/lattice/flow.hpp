#pragma once

#include "sim/lattice/levels.hpp"
#include "sim/scene/moving.hpp"
#include "sim/scene/units.hpp"

namespace eddyline {

/// How a body's pivot moves, in the domain's cells and steps.
struct BodyRates {
  Vec2 pivot;
  Triple velocity, acceleration;
};

/// The moving bodies at one step, by their names.
struct BodiesNow {
  Poses poses;
  std::map<std::string, BodyRates> rates{};
};

/// The parts of a running scene that its solves and its fields work with.
struct Flow {
  const Device& device;
  const Scene& scene;
  const StepClock& clock;
  Levels& levels;
  std::function<BodiesNow()> moving_bodies; ///< It waits for the device.
  // These two are the domain's.
  const Geometry& geometry = levels.shown(0);
  Block& block = *levels[0].block;

  [[nodiscard]] Units units() const { return {scene, clock.time_step}; }
  /// The reference speed, in cells a step.
  [[nodiscard]] double speed() const { return scene.reference.speed / units().speed(); }
};

} // namespace eddyline
