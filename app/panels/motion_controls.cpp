// The controls for how a body or a group moves.
#include "app/panels/key_editor.hpp"
#include "app/panels/panels.hpp"
#include "app/panels/state/motion_edits.hpp"
#include "sim/scene/combinations.hpp"

namespace eddyline {
namespace {

using namespace widgets;

template <class Axes>
KeyEditor editor_of(Ui& ui, const Item& item, const Mobility& now, Axes Mobility::* table) {
  return {ui, now.*table, [item, table](Scene& next) {
            Mobility* found = find_mobility(next, item);
            return found != nullptr ? &(found->*table) : nullptr;
          }};
}

void draw_free_axes(Ui& ui, const Item& item, const Mobility& now) {
  label("Free");
  for (int axis = 0; axis < kAxes; ++axis) {
    About about(key_at("motion.free"), kAxisNames[axis]);
    about.id += fmt::format(".{}", kAxisNames[axis]);
    ImGui::SameLine();
    if (const auto on = check(about, now.free[axis])) {
      ui.edit([item, axis, on](Scene& next) { set_free(next, item, axis, *on); });
    }
  }
}

void draw_mass(Ui& ui, const Item& item, const Mobility& now) {
  KeyEditor keys(ui, now, [item](Scene& next) { return find_mobility(next, item); });
  const std::vector<MovingUnit> units = moving_units(ui.scene);
  const auto unit = std::ranges::find(units, &now, &MovingUnit::mobility);
  if (unit == units.end()) {
    return;
  }
  const double depth = ui.scene.domain.depth;
  for (const auto& [name, usual] :
       {std::pair{"density", unit->mass / unit->bulk.area}, {"mass", unit->mass * depth}}) {
    if (const std::optional<KeyValue> value = keys.ask(name, {{}, usual})) {
      ui.edit([item, value, &key = key_at(fmt::format("motion.{}", name))](Scene& next) {
        if (Mobility* found = find_mobility(next, item)) {
          found->density = found->mass = std::nullopt;
          key.set(*found, *value);
        }
      });
    }
  }
  if (now.free[kAngle]) {
    keys.draw("inertia", {{}, unit->inertia * depth});
  }
}

} // namespace

void draw_motion_controls(Ui& ui, const Item& item) {
  const Mobility& now = *find_mobility(ui.scene, item);
  {
    About about("Motion", "Whether it stays, follows a set path, or is moved by the flow");
    const Refusal refusal(refusal_of(ui.scene, Capability::moving_bodies), about.help);
    if (const auto kind = buttons(about, std::size_t(kind_of(now)), kNames<MotionKind>, 2);
        kind && MotionKind(*kind) != kind_of(now)) {
      ui.edit([item, kind](Scene& next) { set_motion(next, item, MotionKind(*kind)); });
    }
  }
  if (refusal_of(ui.scene, Capability::moving_bodies).empty() &&
      button("Pin it",
             "Let it only turn, about its pivot. Drag the pivot to where the pin should be")) {
    ui.edit([item](Scene& next) { pin(next, item); });
    ui.controls.tool = Tool::select;
  }
  if (!now.moves()) {
    return;
  }
  draw_free_axes(ui, item, now);
  KeyEditor path = editor_of(ui, item, now, &Mobility::move);
  KeyEditor springs = editor_of(ui, item, now, &Mobility::spring);
  KeyEditor dampers = editor_of(ui, item, now, &Mobility::damping);
  for (int axis = 0; axis < kAxes; ++axis) {
    const std::string_view name = kAxisNames[axis];
    const std::string none = "none";
    if (now.free[axis]) {
      springs.draw(name, {fmt::format("Spring {}", name), none});
      dampers.draw(name, {fmt::format("Damper {}", name), none});
    } else {
      path.draw(name, {fmt::format("Path {}", name), none});
    }
  }
  if (now.is_free()) {
    draw_mass(ui, item, now);
    draw_gravity(ui);
  }
}

} // namespace eddyline
