#pragma once

#include "app/ui/tools.hpp"

namespace eddyline {

/// Draws a tool's picture over the last item.
void draw_tool_icon(Tool tool);

} // namespace eddyline
