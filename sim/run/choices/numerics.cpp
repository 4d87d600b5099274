#include "sim/run/choices/numerics.hpp"

#include "sim/scene/driving.hpp"
#include "sim/scene/heat.hpp"
#include "sim/scene/moving.hpp"
#include "sim/scene/two_fluids.hpp"
#include "sim/scene/units.hpp"

namespace eddyline {
namespace {

/// The mean speed that the main inlet forces through the narrowest cross-section, or 0.
double forced_speed(const Scene& scene, const Passage& passage) {
  const Stream stream = main_stream(scene);
  double speed = 0;
  for (const int port : {stream.entry, stream.exit}) {
    speed = std::max(speed, port >= 0 ? std::abs(peak_inflow(scene, port)) : 0);
  }
  return speed * passage.contraction;
}

/// The expected range of the pressure in the lattice, divided by this density.
double expected_pressure(const Scene& scene, const Passage& passage, double density) {
  const double speed = forced_speed(scene, passage);
  double pressure = speed * ((passage.viscous * scene.viscosity()) + (passage.inertial * speed));
  const StillPressures pressures(scene);
  for (int port = 0; port < port_count(scene); ++port) {
    pressure = std::max(pressure, pressures.peak_excess(port) / density);
  }
  // In the worst case, the bodies balance the body force on all of the fluid.
  const Vec2 push = peak_acceleration(scene);
  const double held =
      (std::abs(push.x) * scene.domain.size.x) + (std::abs(push.y) * scene.domain.size.y);
  return pressure + (scene.bodies.empty() ? 0 : held);
}

/// How far sound must go to carry a change of the flow rate.
double sound_path(const Scene& scene, const Passage& passage) {
  return std::max(passage.length, runs_along_y(scene) ? scene.domain.size.y : scene.domain.size.x);
}

/// The least speed of one cell a step, in m/s, for two fluids.
double speed_for_fluids(const Scene& scene, const Passage& passage) {
  constexpr double kFastestFall = 0.1, kStiffestSurface = 0.02; // In lattice units.
  constexpr double kDensityRange = 0.02, kBubbleRange = 0.1;
  const FluidPair fluids = fluids_of(scene);
  const double heavy = fluids.heavy().density;
  const double cell = scene.cell_size();
  // The survey's pressure is that of the first fluid. It may be the other that fills the passage.
  const double density = fluids.most_dynamic_viscosity() / fluids.first.viscosity;
  const double drop = expected_pressure(scene, passage, density) * density;
  // Sound is as quick in both fluids, so a light one is soft. Its bubbles must keep their size.
  const auto [depth, radius] = passage.trapped;
  const double squeeze =
      radius > 0 ? ((heavy - fluids.light().density) * length(peak_weight(scene)) * depth) +
                       (fluids.tension / radius) + drop
                 : 0;
  return std::max({falling_speed(scene, height_of_domain(scene)) / kFastestFall,
                   std::sqrt(fluids.tension / (heavy * cell * kStiffestSurface)),
                   6 * fluids.second.viscosity / cell,
                   std::sqrt(3 * drop / (heavy * kDensityRange)),
                   std::sqrt(3 * squeeze / (fluids.light().density * kBubbleRange))});
}

/// The least speed of one cell a step, in m/s, for bodies that swing by themselves. Their velocity
/// must change often in each swing. A wake swings them at its own pace, but a weight at theirs, so
/// sound must then cross them quickly too.
double speed_for_swings(const Scene& scene) {
  constexpr double kInStep = 0.025, kLag = 0.3; // In radians.
  const Swinging swinging = swinging_of(scene);
  return std::max(swinging.rate * scene.cell_size() / kInStep,
                  swinging.released / (kLag * kSoundSpeed));
}

} // namespace

double speed_for_changes(const Scene& scene, const Passage& passage) {
  // With this lag, in radians, the lattice's compressibility changes a pressure by under 1 %.
  constexpr double kLag = 0.15;
  const double rate = timing_of(scene).rate;
  if (rate == 0) {
    return 0;
  }
  const bool piped = is_pulsed(scene) && !scene.has_far_edge();
  const double far = piped ? sound_path(scene, passage) : scene.reference.length;
  const double stored = piped ? 2 * passage.storage * scene.viscosity() : 0;
  return std::sqrt(rate * ((rate * far * far) + stored)) / (kLag * kSoundSpeed);
}

double pushed_speed(const Scene& scene, const Passage& passage) {
  const Stream stream = main_stream(scene);
  if (!stream.exists() || forced_speed(scene, passage) > 0 || !(passage.viscous > 0)) {
    return 0;
  }
  const double pressure = StillPressures(scene).peak_excess(stream.entry);
  const auto speed_of = [&](const FluidProperties& fluid) {
    const double work =
        std::abs(dot(peak_acceleration(scene), passage.reach) + (pressure / fluid.density));
    const double linear = passage.viscous * fluid.viscosity;
    const double mean =
        2 * work / (linear + std::sqrt((linear * linear) + (4 * passage.inertial * work)));
    // A laminar channel gets this fast at a Reynolds number of 1,600.
    const double most =
        std::sqrt(200 * work * passage.width / std::max(length(passage.reach), 1e-300));
    return std::min(mean * passage.peak, most);
  };
  const double first = speed_of({scene.fluid.density, scene.viscosity()});
  if (!scene.second_fluid || scene.scalars().first_is_heavier ||
      !rule_of(scene, stream.entry).second_fluid.value_or(false)) {
    return first;
  }
  // A heavier fluid comes in. Until it fills the passage, its own inertia holds it back.
  const FluidProperties second = fluids_of(scene).second;
  return std::max(speed_of(second), std::min(first, std::sqrt(2 * pressure / second.density)));
}

double expected_speed(const Scene& scene, const Passage& passage) {
  const double speed =
      std::max({fastest_drive(scene), forced_speed(scene, passage) * passage.peak,
                pushed_speed(scene, passage), buoyant_speed(scene) / 2, settling_speed(scene)});
  const bool started = scene.run.start.value_or(Start::rest) != Start::rest;
  return speed > 0 && !started ? speed : std::max(speed, scene.reference.speed);
}

double preferred_time_step(const Scene& scene, const Passage& passage) {
  constexpr double kUsualSpeed = 0.05, kFastestDrive = 0.1, kFastestFlow = 0.15; // Cells a step.
  constexpr double kSlowestSpin = 0.02, kDensityRange = 0.05;
  const double cell = scene.cell_size();
  // A step of heat or dye is stable at any speed of the lattice, up to a diffusivity of 1/8.
  const double for_diffusion = 8 *
                               std::max(scene.heat ? heat_of(scene).diffusivity : 0,
                                        scene.dye ? dye_diffusivity(scene) : 0) /
                               finest_cell_size(scene);
  if (scene.lattice.speed) {
    return std::min(*scene.lattice.speed * cell / scene.reference.speed, cell / for_diffusion);
  }
  // Nothing gets as fast as free fall.
  const double usual_speed =
      (is_buoyant(scene) || scene.second_fluid) && !is_driven(scene) ? kFastestDrive : kUsualSpeed;
  const double nu = scene.viscosity();
  // Each is a lower bound, in m/s, on the speed c of one cell per step. The sound speed squared is
  // c^2 / 3. The last bound makes the pressure build up before viscosity can shape the flow.
  const double for_tau = 6 * nu / finest_cell_size(scene);
  const double for_density =
      std::sqrt(3 * expected_pressure(scene, passage, scene.fluid.density) / kDensityRange);
  const double for_build_up =
      std::sqrt((passage.walled ? 12 : 3) * passage.storage * nu / viscous_time(scene, passage));
  // With no stream, a spinning wall's leak lowers its torque by 1.6 % of u^2 / nu in lattice units.
  const double spin = main_stream(scene).exists() ? 0 : fastest_spin(scene);
  const double for_torque =
      spin * std::min(3 * spin * finest_cell_size(scene) / nu, 1 / kSlowestSpin);
  const double usual =
      std::max({scene.reference.speed / usual_speed, fastest_drive(scene) / kFastestDrive,
                expected_speed(scene, passage) / kFastestFlow, for_tau, for_density, for_build_up,
                for_torque, for_diffusion, buoyant_speed(scene) / kFastestDrive,
                settling_speed(scene) / kUsualSpeed,
                scene.second_fluid ? speed_for_fluids(scene, passage) : 0});
  // One sudden change is soon over, and is not worth a short step for the whole run.
  const double most = usual * (timing_of(scene).period ? 1024 : 8);
  return cell / std::max(std::clamp(speed_for_changes(scene, passage), usual, most),
                         std::min(speed_for_swings(scene), 1024 * usual));
}

double conduction_time(const Scene& scene, const Passage& passage) {
  const HeatProperties heat = heat_of(scene);
  double time = passage.width * passage.width / heat.diffusivity;
  for (const Body& body : scene.bodies) {
    if (body.heat_capacity) { // The fluid's layer is taken to be a tenth of the body's thickness.
      const Vec2 size = bounds_of(body).size();
      const double thickness = std::min({size.x, size.y, length(scene.domain.size)});
      time = std::max(time, *body.heat_capacity * thickness * thickness *
                                ((1 / *body.conductivity) + (0.25 / heat.conductivity)));
    }
  }
  return time;
}

bool needs_fp64(const Scene& scene, const Passage& passage) {
  // FP32 rounds to 6e-8, so a relative change of this size per step is wrong by up to 0.3 %.
  constexpr double kSmallestChange = 2e-5;
  if (!is_driven(scene) || scene.second_fluid) {
    return false;
  }
  const double step = std::ldexp(preferred_time_step(scene, passage), -most_refinement(scene));
  const double speed = expected_speed(scene, passage);
  const double push = length(peak_acceleration(scene));
  const bool weak_force = push > 0 && push * step < kSmallestChange * speed;
  // Unless an inlet soon renews the fluid, only viscosity brings the flow to its final profile.
  const double forced = forced_speed(scene, passage);
  const bool recycled = main_stream(scene).exists() ||
                        std::ranges::count(scene.edges, EdgeType::periodic, &Edge::type) > 0;
  const bool stale =
      forced == 0 ? recycled
                  : is_parallel(scene) && forced * step < kSmallestChange * length(passage.reach);
  const bool slow_shear =
      passage.walled && stale &&
      std::numbers::pi * std::numbers::pi * step < kSmallestChange * viscous_time(scene, passage);
  // A population holds both pressure and velocity, so a high pressure takes the velocity's digits.
  const bool high_pressure = 3 * expected_pressure(scene, passage, scene.fluid.density) * step >
                             100 * speed * finest_cell_size(scene);
  return weak_force || slow_shear || high_pressure;
}

Regime regime_of(const Scene& scene, const Passage& passage, const Extremes& seen, int depth) {
  // Limits on the cell Reynolds number, based on the highest speed or the strongest vorticity.
  constexpr double kViscous = 2, kResolved = 100, kNearlySteep = 40, kSteep = 60;
  constexpr double kSmoothPassage = 100; // A Reynolds number based on the passage's width.
  if (scene.second_fluid) {              // A splash may come at any moment.
    const std::optional<double> constant = scene.lattice.smagorinsky;
    return {Collision::regularized,
            false,
            {constant.value_or(kUsualSmagorinsky), constant ? 0 : kSteep}};
  }
  const double cell = std::ldexp(scene.cell_size(), -depth);
  const double per_length =
      std::max(expected_speed(scene, passage), seen.speed) / scene.viscosity();
  const double reynolds = per_length * cell;
  // In a narrow passage, exact walls matter most, and the flow is smooth enough for TRT.
  const bool narrow = passage.gap > 0 && per_length * passage.gap <= kSmoothPassage;
  const bool viscous = reynolds <= (narrow ? 4 : 1) * kViscous;
  // Outside the domain, tau soon comes so near 1/2 that only the regularized collision is stable.
  const Collision collision =
      depth < 0
          ? Collision::regularized
          : scene.lattice.collision.value_or(viscous ? Collision::trt : Collision::regularized);
  Regime regime{collision, false, {scene.lattice.smagorinsky.value_or(0), 0}};
  regime.viscous_rules = viscous && regime.collision == Collision::trt;
  if ((!scene.lattice.smagorinsky || depth < 0) && reynolds > kResolved &&
      seen.vorticity * cell * cell > kNearlySteep * scene.viscosity()) {
    regime.eddy = {kUsualSmagorinsky, kSteep};
  }
  return regime;
}

namespace {

/// The longest standing wave in this many cells is critically damped at this rate of the running
/// mean.
double following(double cells) { return 0.55 * kSoundSpeed / std::max(cells, 16.0); }

Absorber steady_absorber(const Scene& scene, const Passage& passage, int port, double time_step) {
  const int side = side_of(scene, port);
  const EdgeType type = rule_of(scene, port).type;
  const Units units(scene, time_step);
  const double length = is_upright(side) ? scene.domain.nx : scene.domain.ny;
  if (type == EdgeType::pressure) {
    // Sound gains energy both at suction and where fluid comes in at a set pressure.
    double suction = 0;
    for (int other = 0; other < port_count(scene); ++other) {
      const Inflow inflow = inflow_of(scene, other);
      suction =
          std::max(suction, -inflow.factor * scene.summary(inflow.signal).least / units.speed());
    }
    return {std::min(4 * suction / kSoundSpeed, 1.0), following(length)};
  }

  if (!passage.walled && is_parallel(scene)) {
    return {1, following(length)};
  }
  // An outlet resists profile changes like a fluid column of twice the length given to `following`.
  // In a long domain that length is reduced, so the profile settles as fast as sound decays, and no
  // slower than viscosity acts. `resistance` is the flow's own resistance to such changes.
  const double width =
      std::min<double>(passage.width / units.length(),
                       port >= kSides ? std::max(span_of(scene, port) / units.length(), 1.0)
                                      : (is_upright(side) ? scene.domain.ny : scene.domain.nx));
  const double nu = scene.viscosity() / units.viscosity();
  const double speed = expected_speed(scene, passage) / units.speed();
  const double resistance = speed + (4 * std::numbers::pi * nu / width);
  double shorter = length * std::cbrt(resistance / (15 * kSoundSpeed));
  const int flank = is_upright(side) ? kBottom : kLeft;
  if (scene.edges[flank].type == EdgeType::wall || scene.edges[flank + 1].type == EdgeType::wall) {
    shorter = std::min(shorter,
                       resistance * width * width / (4 * std::numbers::pi * std::numbers::pi * nu));
  }
  return {1, following(std::min(length, std::max(2 * width * speed / resistance, shorter)))};
}

/// The outlets of two fluids resist only a change of their total outflow. With a pressure port, the
/// flow itself may change that.
Absorber common_absorber(const Scene& scene, const Passage& passage) {
  for (int port = 0; port < port_count(scene); ++port) {
    if (rule_of(scene, port).type == EdgeType::pressure && span_of(scene, port) > 0) {
      return {};
    }
  }
  return {1, following(sound_path(scene, passage) / scene.cell_size())};
}

/// An absorbing port answers a change of its outflow like a column of fluid, with a length of its
/// impedance times the sound speed over its `following`. In a flow that pulses, that column must
/// add nothing to the pressure that counts. Where the outflow is known, the port is told of its
/// changes, and only what is left of them meets the column. So it may be longer, and damp more.
Absorber pulsed_absorber(const Scene& scene, const Passage& passage, const Absorber& steady,
                         double time_step) {
  const Units units(scene, time_step);
  const double path = sound_path(scene, passage) / units.length();
  const double resistance = expected_speed(scene, passage) + (passage.viscous * scene.viscosity());
  const double rate = timing_of(scene).rate;
  const double column =
      (only_open_port(scene) ? 0.1 : 0.005) * (path + (resistance / rate / units.length()));
  if (column * steady.following >= steady.impedance * kSoundSpeed) {
    return steady;
  }
  // The longest standing wave has this frequency, and is then damped most.
  const double fastest = std::min(std::numbers::pi / 2 * kSoundSpeed / path, following(0));
  return {std::min(column * fastest / kSoundSpeed, steady.impedance), fastest};
}

} // namespace

Absorber absorber_at(const Scene& scene, const Passage& passage, const LevelLayout& level, int port,
                     const Mouth& mouth, double time_step) {
  if (!is_open(rule_of(scene, port).type)) {
    return {};
  }
  Absorber own = scene.second_fluid ? common_absorber(scene, passage)
                                    : steady_absorber(scene, passage, port, time_step);
  if (port < kSides && scene.is_far(port)) {
    return {own.impedance, following(is_upright(port) ? level.nx : level.ny)};
  }
  if (own.impedance > 0 && is_pulsed(scene)) {
    own = pulsed_absorber(scene, passage, own, time_step);
  }
  own.following = std::min(std::ldexp(own.following, -level.depth), following(0));
  if (!mouth.straight) {
    // A cell is half a cell from the face. With a shorter column, holding it would feed sound.
    constexpr double kShortestColumn = 2;
    own.following = own.impedance > 0 ? own.following : following(0);
    own.impedance = std::max(own.impedance, kShortestColumn * own.following / kSoundSpeed);
    own.holding = own.following / (3 * kSoundSpeed * own.impedance);
  }
  return own;
}

} // namespace eddyline
