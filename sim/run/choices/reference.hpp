// The length and the speed that the Reynolds number and the coefficients are based on.
#pragma once

#include "sim/scene/scene.hpp"

namespace eddyline {

/// Takes the values that are given, and works out the others from the rest of the scene.
void complete_reference(Scene& scene, std::optional<double> length, std::optional<double> speed);

struct StatedReference {
  std::optional<double> length, speed;
};

/// What a saved scene must state: the values that the user gave, and those that edits have made
/// different from what opening it would work out.
StatedReference reference_to_state(const Scene& scene);

} // namespace eddyline
