#include "sim/run/block_settings.hpp"

#include "sim/core/error.hpp"
#include "sim/run/motion.hpp"
#include "sim/run/scalar_settings.hpp"
#include "sim/run/two_fluid_settings.hpp"
#include "sim/scene/outline.hpp"

namespace eddyline {
namespace {

/// The limit for the surface of a dragged body, and for stirring, in cells a step.
constexpr double kFastestPointer = 0.1;

/// Just downstream of that body, in metres. A wake is most sensitive there.
Vec2 wake_of_first_body(const Scene& scene) {
  if (scene.bodies.empty()) {
    return scene.domain.size / 2;
  }
  const int upstream = std::max(main_stream(scene).from, 0);
  const double behind = 1.5 * scene.reference.length * inward_sign(upstream);
  return pivot_of(scene.bodies.front()) +
         (is_upright(upstream) ? Vec2{behind, 0} : Vec2{0, behind});
}

/// The potential flow is solved for only in the domain. The open air must start with its far field,
/// or the step between the two would send a sound wave to the bodies.
void add_dipoles(const Scene& scene, InitialFlow& flow) {
  const auto across = [&](Vec2 v) { return is_upright(flow.inlet) ? v.y : v.x; };
  std::vector<Dipole> dipoles;
  for (const Body& body : scene.bodies) {
    const Box box = bounds_of(body);
    const Box domain{{}, scene.domain.size};
    if (is_eraser(body) || is_porous(body) || body.inverted ||
        !domain.overlaps({box.center(), box.center()}) || box.size().x > domain.high.x ||
        box.size().y > domain.high.y) {
      continue;
    }
    // That of the ellipse in the body's bounds.
    const Vec2 size = box.size() / scene.cell_size();
    const double radius = std::sqrt(across(size) * (size.x + size.y) / 8);
    dipoles.push_back({to_cells(box.center(), scene.cell_size()), radius});
    for (const int side : {flow.inlet ^ 2, flow.inlet ^ 3}) {
      if (!scene.is_far(side)) { // A ground mirrors the body.
        const double gap = across(domain.high * (side % 2)) - across(box.center());
        const Vec2 image =
            box.center() + ((is_upright(side) ? Vec2{1, 0} : Vec2{0, 1}) * (2 * gap));
        dipoles.push_back({to_cells(image, scene.cell_size()), radius});
      }
    }
  }
  std::ranges::stable_sort(dipoles, std::greater<>(), &Dipole::radius);
  std::copy_n(dipoles.begin(), std::min(dipoles.size(), flow.dipoles.size()), flow.dipoles.begin());
}

void add_body(const Scene& scene, const PlacedBody& placed, const Body& body,
              const Progress& progress, const Drag& drag, const LevelLayout& level,
              BlockSettings& settings) {
  const Units units = Units(scene, progress.time_step).at_depth(level.depth);
  BoundaryTable& table = settings.boundaries;
  BodyMotion<double>& motion = table.bodies[placed.slot];
  motion = {placed.pivot.x, placed.pivot.y, placed.middle.x, placed.middle.y};
  if (is_porous(body)) {
    constexpr double kSolid = 1e9; // Its square fits in FP32.
    const BedResistance bed = resistance_of(scene, body);
    motion.darcy = std::min(bed.viscous * scene.viscosity() * units.time(), kSolid);
    motion.forchheimer = std::min(bed.inertial * units.length(), kSolid);
    motion.solid_fraction = body.solid_fraction;
  }
  if (const auto found = progress.seepage.find(body.name); found != progress.seepage.end()) {
    motion.seepage = found->second / units.speed();
  }
  double turn = 0;
  if (const auto dragged = drag.bodies.find(body.name); dragged != drag.bodies.end()) {
    const double fastest_turn = kFastestPointer * units.length() / reach_of(body);
    turn = std::clamp(dragged->second.turn * units.time(), -fastest_turn, fastest_turn);
    settings.uncovered_velocity = pointer_velocity(dragged->second.velocity, units);
    motion.ux += settings.uncovered_velocity.x;
    motion.uy += settings.uncovered_velocity.y;
  }
  const Ramped spin = progress.forcing.of_spin(body);
  if (spin.from != 0 || spin.to != 0 || turn != 0 || body.spin.is_timed()) {
    const double unit = units.of(Dimension::rate);
    motion.spin_column = static_cast<int>(table.columns.size());
    RuleValue& value =
        table.columns.emplace_back(Ramped{(spin.from / unit) + turn, (spin.to / unit) + turn});
    if (body.spin.is_timed()) {
      value.timed = by_step(
          [own = body.spin, added = turn * unit](double time) { return own.at(time) + added; },
          progress, level, unit);
    }
  }
}

BlockSettings block_settings(const Scene& scene, const Progress& progress, const Drag& drag,
                             const LevelLayout& level, const Geometry& geometry,
                             const Inlets& inlets) {
  const Units units = Units(scene, progress.time_step).at_depth(level.depth);
  const Regime regime = regime_of(scene, progress.passage, progress.seen, level.depth);
  const BulkForcing bulk = bulk_forcing(scene, progress, level);
  BlockSettings settings{.step = level.step_at(progress.steps),
                         .collision = regime.collision,
                         .tau = units.tau(scene.viscosity()),
                         .eddy = regime.eddy,
                         .viscous_rules = regime.viscous_rules,
                         .bulk = bulk,
                         .magnitude = magnitude_of(scene, progress),
                         .boundaries = port_table(scene, progress, level, inlets, bulk),
                         .uncovered_velocity = {}};
  for (int side = 0; side < kSides; ++side) {
    settings.upstream[side] = scene.edges[side].type == EdgeType::inlet;
  }
  settings.boundaries.bodies.resize(geometry.slot_count());
  for (std::size_t i = 0; i < geometry.body_count(); ++i) {
    add_body(scene, geometry.body(i), scene.bodies[i], progress, drag, level, settings);
  }
  return settings;
}

} // namespace

Levels::SettingsOf level_settings(const Scene& scene, const Progress& progress, const Drag& drag) {
  const std::optional<LevelLayout> moving =
      has_moving_bodies(scene) ? level_of_motion(scene) : std::nullopt;
  if (!moving && has_moving_bodies(scene)) {
    throw InputError("moving bodies must stay within one level, but finer cells cover only a part "
                     "of where they can go: remove those cells, or widen them");
  }
  return [&, moving](const LevelLayout& level, const Geometry& geometry, const Inlets& inlets,
                     const Geometry& domain) {
    BlockSettings settings = block_settings(scene, progress, drag, level, geometry, inlets);
    add_scalars(scene, progress, level, geometry, domain, settings);
    add_fluids(scene, progress, geometry, settings);
    if (level == moving) {
      add_motion(scene, progress, drag, level, geometry, settings);
    }
    return settings;
  };
}

double magnitude_of(const Scene& scene, const Progress& progress) {
  const Units units(scene, progress.time_step);
  const double speed = std::max(expected_speed(scene, progress.passage), progress.seen.speed);
  const StillDensity still = still_density(still_pressure(scene, 0), units);
  const double of_flow =
      scene.second_fluid ? 1 : std::clamp(0x1p16 * speed / units.speed(), 1e-60, 1.0);
  const double of_still = std::abs(still.at_origin) + (std::abs(still.slope.x) * scene.domain.nx) +
                          (std::abs(still.slope.y) * scene.domain.ny);
  return std::exp2(std::ceil(std::log2(std::max(of_flow, of_still))));
}

Vec2 pointer_velocity(Vec2 velocity, const Units& units) {
  const Vec2 wanted = velocity / units.speed();
  return wanted * (kFastestPointer / std::max(length(wanted), kFastestPointer));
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
    flow.inlet_speed = flow.inlet >= 0 ? inflow_of(scene, flow.inlet).at(0) / units.speed() : 0;
    flow.profiled = flow.inlet >= 0 && scene.edges[flow.inlet].profile != Profile::uniform;
    flow.drift = FarStream(scene).at(0) / units.speed();
    if (start == Start::potential && flow.inlet >= 0 &&
        (scene.is_far(flow.inlet ^ 2) || scene.is_far(flow.inlet ^ 3)) &&
        scene.is_far(flow.inlet)) {
      add_dipoles(scene, flow);
    }
    if (flow.inlet < 0 && (start == Start::uniform || (through && scene.run.start))) {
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

Stir wake_disturbance(const Scene& scene, const Units& units) {
  const double push = 3e-3 * scene.reference.speed / units.speed();
  return {to_cells(wake_of_first_body(scene), scene.cell_size()),
          std::max(scene.reference.length / 2 / scene.cell_size(), 3.0),
          runs_along_y(scene) ? Vec2{-push, 0} : Vec2{0, push}};
}

} // namespace eddyline
