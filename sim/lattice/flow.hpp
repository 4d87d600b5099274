#pragma once

#include "sim/lattice/block.hpp"
#include "sim/scene/units.hpp"

namespace eddyline {

/// The parts of a running scene that its solves and its fields work with.
struct Flow {
  const Device& device;
  const Scene& scene;
  const Geometry& geometry;
  const StepClock& clock;
  Block& block;

  [[nodiscard]] Units units() const { return {scene, clock.time_step}; }
  /// The reference speed, in cells a step.
  [[nodiscard]] double speed() const { return scene.reference.speed / units().speed(); }
};

} // namespace eddyline
