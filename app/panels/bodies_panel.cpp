#include "app/panels/panels.hpp"
#include "app/panels/widgets.hpp"
#include "sim/scene/outline.hpp"

namespace eddyline {

void draw_bodies_panel(Ui& ui) {
  using namespace widgets;
  const std::vector<Body>& bodies = ui.scene.bodies;
  if (bodies.empty()) {
    faint("None yet. Drag on the flow to paint one.");
    return;
  }
  const float rows = std::min(static_cast<float>(bodies.size()), 6.0F) + 0.25F;
  if (ImGui::BeginListBox("##bodies", {-1, rows * ImGui::GetTextLineHeightWithSpacing()})) {
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(bodies.size()));
    while (clipper.Step()) {
      for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
        if (entry(bodies[i].name, bodies[i].name == ui.controls.selected)) {
          ui.controls.selected = bodies[i].name;
        }
      }
    }
    ImGui::EndListBox();
  }
  tip("The diagnostics show the forces on the body chosen here");

  const auto chosen = std::ranges::find(bodies, ui.controls.selected, &Body::name);
  const auto index = chosen - bodies.begin();
  if (chosen != bodies.end() && !is_eraser(*chosen)) {
    // At the slider's ends, the surface moves at three times the reference speed.
    const Vec2 size = bounds_of(outline_of(chosen->shape)).size();
    const double limit =
        6 * ui.scene.reference.speed / std::max({size.x, size.y, ui.scene.cell_size()});
    if (const auto spin = slider(
            "Spin", chosen->spin, -limit, limit, Scale::linear, "{:.3g} rad/s",
            "Counter-clockwise. The surface moves and the shape stays, which suits a round body")) {
      ui.edit([index, spin = *spin](Scene& next) { next.bodies[index].spin = spin; });
    }
  }
  if (button("Delete", "Remove the chosen body", chosen != bodies.end())) {
    ui.edit([index](Scene& next) { next.bodies.erase(next.bodies.begin() + index); });
  }
  ImGui::SameLine();
  if (button("Clear strokes", "Remove all that was painted or erased")) {
    ui.edit([](Scene& next) {
      std::erase_if(next.bodies,
                    [](const Body& body) { return std::holds_alternative<Stroke>(body.shape); });
    });
  }
}

} // namespace eddyline
