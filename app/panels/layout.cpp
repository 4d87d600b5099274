#include "app/panels/panels.hpp"
#include "app/panels/widgets.hpp"

namespace eddyline {
namespace {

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
