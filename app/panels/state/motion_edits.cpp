#include "app/panels/state/motion_edits.hpp"

#include "sim/bodies/sites.hpp"
#include "sim/lattice/layout.hpp"
#include "sim/scene/driving.hpp"
#include "sim/scene/moving.hpp"
#include "sim/scene/surface.hpp"

#include <fmt/format.h>

namespace eddyline {
namespace {

/// The swing of a new path or spring has about the Strouhal number of a wake, so the two meet.
constexpr double kUsualStrouhal = 0.17;

double to_three_digits(double value) { return rounded(value, 1e3 * std::abs(value)); }

void make_way(Scene& scene) {
  update_derived(scene);
  if (has_moving_bodies(scene) && (any_body_roams(scene) || !level_of_motion(scene))) {
    scene.refinements.clear();
    for (Body& body : scene.bodies) {
      body.refine = body.refine ? std::optional(0) : std::nullopt;
      body.refine_chosen = false;
    }
  }
}

} // namespace

MotionKind kind_of(const Mobility& mobility) {
  if (mobility.is_free()) {
    return mobility.spring.any() ? MotionKind::spring : MotionKind::free;
  }
  return mobility.moves() ? MotionKind::driven : MotionKind::fixed;
}

void set_motion(Scene& scene, const Item& item, MotionKind kind) {
  Mobility* mobility = find_mobility(scene, item);
  if (mobility == nullptr) {
    return;
  }
  *mobility = {.density = mobility->density, .mass = mobility->mass, .inertia = mobility->inertia};
  const Vec2 bounds = bounds_of(scene, {item}).size();
  const double size = std::max(bounds.x, bounds.y);
  const double rate = 2 * std::numbers::pi * kUsualStrouhal * scene.reference.speed / size;
  const int across = runs_along_y(scene) ? 0 : 1;
  if (kind == MotionKind::driven) {
    mobility->move[across] = Signal::from_formula(
        fmt::format("{:g} * sin({:g} * t)", to_three_digits(0.4 * size), to_three_digits(rate)));
  } else if (kind == MotionKind::free) {
    mobility->free = {true, true, true};
  } else if (kind == MotionKind::spring) {
    mobility->free[across] = true;
    update_derived(scene);
    const std::vector<MovingUnit> units = moving_units(scene);
    const double mass = std::ranges::find(units, mobility, &MovingUnit::mobility)->mass +
                        (scene.fluid.density * size * size * std::numbers::pi / 4);
    mobility->spring[across] = to_three_digits(mass * scene.domain.depth * rate * rate);
  }
  make_way(scene);
}

void set_free(Scene& scene, const Item& item, int axis, bool free) {
  if (Mobility* mobility = find_mobility(scene, item)) {
    mobility->free[axis] = free;
    mobility->move[axis].reset();
    mobility->spring[axis] = mobility->damping[axis] = std::nullopt;
    make_way(scene);
  }
}

void pin(Scene& scene, const Item& item) {
  set_motion(scene, item, MotionKind::fixed);
  if (Body* body = item.kind == ItemKind::body ? find_named(scene.bodies, item.name) : nullptr;
      body != nullptr && !body->pivot) {
    const Vec2 middle = bounds_of(*body).center();
    const double far = 1e3 * length(scene.domain.size);
    const int from = std::max(main_stream(scene).from, 0);
    const Vec2 upstream = (is_upright(from) ? Vec2{far, 0} : Vec2{0, far}) * -inward_sign(from);
    const Vec2 nose = nearest_on(surface_of(*body), middle + upstream).at;
    body->pivot = rounded(body->group_turn.inverse().apply(nose + ((middle - nose) * 0.2)),
                          length(scene.domain.size));
  }
  if (Group* group = item.kind == ItemKind::group ? find_named(scene.groups, item.name) : nullptr) {
    group->pivot = pivot_of(scene, {item});
  }
  set_free(scene, item, kAngle, true);
}

} // namespace eddyline
