#include "sim/run/monitor.hpp"

#include "sim/run/heat_readings.hpp"
#include "sim/scene/bulk.hpp"
#include "sim/scene/moving.hpp"
#include "sim/scene/names.hpp"
#include "sim/scene/outline.hpp"

#include <unordered_map>
#include <utility>

namespace eddyline {
namespace {

/// Makes one history for each name, in that order. A name that was there before keeps its history.
/// Returns false if nothing has changed.
template <class History>
bool rename_to(std::vector<History>& histories, const std::vector<std::string>& names) {
  if (std::ranges::equal(histories, names, {}, &History::name)) {
    return false;
  }
  std::unordered_map<std::string, History> old;
  for (History& history : histories) {
    const std::string name = history.name;
    old.emplace(name, std::move(history));
  }
  histories.clear();
  for (const std::string& name : names) {
    histories.push_back(std::move(old[name]));
    histories.back().name = name;
  }
  return true;
}

/// The area that the moving bodies take in the domain, in cells.
double cells_in_motion(const Simulation& simulation) {
  const Scene& scene = simulation.scene();
  if (!has_moving_bodies(scene)) {
    return 0;
  }
  const Vec2 wrapping = periods_of(scene); // A body reaches less than a period past such an edge.
  const Box room{wrapping * -1, scene.domain.size + wrapping};
  const Poses poses = is_closed(scene) ? Poses{} : simulation.poses();
  double area = 0;
  for (const Body& body : scene.bodies) {
    double inside = body.bulk.area; // Only a body that moves has a bulk.
    if (const auto pose = poses.find(body.name); pose != poses.end()) {
      const Body now = moved(body, pose->second);
      const Box box = bounds_of(now);
      const bool whole = room.nearest(box.low) == box.low && room.nearest(box.high) == box.high;
      inside = whole ? inside : bulk_of(now, room).area;
    }
    area += inside;
  }
  return area / std::pow(scene.cell_size(), 2);
}

} // namespace

Monitor::Monitor(Simulation& simulation) : simulation_(&simulation) { follow(); }

template <class Visit> void Monitor::for_each_series(Visit visit) {
  for (const LoadList& list : kLoadLists) {
    for (LoadHistory& loads : record_.*list.histories) {
      std::ranges::for_each(loads.series, visit);
    }
  }
  for (auto* probes : {&record_.probes, &record_.line_points}) {
    for (ProbeHistory& probe : *probes) {
      std::ranges::for_each(probe.series, visit);
    }
  }
  for (const FlowList& list : kFlowLists) {
    for (FlowHistory& flows : record_.*list.histories) {
      std::ranges::for_each(flows.series, visit);
    }
  }
  std::ranges::for_each(record_.totals.series, visit);
  std::ranges::for_each(record_.second_fluid.series, visit);
}

/// Returns whether the record's lists of loads have changed.
bool Monitor::follow_loads() {
  const Scene& scene = simulation_->scene();
  const auto index_of = [&](std::size_t body) {
    return load_index(simulation_->geometry().slot_of(body));
  };
  std::vector<std::string> bodies;
  std::vector<std::string> groups;
  std::vector<std::string> walls;
  parts_.clear();
  for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
    if (!is_eraser(scene.bodies[i])) {
      bodies.push_back(scene.bodies[i].name);
      parts_.push_back({{index_of(i), {}, i, is_moving(scene.bodies[i])}});
    }
  }
  for (const GroupMembers& members : members_of_groups(scene)) {
    groups.push_back(scene.groups[groups.size()].name);
    parts_.emplace_back();
    for (const std::size_t i : members.bodies) {
      const Body& body = scene.bodies[i];
      parts_.back().push_back(
          {index_of(i), body.carried ? Vec2{} : pivot_of(body) - members.pivot, i, body.carried});
    }
  }
  for (int side = 0; side < kSides; ++side) {
    if (has_wall(scene, side)) {
      walls.emplace_back(kSideNames[side]);
      parts_.push_back({{side, {}}});
    }
  }
  const std::array renamed{rename_to(record_.bodies, bodies), rename_to(record_.groups, groups),
                           rename_to(record_.walls, walls)};
  return std::ranges::count(renamed, true) > 0;
}

