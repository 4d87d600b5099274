#include "sim/run/boundary_settings.hpp"

namespace eddyline {
namespace {

/// What a seam's rule does to the halo is overwritten, so it is the cheapest rule that can be had.
EdgeType rule_at_seam(const LevelLayout& level, int side) {
  return level.seams[opposite_side(side)] ? EdgeType::periodic : EdgeType::slip;
}

/// In open air, a wall along the stream is slip upstream of the domain, so that no thick layer
/// arrives. It is slip again where the cells are as coarse as its layer, which would there
/// grow thick enough to slow the stream in the domain.
void keep_wall_near_domain(const Scene& scene, const LevelLayout& level, int side,
                           EdgeRule<double>& rule) {
  const int upstream = main_stream(scene).from;
  if (rule.type != EdgeType::wall || upstream < 0 || !scene.is_far(upstream) ||
      is_upright(upstream) == is_upright(side)) {
    return;
  }
  const auto in_half_cells = [&](double share) {
    const Vec2 at =
        level.from_domain(Vec2{scene.domain.nx * share, scene.domain.ny * share} - Vec2{0.5, 0.5});
    return 2 * (is_upright(side) ? at.y : at.x);
  };
  constexpr double kResolvedReynolds = 1e4;
  const double along = is_upright(side) ? scene.domain.size.y : scene.domain.size.x;
  const double beyond = std::clamp(
      kResolvedReynolds * scene.viscosity() / (scene.reference.speed * along), 1.0, 16.0);
  const double first = inward_sign(upstream) > 0 ? 0 : -beyond;
  rule.holds_from = static_cast<int>(std::ceil(in_half_cells(first)));
  rule.holds_to = static_cast<int>(std::floor(in_half_cells(first + 1 + beyond)));
}

/// The mean speed through the only open port, if inlets make it change with time.
std::function<double(double)> known_outflow(const Scene& scene) {
  const std::optional<int> outlet = only_open_port(scene);
  std::vector<Inflow> inflows;
  for (int port = 0; outlet && port < port_count(scene); ++port) {
    if (const Inflow inflow = inflow_of(scene, port); inflow.signal.is_timed()) {
      inflows.push_back(
          {inflow.signal, inflow.factor * span_of(scene, port) / span_of(scene, *outlet)});
    }
  }
  if (inflows.empty()) {
    return {};
  }
  return [inflows](double time) {
    double sum = 0;
    for (const Inflow& inflow : inflows) {
      sum += inflow.at(time);
    }
    return sum;
  };
}

/// In open air, an edge's speed is the one that the bulk force has given the stream.
std::function<double(double)> stream_through(int side, const BulkForcing& bulk) {
  return [=](double step) {
    const Vec2 stream = bulk.stream_at(step);
    return inward_sign(side) * (is_upright(side) ? stream.x : stream.y);
  };
}

} // namespace

StillDensity still_density(const StillPressure& still, const Units& units) {
  return {still.above_datum(to_metres({}, units.length())) / units.pressure(),
          still.gradient * (units.length() / units.pressure())};
}

BulkForcing bulk_forcing(const Scene& scene, const StepClock& clock, const LevelLayout& level) {
  const Units units = Units(scene, clock.time_step).at_depth(level.depth);
  const SignalPair push = driving_acceleration(scene);
  const FarStream stream(scene);
  const auto seconds = by_step([](double time) { return time; }, clock, level, 1);
  return {
      by_step([push](double time) { return push.at(time); }, clock, level, units.acceleration()),
      by_step([stream](double time) { return stream.at(time); }, clock, level, units.speed()),
      push.is_timed() || stream.is_timed(),
      [pressures = StillPressures(scene), seconds, units, corner = level.corner](double step) {
        const StillDensity still = still_density(pressures.at(seconds(step)), units);
        return StillDensity{still.at(corner), still.slope};
      }};
}

BoundaryTable port_table(const Scene& scene, const Progress& progress, const LevelLayout& level,
                         const Inlets& inlets, const BulkForcing& bulk) {
  const Units units(scene, progress.time_step);
  BoundaryTable table;
  table.marks = inlets.edges.marks();
  table.inlets = inlets.links;
  table.vents = inlets.vents;
  table.ramp = {level.step_at(progress.forcing.ramp.start),
                level.step_at(progress.forcing.ramp.length)};
  table.columns.resize(column_of_port(port_count(scene)));
  table.openings.resize(scene.openings.empty() ? 0 : table.columns.size());

  const std::vector<PortSetting> settings = port_settings(scene);
  const std::vector<double> losses = entry_losses(scene, inlets.mouths);
  for (int port = 0; port < port_count(scene); ++port) {
    const EdgeType type = rule_of(scene, port).type;
    EdgeRule<double>& rule =
        port < kSides ? table.edges[port] : table.openings[column_of_port(port)];
    RuleValue& value =
        port < kSides ? table.edge_values[port] : table.columns[column_of_port(port)];
    if (port < kSides && level.seams[port]) {
      rule = {rule_at_seam(level, port)};
      continue;
    }
    const Absorber absorber =
        absorber_at(scene, progress.passage, level, port, inlets.mouths[port], progress.time_step);
    const auto [from, to] = progress.forcing.of_port(scene, port);
    const double unit = is_open(type) ? units.pressure() : units.speed();
    rule = {type,
            type == EdgeType::inlet && (settings[port].timed || from < 0 || to < 0),
            absorber.impedance,
            absorber.following,
            absorber.holding,
            losses[port]};
    value.ramped = {from / unit, to / unit};
    if (settings[port].timed) {
      value.timed = by_step(settings[port].at, progress, level, unit);
    }
    if (port < kSides) {
      rule.divided = inlets.edges.is_divided(port);
      keep_wall_near_domain(scene, level, port, rule);
    }
    if (port < kSides && type == EdgeType::inlet && value.timed && scene.has_far_edge()) {
      table.outflow.timed = value.timed = stream_through(port, bulk);
    }
  }
  if (auto outflow = known_outflow(scene); outflow && !scene.has_far_edge()) {
    table.outflow.timed = by_step(std::move(outflow), progress, level, units.speed());
  }
  return table;
}

} // namespace eddyline
