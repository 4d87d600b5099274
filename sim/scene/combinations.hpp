// The one table of what does not work together. docs/scenes.md shows it.
#pragma once

#include "sim/scene/scene.hpp"

namespace eddyline {

enum class Capability : std::uint8_t {
  two_fluids,
  heat,
  dye,
  open_air,
  refinement,
  porous_bodies,
  fp64,
  nine_populations,
  poisson,
  potential_start,
  moving_bodies,
  ranks,
};

/// Why the scene cannot have this as well, or "" if it can.
std::string refusal_of(const Scene& scene, Capability wanted);
/// The same for what a key asks for.
std::string refusal_of(const Scene& scene, std::string_view key);
/// Throws SceneError if the scene has two things that do not work together.
void check_combinations(const Scene& scene);

} // namespace eddyline
