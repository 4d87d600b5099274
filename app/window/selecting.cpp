#include "app/window/selecting.hpp"

#include "app/panels/state/handles.hpp"

namespace eddyline {

SelectDrag::SelectDrag(Vec2 at, bool adds, const Canvas& canvas, const Scene& scene,
                       const Poses& poses, Controls& controls)
    : held_(std::make_shared<const Scene>(scene)), selection_(controls.selection), pressed_(at),
      start_(canvas.to_world(at)) {
  prune(selection_, scene);
  if (adds || selection_.empty() || !take_handle(at, canvas)) {
    const std::optional<Item> at_present =
        poses.empty() ? std::nullopt : item_at(posed(scene, poses), canvas, at);
    const std::optional<Item> hit = at_present ? at_present : item_at(scene, canvas, at);
    const Body* body =
        hit && hit->kind == ItemKind::body ? find_named(scene.bodies, hit->name) : nullptr;
    // The first click on a body of a group takes the group, and the second takes the body.
    const std::optional<Item> whole =
        body != nullptr && !body->group.empty() && !selection_.contains(*hit)
            ? Item{ItemKind::group, body->group}
            : hit;
    if (!whole) {
      holds_ = Hold::box;
      selection_ = adds ? selection_ : Selection{};
    } else if (adds) {
      holds_ = Hold::nothing;
      if (selection_.erase(*whole) == 0) {
        selection_.insert(*whole);
      }
    } else if (selection_.contains(*whole)) {
      on_click_ = selection_.size() == 1 ? hit : whole;
    } else {
      selection_ = {*whole};
    }
    if (at_present && body != nullptr && !adds && !controls.paused && poses.contains(body->name) &&
        mobility_of(scene, *body).is_free()) {
      holds_ = Hold::nothing;
      pull_ = {body->name, poses.at(body->name).undo(start_), start_};
    }
  }
  controls.select(selection_);
  if (!selection_.empty()) {
    motion_.pivot = pivot_of(scene, selection_);
    controls.tab = Tab::objects;
  }
}

bool SelectDrag::take_handle(Vec2 at, const Canvas& canvas) {
  const Handles handles(*held_, selection_, canvas);
  const auto is_near = [&](std::optional<Vec2> handle) {
    return handle && length(at - *handle) < handles.reach;
  };
  if (const auto point = std::ranges::find_if(handles.points, is_near);
      point != handles.points.end()) {
    holds_ = Hold::point;
    point_ = point - handles.points.begin();
  } else if (is_near(handles.turn) || is_near(handles.scale)) {
    holds_ = is_near(handles.turn) ? Hold::turn : Hold::scale;
  }
  return holds_ != Hold::move;
}

Edit SelectDrag::move(Vec2 at, Vec2 world, const Canvas& canvas, Controls& controls) {
  moved_ = moved_ || length(at - pressed_) > 3;
  if (!moved_ || holds_ == Hold::nothing) {
    return {};
  }
  const auto snapped = [&](Vec2 point) { return controls.snap ? canvas.snapped(point) : point; };
  const Vec2 from = start_ - motion_.pivot;
  const Vec2 to = canvas.to_world(at) - motion_.pivot;
  switch (holds_) {
  case Hold::box:
    controls.box.emplace().include(start_);
    controls.box->include(world);
    return {};
  case Hold::point:
    return [item = *selection_.begin(), index = point_, place = snapped(world)](Scene& next) {
      move_point(next, item, index, place);
    };
  case Hold::move:
    motion_.shift = snapped(motion_.pivot + to - from) - motion_.pivot;
    break;
  case Hold::turn: {
    const double step = controls.snap ? 5 : 0.1;
    motion_.degrees =
        step * std::round(to_degrees(std::atan2(cross(from, to), dot(from, to))) / step);
    break;
  }
  default:
    motion_.scale = std::max(dot(to, from) / dot(from, from), 0.05);
    motion_.scale = controls.snap ? std::round(20 * motion_.scale) / 20 : motion_.scale;
  }
  return [held = held_, selection = selection_, motion = motion_](Scene& next) {
    for_each_list([&](ItemKind /*kind*/, auto list) { next.*list = (*held).*list; });
    eddyline::move(next, selection, motion);
  };
}

void SelectDrag::release(Controls& controls) const {
  if (const std::optional<Box> box = std::exchange(controls.box, {})) {
    Selection inside = items_in(*held_, *box);
    inside.insert(selection_.begin(), selection_.end());
    controls.tab = inside.empty() ? controls.tab : Tab::objects;
    controls.select(std::move(inside));
  } else if (!moved_ && on_click_) {
    controls.select({*on_click_});
  }
}

} // namespace eddyline
