// What follows from the keys of the bodies and the groups that move. All values are in SI units.
#pragma once

#include "sim/scene/placement.hpp"

#include <map>

namespace eddyline {

inline constexpr std::size_t kMostMovingBodies = 1000;

/// A body that moves, or a group that moves as one. It refers to its scene.
struct MovingUnit {
  const Mobility* mobility;
  std::string name;
  std::vector<std::size_t> bodies; ///< Indices into the scene's bodies.
  Vec2 pivot;
  Box bounds{};
  double reach = 0; ///< How far it extends from its pivot.
  Bulk bulk{};
  double mass = 0, inertia = 0; ///< For a metre of depth. The inertia is about the centroid.

  [[nodiscard]] double size() const { return std::max(bounds.size().x, bounds.size().y); }
};

/// The scene's derived values must be up to date.
std::vector<MovingUnit> moving_units(const Scene& scene);
inline bool has_moving_bodies(const Scene& scene) {
  return std::ranges::any_of(scene.bodies, is_moving);
}
/// That of the body, or of the group that carries it.
const Mobility& mobility_of(const Scene& scene, const Body& body);

/// A bound on the speed of its fastest point, on its set path.
double path_speed(const Scene& scene, const MovingUnit& unit);
/// The same at one time.
double path_speed(const Scene& scene, const MovingUnit& unit, double time);
/// The speed at which the fastest free body is likely to fall or to rise.
double settling_speed(const Scene& scene);

/// How the free bodies swing by themselves, on their springs or as pendulums.
struct Swinging {
  double rate = 0; ///< The highest, in rad/s.
  /// The highest rate times its body's size, of the swings that a weight sets off.
  double released = 0;
};
Swinging swinging_of(const Scene& scene);

/// Where the moving bodies are likely to go, within the domain. It is empty if there are none.
Box range_of_motion(const Scene& scene);
/// Whether nothing keeps some free body near to where it is drawn.
bool any_body_roams(const Scene& scene);

/// Where each moving body is, by its name.
using Poses = std::map<std::string, Motion>;
/// The same scene, with fixed bodies in those places.
Scene posed(Scene scene, const Poses& poses);

} // namespace eddyline
