// What the window chooses for a scene.
#pragma once

#include "app/panels/state/recording.hpp"
#include "sim/formats/scene/scene_file.hpp"
#include "sim/run/capacity.hpp"

namespace eddyline {

/// The window has its own budget: painting needs fine cells where there is no body yet, and the
/// flow must keep its pace.
CellBudget window_budget(const Device& device);

/// Fixes, once, the settings that a scene leaves automatic.
NamedScene suited_to(const Device& device, NamedScene document);

/// The smoke is fine enough for a full screen, or for the video if that is larger.
Scene with_picture(Scene scene, const Recording& recording);

} // namespace eddyline
