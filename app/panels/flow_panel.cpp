#include "app/panels/key_editor.hpp"
#include "app/panels/panels.hpp"
#include "app/panels/state/setup_edits.hpp"
#include "sim/run/capacity.hpp"
#include "sim/scene/combinations.hpp"
#include "sim/scene/resolution.hpp"

namespace eddyline {
namespace {

using namespace widgets;

void change_speed(Ui& ui, double speed) {
  const double ratio = speed / ui.scene.reference.speed;
  ui.edit([speed](Scene& next) { set_speed(next, speed); });
  ui.command_if(ratio > 0 && std::max(ratio, 1 / ratio) > kLargeChangeOfSpeed, Command::reset);
}

void draw_main_settings(Ui& ui, KeyEditor& fluid, KeyEditor& reference) {
  const Scene& scene = ui.scene;
  if (const auto chosen =
          fluid.ask("material", {"Fluid", std::string("any, by Reynolds number")})) {
    const auto* index = std::get_if<std::size_t>(&*chosen);
    ui.edit([material = index != nullptr ? std::optional(Material(*index)) : std::nullopt](
                Scene& next) { set_material(next, material); });
  }
  if (const auto speed =
          reference.ask("speed", {"Speed", {}, Span{0.001, 100, Scale::logarithmic}})) {
    change_speed(ui, std::get<double>(*speed));
  }
  const About size(ui.readout.internal ? "Width" : "Body size",
                   "The reference length: the first body's height or chord, or the inlet's width. "
                   "A change scales the domain and all that is in it",
                   "m");
  if (const auto length = number(size, scene.reference.length)) {
    ui.edit([length](Scene& next) { scale_scene(next, *length); });
  }
  About about(fluid.leave_out("reynolds"));
  about.help +=
      has_real_fluid(scene) ? ". A change sets the speed" : ". A change sets the viscosity";
  const double shown = scene.fluid.viscosity
                           ? parse_quantity(plain_number(scene.reynolds()), "").value_or(0)
                           : scene.reynolds();
  if (const auto reynolds = slider(about, shown, {0.1, 1e6, Scale::logarithmic})) {
    if (has_real_fluid(scene)) {
      change_speed(ui, without_noise(*reynolds * scene.viscosity() / scene.reference.length));
    } else {
      ui.edit([reynolds](Scene& next) {
        next.fluid.viscosity.reset();
        next.fluid.reynolds = *reynolds;
      });
    }
  }
}

void draw_grid(Ui& ui, const Key& key) {
  const Scene::Domain& domain = ui.scene.domain;
  const auto resize = [&](double columns) {
    ui.edit([columns](Scene& next) {
      fix_grid(next);
      set_cell_size(next, next.domain.size.x / std::max(columns, 1.0));
    });
  };
  const About about(key);
  label(about.label);
  if (ImGui::BeginCombo("##grid", fmt::format("{} × {}", domain.nx, domain.ny).c_str(),
                        ImGuiComboFlags_HeightLarge)) {
    if (entry("Choose for these bodies", false)) {
      ui.edit([budget = ui.budget](Scene& next) { choose_grid_again(next, budget); });
    }
    for (const double factor : {0.25, 0.5, 2 / 3.0, 1.0, 1.5, 2.0, 4.0}) {
      const auto scaled = [&](int cells) { return std::max(std::round(cells * factor), 1.0); };
      if (entry(fmt::format("{:.0f} × {:.0f}", scaled(domain.nx), scaled(domain.ny)),
                factor == 1) &&
          factor != 1) {
        resize(scaled(domain.nx));
      }
    }
    if (const auto columns = number({"Columns", "Any number of cells along x"}, domain.nx)) {
      resize(std::round(*columns));
      ImGui::CloseCurrentPopup();
    }
    ImGui::EndCombo();
  }
  describe(about.id, about.help);
}

void draw_domain(Ui& ui) {
  KeyEditor keys(ui, &Scene::domain);
  if (const auto size = keys.ask("size")) {
    ui.edit([size, budget = ui.budget](Scene& next) {
      resize_domain(next, std::get<Vec2>(*size), budget);
    });
  }
  keys.draw("depth");
  draw_grid(ui, keys.leave_out("cells"));
  keys.rest();
}

void draw_properties(Ui& ui, KeyEditor& fluid, KeyEditor& reference) {
  if (const auto given = fluid.ask("viscosity", {{}, ui.scene.viscosity()})) {
    ui.edit([given](Scene& next) {
      const auto* viscosity = std::get_if<double>(&*given);
      next.fluid.reynolds =
          viscosity != nullptr ? Scene::Fluid{}.reynolds : without_noise(next.reynolds());
      next.fluid.viscosity = viscosity != nullptr ? std::optional(*viscosity) : std::nullopt;
    });
  }
  fluid.leave_out("gravity"); // It is beside each thing that it acts on.
  fluid.rest();
  if (const auto length = reference.ask("length", {"Reference length"})) {
    ui.edit([length](Scene& next) {
      next.fluid.viscosity = next.viscosity();
      next.reference.length = std::get<double>(*length);
      next.reference.length_given = true;
    });
  }
  reference.rest();
}

/// Returns the controls of the scalar's table, if it is on.
template <class Table>
std::optional<KeyEditor> draw_switch(Ui& ui, About about, int scalar,
                                     std::optional<Table> Scene::* table) {
  const std::optional<Table>& now = ui.scene.*table;
  const Refusal refusal(refusal_of(ui.scene, scalar == kHeat ? Capability::heat : Capability::dye),
                        about.help);
  if (const auto on = check(about, now.has_value())) {
    ui.edit([on, scalar, table](Scene& next) {
      *on ? void((next.*table).emplace()) : remove_scalar(next, scalar);
    });
  }
  if (!now) {
    return std::nullopt;
  }
  return KeyEditor(ui, *now,
                   [table](Scene& next) { return next.*table ? &*(next.*table) : nullptr; });
}

void draw_scalars(Ui& ui) {
  const Scene& scene = ui.scene;
  if (auto keys = draw_switch(
          ui,
          {"Heat", "Carry a temperature with the flow. Switching it off clears every temperature"},
          kHeat, &Scene::heat)) {
    const HeatProperties heat = heat_of(scene);
    keys->draw("start");
    keys->draw("prandtl", {{}, prandtl(scene)});
    keys->draw("diffusivity", {{}, heat.diffusivity});
    keys->draw("conductivity", {{}, heat.conductivity});
    keys->draw("expansion", {{}, heat.expansion});
    keys->rest();
    KeyEditor(ui, &Scene::fluid).draw("gravity");
    value("Rayleigh", plain_number(rayleigh(scene)),
          "On the reference length, and the widest difference of set temperatures");
  }
  if (auto keys = draw_switch(
          ui, {"Dye", "Carry a concentration with the flow. Switching it off clears all the dye"},
          kDye, &Scene::dye)) {
    keys->draw("schmidt", {{}, scene.viscosity() / dye_diffusivity(scene)});
    keys->draw("diffusivity", {{}, dye_diffusivity(scene)});
    keys->rest();
  }
}

void draw_run(Ui& ui) {
  KeyEditor keys(ui, &Scene::run);
  keys.draw("start");
  keys.draw("disturbance");
  keys.draw("average_from");
  keys.leave_out("average_fields"); // It is under Diagnostics.
  wrapped("For `eddyline run`. The window runs on.", kFaintText);
  keys.draw("stop_when_settled", {"Stop if settled"});
  keys.rest();
}

void draw_lattice(Ui& ui) {
  const Readout& readout = ui.readout;
  KeyEditor keys(ui, &Scene::lattice);
  keys.draw("collision", {{}, static_cast<std::size_t>(readout.collision)});
  keys.draw("speed",
            {"Cells a step", readout.lattice_speed, Span{0.002, 0.15, Scale::logarithmic}});
  keys.draw("smagorinsky", {{}, readout.smagorinsky, Span{0, 0.3}});
  keys.rest();

  value("Tau", fixed_number(readout.tau, 5),
        "The relaxation time. Near 0.5 the grid is coarse for the flow");
  value("Time step", quantity(readout.time_step, "s"), "The simulated time of one step");
  value("Memory", format_bytes(readout.bytes), "On the device, with the last good state");
}

} // namespace

void draw_flow_panel(Ui& ui) {
  KeyEditor fluid(ui, &Scene::fluid);
  KeyEditor reference(ui, &Scene::reference);
  draw_main_settings(ui, fluid, reference);
  heading("Domain");
  draw_domain(ui);
  ImGui::Spacing();
  if (fold("Edges")) {
    for (int side = 0; side < kSides; ++side) {
      draw_port_controls(ui, side);
    }
  }
  if (fold("Properties")) {
    draw_properties(ui, fluid, reference);
  }
  if (fold("Heat and dye")) {
    draw_scalars(ui);
  }
  if (ui.scene.second_fluid) {
    ImGui::SetNextItemOpen(true, ImGuiCond_Once);
  }
  if (fold("Two fluids")) {
    draw_fluid_controls(ui);
  }
  if (fold("Start and end")) {
    draw_run(ui);
  }
  if (fold("Lattice")) {
    draw_lattice(ui);
  }
}

} // namespace eddyline