/// Lays out the probes, the lines and the ports. Returns whether the record's lists have changed.
bool Monitor::follow_points() {
  constexpr int kPointsOfLine = 5;
  const Scene& scene = simulation_->scene();
  sections_ = Sections(scene);
  std::array<std::vector<std::string>, 5> names;
  auto& [probes, line_points, edges, openings, lines] = names;
  std::vector<SamplePoint> points;
  for (const Probe& probe : scene.probes) {
    probes.push_back(probe.name);
    points.push_back({probe.at, {}});
  }
  poisson_stencils_ = Stencils(scene, simulation_->levels(), points, 0);
  for (const LineProbe& line : scene.lines) {
    lines.push_back(line.name);
    for (int i = 0; i < kPointsOfLine; ++i) {
      line_points.push_back(std::to_string(i) + line.name);
      points.push_back({line.from + ((line.to - line.from) * ((i + 0.5) / kPointsOfLine)), {}});
    }
  }
  for (const int port : sections_.ports()) {
    port < kSides ? edges.emplace_back(kSideNames[port])
                  : openings.emplace_back(scene.openings[port - kSides].name);
  }
  points.insert(points.end(), sections_.points().begin(), sections_.points().end());
  stencils_ = Stencils(scene, simulation_->levels(), points);
  stencils_.average_last(sections_.weights());
  placed_probes_ = scene.probes;
  placed_lines_ = scene.lines;

  rename_to(record_.line_points, line_points);
  const std::array renamed{rename_to(record_.probes, probes), rename_to(record_.edges, edges),
                           rename_to(record_.openings, openings), rename_to(record_.lines, lines)};
  return std::ranges::count(renamed, true) > 0;
}

void Monitor::follow() {
  queued_.clear(); // Samples are left here only after a failure.
  const Scene& scene = simulation_->scene();
  const bool changed = revision_ != simulation_->status().revision;
  timing_ = timing_of(scene);
  if (!scene.second_fluid) {
    record_.second_fluid = {};
  }
  if (!scene.run.average_fields && record_.field_samples > 0) {
    simulation_->fields().average(record_.field_samples = 0);
  }
  const bool in_place =
      !changed || (revision_ >= simulation_->status().rearranged_at && simulation_->steps() > 0);
  if (in_place && scene.probes == placed_probes_ && scene.lines == placed_lines_ &&
      scene.run.average_from == average_from_) {
    if (changed) { // A controller does this between its steps, so it must be quick.
      restart();
    }
    return;
  }
  const bool loads_renamed = follow_loads();
  const bool renamed = follow_points() || loads_renamed;
  if (changed || scene.run.average_from != average_from_) {
    average_from_ = scene.run.average_from;
    restart();
  }
  history_.follow(record_, simulation_->time(), renamed);
  queue_sample();
  fetch_samples();
}

void Monitor::resume(Record record) {
  // The stencils are laid out for the present lists. An older record may lack some of their items.
  const auto align = [](auto& saved, const auto& present) {
    std::vector<std::string> names(present.size());
    std::ranges::transform(present, names.begin(), [](const auto& each) { return each.name; });
    rename_to(saved, names);
  };
  for (const LoadList& list : kLoadLists) {
    align(record.*list.histories, record_.*list.histories);
  }
  for (const FlowList& list : kFlowLists) {
    align(record.*list.histories, record_.*list.histories);
  }
  align(record.probes, record_.probes);
  align(record.line_points, record_.line_points);
  record_ = std::move(record);
  history_.follow(record_, simulation_->time());
}

void Monitor::restart() {
  revision_ = simulation_->status().revision;
  record_.changed_at = simulation_->time();
  record_.field_samples = 0;
  for_each_series([&](Series& series) {
    series.truncate(record_.changed_at);
    series.restart(record_.changed_at);
  });
  if (simulation_->steps() == 0) {
    record_totals();
  }
}

void Monitor::set_sampling(bool on) {
  if (on && !sampling_) {
    restart();
  }
  sampling_ = on;
}

int Monitor::sample_interval() const {
  // About a hundred samples in a cycle of shedding. A power of two, so that checks fall on samples.
  const double seconds = std::min({simulation_->scene().convective_time() / 16,
                                   0.03 / std::max(timing_.rate, timing_.source_rate),
                                   0.3 / swinging_of(simulation_->scene()).rate});
  const double wanted = seconds / simulation_->units().time();
  int interval = 2 * kWholePasses;
  while (2 * interval <= wanted && 2 * interval <= check_interval(simulation_->scene())) {
    interval *= 2;
  }
  return interval;
}

void Monitor::sample() {
  const Phase phase(simulation_->device(), "sample");
  queue_sample();
  average_fields();
  if (simulation_->scene().poisson.interval.value_or(0) > 0) {
    sample_poisson();
  }
}

