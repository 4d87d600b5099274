// The edits that set a body or a group in motion.
#pragma once

#include "app/panels/state/selection.hpp"
#include "sim/scene/moving.hpp"

namespace eddyline {

enum class MotionKind : std::uint8_t { fixed, driven, spring, free };
template <>
inline constexpr auto kNames<MotionKind> = words("fixed", "driven", "on a spring", "free");

/// The point of a body, as it is drawn, that now lies at `point`.
inline Vec2 on_drawn_body(const std::string& name, Vec2 point, const Poses& poses) {
  const auto pose = poses.find(name);
  return pose != poses.end() ? pose->second.undo(point) : point;
}

MotionKind kind_of(const Mobility& mobility);

/// Null unless the item is a body or a group of the scene.
template <class AnyScene> auto* find_mobility(AnyScene& scene, const Item& item) {
  const auto in = [&](auto& list) {
    auto* found = find_named(list, item.name);
    return found != nullptr ? &found->mobility : nullptr;
  };
  return item.kind == ItemKind::group ? in(scene.groups) : in(scene.bodies);
}

// Each of these removes the finer cells that the motion would run into.
/// The values that it sets suit the body's size and the flow.
void set_motion(Scene& scene, const Item& item, MotionKind kind);
void set_free(Scene& scene, const Item& item, int axis, bool free);
/// Frees only its angle. Without a pivot of its own, it gets one near its upstream end.
void pin(Scene& scene, const Item& item);

} // namespace eddyline
