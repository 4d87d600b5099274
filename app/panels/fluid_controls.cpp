// The part of the Flow panel that is about a second fluid.
#include "app/panels/key_editor.hpp"
#include "app/panels/panels.hpp"
#include "app/panels/state/fluid_edits.hpp"
#include "sim/scene/placement.hpp"
#include "sim/scene/two_fluids.hpp"

namespace eddyline {
namespace {

using namespace widgets;

void draw_numbers(const Ui& ui) {
  const FluidNumbers numbers = fluid_numbers(ui.scene);
  if (std::isfinite(numbers.weber)) {
    value("Weber", plain_number(numbers.weber),
          "Inertia over surface tension, on the reference length and speed");
    value("Bond", plain_number(numbers.bond),
          "Gravity over surface tension, on the reference length");
    value("Capillary", plain_number(numbers.capillary),
          "The first fluid's viscosity over surface tension, at the reference speed");
  }
  value("Added viscosity", quantity(ui.readout.added_viscosity, "m²/s"),
        "What the grid adds at present, where it does not resolve the eddies");
}

} // namespace

void draw_gravity(Ui& ui) {
  const Vec2 gravity = ui.scene.fluid.gravity;
  const double size = without_noise(length(gravity));
  const double tilt =
      size > 0 ? std::round(100 * to_degrees(std::atan2(gravity.x, -gravity.y))) / 100 : 0;
  const auto set = [&](double new_size, double degrees) {
    ui.set(&Scene::fluid, &Scene::Fluid::gravity,
           rounded(rotated({0, -new_size}, degrees), new_size));
  };
  if (const auto given = slider({"Gravity", "Its strength. On Earth it is 9.81", "m/s²"},
                                std::round(size * 1e4) / 1e4, {0, 20})) {
    set(*given, tilt);
  }
  if (const auto given =
          slider({"Tilt", "Turns gravity from straight down, counter-clockwise", "°"}, tilt,
                 {-180, 180})) {
    set(size, *given);
  }
}

void draw_fluid_controls(Ui& ui) {
  const Scene& scene = ui.scene;
  {
    About about("Second fluid",
                "Such as water in air. Switching it on or off starts the flow again");
    const Refusal refusal(scene.second_fluid ? "" : refusal_of_second_fluid(scene), about.help);
    if (const auto on = check(about, scene.second_fluid.has_value())) {
      ui.edit([on, budget = ui.budget](Scene& next) {
        *on ? add_second_fluid(next, budget) : remove_second_fluid(next);
      });
    }
  }
  if (!scene.second_fluid) {
    return;
  }
  draw_gravity(ui);
  const FluidPair fluids = fluids_of(scene);
  KeyEditor keys(ui, *scene.second_fluid,
                 [](Scene& next) { return next.second_fluid ? &*next.second_fluid : nullptr; });
  keys.draw("material", {{}, std::string("none")});
  keys.draw("density", {{}, fluids.second.density});
  keys.draw("viscosity", {{}, fluids.second.viscosity});
  keys.draw("surface_tension", {"Tension", fluids.tension});
  keys.rest();
  draw_numbers(ui);
}

} // namespace eddyline
