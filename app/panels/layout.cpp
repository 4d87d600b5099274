#include "app/figures/labels.hpp"
#include "app/figures/numbers.hpp"
#include "app/panels/panels.hpp"
#include "app/panels/widgets.hpp"

namespace eddyline {
namespace {

using namespace widgets;

/// A part of the window that stays where it is put.
template <class Draw> void region(const char* name, ImVec2 corner, ImVec2 size, Draw draw) {
  ImGui::SetNextWindowPos(corner);
  ImGui::SetNextWindowSize(size);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowMinSize, {1, 1});
  const bool shown = ImGui::Begin(
      name, nullptr,
      ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoScrollWithMouse | ImGuiWindowFlags_NoMove |
          ImGuiWindowFlags_NoFocusOnAppearing | ImGuiWindowFlags_NoBringToFrontOnFocus);
  ImGui::PopStyleVar();
  if (shown) {
    draw();
  }
  ImGui::End();
}

void draw_inspector(Ui& ui) {
  constexpr std::size_t kInARow = 4;
  const float gap = em(0.2F);
  const float width = ImGui::GetContentRegionAvail().x;
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {gap, gap});
  for (std::size_t i = 0; i < kPanels.size(); ++i) {
    double spare = width - (gap * (kInARow - 1)); // The tabs of a row share it.
    for (const Panel& panel : std::span(kPanels).subspan(i / kInARow * kInARow, kInARow)) {
      spare -= size_of(panel.name).x;
    }
    if (i % kInARow != 0) {
      ImGui::SameLine();
    }
    if (toggle(kPanels[i].name, ui.controls.tab == Tab(i), nullptr, kAccent,
               {float(std::max(size_of(kPanels[i].name).x + (spare / kInARow), 1.0)), 0})) {
      ui.controls.tab = Tab(i);
    }
    describe(fmt::format("tab.{}", kPanels[i].name), kPanels[i].help);
  }
  ImGui::PopStyleVar();
  ImGui::Dummy({0, em(0.2F)});
  // The results keep their place and their height, whatever is above them.
  const float results = height_of_results(ui);
  const bool has_room = ImGui::GetContentRegionAvail().y > 1.8F * results;
  const Panel& panel = kPanels[static_cast<std::size_t>(ui.controls.tab)];
  if (ImGui::BeginChild(panel.name, {0, has_room ? -results : 0})) {
    panel.draw(ui);
    if (!has_room) {
      draw_results(ui);
    }
  }
  ImGui::EndChild();
  if (has_room) {
    draw_results(ui);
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
  column(14, "Re " + plain_number(ui.shown.reynolds()));
  column(19.5F, ui.controls.paused
                    ? (readout.study.running ? "running a study" : "paused")
                    : fmt::format("{:.0f} fps, {:.0f} MLUPS, {} × real time",
                                  ImGui::GetIO().Framerate, mlups, plain_number(readout.pace, 2)));

  // While the pointer is over the flow, the values there replace the device's name.
  const PointFlow& flow = readout.under_pointer;
  const bool over_flow = !std::isnan(flow.ux) || !std::isnan(flow.temperature);
  const std::string carried =
      (ui.shown.heat ? ",  " + quantity(flow.temperature, temperature_unit(ui.shown), 4) : "") +
      (ui.shown.dye ? ",  dye " + fixed_number(flow.dye, 3) : "") +
      (ui.shown.second_fluid ? ",  phase " + fixed_number(flow.phase, 2) : "");
  const std::string right =
      over_flow
          ? fmt::format("at ({}, {}):  ux {},  uy {},  p {}", quantity(readout.pointer.x, "m"),
                        quantity(readout.pointer.y, "m"), quantity(flow.ux, "m/s"),
                        quantity(flow.uy, "m/s"), quantity(flow.pressure, "Pa")) +
                carried
          : fmt::format("{}, {}", readout.device, readout.display_path);
  ImGui::SameLine(
      std::max(ImGui::GetWindowWidth() - ImGui::CalcTextSize(right.c_str()).x - em(0.7F), em(39)));
  (over_flow ? text : faint)(right);
}

Canvas canvas_at(const Ui& ui, Vec2 corner, Vec2 size, double margin) {
  const ImVec2 scale = ImGui::GetIO().DisplayFramebufferScale;
  const glm::ivec2 pixels{std::max(std::lround(size.x * scale.x), 1L),
                          std::max(std::lround(size.y * scale.y), 1L)};
  Canvas canvas{corner, size, {{}, {}, pixels}, margin * scale.x};
  canvas.aim(ui.controls.camera, ui.shown);
  return canvas;
}

} // namespace

