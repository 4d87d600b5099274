#pragma once

#include "app/cli/clock.hpp"
#include "app/panels/state/ui.hpp"

namespace eddyline {

/// The latest message to the user. It fades after a while.
struct Notice {
  std::string text;
  bool failure = false;
  Clock::time_point since;
};

/// Lays out the tool bar, inspector, plots and status line, and returns the canvas between them.
Canvas draw_panels(Ui& ui);

/// Draws the colour bar, probes, the brush, warnings and notices over the flow.
void draw_overlays(Ui& ui, const Canvas& canvas, const Notice& notice, bool pointer_free);

/// Draws a tool's picture over the last item.
void draw_tool_icon(Tool tool);

// Each of these fills a window or a section that draw_panels has opened.
void draw_toolbar(Ui& ui);
void draw_flow_panel(Ui& ui);
void draw_bodies_panel(Ui& ui);
void draw_view_panel(Ui& ui);
void draw_diagnostics_panel(Ui& ui);
void draw_poisson_panel(Ui& ui);
void draw_study_panel(Ui& ui);
void draw_record_panel(Ui& ui);

} // namespace eddyline
