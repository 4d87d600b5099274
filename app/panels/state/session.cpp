#include "app/panels/state/session.hpp"

#include "app/panels/state/heat_edits.hpp"
#include "app/panels/state/opening_edits.hpp"
#include "app/panels/state/setup_edits.hpp"
#include "render/palette.hpp"
#include "sim/bodies/sites.hpp"
#include "sim/scene/driving.hpp"
#include "sim/scene/groups.hpp"
#include "sim/scene/outline.hpp"
#include "sim/scene/placement.hpp"
#include "sim/scene/validate.hpp"

namespace eddyline {
namespace {

/// If the shown field is no longer solved for, averaged or carried, shows a lattice field instead.
void give_up_unmade_field(Scene& scene) {
  Scene fed;
  fed.poisson = scene.poisson;
  fed.run = scene.run;
  fed.view.field = scene.view.field;
  feed_view(fed);
  if ((fed.heat && !scene.heat) || (fed.dye && !scene.dye) ||
      (scene.view.field == field_named("phase") && !scene.second_fluid)) {
    scene.view.field = Scene::View{}.field;
  } else if (fed.poisson != scene.poisson || fed.run != scene.run) {
    scene.view.field =
        is_averaged(source_of(scene.view.field)) ? field_named("speed") : field_named("pressure");
  }
}

/// The groups' turns and the ports' sites need valid shapes.
void follow_shapes(const Scene& before, Scene& scene) {
  if (!scene.groups.empty() || !before.openings.empty() || has_measured_ports(scene) ||
      !std::ranges::all_of(scene.bodies, &std::string::empty, &Body::group)) {
    validate_bodies(scene);
    update_groups(scene);
  }
  follow_ports(before, scene);
  if (has_measured_ports(scene)) {
    validate(scene);
  }
  update_derived(scene);
}

/// A body whose keys are typed takes its cuts along, as one that is dragged does.
void follow_cuts(const Scene& before, Scene& next) {
  for (std::size_t i = 0; i < std::min(before.bodies.size(), next.bodies.size()); ++i) {
    if (const Body& was = before.bodies[i];
        was.name == next.bodies[i].name && was.cuts == next.bodies[i].cuts) {
      carry_cuts(was.shape, next.bodies[i]);
    }
  }
}

/// The body that the reference length comes from. A painted one gives none.
const Body* reference_body(const Scene& scene) {
  const auto found = std::ranges::find_if(
      scene.bodies, [](const Body& body) { return !body.inverted && !is_eraser(body); });
  return found != scene.bodies.end() && !std::holds_alternative<Stroke>(found->shape) ? &*found
                                                                                      : nullptr;
}

/// A measure of a shape's size that a turn does not change.
double extent_of(const Shape& shape) {
  const Outline outline = outline_of(shape);
  double area = outline.capsules.empty() ? 0 : std::pow(outline.capsules[0].radius, 2);
  for (const Ring& ring : outline.rings) {
    area += std::abs(area_of(ring));
  }
  return area;
}

} // namespace

/// A new field gets the averages or the solve that it needs, and the range that it last had.
void Session::follow_field(Scene& next) {
  const Scene::View& shown = current_.scene.view;
  if (next.view.field != shown.field) {
    feed_view(next);
  }
  give_up_unmade_field(next);
  if (next.view.field == shown.field || next.view.range != shown.range) {
    return;
  }
  ranges_.erase(shown.field);
  if (shown.range) {
    ranges_[shown.field] = {*shown.range, usual_color_range(current_.scene)};
  }
  const auto kept = ranges_.find(next.view.field);
  next.view.range =
      kept != ranges_.end()
          ? std::optional(kept->second.given * (usual_color_range(next) / kept->second.usual))
          : std::nullopt;
}

void Session::end_gesture() {
  if (!std::exchange(in_gesture_, false) || past_.back().jump.take) {
    return;
  }
  const Scene& before = past_.back().scene;
  if (has_measured_ports(scene()) && is_internal(scene())) {
    if (Scene next = scene(); follow_inlets(next, before)) {
      accept_(next);
      current_.scene = std::move(next);
    }
    return;
  }
  const Body* was = reference_body(before);
  const Body* now = reference_body(scene());
  if (now == nullptr || scene().reference.length_given ||
      scene().reference.length != before.reference.length ||
      (was != nullptr && std::abs((extent_of(now->shape) / extent_of(was->shape)) - 1) < 1e-3)) {
    return;
  }
  Scene next = scene();
  next.reference.length = natural_length(now->shape, runs_along_y(next));
  if (next.reference.length > 0) {
    accept_(next);
    current_.scene = std::move(next);
  }
}

void Session::edit(const Edit& change) {
  Scene next = current_.scene;
  change(next);
  follow_scalars(current_.scene, next);
  follow_field(next);
  follow_cuts(current_.scene, next);
  follow_shapes(current_.scene, next);
  if (next == current_.scene) {
    return;
  }
  accept_(next);
  current_.scene.view = next.view;
  if (saved_) {
    saved_->view = next.view;
  }
  if (!in_gesture_ && next != current_.scene) {
    remember();
    in_gesture_ = true;
  }
  current_.scene = std::move(next);
}

void Session::jump_to(Scene scene, Jump back) {
  scene.view = current_.scene.view;
  feed_view(scene);
  if (back.take) {
    remember(std::move(back));
    in_gesture_ = true;
  }
  accept_(scene);
  current_.scene = std::move(scene);
}

void Session::open(NamedScene document) {
  accept_(document.scene);
  remember();
  current_ = std::move(document);
  saved_ = current_.scene;
  in_gesture_ = false;
  ranges_.clear();
}

void Session::save_as(const std::filesystem::path& file) {
  const auto text = std::make_shared<const std::string>(
      save_scene(current_.scene, file, current_.text ? *current_.text : ""));
  saved_ = current_.scene;
  // The undo and redo states of this document also take the new file name.
  for (std::deque<Step>* history : {&past_, &future_}) {
    for (NamedScene& state : *history) {
      if (state.name == current_.name && state.file == current_.file) {
        state.name = file.stem().string();
        state.file = file;
        state.text = text;
      }
    }
  }
  current_.name = file.stem().string();
  current_.file = file;
  current_.text = text;
}

void Session::remember(Jump back) {
  past_.push_back({current_, std::move(back)});
  if (past_.size() > kUndoSteps) {
    past_.pop_front();
  }
  future_.clear();
}

void Session::travel(std::deque<Step>& from, std::deque<Step>& to) {
  if (from.empty()) {
    return;
  }
  Step& next = from.back();
  if (next.name == current_.name) {
    next.scene.view = current_.scene.view;
    follow_field(next.scene);
  }
  Jump back = next.jump.take ? next.jump.take() : Jump{};
  accept_(next.scene);
  if (saved_ && next.name == current_.name) {
    saved_->view = next.scene.view;
  }
  to.push_back({std::exchange(current_, std::move(next)), std::move(back)});
  from.pop_back();
  in_gesture_ = false;
}

} // namespace eddyline
