#include "app/panels/key_editor.hpp"
#include "app/panels/panels.hpp"
#include "render/palette.hpp"

namespace eddyline {

namespace {

using namespace widgets;
using ViewEditor = KeyEditor<Scene::View>;

/// A colour range that fits the present flow. It is not positive if the totals do not give one.
double fitting_range(const Scene& scene, const Readout& readout) {
  const auto total = [&](Total which) { return readout.totals[which.row]; };
  const double density = scene.fluid.density;
  switch (scene.view.field) {
  case field_named("speed"):
  case field_named("mean-speed"):
    return total("max_speed");
  case field_named("vorticity"): // Four times the RMS. The peaks at walls would make the rest dark.
    return 4 * std::sqrt(2 * total("enstrophy") * density / total("mass"));
  case field_named("pressure"):
  case field_named("poisson-pressure"):
    return readout.peak_pressure;
  default:
    return 0;
  }
}

void draw_tracers(const Ui& ui, const ViewEditor& keys) {
  keys.control("Tracers", "view.tracers");
  if (ui.scene.view.tracers != TracerRelease::off) {
    keys.slider("  number", "view.tracer_count", std::max(ui.readout.tracers, 1), 100, 4e6,
                Scale::logarithmic, "{:.0f}");
    keys.slider("  trails", "view.trail", trail_seconds(ui.scene), 0,
                0.2 * crossing_time(ui.scene));
  }
}

void draw_overlay_switches(Ui& ui, const ViewEditor& keys) {
  const Scene& scene = ui.scene;
  keys.control("Smoke", "view.smoke");
  if (ui.controls.tool == Tool::smoke) {
    label("");
    tick("Keeps smoking", ui.controls.steady_smoke, "The next stroke is a source, not a puff");
  }
  if (ImGui::BeginTable("overlays", 2)) {
    for (const auto& [name, path] : {std::pair{"Streamlines", "view.streamlines"},
                                     {"Arrows", "view.arrows"},
                                     {"Texture", "view.texture"},
                                     {"Forces", "view.forces"},
                                     {"Levels", "view.levels"}}) {
      ImGui::TableNextColumn();
      keys.control(name, path);
    }
    ImGui::EndTable();
  }
  if ((!scene.rakes.empty() || !scene.smoke.empty()) &&
      button("Remove rakes and smoke", "Remove every rake and smoke stroke")) {
    ui.edit([](Scene& next) {
      next.rakes.clear();
      next.smoke.clear();
    });
  }
}

} // namespace

void draw_view_panel(Ui& ui) {
  const Scene& scene = ui.scene;
  const ViewEditor keys(ui, &Scene::view);
  const std::string help = fmt::format("{}. Keys: 1, 2, 3", key_at("view.field").help);
  if (const auto field = choice("Field", scene.view.field, help.c_str())) {
    ui.edit([field = *field](Scene& next) { show_field(next, field); });
  }
  const double usual = usual_color_range(scene);
  keys.slider("Range", "view.range", color_range(scene), usual / 30, usual * 30, Scale::logarithmic,
              fmt::format("{{:.3g}} {}", name_of(entry_of(scene.view.field).dimension)));
  ImGui::BeginDisabled(ui.controls.flat_out);
  keys.slider("Pace", "view.pace", scene.pace(), scene.convective_time() / 20,
              scene.convective_time() * 100, Scale::logarithmic, "{:.3g} × real time");
  ImGui::EndDisabled();
  tick("Flat out", ui.controls.flat_out, "Step as fast as the device can");
  ImGui::SameLine();
  if (button("Fit view", "Show the whole domain (F)")) {
    ui.controls.camera = {};
  }
  ImGui::SameLine();
  if (const double range = fitting_range(scene, ui.readout);
      button("Fit colours", "Set the range from the flow as it is now", range > 0)) {
    ui.set(&Scene::view, &Scene::View::range, range);
  }
  draw_tracers(ui, keys);
  draw_overlay_switches(ui, keys);
}

} // namespace eddyline
