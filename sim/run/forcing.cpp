#include "sim/run/forcing.hpp"

#include "sim/scene/outline.hpp"
#include "sim/scene/driving.hpp"

namespace eddyline {
namespace {

double setting_of(const Scene& scene, int side) {
  const Edge& edge = scene.edges[side];
  const bool moves = edge.type == EdgeType::inlet || edge.type == EdgeType::wall;
  return moves ? edge.speed : excess_pressure(scene, side);
}

/// Two and a half convective times. A creeping flow, where viscosity is the quicker, needs less.
std::int64_t ramp_steps(const Scene& scene, double time_step) {
  const double convective = scene.convective_time() / time_step;
  const double needed =
      std::max(convective * scene.reynolds() * std::clamp(scene.reynolds(), 0.1, 1.0), 100.0);
  return std::llround(std::min(2.5 * std::min(convective, needed), 1e15));
}

} // namespace

Forcing Forcing::starting(const Scene& scene, bool inlets_at_speed, double time_step) {
  Forcing drive;
  for (int side = 0; side < kSides; ++side) {
    const Edge& edge = scene.edges[side];
    if (is_open(edge.type) || (edge.type == EdgeType::inlet && inlets_at_speed)) {
      drive.edges[side] = {setting_of(scene, side), setting_of(scene, side)};
    }
  }
  drive.retarget(scene, scene, 0, time_step, false);
  return drive;
}

void Forcing::retarget(const Scene& before, const Scene& after, std::int64_t step, double time_step,
                     bool rescaled) {
  const double blend = ramp.blend(step);
  bool changed = rescaled && blend < 1;
  Forcing next;
  for (int side = 0; side < kSides; ++side) {
    const bool same_type = before.edges[side].type == after.edges[side].type;
    next.edges[side] = {same_type ? edges[side].at(blend) : 0, setting_of(after, side)};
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

LatticeSettings Forcing::settings(const Scene& scene, const Geometry& geometry,
                                const Units& units) const {
  const auto in = [](Ramped<double> value, double unit) {
    return Ramped<double>{value.from / unit, value.to / unit};
  };
  LatticeSettings settings;
  settings.tau = units.tau(scene.viscosity());
  settings.force = driving_acceleration(scene) / units.acceleration();
  settings.still = still_density(scene, units);
  for (int side = 0; side < kSides; ++side) {
    const EdgeType type = scene.edges[side].type;
    settings.edges[side] = {type,
                            in(edges[side], is_open(type) ? units.pressure() : units.speed())};
  }
  settings.bodies.resize(geometry.slot_count());
  for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
    const Body& body = scene.bodies[i];
    const PlacedBody& placed = geometry.bodies()[i];
    const auto spin = spins.find(body.name);
    BodyMotion<double>& motion = settings.bodies[placed.slot];
    motion = {placed.pivot.x, placed.pivot.y, placed.middle.x, placed.middle.y,
              spin != spins.end() ? in(spin->second, 1 / units.time()) : Ramped<double>{}};
    if (is_porous(body)) {
      constexpr double kSolid = 1e9; // Its square fits in FP32.
      const BedResistance bed = resistance_of(scene, body);
      motion.darcy = std::min(bed.viscous * scene.viscosity() * units.time(), kSolid);
      motion.forchheimer = std::min(bed.inertial * units.length(), kSolid);
      motion.solid_fraction = body.solid_fraction;
      // The bed acts before the collision adds the body force, so it must allow for half of that.
      motion.ux = -settings.force.x / 2;
      motion.uy = -settings.force.y / 2;
    }
  }
  return settings;
}

StillDensity still_density(const Scene& scene, const Units& units) {
  const StillPressure still = still_pressure(scene);
  return {still.above_datum(to_metres({}, units.length())) / units.pressure(),
          still.gradient * (units.length() / units.pressure())};
}

Vec2 wake_of_first_body(const Scene& scene) {
  if (scene.bodies.empty()) {
    return scene.domain.size / 2;
  }
  const int upstream = std::max(main_stream(scene).from, 0);
  const double behind = 1.5 * scene.reference.length * inward_sign(upstream);
  return pivot_of(scene.bodies.front().shape) +
         (is_upright(upstream) ? Vec2{behind, 0} : Vec2{0, behind});
}

InitialFlow initial_flow(const Scene& scene, Start start, const Units& units) {
  const double speed = scene.reference.speed / units.speed();
  InitialFlow flow;
  if (start == Start::uniform || start == Start::potential) {
    const int end = runs_along_y(scene) ? kBottom : kLeft;
    const EdgeType type = scene.edges[end].type;
    const bool through =
        type == EdgeType::periodic || (is_open(type) && is_open(scene.edges[end + 1].type));
    flow.inlet = stream_inlet(scene);
    flow.profiled = flow.inlet >= 0 && scene.edges[flow.inlet].profile != Profile::uniform;
    if (flow.inlet < 0 && (through || start == Start::uniform)) {
      const double along = speed * inward_sign(std::max(main_stream(scene).from, 0));
      flow.drift = end == kLeft ? Vec2{along, 0} : Vec2{0, along};
    }
  } else if (start == Start::taylor_green) {
    flow.taylor_green = speed;
  } else if (start == Start::shear_layers) {
    flow.shear = speed;
    flow.shear_wavelength = scene.reference.length / units.length();
  }
  flow.eddy_center = to_cells(wake_of_first_body(scene), units.length());
  flow.eddy_radius = scene.reference.length / 2 / units.length();
  flow.eddy_speed = scene.run.disturbance * speed;
  return flow;
}

} // namespace eddyline
