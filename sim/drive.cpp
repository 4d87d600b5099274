#include "sim/drive.hpp"

#include "sim/scene/outline.hpp"

namespace eddyline {
namespace {

double setting_of(const Edge& edge) {
  if (edge.type == EdgeType::inlet || edge.type == EdgeType::wall) {
    return edge.speed;
  }
  return edge.type == EdgeType::pressure ? edge.pressure : 0;
}

/// Two and a half convective times. A creeping flow, where viscosity is the quicker, needs less.
std::int64_t ramp_steps(const Scene& scene, double time_step) {
  const double convective = scene.convective_time() / time_step;
  const double needed = std::max(convective * scene.reynolds(), 100.0);
  return std::llround(std::min(2.5 * std::min(convective, needed), 1e15));
}

} // namespace

Drive Drive::starting(const Scene& scene, bool inlets_at_speed, double time_step) {
  Drive drive;
  for (int side = 0; side < kSides; ++side) {
    const Edge& edge = scene.edges[side];
    if (edge.type == EdgeType::pressure || (edge.type == EdgeType::inlet && inlets_at_speed)) {
      drive.edges[side] = {setting_of(edge), setting_of(edge)};
    }
  }
  drive.retarget(scene, scene, 0, time_step, false);
  return drive;
}

void Drive::retarget(const Scene& before, const Scene& after, std::int64_t step, double time_step,
                     bool rescaled) {
  const double blend = ramp.blend(step);
  bool changed = rescaled && blend < 1;
  Drive next;
  for (int side = 0; side < kSides; ++side) {
    const bool same_type = before.edges[side].type == after.edges[side].type;
    next.edges[side] = {same_type ? edges[side].at(blend) : 0, setting_of(after.edges[side])};
    changed = changed || !same_type || next.edges[side].to != edges[side].to;
  }
  for (const Body& body : after.bodies) {
    const auto found = spins.find(body.name);
    const Ramped<double> spin = found != spins.end() ? found->second : Ramped<double>{};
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

LatticeSettings Drive::settings(const Scene& scene, const Geometry& geometry,
                                const Units& units) const {
  const auto in = [](Ramped<double> value, double unit) {
    return Ramped<double>{value.from / unit, value.to / unit};
  };
  LatticeSettings settings;
  settings.collision = scene.lattice.collision;
  settings.tau = units.tau(scene.viscosity());
  settings.force = scene.fluid.acceleration / units.acceleration();
  for (int side = 0; side < kSides; ++side) {
    const Edge& edge = scene.edges[side];
    settings.edges[side] = {edge.type, edge.profile,
                            in(edges[side], is_open(edge.type) ? units.pressure() : units.speed())};
  }
  settings.bodies.resize(geometry.slot_count());
  for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
    const Vec2 pivot = geometry.pivot_of(i);
    const auto spin = spins.find(scene.bodies[i].name);
    settings.bodies[geometry.slot_of(i)] = {pivot.x, pivot.y,
                                            spin != spins.end() ? in(spin->second, 1 / units.time())
                                                                : Ramped<double>{}};
    if (is_porous(scene.bodies[i])) {
      // Darcy's drag for one step. At the cap, under a thousandth of the stream gets through.
      constexpr double kMostBounce = 0.4;
      const double drag = scene.viscosity() * units.time() / permeability(scene, scene.bodies[i]);
      BodyMotion<double>& bed = settings.bodies[geometry.slot_of(i)];
      bed.bounce = std::min(drag / (2 + drag), kMostBounce);
      // The bed acts before the collision adds the body force, so it must allow for half of that.
      bed.ux = -settings.force.x / 2;
      bed.uy = -settings.force.y / 2;
    }
  }
  return settings;
}

int stream_inlet(const Scene& scene) {
  for (int side = 0; side < kSides; ++side) {
    const Edge& edge = scene.edges[side];
    const Edge& facing = scene.edges[opposite_side(side)];
    const bool drawn_off = facing.type == EdgeType::inlet && facing.speed == -edge.speed;
    if (edge.type == EdgeType::inlet && (is_open(facing.type) || drawn_off)) {
      return side;
    }
  }
  return -1;
}

InitialFlow initial_flow(const Scene& scene, Start start, const Units& units) {
  const double speed = scene.reference.speed / units.speed();
  const int inlet = stream_inlet(scene);
  InitialFlow flow;
  if (start == Start::uniform) {
    flow.inlet = inlet;
    flow.drift = inlet < 0 ? speed : 0;
  } else if (start == Start::potential) {
    const EdgeType left = scene.edges[kLeft].type;
    const bool through =
        left == EdgeType::periodic || (is_open(left) && is_open(scene.edges[kRight].type));
    flow.inlet = inlet;
    flow.drift = inlet < 0 && through ? speed : 0;
  } else if (start == Start::taylor_green) {
    flow.taylor_green = speed;
  } else if (start == Start::shear_layers) {
    flow.shear = speed;
    flow.shear_wavelength = scene.reference.length / units.length();
  }

  // The eddy stands just downstream of the first body, where a wake is most sensitive.
  Vec2 center = scene.domain.size / 2;
  if (!scene.bodies.empty()) {
    const int upstream = std::max(inlet, 0);
    const double behind = 1.5 * scene.reference.length * inward_sign(upstream);
    center = pivot_of(scene.bodies.front().shape) +
             (is_upright(upstream) ? Vec2{behind, 0} : Vec2{0, behind});
  }
  flow.eddy_center = to_cells(center, units.length());
  flow.eddy_radius = scene.reference.length / 2 / units.length();
  flow.eddy_speed = scene.run.disturbance * speed;
  return flow;
}

} // namespace eddyline
