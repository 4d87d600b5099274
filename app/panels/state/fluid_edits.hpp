// The edits of two fluids that the window's controls share.
#pragma once

#include "app/panels/state/session.hpp"
#include "sim/run/choices/grid_choice.hpp"

namespace eddyline {

/// Why `add_second_fluid` would fail, or "".
std::string refusal_of_second_fluid(Scene scene);
/// Adds water to air, or air to a liquid, and gravity. The tunnel is closed, and gets a new grid.
void add_second_fluid(Scene& scene, CellBudget budget);

/// "water" or "air" if the materials are known, and otherwise "first" or "second".
std::string_view name_of_fluid(const Scene& scene, bool second);
/// Starts a stroke of one fluid.
Edit start_pouring(bool second, const std::string& name, Vec2 point, double radius);

} // namespace eddyline
