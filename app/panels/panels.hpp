#pragma once

#include "app/panels/state/ui.hpp"
#include "sim/system/clock.hpp"

namespace eddyline {

/// The latest message to the user. It fades after a while.
struct Notice {
  std::string text;
  bool failure = false;
  Clock::time_point since;

  [[nodiscard]] bool is_shown() const {
    return !text.empty() && seconds_since(since) < (failure ? 15 : 4 + (double(text.size()) / 12));
  }
};

/// Lays out the tool bars, inspector, plots and status line, and returns the canvas between them.
Canvas draw_panels(Ui& ui);

// These draw over the flow.
/// The domain's edges and the openings, each with a label that opens its controls.
void draw_edge_labels(Ui& ui, const Canvas& canvas);
void draw_lattice_marks(const Ui& ui, const Canvas& canvas);
/// Probes, the selection, the ruler and the brush.
void draw_canvas_marks(const Ui& ui, const Canvas& canvas, bool pointer_free);
/// Notices, and the help for the tool.
void draw_messages(Ui& ui, const Canvas& canvas, const Notice& notice);
void draw_text_entry(Ui& ui, const Canvas& canvas);
/// The list of keys, if F1 has opened it.
void draw_shortcuts(Controls& controls, const Canvas& canvas);

/// Draws a tool's picture over the last item.
void draw_tool_icon(Tool tool);
/// The controls for the rule of an edge or an opening.
void draw_port_controls(Ui& ui, int port);
/// The controls for the keys of one item.
void draw_item_controls(Ui& ui, const Item& item);
/// Takes this width, whether or not there is a warning.
void draw_warning_badge(Ui& ui, float width);
/// A check box for each kind of plot.
void draw_plot_choices(Ui& ui);

// Each of these fills a part of the window that draw_panels has opened.
void draw_toolbar(Ui& ui);
void draw_tools(Ui& ui, int columns);
void draw_time_bar(Ui& ui);
void draw_legend(const Ui& ui, const Canvas& canvas);
void draw_plots(Ui& ui, const std::vector<Plot>& plots, int columns);
void draw_results(Ui& ui);
float height_of_results(const Ui& ui);
void draw_flow_panel(Ui& ui);
void draw_fluid_controls(Ui& ui);
void draw_gravity(Ui& ui);
/// For a body or a group.
void draw_motion_controls(Ui& ui, const Item& item);
void draw_objects_panel(Ui& ui);
void draw_view_panel(Ui& ui);
void draw_record_panel(Ui& ui);
void draw_diagnostics_panel(Ui& ui);
void draw_poisson_panel(Ui& ui);
void draw_lattice_panel(Ui& ui);
void draw_study_panel(Ui& ui);

struct Panel {
  const char *name, *help;
  void (*draw)(Ui& ui);
};

/// The inspector's tabs, in the order of Tab.
inline constexpr auto kPanels = std::to_array<Panel>({
    {"Flow", "The fluid, its speed, the domain and its edges", draw_flow_panel},
    {"Objects", "Bodies, groups, openings, regions, probes, rakes, smoke and boxes of finer cells",
     draw_objects_panel},
    {"View", "Colours, tracers and smoke", draw_view_panel},
    {"Record", "The format and the labels of recordings and screenshots", draw_record_panel},
    {"Diagnostics", "Plots, statistics and totals", draw_diagnostics_panel},
    {"Poisson", "The pressure solve, a race of the methods, and smoothing", draw_poisson_panel},
    {"Lattice", "The cells, the sweeps of one step, and the three schemes", draw_lattice_panel},
    {"Study", "Sweep a key, or check the grid", draw_study_panel},
});

} // namespace eddyline
