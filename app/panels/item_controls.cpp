// The controls for the keys of a body, a group, a probe and so on.
#include "app/panels/key_editor.hpp"
#include "app/panels/panels.hpp"
#include "app/panels/state/imports.hpp"
#include "app/panels/state/setup_edits.hpp"
#include "sim/formats/import/import.hpp"
#include "sim/formats/import/overlap.hpp"
#include "sim/scene/driving.hpp"
#include "sim/scene/outline.hpp"

namespace eddyline {
namespace {

using namespace widgets;

constexpr Span kUsualAttack{-30, 30};

template <class Change> void edit_body(Ui& ui, const Body& body, const Change& change) {
  ui.edit(edit_item(&Scene::bodies, body.name, change));
}

void draw_files(Ui& ui, const Body& body, const Key& key, std::span<const std::string> files) {
  const About about(key);
  std::string names = files.empty() ? "Choose…" : "";
  for (const std::filesystem::path file : files) {
    names += (names.empty() ? "" : ", ") + file.filename().string();
  }
  label(about.label);
  ui.command_if(ImGui::Button((names + "###files").c_str(), {-FLT_MIN, 0}), Command::replace_files,
                body.name);
  describe(about.id, about.help);
}

// Each draw_common draws the keys of a shape that stay in sight, and draw_rare those of the others
// that need code of their own.

template <class Kind>
void draw_common(Ui& /*ui*/, const Body& /*body*/, const Kind& /*shape*/, KeyEditor& keys) {
  keys.rest();
}
template <class Kind>
void draw_rare(Ui& /*ui*/, const Body& /*body*/, const Kind& /*shape*/, KeyEditor& /*keys*/) {}

void draw_middle(Ui& ui, const Body& body) {
  const Vec2 now = bounds_of(body).center();
  if (const auto to = pair({"Center", "The middle of its bounds", "m"}, now)) {
    ui.edit([name = body.name, shift = *to - now](Scene& next) {
      move(next, {{ItemKind::body, name}}, {{}, shift});
    });
  }
}

void draw_common(Ui& ui, const Body& body, const Polygon& /*polygon*/, KeyEditor& keys) {
  draw_middle(ui, body);
  keys.rest();
}

void draw_common(Ui& ui, const Body& body, const Stroke& /*stroke*/, KeyEditor& keys) {
  draw_middle(ui, body);
  keys.draw("radius");
}

void draw_common(Ui& /*ui*/, const Body& body, const Airfoil& airfoil, KeyEditor& keys) {
  if (airfoil.files.empty()) {
    keys.draw("naca", {"NACA"});
  } else {
    keys.leave_out("naca");
  }
  if (body.pivot || airfoil.element || airfoil.deflection != 0) {
    keys.draw("deflection", {{}, {}, Span{-60, 60}});
  }
  if (!airfoil.element) { // An element is placed and scaled with the others, by its group.
    keys.draw("attack", {{}, {}, kUsualAttack});
    keys.draw("chord");
    keys.draw("leading_edge");
  }
}

void draw_rare(Ui& ui, const Body& body, const Airfoil& airfoil, KeyEditor& keys) {
  draw_files(ui, body, keys.leave_out("file"), airfoil.files);
  if (airfoil.files.empty()) {
    keys.leave_out("element");
  } else if (const auto element = keys.ask("element")) {
    edit_body(ui, body, [element](Body& next) {
      auto& changed = std::get<Airfoil>(next.shape);
      key_at("airfoil.element").set(changed, *element);
      if (auto united =
              changed.element ? std::nullopt : union_if_overlapping(changed.section.rings())) {
        changed.section = Imported(*std::move(united));
      }
    });
  }
}

void draw_common(Ui& /*ui*/, const Body& /*body*/, const Picture& /*picture*/, KeyEditor& keys) {
  for (const char* name : {"center", "width", "angle"}) {
    keys.draw(name);
  }
}

void draw_rare(Ui& ui, const Body& body, const Picture& picture, KeyEditor& keys) {
  draw_files(ui, body, keys.leave_out("file"), {&picture.file, 1});
  const auto threshold = keys.ask("threshold");
  const auto invert = keys.ask("invert", {"The light parts are solid"});
  if (threshold || invert) {
    edit_body(ui, body, [threshold, invert](Body& next) {
      auto& changed = std::get<Picture>(next.shape);
      changed.threshold =
          std::clamp(std::get<double>(threshold.value_or(changed.threshold)), 0.0, 1.0);
      changed.invert = std::get<bool>(invert.value_or(changed.invert));
      replace_files(next, std::array{std::filesystem::path(changed.file)});
    });
  }
}

void draw_common(Ui& ui, const Body& body, const Drawing& drawing, KeyEditor& keys) {
  const Vec2 size = bounds_of(body).size();
  value("Size", fmt::format("{} × {}", quantity(size.x, "m"), quantity(size.y, "m")),
        "Its width and height");
  draw_files(ui, body, keys.leave_out("file"), {&drawing.file, drawing.file.empty() ? 0U : 1U});
  keys.draw("scale");
}

void draw_common(Ui& ui, const Body& body, const Text& /*text*/, KeyEditor& keys) {
  if (const auto words = keys.ask("text")) {
    edit_body(ui, body, [words](Body& next) {
      auto& changed = std::get<Text>(next.shape);
      changed.text = std::get<std::string>(*words);
      changed.letters = trace_letters(changed.text);
    });
  }
  keys.rest();
}

void draw_cuts(Ui& ui, const Body& body, const Key& key) {
  const About about(key);
  const bool open = fold(fmt::format("Cuts: {}###cuts", body.cuts.size()).c_str());
  describe(about.id, about.help);
  for (std::size_t i = 0; open && i < body.cuts.size(); ++i) {
    ImGui::PushID(static_cast<int>(i));
    KeyEditor(ui, body.cuts[i], [name = body.name, i](Scene& next) {
      Body* found = find_named(next.bodies, name);
      return found != nullptr && i < found->cuts.size() ? &found->cuts[i] : nullptr;
    }).rest();
    if (button("Heal", "Remove this cut")) {
      edit_body(ui, body, [cut = body.cuts[i]](Body& next) { std::erase(next.cuts, cut); });
    }
    ImGui::PopID();
  }
}

/// A passage needs closed surroundings, and the domain's edges at its ends.
void draw_inversion(Ui& ui, const Body& body, KeyEditor& keys) {
  if (const auto inverted = keys.ask("inverted", {"Fluid inside"})) {
    ui.edit([name = body.name, on = std::get<bool>(*inverted)](Scene& next) {
      edit_item(&Scene::bodies, name, [on](Body& changed) { changed.inverted = on; })(next);
      next.domain.surroundings = on ? Surroundings::closed : next.domain.surroundings;
    });
  }
  if (body.inverted) {
    ImGui::SameLine();
    if (button("Fit the domain",
               "Cut the domain to this passage, so that it opens at the inlet and the outlet")) {
      ui.edit([name = body.name, budget = ui.budget](Scene& next) {
        fit_domain_to(next, name, budget);
      });
    }
  }
}

void draw_surface(Ui& ui, const Body& body, KeyEditor& keys) {
  // At the slider's ends, the surface moves at three times the reference speed.
  const Vec2 size = bounds_of(body).size();
  const double limit =
      6 * ui.scene.reference.speed / std::max({size.x, size.y, ui.scene.cell_size()});
  keys.draw("spin", {{}, {}, Span{-limit, limit}});
  keys.draw("contact_angle", {{}, ui.scene.second_fluid.value_or(SecondFluid{}).contact_angle});
  keys.draw("refine", {"Finer levels", 0});
  draw_inversion(ui, body, keys);
}

void draw_rare_surface(Ui& ui, const Body& body, KeyEditor& keys) {
  keys.draw("pivot", {{}, pivot_of(body.shape)});
  if (const auto group = keys.ask("group")) {
    ui.edit([name = body.name, group](Scene& next) {
      set_group(next, {{ItemKind::body, name}}, std::get<std::string>(*group));
    });
  }
  keys.draw("solid_fraction", {{}, {}, Span{0.02, 1}});
  keys.draw("grain", {{}, grain_of(ui.scene, body)});
  if (is_porous(body)) {
    value("Permeability", quantity(1 / resistance_of(ui.scene, body).viscous, "m²"),
          "By Kozeny and Carman's law");
  }
  const double length = natural_length(body.shape, runs_along_y(ui.scene));
  if (button("As reference",
             "Base the coefficients and the Reynolds number on its chord or height. The fluid "
             "stays the same",
             length != ui.scene.reference.length)) {
    ui.edit([length](Scene& next) {
      next.fluid.viscosity = next.viscosity();
      next.reference.length = length;
    });
  }
}

/// With no value in any of the first three, the body is insulated.
void draw_heat(const Ui& ui, const Body& body, KeyEditor& keys) {
  if (ui.scene.heat) {
    ImGui::SetNextItemOpen(true, ImGuiCond_Once);
  }
  const bool open = fold("Heat");
  for (const char* name : {"temperature", "heat_flux", "conductivity"}) {
    open ? keys.draw(name, {{}, std::string("none")}) : void(keys.leave_out(name));
  }
  for (const char* name : {"heat_power", "heat_capacity"}) {
    open&& conducts(body) ? keys.draw(name, {{}, std::string("settle quickly")})
                          : void(keys.leave_out(name));
  }
}

void draw_keys(Ui& ui, const Region& region, KeyEditor& keys) {
  keys.draw("temperature", {{}, std::string("none")});
  keys.draw("dye", {{}, std::string("none")});
  keys.draw("second_fluid");
  std::visit(
      [&]<class Kind>(const Kind& shape) {
        KeyEditor shape_keys(ui, shape, [name = region.name](Scene& next) {
          Region* found = find_named(next.regions, name);
          return found != nullptr ? std::get_if<Kind>(&found->shape) : nullptr;
        });
        for (const Key& key : keys_of<Kind>()) { // These would need the shape to be made again.
          if (std::ranges::count(words("text", "threshold", "invert", "element", "erase"),
                                 key.name()) > 0) {
            shape_keys.leave_out(key.name());
          }
        }
        shape_keys.rest();
      },
      region.shape);
  wrapped("A change shows at the next Reset.", kFaintText);
}

void draw_keys(Ui& ui, const Body& body, KeyEditor& keys) {
  std::visit(
      [&]<class Kind>(const Kind& shape) {
        KeyEditor shape_keys(ui, shape, [name = body.name](Scene& next) {
          Body* found = find_named(next.bodies, name);
          return found != nullptr ? std::get_if<Kind>(&found->shape) : nullptr;
        });
        draw_common(ui, body, shape, shape_keys);
        draw_motion_controls(ui, {ItemKind::body, body.name});
        draw_surface(ui, body, keys);

        draw_heat(ui, body, keys);
        if (fold("More")) {
          draw_rare(ui, body, shape, shape_keys);
          shape_keys.rest();
          draw_rare_surface(ui, body, keys);
          draw_cuts(ui, body, keys.leave_out("cuts"));
          keys.rest();
        }
      },
      body.shape);
}

void draw_keys(Ui& ui, const Group& group, KeyEditor& keys) {
  keys.draw("attack", {{}, {}, kUsualAttack});
  keys.draw("pivot", {{}, pivot_of(ui.scene, {{ItemKind::group, group.name}})});
  draw_motion_controls(ui, {ItemKind::group, group.name});
  keys.rest();
}

void draw_keys(Ui& ui, const Opening& opening, KeyEditor& keys) {
  draw_port_controls(ui, kSides + static_cast<int>(&opening - ui.scene.openings.data()));
  keys.rest();
}

void draw_keys(Ui& /*ui*/, const SmokeStroke& /*smoke*/, KeyEditor& keys) {
  keys.draw("hue", {{}, {}, Span{0, 1}});
  keys.rest();
}

template <class T> void draw_keys(Ui& /*ui*/, const T& /*item*/, KeyEditor& keys) { keys.rest(); }

} // namespace

void draw_item_controls(Ui& ui, const Item& item) {
  for_each_list([&](ItemKind kind, auto list) {
    const auto* found = kind == item.kind ? find_named(ui.scene.*list, item.name) : nullptr;
    if (found == nullptr) {
      return;
    }
    ImGui::PushID(item.name.c_str());
    KeyEditor keys(ui, *found,
                   [list, name = item.name](Scene& next) { return find_named(next.*list, name); });
    if (const auto name = keys.ask("name"); name && !std::get<std::string>(*name).empty()) {
      const Item renamed{kind, std::get<std::string>(*name)};
      ui.edit([item, renamed](Scene& next) { rename(next, item, renamed.name); });
      ui.controls.select({renamed});
    }
    draw_keys(ui, *found, keys);
    ImGui::PopID();
  });
}

} // namespace eddyline
