// Turns a scene, in SI units, into what a Block needs, in lattice units.
#pragma once

#include "sim/lattice/levels.hpp"
#include "sim/run/boundary_settings.hpp"
#include "sim/scene/moving.hpp"

namespace eddyline {

/// How the surface of a fixed body moves.
struct WallSpeed {
  Vec2 velocity{}; ///< That of its pivot, in m/s.
  double turn = 0; ///< rad/s, counter-clockwise.
  bool operator==(const WallSpeed&) const = default;
};

/// The pointer pulls a point of a free body.
struct Pull {
  std::string body;
  Vec2 point; ///< On the body as it is drawn.
  Vec2 target;
  bool operator==(const Pull&) const = default;
};

/// What the user is doing with the pointer. No scene or checkpoint holds it.
struct Drag {
  std::map<std::string, WallSpeed> bodies{}; ///< The fixed bodies that are being dragged.
  std::optional<Pull> hold{};
  std::optional<Vec2> release{}; ///< Where tracers are being released.
  bool operator==(const Drag&) const = default;
};

/// The result refers to its arguments. Throws InputError if the moving bodies have no level.
Levels::SettingsOf level_settings(const Scene& scene, const Progress& progress, const Drag& drag);
/// See BlockSettings::magnitude.
double magnitude_of(const Scene& scene, const Progress& progress);

/// A pointer's velocity in cells a step, limited to what the lattice can carry.
Vec2 pointer_velocity(Vec2 velocity, const Units& units);
InitialFlow initial_flow(const Scene& scene, Start start, const Units& units);
/// A slight push across the wake of the first body. An unstable wake needs it to start shedding.
Stir wake_disturbance(const Scene& scene, const Units& units);

} // namespace eddyline
