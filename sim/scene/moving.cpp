#include "sim/scene/moving.hpp"

#include "sim/scene/driving.hpp"
#include "sim/scene/groups.hpp"
#include "sim/scene/two_fluids.hpp"

namespace eddyline {
namespace {

/// Over the fluid's, for a body that gives neither a density nor a mass.
constexpr double kUsualDensity = 2;

MovingUnit measured(const Scene& scene, MovingUnit unit) {
  for (const std::size_t index : unit.bodies) {
    const Body& body = scene.bodies[index];
    unit.bounds.include(bounds_of(body));
    unit.reach = std::max(unit.reach, reach_of(body, unit.pivot));
    unit.bulk.add(body.bulk);
  }
  const Mobility& given = *unit.mobility;
  const double area = std::max(unit.bulk.area, 1e-6 * unit.size() * unit.size());
  unit.mass = given.mass ? *given.mass / scene.domain.depth
                         : given.density.value_or(kUsualDensity * scene.fluid.density) * area;
  unit.inertia =
      given.inertia ? *given.inertia / scene.domain.depth : unit.mass * unit.bulk.polar / area;
  return unit;
}

/// Its weight less its buoyancy, for a metre of depth, along the axes on which it is free.
Vec2 net_weight(const Scene& scene, const MovingUnit& unit) {
  const Vec2 weight = peak_weight(scene) * (unit.mass - (scene.fluid.density * unit.bulk.area));
  const auto& free = unit.mobility->free;
  const Vec2 arm = unit.bulk.centroid - unit.pivot;
  const bool swings = free[kAngle] && length(arm) > 1e-3 * unit.size();
  return {free[0] || swings ? weight.x : 0, free[1] || swings ? weight.y : 0};
}

/// How far from where it is drawn a unit is likely to go along x or y: the least and the most.
Vec2 travel_of(const Scene& scene, const MovingUnit& unit, int axis) {
  const Mobility& mobility = *unit.mobility;
  if (!mobility.free[axis]) {
    const SignalSummary path = scene.summary(mobility.move[axis].value_or(0));
    return {std::min(path.least, 0.0), std::max(path.most, 0.0)};
  }
  // A wake swings a body by about its own size. A steady drag or weight stretches the spring too.
  const bool streamwise = runs_along_y(scene) == (axis == 1);
  const double force = (2 * length(net_weight(scene, unit))) +
                       (streamwise ? scene.pressure_scale() * unit.size() : 0);
  const double stiffness = mobility.spring[axis].value_or(0) / scene.domain.depth;
  const double far = stiffness > 0 ? unit.size() + (force / stiffness) : Box::kFar;
  return {-far, far};
}

/// How far a unit with a net weight can fall or rise: as a pendulum, on its springs, or freely.
double drop_of(const Scene& scene, const MovingUnit& unit) {
  const Mobility& mobility = *unit.mobility;
  const Vec2 weight = net_weight(scene, unit);
  const Vec2 arm = unit.bulk.centroid - unit.pivot;
  double drop = mobility.free[kAngle] ? length(arm) - (dot(arm, weight) / length(weight)) : 0;
  for (int axis = 0; axis < kAngle; ++axis) {
    if (const double force = std::abs(axis == 0 ? weight.x : weight.y);
        mobility.free[axis] && force > 0) {
      drop += force * scene.domain.depth / mobility.spring[axis].value_or(0);
    }
  }
  return std::clamp(drop, 0.0, height_of_domain(scene));
}

template <class Slope> double fastest_point(const MovingUnit& unit, const Slope& slope) {
  const auto along = [&](int axis) { return slope(unit.mobility->move[axis].value_or(0)); };
  return std::hypot(along(0), along(1)) + (to_radians(along(kAngle)) * unit.reach);
}

} // namespace

std::vector<MovingUnit> moving_units(const Scene& scene) {
  std::vector<MovingUnit> units;
  if (!has_moving_bodies(scene)) {
    return units;
  }
  for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
    if (const Body& body = scene.bodies[i]; body.mobility.moves()) {
      units.push_back(measured(scene, {&body.mobility, "body." + body.name, {i}, pivot_of(body)}));
    }
  }
  const std::vector<GroupMembers> members = members_of_groups(scene);
  for (std::size_t i = 0; i < members.size(); ++i) {
    if (const Group& group = scene.groups[i]; group.mobility.moves()) {
      units.push_back(measured(
          scene, {&group.mobility, "group." + group.name, members[i].bodies, members[i].pivot}));
    }
  }
  return units;
}

