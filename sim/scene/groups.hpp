// Groups of bodies.
#pragma once

#include "sim/scene/scene.hpp"

namespace eddyline {

struct GroupMembers {
  std::vector<std::size_t> bodies; ///< Indices into the scene's bodies.
  /// The group's own pivot. Without one: the quarter chord of its first body if that is an airfoil,
  /// and otherwise the middle of its bodies' bounds.
  Vec2 pivot;
};

/// One entry for each of the scene's groups.
std::vector<GroupMembers> members_of_groups(const Scene& scene);

/// Adds each group that a body names, removes each that no body names, and sets every body's
/// `group_turn` and `carried`. Call it after any change to the bodies or the groups. The shapes
/// must be valid.
void update_groups(Scene& scene);

} // namespace eddyline
