// The time step, the collision and the other numerical settings that a scene leaves to the program.
// docs/choices.md gives the rules.
#pragma once

#include "sim/bodies/mouths.hpp"
#include "sim/lattice/layout.hpp"
#include "sim/model/collision.hpp"
#include "sim/run/choices/passage.hpp"

namespace eddyline {

/// The peak speed that a force or a pressure drop gives the main stream. 0 if nothing resists it.
double pushed_speed(const Scene& scene, const Passage& passage);
/// The fastest that the flow is likely to become, in m/s.
double expected_speed(const Scene& scene, const Passage& passage);
/// The time that viscosity takes to cross the passage.
inline double viscous_time(const Scene& scene, const Passage& passage) {
  return passage.width * passage.width / scene.viscosity();
}

/// The same for heat or, if that is longer, the time that a body with a heat capacity takes to
/// warm.
double conduction_time(const Scene& scene, const Passage& passage);

/// The time step that `lattice.speed` sets. Without that key, the step is short enough for the
/// lattice's fluid to be nearly incompressible.
double preferred_time_step(const Scene& scene, const Passage& passage);

/// The speed of one cell a step, in m/s, at which sound is quick enough for the values that change
/// with time.
double speed_for_changes(const Scene& scene, const Passage& passage);

/// Whether rounding in FP32 would change the answer.
bool needs_fp64(const Scene& scene, const Passage& passage);

/// The highest values observed in the flow since its scene last changed.
struct Extremes {
  double speed = 0;     ///< m/s
  double vorticity = 0; ///< 1/s
};

/// The numerical choices that adapt to the flow as it runs.
struct Regime {
  Collision collision;
  bool viscous_rules; ///< See Boundaries.
  EddyViscosity eddy;
  bool operator==(const Regime&) const = default;
};

/// For the level of this depth.
Regime regime_of(const Scene& scene, const Passage& passage, const Extremes& seen, int depth = 0);

/// How an open port lets sound out, and holds its pressure. See EdgeRule.
struct Absorber {
  double impedance = 0, following = 0, holding = 0;
};

Absorber absorber_at(const Scene& scene, const Passage& passage, const LevelLayout& level, int port,
                     const Mouth& mouth, double time_step);

} // namespace eddyline
