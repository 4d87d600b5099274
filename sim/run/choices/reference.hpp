// The length and the speed that the Reynolds number and the coefficients are based on.
#pragma once

#include "sim/scene/scene.hpp"

namespace eddyline {

/// Takes the values that are given, and works out the others from the rest of the scene.
void complete_reference(Scene& scene, std::optional<double> length, std::optional<double> speed);

struct StatedReference {
  std::optional<double> length, speed;
};

/// The values that a saved scene must state: those that the user gave, and those that, after edits,
/// differ from the values that loading the scene would derive.
StatedReference reference_to_state(const Scene& scene);

} // namespace eddyline
