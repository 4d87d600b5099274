#include "sim/run/two_fluid_settings.hpp"

#include "sim/run/boundary_settings.hpp"
#include "sim/scene/two_fluids.hpp"

namespace eddyline {
namespace {

/// Along an axis that is not periodic, the weight of the lighter fluid is in the still pressure.
/// Along one that is, the first fluid stays at rest under gravity.
std::function<Mixture(double)> mixture_of(const Scene& scene, const Progress& progress,
                                          const EddyViscosity& eddy) {
  const Units units(scene, progress.time_step);
  const FluidPair fluids = fluids_of(scene);
  const double heavy = fluids.heavy().density;
  const double light = fluids.light().density / heavy;
  // With less mobility, the errors in its curvature would make a drop at rest wander.
  const double speed =
      std::max(2 * capillary_speed(scene, scene.reference.length / 2), scene.reference.speed / 2);
  const Mixture still{.light_density = float(light),
                      .light_viscosity =
                          float(light * fluids.light().viscosity / units.viscosity()),
                      .heavy_viscosity = float(fluids.heavy().viscosity / units.viscosity()),
                      .tension = float(fluids.tension / units.force()),
                      .mobility = float(std::clamp(speed / units.speed(), 0.002, 0.08)),
                      .eddy_constant = float(eddy.constant * eddy.constant),
                      .eddy_onset = float(eddy.onset)};
  const auto push = by_step([all = scene.fluid.acceleration](double time) { return all.at(time); },
                            progress, LevelLayout{}, units.acceleration());
  return [=, gravity = scene.fluid.gravity / units.acceleration(), periods = periods_of(scene),
          first = fluids.first.density / heavy](double step) {
    const Vec2 whole = gravity + push(step);
    const Vec2 pull = (whole * light) - (gravity * first);
    Mixture mixture = still;
    mixture.pull_x = float(periods.x > 0 ? pull.x : 0);
    mixture.pull_y = float(periods.y > 0 ? pull.y : 0);
    mixture.extra_pull_x = float(whole.x * (1 - light));
    mixture.extra_pull_y = float(whole.y * (1 - light));
    return mixture;
  };
}

/// The phase that each cell along a side starts with. A stroke may cross an edge, and makes no sea.
std::vector<double> starting_phases(const Scene& scene, int side) {
  constexpr int kParts = 16, kReach = 8 * kParts;
  const int nx = scene.domain.nx;
  const int ny = scene.domain.ny;
  const double cell = scene.cell_size();
  const int count = kParts * (is_upright(side) ? ny : nx);
  const Cell corner = edge_cell(nx, ny, side, 0);
  const Vec2 along = is_upright(side) ? Vec2{0, cell} : Vec2{cell, 0};
  const Vec2 first =
      to_metres({double(corner.x), double(corner.y)}, cell) - (along * (0.5 - (0.5 / kParts)));
  const std::vector<bool> heavier = heavier_at(scene,
                                               {first,
                                                {cell / kParts, cell / kParts},
                                                is_upright(side) ? 1 : count,
                                                is_upright(side) ? count : 1},
                                               false);
  std::vector<double> phases(count / kParts);
  for (int i = 0; i < std::ssize(phases); ++i) {
    const int middle = (i * kParts) + (kParts / 2);
    const auto changes_at = [&](int k) {
      return k > 0 && k < count && heavier[k] != heavier[k - 1];
    };
    int far = 0;
    while (far < kReach && !changes_at(middle - far) && !changes_at(middle + far)) {
      ++far;
    }
    const double share =
        far < kReach ? 1 / (1 + std::exp(-far / (kParts * double(kSurfaceWidth)))) : 1;
    phases[i] = heavier[middle] ? share : 1 - share;
  }
  return phases;
}

/// An outlet edge bears the weight of the heavier fluid that starts right over it, counted round
/// the edges from the highest corner. An opening in a tank with air over it, or an edge at a set
/// pressure, bears only what lies along itself.
std::vector<Ambient> ambient_of(const Scene& scene, const Mixture& mixture,
                                const std::vector<EdgeMark>& marks,
                                const std::vector<FluidRule>& ports) {
  const int nx = scene.domain.nx;
  const int ny = scene.domain.ny;
  const Vec2 periods = periods_of(scene);
  const Vec2 weight{periods.x > 0 ? 0 : double(mixture.extra_pull_x),
                    periods.y > 0 ? 0 : double(mixture.extra_pull_y)};
  const int high_x = weight.x < 0 ? kRight : kLeft;
  const int high_y = weight.y < 0 ? kTop : kBottom;
  std::vector<Ambient> ambient(edge_cell_count(nx, ny));
  std::array<double, kSides> at_low_end{};
  const bool has_gas = mixture.light_density < 0.01F && length(weight) > 0;
  bool under_air = false;
  for (const int side : {high_x, high_y, opposite_side(high_x), opposite_side(high_y)}) {
    const std::vector<double> phases = starting_phases(scene, side);
    const double down = is_upright(side) ? weight.y : weight.x;
    double pressure =
        side == high_x || side == high_y ? 0 : at_low_end[is_upright(side) ? high_y : high_x];
    std::map<int, double> at_top; // By port.
    std::map<int, bool> spills;
    for (int k = 0; k < std::ssize(phases); ++k) {
      const int i = down < 0 ? int(phases.size()) - 1 - k : k;
      const int index = edge_index(nx, ny, side, i, i);
      const int port = marks.empty() ? side : marks[index].port(side);
      const Edge& rule = rule_of(scene, port);
      const double phase =
          is_open(rule.type) && rule.second_fluid ? double(ports[port].phase) : phases[i];
      const bool drains = rule.type == EdgeType::pressure || (port >= kSides && under_air);
      double& top = at_top.try_emplace(port, drains ? pressure : 0).first->second;
      // An outlet that starts wholly under a liquid's surface lets it out into the gas above.
      const bool may_spill =
          drains && rule.type == EdgeType::outlet && !rule.second_fluid && has_gas;
      const bool into_gas = spills.try_emplace(port, may_spill && phase == 1).first->second;
      if (phase == 0) { // Water that starts over air is held up by a body, or falls.
        pressure = top = 0;
        under_air = true;
      }
      // The weight of half a cell. A stored pressure is three times the true one.
      const double half = 1.5 * std::abs(down) * phase;
      ambient[index] = into_gas ? Ambient{} : Ambient{float(pressure + half - top), float(phase)};
      pressure += 2 * half;
    }
    at_low_end[side] = pressure;
  }
  return ambient;
}

} // namespace

void add_fluids(const Scene& scene, const Progress& progress, const Geometry& geometry,
                BlockSettings& settings) {
  if (!scene.second_fluid) {
    return;
  }
  const bool first_is_heavier = scene.scalars().first_is_heavier;
  const auto wetting = [&](double degrees) {
    return float(std::sin(to_radians(90 - degrees)) * (first_is_heavier ? -1 : 1));
  };
  const double usual = scene.second_fluid->contact_angle;
  FluidSettings& fluids = settings.fluids;
  fluids.mixture = mixture_of(scene, progress, settings.eddy);
  fluids.timed = scene.fluid.acceleration.is_timed();
  fluids.amount = progress.heavier;
  bool any_open = false;
  for (int port = 0; port < port_count(scene); ++port) {
    // A slip edge is most often a mirror plane, which a surface meets at a right angle.
    const Edge& rule = rule_of(scene, port);
    fluids.ports.push_back(
        {wetting(rule.contact_angle.value_or(rule.type == EdgeType::wall ? usual : 90)),
         rule.second_fluid.value_or(false) != first_is_heavier ? 1.F : 0.F});
    any_open = any_open || is_open(rule.type);
  }
  fluids.bodies.resize(geometry.slot_count());
  for (std::size_t i = 0; i < geometry.body_count(); ++i) {
    fluids.bodies[geometry.slot_of(i)].wetting =
        wetting(scene.bodies[i].contact_angle.value_or(usual));
  }
  if (any_open) {
    fluids.ambient = ambient_of(scene, fluids.mixture(double(progress.epoch_step)),
                                settings.boundaries.marks, fluids.ports);
  }
}

std::vector<Region> starting_regions(const Scene& scene) {
  constexpr double kLayerCells = 3;
  std::vector<Region> regions = scene.regions;
  for (int port = 0; port < port_count(scene); ++port) {
    const Edge& rule = rule_of(scene, port);
    if (rule.type == EdgeType::pressure && rule.second_fluid == !scene.scalars().first_is_heavier) {
      const auto [from, to] = range_of_port(scene, port);
      const double across = 2 * kLayerCells * scene.cell_size(); // Half of it lies outside.
      const Vec2 size =
          is_upright(side_of(scene, port)) ? Vec2{across, to - from} : Vec2{to - from, across};
      regions.push_back({.name = "",
                         .shape = Rectangle{middle_of(scene, port), size},
                         .second_fluid = rule.second_fluid});
    }
  }
  return regions;
}

std::vector<Preparation> preparations_for(const Scene& scene, const Progress& progress) {
  // First the sharp outlines of the regions take the profile of a surface.
  std::vector<Preparation> all{
      {48, [](Mixture& mixture) { mixture = {.mobility = 0.1F, .kept_velocity = 0}; }}};
  // This drag damps the longest wave of sound most quickly. In these steps it falls by e⁻⁸.
  const Vec2 size = scene.domain.size;
  const double cells =
      std::max({height_of_domain(scene), std::min(size.x, size.y), 16 * scene.cell_size()}) /
      scene.cell_size();
  const auto settle = [&](float least_density) {
    all.push_back({int(8 * cells), [=](Mixture& mixture) {
                     const float denser = std::max(least_density / mixture.light_density, 1.F);
                     mixture.light_density *= denser;
                     mixture.light_viscosity *= denser;
                     mixture.kept_velocity = float(1 - (2 / cells));
                     mixture.moved_phase = 0;
                   }});
  };
  // A soft bubble would take very long to gain its pressure, so it starts stiff.
  const FluidPair fluids = fluids_of(scene);
  for (const float density : {1.F, 0.1F, 0.01F}) {
    if (progress.passage.trapped.radius > 0 &&
        double(density) * fluids.heavy().density > 3 * fluids.light().density) {
      settle(density);
    }
  }
  settle(0);
  // Last, what is left of the motion is stopped.
  all.push_back({1, [](Mixture& mixture) { mixture.kept_velocity = mixture.moved_phase = 0; }});
  return all;
}

void prepare_with(const Preparation& preparation, BlockSettings& settings) {
  Mixture mixture = settings.fluids.mixture(0);
  preparation.change(mixture);
  settings.fluids.mixture = [mixture](double /*step*/) { return mixture; };
  settings.fluids.timed = false;
  settings.fluids.amount.reset();
  if (mixture.moved_phase > 0) { // No pressure acts yet, and no wall draws the surface along.
    for (auto* rules : {&settings.fluids.ports, &settings.fluids.bodies}) {
      std::ranges::for_each(*rules, [](FluidRule& rule) { rule.wetting = 0; });
    }
    std::ranges::for_each(settings.fluids.ambient, [](Ambient& each) { each.pressure = 0; });
  }
  settings.boundaries.edge_values = {};
  std::ranges::fill(settings.boundaries.columns, RuleValue{});
}

} // namespace eddyline