const Mobility& mobility_of(const Scene& scene, const Body& body) {
  return body.carried ? std::ranges::find(scene.groups, body.group, &Group::name)->mobility
                      : body.mobility;
}

double path_speed(const Scene& scene, const MovingUnit& unit) {
  return fastest_point(unit, [&](const Signal& path) { return scene.summary(path).steepest; });
}

double path_speed(const Scene& scene, const MovingUnit& unit, double time) {
  const double step = 1e-7 * scene.horizon();
  return fastest_point(unit, [&](const Signal& path) {
    const double middle = path.at(time + step);
    return std::min(std::abs(middle - path.at(time)),
                    std::abs(path.at(time + (2 * step)) - middle)) /
           step;
  });
}

double settling_speed(const Scene& scene) {
  double fastest = 0;
  if (peak_weight(scene) == Vec2{}) {
    return 0;
  }
  for (const MovingUnit& unit : moving_units(scene)) {
    const double weight = length(net_weight(scene, unit));
    const double rho = scene.fluid.density;
    const double height = weight > 0 ? drop_of(scene, unit) : 0;
    // A drag coefficient of 1; a free fall with the added mass; and the drag of a creeping flow.
    const double speed =
        std::min({std::sqrt(2 * weight / (rho * unit.size())),
                  std::sqrt(2 * height * weight / (unit.mass + (rho * unit.bulk.area))),
                  scene.fluid.viscosity ? weight / (4 * rho * *scene.fluid.viscosity) : Box::kFar});
    fastest = std::max(fastest, speed);
  }
  return fastest;
}

Swinging swinging_of(const Scene& scene) {
  const auto is_held = [](const auto& each) {
    const Mobility& own = each.mobility;
    return own.spring.any() || (own.free[kAngle] && !(own.free[0] && own.free[1]));
  };
  Swinging most;
  if (std::ranges::none_of(scene.bodies, is_held) && std::ranges::none_of(scene.groups, is_held)) {
    return most;
  }
  for (const MovingUnit& unit : moving_units(scene)) {
    const Mobility& mobility = *unit.mobility;
    const double weight = length(net_weight(scene, unit));
    const double arm = length(unit.bulk.centroid - unit.pivot);
    const double mass = unit.mass + (scene.fluid.density * unit.bulk.area); // With the added mass.
    const double inertia =
        unit.inertia + (scene.fluid.density * unit.bulk.polar) + (mass * arm * arm);
    for (int axis = 0; axis < kAxes; ++axis) {
      const double spring = mobility.spring[axis].value_or(0) / scene.domain.depth;
      const double squared = axis == kAngle ? (spring + (weight * arm)) / inertia : spring / mass;
      if (mobility.free[axis] && squared > 0) {
        most.rate = std::max(most.rate, std::sqrt(squared));
        most.released = std::max(most.released, weight > 0 ? std::sqrt(squared) * unit.size() : 0);
      }
    }
  }
  return most;
}

Box range_of_motion(const Scene& scene) {
  const Box domain{{}, scene.domain.size};
  Box range;
  for (const MovingUnit& unit : moving_units(scene)) {
    Box own = unit.bounds;
    if (unit.mobility->free[kAngle] || unit.mobility->move.angle) {
      own.include(unit.pivot, unit.reach);
    }
    const Vec2 x = travel_of(scene, unit, 0);
    const Vec2 y = travel_of(scene, unit, 1);
    own = {own.low + Vec2{x.x, y.x}, own.high + Vec2{x.y, y.y}};
    const Vec2 periods = periods_of(scene);
    if (periods.x > 0 && (own.low.x < 0 || own.high.x > periods.x)) {
      own.include(Box{{0, own.low.y}, {periods.x, own.high.y}});
    }
    if (periods.y > 0 && (own.low.y < 0 || own.high.y > periods.y)) {
      own.include(Box{{own.low.x, 0}, {own.high.x, periods.y}});
    }
    range.include(Box{domain.nearest(own.low), domain.nearest(own.high)});
  }
  return range;
}

bool any_body_roams(const Scene& scene) {
  return std::ranges::any_of(moving_units(scene), [&](const MovingUnit& unit) {
    return !std::isfinite(travel_of(scene, unit, 0).y + travel_of(scene, unit, 1).y);
  });
}

Scene posed(Scene scene, const Poses& poses) {
  for (Body& body : scene.bodies) {
    if (const auto found = poses.find(body.name); found != poses.end() && is_moving(body)) {
      body = moved(std::move(body), found->second);
    }
    body.mobility = {};
    body.carried = false;
  }
  for (Group& group : scene.groups) {
    group.mobility = {};
  }
  return scene;
}

} // namespace eddyline
