#pragma once

#include "app/panels/state/tools.hpp"

namespace eddyline {

/// Draws a tool's picture over the last item.
void draw_tool_icon(Tool tool);

} // namespace eddyline
