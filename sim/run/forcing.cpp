#include "sim/run/forcing.hpp"

#include "sim/scene/driving.hpp"

namespace eddyline {
namespace {

double setting_of(const Scene& scene, int side) {
  const Edge& edge = scene.edges[side];
  const bool moves = edge.type == EdgeType::inlet || edge.type == EdgeType::wall;
  return moves ? edge.speed : excess_pressure(scene, side);
}

/// Two and a half convective times. A creeping flow needs less, because viscosity acts sooner.
std::int64_t ramp_steps(const Scene& scene, double time_step) {
  const double convective = scene.convective_time() / time_step;
  const double needed =
      std::max(convective * scene.reynolds() * std::clamp(scene.reynolds(), 0.1, 1.0), 100.0);
  return std::llround(std::min(2.5 * std::min(convective, needed), 1e15));
}

} // namespace

Forcing Forcing::starting(const Scene& scene, bool inlets_at_speed, double time_step) {
  Forcing forcing;
  for (int side = 0; side < kSides; ++side) {
    const Edge& edge = scene.edges[side];
    if (scene.has_far_edge() || is_open(edge.type) ||
        (edge.type == EdgeType::inlet && inlets_at_speed)) {
      forcing.edges[side] = {setting_of(scene, side), setting_of(scene, side)};
    }
  }
  forcing.retarget(scene, scene, 0, time_step, false);
  return forcing;
}

void Forcing::retarget(const Scene& before, const Scene& after, std::int64_t step, double time_step,
                       bool rescaled) {
  const double blend = ramp.blend(step);
  bool changed = rescaled && blend < 1;
  Forcing next;
  for (int side = 0; side < kSides; ++side) {
    const bool same_type = before.edges[side].type == after.edges[side].type;
    const double to = setting_of(after, side);
    // A ramp at a far inlet would take long to arrive. See SceneChange::gust.
    next.edges[side] = {after.has_far_edge() ? to : (same_type ? edges[side].at(blend) : 0), to};
    changed = changed || !same_type || next.edges[side].to != edges[side].to;
  }
  for (const Body& body : after.bodies) {
    const auto found = spins.find(body.name);
    const Ramped spin = found != spins.end() ? found->second : Ramped{};
    if (body.spin != 0 || spin.at(blend) != 0) {
      next.spins[body.name] = {spin.at(blend), body.spin};
    }
    changed = changed || body.spin != spin.to;
  }
  if (changed) {
    next.ramp = {step, ramp_steps(after, time_step)};
    *this = std::move(next);
  }
}

} // namespace eddyline
