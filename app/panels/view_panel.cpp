#include "app/panels/panels.hpp"
#include "app/panels/widgets.hpp"
#include "render/palette.hpp"

namespace eddyline {

void draw_view_panel(Ui& ui) {
  using namespace widgets;
  const Scene& scene = ui.scene;
  if (const auto field = choice("Field", scene.view.field,
                                "What the colours show (1, 2, 3). Averages and Poisson solves are "
                                "switched on as they are needed")) {
    ui.edit([field = *field](Scene& next) { show_field(next, field); });
  }
  const double usual = usual_color_range(scene);
  const std::string format = fmt::format("{{:.3g}} {}", unit_of(scene.view.field));
  if (const auto range =
          slider("Range", color_range(scene), usual / 30, usual * 30, Scale::logarithmic,
                 format.c_str(), "The value at the end of the colour bar")) {
    ui.set(&Scene::view, &Scene::View::range, range);
  }
  ImGui::BeginDisabled(ui.controls.flat_out);
  if (const auto pace =
          slider("Pace", scene.pace(), scene.convective_time() / 20, scene.convective_time() * 100,
                 Scale::logarithmic, "{:.3g} × real time",
                 "Simulated seconds for each second shown, if the device can keep up")) {
    ui.set(&Scene::view, &Scene::View::pace, pace);
  }
  ImGui::EndDisabled();
  label("");
  ui.controls.flat_out = check("Flat out", ui.controls.flat_out, "Step as fast as the device can")
                             .value_or(ui.controls.flat_out);
  ImGui::SameLine();
  if (button("Fit view", "Show the whole domain (F)")) {
    ui.controls.camera = {};
  }
}

} // namespace eddyline
