#pragma once

#include "sim/lattice/levels.hpp"
#include "sim/scene/units.hpp"

namespace eddyline {

/// The parts of a running scene that its solves and its fields work with.
struct Flow {
  const Device& device;
  const Scene& scene;
  const StepClock& clock;
  Levels& levels;
  // These two are the domain's.
  const Geometry& geometry = levels.shown(0);
  Block& block = *levels[0].block;

  [[nodiscard]] Units units() const { return {scene, clock.time_step}; }
  /// The reference speed, in cells a step.
  [[nodiscard]] double speed() const { return scene.reference.speed / units().speed(); }
};

} // namespace eddyline
