#include "app/figures/labels.hpp"
#include "app/panels/panels.hpp"
#include "app/panels/widgets.hpp"

#include <implot.h>

namespace eddyline {
namespace {

using namespace widgets;

template <class Draw>
void region(const char* name, ImVec2 corner, ImVec2 size, ImGuiWindowFlags flags, Draw draw) {
  ImGui::SetNextWindowPos(corner);
  ImGui::SetNextWindowSize(size);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowMinSize, {1, 1});
  const bool shown =
      ImGui::Begin(name, nullptr,
                   flags | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize |
                       ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBringToFrontOnFocus);
  ImGui::PopStyleVar();
  if (shown) {
    draw();
  }
  ImGui::End();
}

void section(const char* name, bool open, void (*draw)(Ui&), Ui& ui) {
  if (ImGui::CollapsingHeader(name, open ? ImGuiTreeNodeFlags_DefaultOpen : 0)) {
    ImGui::PushID(name);
    draw(ui);
    ImGui::PopID();
    ImGui::Spacing();
  }
}

void draw_plots(const std::vector<Plot>& plots) {
  const float width = (ImGui::GetContentRegionAvail().x / static_cast<float>(plots.size())) -
                      ImGui::GetStyle().ItemSpacing.x;
  for (const Plot& plot : plots) {
    const ImPlotFlags legend = plot.traces.size() > 1 ? 0 : ImPlotFlags_NoLegend;
    if (ImPlot::BeginPlot(plot.title.c_str(), {width, -1},
                          ImPlotFlags_NoMenus | ImPlotFlags_NoBoxSelect | legend)) {
      ImPlot::SetupAxes(plot.x_label.c_str(), nullptr, ImPlotAxisFlags_AutoFit,
                        plot.logarithmic ? 0 : ImPlotAxisFlags_AutoFit);
      if (plot.logarithmic) {
        ImPlot::SetupAxisScale(ImAxis_Y1, ImPlotScale_Log10);
        const auto [least, most] = std::ranges::minmax(plot.traces.front().y);
        ImPlot::SetupAxisLimits(ImAxis_Y1, std::pow(10, std::ceil(std::log10(least)) - 1),
                                std::max(2 * most, 1.0), ImPlotCond_Always);
      }
      ImPlot::SetupLegend(ImPlotLocation_North,
                          ImPlotLegendFlags_Horizontal | ImPlotLegendFlags_Outside);
      for (const Trace& trace : plot.traces) {
        ImPlot::SetNextMarkerStyle(plot.marked ? ImPlotMarker_Circle : ImPlotMarker_None,
                                   em(0.22F));
        ImPlot::PlotLine(trace.label.c_str(), trace.x.data(), trace.y.data(),
                         static_cast<int>(trace.x.size()));
      }
      ImPlot::EndPlot();
    }
    ImGui::SameLine();
  }
}

void draw_status_line(const Ui& ui) {
  const Readout& readout = ui.readout;
  const double mlups = readout.steps_per_second * readout.updates_per_step / 1e6;
  const auto column = [](float start, const std::string& words) {
    ImGui::SameLine(em(start));
    text(words);
  };
  text(format_time(ui.scene, readout.time));
  column(7, fmt::format("step {}", readout.steps));
  column(14, fmt::format("Re {:.6g}", ui.scene.reynolds()));
  column(19.5F, fmt::format("{:.0f} fps", ImGui::GetIO().Framerate));
  column(23.5F, ui.controls.paused
                    ? "paused"
                    : fmt::format("{:.0f} MLUPS, {:.2g} × real time", mlups, readout.pace));

  // While the pointer is over the flow, the values there replace the device's name.
  const PointFlow& flow = readout.under_pointer;
  const bool over_flow = !std::isnan(flow.ux);
  const std::string right =
      over_flow ? fmt::format("at ({:.3g}, {:.3g}) m:  ux {:.3g},  uy {:.3g} m/s,  p {:.3g} Pa",
                              readout.pointer.x, readout.pointer.y, flow.ux, flow.uy, flow.pressure)
                : fmt::format("{}, {}", readout.device, readout.display_path);
  ImGui::SameLine(
      std::max(ImGui::GetWindowWidth() - ImGui::CalcTextSize(right.c_str()).x - em(0.7F), em(39)));
  (over_flow ? text : faint)(right);
}

} // namespace

Canvas draw_panels(Ui& ui) {
  constexpr ImGuiWindowFlags kFixed =
      ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  const float padding = 2 * ImGui::GetStyle().WindowPadding.y;
  const float top = std::round(ImGui::GetFrameHeight() + padding);
  const float bottom =
      std::max(window.y - std::round(ImGui::GetTextLineHeight() + padding), top + 1);
  const float side = std::max(window.x - std::round(em(20.5F)), std::ceil(window.x / 2) + 1);
  const std::vector<Plot>& shown =
      ui.readout.study.plots.empty() ? ui.readout.plots : ui.readout.study.plots;
  const float plots =
      shown.empty() ? bottom : bottom - std::floor(std::min(em(14.5F), (bottom - top) / 2));

  region("tool bar", {0, 0}, {window.x, top}, kFixed, [&] { draw_toolbar(ui); });
  region("inspector", {side, top}, {window.x - side, bottom - top}, 0, [&] {
    section("Flow", true, draw_flow_panel, ui);
    if (std::exchange(ui.controls.show_bodies, false)) {
      ImGui::SetNextItemOpen(true);
    }
    section("Bodies", false, draw_bodies_panel, ui);
    section("View", true, draw_view_panel, ui);
    section("Diagnostics", true, draw_diagnostics_panel, ui);
    section("Poisson", false, draw_poisson_panel, ui);
    section("Study", false, draw_study_panel, ui);
    section("Record", false, draw_record_panel, ui);
  });
  if (plots < bottom) {
    region("plots", {0, plots}, {side, bottom - plots}, kFixed, [&] { draw_plots(shown); });
  }
  region("status", {0, bottom}, {window.x, window.y - bottom}, kFixed,
         [&] { draw_status_line(ui); });

  const Vec2 size{side, plots - top};
  const ImVec2 scale = ImGui::GetIO().DisplayFramebufferScale;
  const glm::ivec2 pixels{std::max(std::lround(size.x * scale.x), 1L),
                          std::max(std::lround(size.y * scale.y), 1L)};
  return {{0, top}, size, ui.controls.camera.frame(ui.scene, pixels)};
}

} // namespace eddyline
