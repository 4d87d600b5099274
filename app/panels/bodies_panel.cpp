#include "app/panels/key_editor.hpp"
#include "app/panels/panels.hpp"
#include "app/panels/state/body_edits.hpp"
#include "sim/formats/import/import.hpp"
#include "sim/scene/placement.hpp"

namespace eddyline {
namespace {

using namespace widgets;

/// Draws the controls for each kind of shape.
class ShapeEditor {
public:
  ShapeEditor(Ui& ui, const Body& body) : ui_(&ui), body_(&body) {}

  void operator()(const Circle& circle) const {
    keys(circle).control("Centre", "circle.center");
    keys(circle).control("Radius", "circle.radius");
  }
  void operator()(const Rectangle& rectangle) const {
    keys(rectangle).control("Centre", "rectangle.center");
    keys(rectangle).control("Size", "rectangle.size");
    keys(rectangle).control("Angle", "rectangle.angle");
  }
  void operator()(const Polygon& /*polygon*/) const { middle(); }
  void operator()(const Stroke& stroke) const {
    middle();
    keys(stroke).control("Radius", "stroke.radius");
  }
  void operator()(const Airfoil& airfoil) const {
    if (airfoil.files.empty()) {
      keys(airfoil).control("NACA", "airfoil.naca");
    }
    keys(airfoil).slider("Attack", "airfoil.attack", airfoil.attack, -30, 30, Scale::linear,
                         "{:.1f}");
    keys(airfoil).control("Nose", "airfoil.leading_edge");
    keys(airfoil).control("Chord", "airfoil.chord");
  }
  void operator()(const Picture& picture) const {
    keys(picture).control("Centre", "image.center");
    keys(picture).control("Width", "image.width");
    keys(picture).control("Angle", "image.angle");
    const auto threshold = number("Threshold", picture.threshold, key_at("image.threshold").help);
    label("");
    const auto invert = check("Invert", picture.invert, key_at("image.invert").help);
    if (threshold || invert) {
      Picture next = picture;
      next.threshold = std::clamp(threshold.value_or(picture.threshold), 0.0, 1.0);
      next.invert = invert.value_or(picture.invert);
      ui_->edit(edit_body(body_->name, [next](Body& body) mutable {
        next.silhouette = Imported(read_silhouette(next.file, next.threshold, next.invert));
        body.shape = next;
      }));
    }
  }

private:
  void replace(const Shape& shape) const {
    ui_->edit(edit_body(body_->name, [shape](Body& body) { body.shape = shape; }));
  }
  template <class Kind> [[nodiscard]] KeyEditor<Kind> keys(const Kind& shape) const {
    return {shape, [this, &shape](const auto& change) {
              Kind next = shape;
              change(next);
              replace(next);
            }};
  }
  void middle() const {
    const Vec2 now = pivot_of(body_->shape);
    if (const auto to = pair("Centre", now, "The middle of its bounds, in metres")) {
      replace(moved(body_->shape, {now, *to - now}));
    }
  }

  Ui* ui_;
  const Body* body_;
};

void draw_surface(Ui& ui, const Body& body) {
  const KeyEditor<Body> keys(body,
                             [&](const auto& change) { ui.edit(edit_body(body.name, change)); });
  // At the slider's ends, the surface moves at three times the reference speed.
  const Vec2 size = bounds_of(outline_of(body.shape)).size();
  const double limit =
      6 * ui.scene.reference.speed / std::max({size.x, size.y, ui.scene.cell_size()});
  keys.slider("Spin", "body.spin", body.spin, -limit, limit);
  keys.slider("Solid fraction", "body.solid_fraction", body.solid_fraction, 0.02, 1, Scale::linear,
              "{:.2f}");
  if (is_porous(body)) {
    keys.control("Grain", "body.grain", grain_of(ui.scene, body));
    value("Permeability", figure(1 / resistance_of(ui.scene, body).viscous) + " m²",
          "By Kozeny and Carman's law");
  }
  label("");
  const int levels = body.refine.value_or(0);
  if (const auto on = check("Finer cells", levels > 0,
                            "A box of finer cells round the body and its near wake")) {
    ui.edit(edit_body(body.name, [on = *on](Body& next) { next.refine = int{on}; }));
  }
  if (levels > 0) {
    keys.control("  levels", "body.refine");
  }
}

void draw_list(Ui& ui) {
  const std::vector<Body>& bodies = ui.scene.bodies;
  const float rows = std::min(static_cast<float>(bodies.size()), 4.0F) + 0.25F;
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
  tip("Choose a body to change it, and to see its forces");
}

} // namespace

void draw_bodies_panel(Ui& ui) {
  if (ui.scene.bodies.empty()) {
    faint("None yet. Drag on the flow to paint one.");
  } else {
    draw_list(ui);
  }
  if (const Body* body = selected_body(ui.scene, ui.controls)) {
    ImGui::PushID(body->name.c_str());
    std::visit(ShapeEditor(ui, *body), body->shape);
    if (!is_eraser(*body)) {
      draw_surface(ui, *body);
    }
    if (button("Duplicate", "Make a copy beside it (Ctrl+D)")) {
      duplicate_selected(ui);
    }
    ImGui::SameLine();
    if (button("Delete", "Remove it (Delete)")) {
      delete_selected(ui);
    }
    ImGui::SameLine();
    const double length = natural_length(body->shape, runs_along_y(ui.scene));
    if (button("As reference",
               "Base the coefficients and the Reynolds number on its chord or height. The fluid "
               "stays the same",
               length != ui.scene.reference.length)) {
      ui.edit([length](Scene& next) {
        next.fluid.viscosity = next.viscosity();
        next.reference.length = length;
      });
    }
    ImGui::PopID();
  }
  ui.command_if(button("Import…",
                       "An airfoil's coordinates, a PNG, a JPEG or an SVG. Or drop one on the "
                       "window (Ctrl+I)"),
                Command::import_body);
  ImGui::SameLine();
  if (button("Clear strokes", "Remove all that was painted or erased")) {
    ui.edit([](Scene& next) {
      std::erase_if(next.bodies,
                    [](const Body& body) { return std::holds_alternative<Stroke>(body.shape); });
    });
  }
}

} // namespace eddyline
