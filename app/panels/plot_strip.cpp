// The plots under the canvas.
#include "app/panels/inputs.hpp"
#include "app/panels/panels.hpp"
#include "app/panels/state/plots.hpp"

#include <implot.h>

namespace eddyline {
namespace {

using namespace widgets;

int format_tick(double value, char* text, int size, void* /*data*/) {
  return std::snprintf(text, size, "%s", plain_number(value, 6).c_str());
}

/// The limits leave room round the values, so that no mark is cut.
void set_up_axis(ImAxis which, const Axis& axis, double low, double high, double margin) {
  ImPlot::SetupAxis(which, axis.label().c_str(), axis.inverted ? ImPlotAxisFlags_Invert : 0);
  ImPlot::SetupAxisFormat(which, format_tick);
  if (axis.logarithmic) {
    ImPlot::SetupAxisScale(which, ImPlotScale_Log10);
    ImPlot::SetupAxisLimits(
        which, which == ImAxis_X1 ? 0.8 * low : std::pow(10, std::ceil(std::log10(low)) - 1),
        2 * high, ImPlotCond_Always);
    return;
  }
  const double least = 1e-3 * std::max(-low, high);
  const double room = high - low > least ? margin * (high - low) : (least > 0 ? least : 1);
  ImPlot::SetupAxisLimits(which, low - room, high + room, ImPlotCond_Always);
}

void draw_axes_and_traces(const Plot& plot) {
  const ImPlotFlags flags = ImPlotFlags_NoTitle | ImPlotFlags_NoMenus | ImPlotFlags_NoBoxSelect;
  if (!ImPlot::BeginPlot("##plot", {-1, -1}, flags)) {
    return;
  }
  const auto [low, high] = plot.bounds();
  // A few iterations would get ticks between whole numbers.
  const double end = plot.x.name == "iteration" ? std::max(high.x, 10.0) : high.x;
  set_up_axis(ImAxis_X1, plot.x, low.x, end, plot.x.name == "time" ? 0 : 0.04);
  set_up_axis(ImAxis_Y1, plot.y, low.y, high.y, 0.09);
  const bool many = std::ranges::count(plot.traces, false, &Trace::pinned) > 4;
  ImPlot::SetupLegend(many ? ImPlotLocation_East : ImPlotLocation_North,
                      (many ? 0 : ImPlotLegendFlags_Horizontal) | ImPlotLegendFlags_Outside |
                          ImPlotLegendFlags_NoButtons);
  for (const Trace& trace : plot.traces) {
    ImVec4 color = ImPlot::GetColormapColor(static_cast<int>(plot.color_of(trace)));
    color.w = trace.pinned ? 0.45F : 1;
    ImPlot::SetNextLineStyle(color);
    ImPlot::SetNextMarkerStyle(plot.marked ? ImPlotMarker_Circle : ImPlotMarker_None, em(0.22F),
                               color, IMPLOT_AUTO, color);
    // A pinned trace is a fainter copy, and needs a legend only if it has no twin.
    const bool twin = trace.pinned && !plot.traces[plot.color_of(trace)].pinned;
    ImPlot::PlotLine(((twin ? "##" : "") + legend_of(trace)).c_str(), trace.x.data(),
                     trace.y.data(), static_cast<int>(trace.x.size()));
  }
  for (const Vec2 mark : plot.marks) {
    ImPlot::GetPlotDrawList()->AddCircle(ImPlot::PlotToPixels(mark.x, mark.y), em(0.3F),
                                         ImGui::GetColorU32(kPlainText), 0, em(0.09F));
  }
  ImPlot::EndPlot();
}

void draw_plot(Ui& ui, Plot plot) {
  Controls& controls = ui.controls;
  if (controls.pinned) {
    add_pinned(plot, controls.pinned->plots);
  }
  const bool enlarged = controls.enlarged_plot == plot.id;
  one_line(plot.title, kPlainText, ImGui::GetContentRegionAvail().x - em(9.5F));
  const auto small = [&](const char* name, const char* help) {
    ImGui::SameLine(0, em(0.2F));
    const bool pressed = ImGui::SmallButton(name);
    describe(fmt::format("{}.{}", plot.id, name), help);
    return pressed;
  };
  if (small(enlarged ? "Shrink" : "Enlarge", "Show it large and alone, or among the others")) {
    controls.enlarged_plot = enlarged ? "" : plot.id;
  }
  if (small("Save", "As a PNG, an SVG or a CSV file")) {
    ui.plots_to_save = {{plot}};
  }
  if (small("×", "Close it. Diagnostics lists the plots")) {
    ui.command_if(!controls.watch.shows(plot.id) && !ui.readout.study.running, Command::stop_study);
    controls.watch.show(plot.id, false);
  }
  draw_axes_and_traces(in_readable_units(std::move(plot)));
}

} // namespace

void draw_plots(Ui& ui, const std::vector<Plot>& plots, int columns) {
  const float rows = std::ceil(float(plots.size()) / float(columns));
  const ImVec2 start = ImGui::GetCursorPos();
  const ImVec2 room = ImGui::GetContentRegionAvail();
  ImGui::SetCursorPos({start.x, 0});
  ImGui::InvisibleButton("border", {std::max(room.x, 1.0F), start.y});
  if (ImGui::IsItemHovered() || ImGui::IsItemActive()) {
    ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeNS);
  }
  if (float& height = ui.controls.plot_height; ImGui::IsItemActive()) {
    height = std::clamp(height - (ImGui::GetIO().MouseDelta.y / em(rows)), 9.0F, 40.0F);
  }
  ImGui::GetWindowDrawList()->AddLine(ImGui::GetItemRectMin(),
                                      {ImGui::GetItemRectMax().x, ImGui::GetItemRectMin().y},
                                      ImGui::GetColorU32(ImGuiCol_Separator));
  const float gap = em(1);
  const ImVec2 pitch{(room.x + gap) / float(columns), room.y / rows};
  for (int i = 0; i < std::ssize(plots); ++i) {
    const int row = i / columns;
    ImGui::SetCursorPos(
        {start.x + (pitch.x * float(i % columns)), start.y + (pitch.y * float(row))});
    if (ImGui::BeginChild(plots[i].id.c_str(),
                          {std::max(pitch.x - gap, 1.0F), std::max(pitch.y, 1.0F)}, 0,
                          ImGuiWindowFlags_NoScrollbar)) {
      draw_plot(ui, plots[i]);
    }
    ImGui::EndChild();
  }
}

void draw_plot_choices(Ui& ui) {
  Watch& watch = ui.controls.watch;
  if (ImGui::BeginTable("plots", 2)) {
    for (const PlotKind& kind : plot_kinds()) {
      if (kind.offered != nullptr && !kind.offered(ui.shown)) {
        continue;
      }
      ImGui::TableNextColumn();
      if (const auto on = check({kind.label, kind.help}, watch.shows(kind.id))) {
        watch.show(kind.id, *on);
      }
    }
    ImGui::EndTable();
  }
}

} // namespace eddyline
