#include "app/panels/key_editor.hpp"
#include "app/panels/panels.hpp"
#include "render/palette.hpp"

namespace eddyline {

namespace {

using namespace widgets;

/// A colour range that fits the present flow. It is not positive if the totals do not give one.
double fitting_range(const Scene& scene, const Readout& readout) {
  const auto total = [&](Total which) { return readout.totals[which.row]; };
  const double density = scene.heaviest_density();
  switch (scene.view.field) {
  case field_named("speed"):
  case field_named("mean-speed"):
  case field_named("ux"):
    return total("max_speed");
  case field_named("vorticity"): // Four times the RMS. The peaks at walls would make the rest dark.
    return 4 * std::sqrt(2 * total("enstrophy") * density / total("mass"));
  case field_named("pressure"):
  case field_named("poisson-pressure"):
    return readout.peak_pressure;
  case field_named("temperature"):
    return std::max(total("max_temperature") - heat_of(scene).start,
                    heat_of(scene).start - total("min_temperature"));
  default:
    return 0;
  }
}

void draw_looks(Ui& ui, KeyEditor& keys) {
  if (const auto look =
          buttons(About(keys.leave_out("look")), static_cast<std::size_t>(ui.scene.view.look),
                  kNames<Look>, kNames<Look>.size())) {
    ui.edit([look](Scene& next) { set_look(next.view, static_cast<Look>(*look)); });
  }
}

void draw_picked_colors(Ui& ui, KeyEditor& keys) {
  const Appearance look = appearance_of(ui.scene.view);
  keys.draw("colormap", {"Colour map", std::string("the look's")});
  keys.draw("background_color", {"Background", name_of(look.background)});
  keys.draw("low_color", {"Negative", name_of(look.low)});
  keys.draw("high_color", {"Positive", name_of(look.high)});
  keys.draw("body_color", {"Bodies", name_of(look.body)});
  keys.draw("smoke_color", {"Smoke", name_of(look.smoke.value_or(look.marks))});
  keys.draw("tracer_color", {"Tracers", name_of(look.marks)});
  keys.draw("liquid_color", {"Liquid", name_of(look.liquid)});
  keys.draw("glow", {{}, double{look.glow}, Span{0, 3}});
}

void draw_colors(Ui& ui, KeyEditor& keys) {
  const Scene& scene = ui.scene;
  keys.draw("field");
  const double usual = usual_color_range(scene);
  keys.draw("range", {{},
                      usual,
                      Span{usual / 30, usual * 30, Scale::logarithmic},
                      name_of(entry_of(scene.view.field).dimension)});
  label("");
  if (const double range = fitting_range(scene, ui.readout);
      button("Fit colours", "Set the range from the flow as it is now", range > 0)) {
    ui.set(&Scene::view, &Scene::View::range, parse_quantity(plain_number(range, 3), ""));
  }
  if (scene.view.field == field_named("temperature")) {
    ImGui::SameLine();
    keys.draw("isotherms");
  } else {
    keys.leave_out("isotherms");
  }
  ImGui::BeginDisabled(ui.controls.flat_out);
  keys.draw("pace",
            {{},
             scene.pace(),
             Span{scene.convective_time() / 20, scene.convective_time() * 100, Scale::logarithmic},
             "s/s"});
  ImGui::EndDisabled();
  label("");
  tick({"Flat out", "Step as fast as the device can"}, ui.controls.flat_out);
}

void draw_markers(Ui& ui, KeyEditor& keys) {
  keys.draw("tracers");
  if (ui.scene.view.tracers != TracerRelease::off) {
    keys.draw("tracer_count",
              {"  Number", std::max(ui.readout.tracers, 1), Span{100, 4e6, Scale::logarithmic}});
    keys.draw("trail",
              {"  Trails", trail_seconds(ui.scene), Span{0, 0.2 * crossing_time(ui.scene)}});
  } else {
    keys.leave_out("tracer_count");
    keys.leave_out("trail");
  }
  keys.draw("smoke");
  if (ui.scene.view.smoke != SmokeRelease::off) {
    keys.draw("smoke_detail", {"  Detail", ui.readout.smoke_detail});
  } else {
    keys.leave_out("smoke_detail");
  }
  if (ui.controls.tool == Tool::stir) {
    label("");
    tick({"Stirring colours", "The stirring brush also lays smoke"}, ui.controls.stirs_smoke);
  }
  if (ui.controls.tool == Tool::smoke) {
    label("");
    tick({"Keeps smoking", "The next stroke is a source, not a puff"}, ui.controls.steady_smoke);
  }
  if (ImGui::BeginTable("overlays", 2)) {
    for (const char* name : {"streamlines", "arrows", "texture", "forces", "levels", "stretch"}) {
      ImGui::TableNextColumn();
      keys.draw(name);
    }
    ImGui::EndTable();
  }
}

} // namespace

void draw_view_panel(Ui& ui) {
  KeyEditor keys(ui, &Scene::view);
  draw_looks(ui, keys);
  draw_colors(ui, keys);
  heading("Over the field");
  draw_markers(ui, keys);
  for (const char* name : {"color_bar", "clock", "caption"}) {
    keys.leave_out(name); // These are under Record.
  }
  keys.leave_out("cycle_level"); // It is under Poisson.
  if (fold("Colours")) {
    draw_picked_colors(ui, keys);
    keys.rest();
  }
}

} // namespace eddyline
