#include "app/panels/key_editor.hpp"
#include "app/panels/panels.hpp"
#include "sim/run/capacity.hpp"
#include "sim/scene/resolution.hpp"

namespace eddyline {
namespace {

using namespace widgets;

/// As in a real tunnel, the fluid stays the same, so the Reynolds number follows the speed.
void set_speed(Scene& scene, double speed) {
  const double ratio = speed / scene.reference.speed;
  scene.view.pace = scene.pace();
  scene.fluid.reynolds *= scene.fluid.viscosity ? 1 : ratio;
  scene.reference.speed = speed;
  for (Edge& edge : scene.edges) {
    edge.speed *= ratio;
  }
}

/// Periodic edges come in pairs, so a change to or from periodic also changes the opposite edge.
void set_edge_type(Scene& scene, int side, EdgeType type) {
  Edge& facing = scene.edges[opposite_side(side)];
  if (type == EdgeType::periodic || facing.type == EdgeType::periodic) {
    const EdgeType partner = type == EdgeType::inlet ? EdgeType::outlet : type;
    facing = {partner};
  }
  scene.edges[side] = {type, type == EdgeType::inlet ? scene.reference.speed : 0};
}

void draw_edge(Ui& ui, int side) {
  constexpr std::array kLabels{"Left", "Right", "Bottom", "Top"};
  const Edge& edge = ui.scene.edges[side];
  const double speed = ui.scene.reference.speed;
  const KeyEditor<Edge> keys(edge, [&](const auto& change) {
    ui.edit([side, change](Scene& next) { change(next.edges[side]); });
  });
  ImGui::PushID(side);
  if (const auto type = choice(kLabels[side], edge.type, key_at("edge.type").help)) {
    ui.edit([side, type = *type](Scene& next) { set_edge_type(next, side, type); });
  }
  if (edge.type == EdgeType::inlet || edge.type == EdgeType::wall) {
    keys.slider("  speed", "edge.speed", edge.speed, edge.type == EdgeType::inlet ? 0 : -2 * speed,
                2 * speed);
  }
  if (ui.scene.in_open_air() && can_be_far(edge.type)) {
    label("");
    keys.control("Far away", "edge.far");
  }
  if (edge.type == EdgeType::inlet) {
    keys.control("  profile", "edge.profile");
  } else if (edge.type == EdgeType::pressure) {
    const double range = 2 * ui.scene.fluid.density * speed * speed;
    // The slider is centred on the pressure of the other open edges, which may be far from zero.
    Scene others;
    others.edges = ui.scene.edges;
    others.edges[side] = {};
    const double datum = still_pressure(others).datum;
    keys.slider("  pressure", "edge.pressure", edge.pressure, datum - range, datum + range,
                Scale::linear, "{:.7g}");
  }
  ImGui::PopID();
}

void draw_grid(Ui& ui) {
  const Scene::Domain& domain = ui.scene.domain;
  const auto resize = [&](int columns) {
    ui.edit([columns](Scene& next) {
      fix_grid(next);
      set_cell_size(next, next.domain.size.x / columns);
    });
  };
  label("Grid");
  if (ImGui::BeginCombo("##grid", fmt::format("{} × {}", domain.nx, domain.ny).c_str(),
                        ImGuiComboFlags_HeightLarge)) {
    for (const double factor : {0.25, 0.5, 2 / 3.0, 1.0, 1.5, 2.0, 4.0}) {
      const auto scaled = [&](int cells) {
        return std::max(static_cast<int>(std::lround(cells * factor)), 1);
      };
      if (entry(fmt::format("{} × {}", scaled(domain.nx), scaled(domain.ny)), factor == 1) &&
          factor != 1) {
        resize(scaled(domain.nx));
      }
    }
    if (const auto columns = whole("Columns", domain.nx, "Any number of cells along x")) {
      resize(*columns);
      ImGui::CloseCurrentPopup();
    }
    ImGui::EndCombo();
  }
  tip(key_at("domain.cells").help);
}

void draw_refinement(Ui& ui) {
  if (ui.scene.refinements.empty()) {
    faint("No boxes. Drag one out with the tool N.");
  }
  for (const Refinement& box : ui.scene.refinements) {
    const KeyEditor<Refinement> keys(box, [&](const auto& change) {
      ui.edit([name = box.name, change](Scene& next) {
        if (const auto found = std::ranges::find(next.refinements, name, &Refinement::name);
            found != next.refinements.end()) {
          change(*found);
        }
      });
    });
    ImGui::PushID(box.name.c_str());
    label(box.name);
    if (button("Remove", "Go back to the cells round the box")) {
      ui.edit([name = box.name](Scene& next) {
        std::erase_if(next.refinements, [&](const Refinement& each) { return each.name == name; });
      });
    }
    keys.control("  levels", "refine.levels");
    keys.control("  from", "refine.from");
    keys.control("  to", "refine.to");
    ImGui::PopID();
  }
}

void draw_lattice(Ui& ui) {
  const Scene::Lattice& lattice = ui.scene.lattice;
  const Readout& readout = ui.readout;
  const KeyEditor keys(ui, &Scene::lattice);
  if (lattice.collision && button("Automatic collision", "Let the program choose again")) {
    ui.set(&Scene::lattice, &Scene::Lattice::collision, std::optional<Collision>());
  }
  keys.control("Collision", "lattice.collision", static_cast<std::size_t>(readout.collision));
  if (const auto scheme = choice("Scheme", ui.controls.scheme,
                                 "All three give the same bits. Tiled is the fast one")) {
    ui.controls.scheme = *scheme;
  }
  keys.control("Precision", "lattice.precision", static_cast<std::size_t>(ui.scene.precision()));
  const auto automatic = [&](const char* name, std::optional<double> Scene::Lattice::* field,
                             double now) {
    if (lattice.*field && button(name, "Let the program choose again")) {
      ui.set(&Scene::lattice, field, std::optional<double>());
    }
    return (lattice.*field).value_or(now);
  };
  keys.slider("Cells a step", "lattice.speed",
              automatic("Automatic speed", &Scene::Lattice::speed, readout.lattice_speed), 0.002,
              0.15, Scale::logarithmic, lattice.speed ? "{:.3g}" : "{:.3g} (automatic)");
  keys.slider("Smagorinsky", "lattice.smagorinsky",
              automatic("Automatic constant", &Scene::Lattice::smagorinsky, readout.smagorinsky), 0,
              0.3, Scale::linear, lattice.smagorinsky ? "{:.3g}" : "{:.3g} (automatic)");
  value("Tau", fmt::format("{:.5f}", readout.tau),
        "The relaxation time. Near 0.5 the grid is coarse for the flow");
  value("Time step", figure(readout.time_step) + " s", "The simulated time of one step");
  value("Memory", format_bytes(readout.bytes), "On the device, with the last good state");
}

} // namespace

void draw_flow_panel(Ui& ui) {
  const Scene& scene = ui.scene;
  const std::string help =
      fmt::format("{}. Ctrl+click any slider to type a value", key_at("fluid.reynolds").help);
  if (const auto reynolds = slider("Reynolds", scene.reynolds(), 0.1, 1e6, Scale::logarithmic,
                                   "{:.6g}", help.c_str())) {
    ui.edit([reynolds = *reynolds](Scene& next) {
      next.fluid.viscosity.reset();
      next.fluid.reynolds = reynolds;
    });
  }
  const double product = scene.reference.speed * scene.reference.length;
  KeyEditor(ui, &Scene::fluid)
      .slider("Viscosity", "fluid.viscosity", scene.viscosity(), product / 1e6, product / 0.1,
              Scale::logarithmic);
  if (const auto speed = slider("Inflow", scene.reference.speed, 0.01, 100, Scale::logarithmic,
                                "{:.3g}", key_at("reference.speed"))) {
    ui.edit([speed = *speed](Scene& next) { set_speed(next, speed); });
  }
  draw_grid(ui);
  KeyEditor(ui, &Scene::domain).control("Surroundings", "domain.surroundings");
  if (std::exchange(ui.controls.show_refinement, false)) {
    ImGui::SetNextItemOpen(true);
  }
  if (ImGui::TreeNodeEx("Refinement", ImGuiTreeNodeFlags_NoTreePushOnOpen)) {
    draw_refinement(ui);
  }
  if (ImGui::TreeNodeEx("Edges", ImGuiTreeNodeFlags_NoTreePushOnOpen)) {
    for (int side = 0; side < kSides; ++side) {
      draw_edge(ui, side);
    }
  }
  if (ImGui::TreeNodeEx("Lattice", ImGuiTreeNodeFlags_NoTreePushOnOpen)) {
    draw_lattice(ui);
  }
}

} // namespace eddyline