void Monitor::sample_now() {
  follow();
  if (simulation_->steps() % check_interval(simulation_->scene()) != 0) {
    simulation_->check();
    record_totals();
  }
  queue_sample();
  fetch_samples();
  if (!simulation_->divergence()) {
    simulation_->fields().poisson().update_now();
    record_poisson();
  }
}

void Monitor::sample_loads_now() {
  follow();
  if (sampled_step_ != simulation_->steps()) {
    queue_sample();
    fetch_samples();
  }
}

void Monitor::sample_poisson() {
  if (!simulation_->divergence()) {
    simulation_->fields().poisson().update();
    record_poisson();
  }
}

void Monitor::record_poisson() {
  const PoissonSolves& poisson = simulation_->fields().poisson();
  if (sampling_ && !record_.probes.empty() && poisson.report() &&
      poisson.solved_at() == simulation_->time()) {
    std::vector<Cell> cells;
    std::ranges::transform(poisson_stencils_.cells(), std::back_inserter(cells), &LevelCell::cell);
    const std::vector<double> pressures = poisson_stencils_.fit_pressure(
        poisson.pressure_at(cells), simulation_->scene().pressure_scale(),
        still_pressure(simulation_->scene(), simulation_->time()));
    for (std::size_t i = 0; i < record_.probes.size(); ++i) {
      append(record_.probes[i]["p_poisson"], pressures[i]);
    }
    history_.record_rows(record_);
  }
}

void Monitor::append(Series& series, double time, double value) {
  // All histories together stay under about 100 MB.
  const std::size_t count =
      (kLoadFigures.size() * parts_.size()) +
      (3 * (record_.probes.size() + record_.line_points.size())) +
      (kFlowFigures.size() * (sections_.ports().size() + record_.lines.size())) +
      kTotalFigures.size();
  series.add(time, value, fixed_window() && time >= window_start(),
             std::clamp<std::size_t>(4'000'000 / count, 128, 1 << 17));
}

void Monitor::queue_sample() {
  constexpr int kMostQueued = 16;
  if (!sampling_ || simulation_->divergence() ||
      (parts_.empty() && record_.probes.empty() && record_.lines.empty() &&
       sections_.ports().empty() && !simulation_->scene().second_fluid)) {
    return;
  }
  if (queued_.empty()) {
    const Scene& scene = simulation_->scene();
    queue_.open(SumCounts{simulation_->geometry().slot_count(), port_count(scene), false,
                          scene.heat ? scale_of(scene, kHeat) : 0, has_moving_bodies(scene)},
                stencils_.cells(), kMostQueued);
  }
  simulation_->fields().queue_sample(queue_);
  sampled_step_ = simulation_->steps();
  queued_.push_back(
      {simulation_->time(), simulation_->units(), simulation_->fields().fluid_totals()});
  if (queued_.size() == kMostQueued) {
    fetch_samples();
  }
}

void Monitor::record_loads(double time, const Units& units, std::span<const Load> loads,
                           std::span<const HeatFlow> heat, std::span<const PoseSample> poses) {
  const Scene& scene = simulation_->scene();
  const double newtons = units.force() * scene.domain.depth;
  auto parts = parts_.begin();
  for (const LoadList& list : kLoadLists) {
    for (LoadHistory& history : record_.*list.histories) {
      LoadReading sum;
      HeatSum given(scene, time, units);
      for (const auto& [index, arm, body, moves] : *parts++) {
        Vec2 travel;
        if (index >= kSides && is_moving(scene.bodies[body])) {
          const PoseSample& pose = poses[index - load_index(0)];
          const Triple unit{units.length(), units.length(), 1};
          sum.pose = moves
                         ? PoseSample{pose.place * unit, pose.velocity * unit * (1 / units.time())}
                         : sum.pose;
          travel = moves ? Vec2{} : pose.place.linear() * units.length();
        }
        if (!heat.empty() && index >= kSides) {
          given.add(scene.bodies[body], heat[port_count(scene) + index - load_index(0)]);
        } else if (!heat.empty()) { // An opening on the edge has its own.
          given.add(scene.edges[index], scene.edges[index].type == EdgeType::wall
                                            ? heat[index]
                                            : HeatFlow{0, 0, kNoValue});
        }
        const Load& load = loads[index];
        const double moment =
            (load.moment * units.length()) + cross(arm + travel, {load.fx, load.fy});
        sum.add(
            {load.fx * newtons, load.fy * newtons, moment * newtons, load.pressure_x * newtons});
      }
      const LoadReading reading{sum, heat.empty() ? HeatReading{} : given.reading(), sum.pose};
      for (std::size_t row = 0; row < kLoadFigures.size(); ++row) {
        append(kLoadFigures[row], history.series[row], time, kLoadFigures[row].of(reading, scene));
      }
    }
  }
}