Canvas draw_panels(Ui& ui) {
  close_menu_on_escape();
  Controls& controls = ui.controls;
  controls.table_targets.clear();
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  if (!controls.panels) {
    return canvas_at(ui, {}, {std::max(window.x, 1.0F), std::max(window.y, 1.0F)}, 0);
  }
  const ImVec2 padding = ImGui::GetStyle().WindowPadding;
  const float line = std::round(ImGui::GetTextLineHeight() + (2 * padding.y));

  // The tool bar takes a second row in a narrow window. Its height is known from the last frame.
  float top = 0;
  ImGui::SetNextWindowSizeConstraints({window.x, 0}, {window.x, window.y / 2});
  region("tool bar", {0, 0}, {window.x, 0}, [&] {
    draw_toolbar(ui);
    top = std::round(ImGui::GetCursorPosY() - ImGui::GetStyle().ItemSpacing.y + padding.y);
  });
  const float bottom = std::max(window.y - line, top + 1);
  const float side = std::max(window.x - std::round(em(22)), std::ceil(window.x / 2) + 1);
  region("inspector", {side, top}, {window.x - side, bottom - top}, [&] { draw_inspector(ui); });
  region("status", {0, bottom}, {window.x, window.y - bottom}, [&] { draw_status_line(ui); });

  const float tools_height = em(1.95F) * (kTools.size() + 1);
  const int columns = std::min(static_cast<int>(std::ceil(tools_height / (bottom - top))), 4);
  const float left =
      std::min(std::round((em(2.05F) * float(columns)) + em(0.6F)), std::floor(side / 2));
  region("tools", {0, top}, {left, bottom - top}, [&] { draw_tools(ui, columns); });

  std::vector<Plot> plots = ui.readout.all_plots();
  const auto enlarged = std::ranges::find(plots, controls.enlarged_plot, &Plot::id);
  const int across =
      std::clamp(static_cast<int>((side - left) / em(19)), 1, std::max(int(plots.size()), 1));
  const float rows = std::ceil(float(plots.size()) / float(across));
  const float share =
      enlarged != plots.end() ? 1 : em(controls.plot_height) * rows / (bottom - top);
  const float plots_top = bottom - std::floor(std::min(share, 0.72F) * (bottom - top));
  if (!plots.empty()) {
    region("plots", {left, plots_top}, {side - left, bottom - plots_top}, [&] {
      enlarged != plots.end() ? draw_plots(ui, {*enlarged}, 1) : draw_plots(ui, plots, across);
    });
  }

  const float bar = std::round(em(0.9F));
  const float legend = std::max(plots_top - line, top + bar + 1);
  const Canvas canvas = canvas_at(ui, {left, top}, {side - left, legend - bar - top}, em(1.75F));
  region("time bar", {left, legend - bar}, {side - left, bar}, [&] {
    ImGui::PushClipRect({left, legend - bar}, {side, legend}, false);
    draw_time_bar(ui);
    ImGui::PopClipRect();
  });
  region("legend", {left, legend}, {side - left, line}, [&] { draw_legend(ui, canvas); });
  return canvas;
}

} // namespace eddyline