void Monitor::record_flows(double time, const Units& units, std::span<const PortFlow> ports,
                           std::span<const CellSample> cells, std::span<const HeatFlow> heat) {
  const StillPressure still = still_pressure(simulation_->scene(), time);
  const std::vector<PointFlow> points = stencils_.fit(cells, units, still);
  auto point = points.begin();
  for (auto* probes : {&record_.probes, &record_.line_points}) {
    for (ProbeHistory& probe : *probes) {
      const PointFlow& flow = *point++;
      for (std::size_t row = 0; row < kPointFigures.size(); ++row) {
        if (kPointFigures[row].is_sampled(simulation_->scene())) {
          append(probe.series[row], time, flow.*kPointFigures[row].of);
        }
      }
    }
  }
  std::vector<SectionFlow> sections =
      sections_.measure(ports, {point, points.end()}, units, still.datum);
  for (std::size_t i = 0; i < sections_.ports().size() && !heat.empty(); ++i) {
    HeatSum given(simulation_->scene(), time, units);
    given.add(rule_of(simulation_->scene(), sections_.ports()[i]), heat[sections_.ports()[i]]);
    sections[i].heat_flow = given.reading().heat_flow;
    sections[i].nusselt = given.reading().nusselt;
  }
  auto section = sections.begin();
  for (const FlowList& list : kFlowLists) {
    for (FlowHistory& history : record_.*list.histories) {
      const SectionFlow& flow = *section++;
      for (std::size_t row = 0; row < kFlowFigures.size(); ++row) {
        append(kFlowFigures[row], history.series[row], time, flow.*kFlowFigures[row].of);
      }
    }
  }
}

void Monitor::fetch_samples() {
  if (queued_.empty()) {
    return;
  }
  const std::vector<Queued> queued = std::exchange(queued_, {});
  const FlowSamples samples = queue_.fetch();
  for (std::size_t k = 0; k < queued.size(); ++k) {
    const auto part = [&](const auto& all) {
      const std::size_t each = all.size() / queued.size();
      return std::span(all).subspan(k * each, each);
    };
    const auto& [time, units, fluids] = queued[k];
    for (std::size_t row = 0; row < kFluidFigures.size() && simulation_->scene().second_fluid;
         ++row) {
      append(kFluidFigures[row], record_.second_fluid.series[row], time,
             kFluidFigures[row].of(fluids, units));
    }
    record_loads(time, units, part(samples.loads), part(samples.heat), part(samples.poses));
    record_flows(time, units, part(samples.ports), part(samples.flow), part(samples.heat));
    history_.record_rows(record_);
  }
}

const FlowHistory* Monitor::flow_through(int port) const {
  const std::vector<int>& ports = sections_.ports();
  const std::size_t place = std::ranges::find(ports, port) - ports.begin();
  if (place == ports.size()) {
    return nullptr;
  }
  return port < kSides ? &record_.edges[place] : &record_.openings[port - kSides];
}

void Monitor::record_totals() {
  const Status& status = simulation_->status();
  if (status.divergence) {
    append(record_.totals["non_finite_cells"], status.totals.broken);
    return;
  }
  Totals sums = status.totals;
  const double cells =
      double(simulation_->geometry().fluid_cells()) - cells_in_motion(*simulation_);
  if (simulation_->scene().second_fluid) { // Each cell counts by its own density.
    sums.density = status.fluids.mass - cells;
    sums.ux = status.fluids.momentum.x;
    sums.uy = status.fluids.momentum.y;
    sums.speed_squared = status.fluids.speed_squared;
  }
  CheckResult check{sums, status.units, cells, simulation_->scene().heaviest_density(),
                    status.edge_fluxes};
  for (double& flux : check.outflow.out) {
    flux = flux * status.units.mass() / status.units.time();
  }
  const Scene& scene = simulation_->scene();
  const double area = scene.cell_size() * scene.cell_size();
  if (const HeatProperties heat = heat_of(scene);
      scene.heat && status.scalars.coldest <= status.scalars.hottest) {
    check.heat = status.scalars.heat * heat.capacity() * area;
    check.coldest = heat.start + status.scalars.coldest;
    check.hottest = heat.start + status.scalars.hottest;
  }
  check.dye = scene.dye ? status.scalars.dye * area : kNoValue;
  for (std::size_t row = 0; row < kTotalFigures.size(); ++row) {
    append(kTotalFigures[row], record_.totals.series[row], simulation_->time(),
           kTotalFigures[row].of(check));
  }
}

} // namespace eddyline
