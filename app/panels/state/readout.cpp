#include "app/panels/state/readout.hpp"

#include "app/figures/labels.hpp"
#include "app/panels/state/plots.hpp"

namespace eddyline {
namespace {

/// The subject that is asked for. Otherwise the first body, or its group, or else the first wall.
std::pair<std::size_t, const LoadHistory*> loads_of(const Monitor& monitor, const Subject& asked) {
  const Record& record = monitor.record();
  const std::vector<Body>& bodies = monitor.simulation().scene().bodies;
  const Subject first_group{Subject::kGroups, bodies.empty() ? "" : bodies.front().group};
  for (const Subject& subject : {asked.list == Subject::kPorts ? Subject{} : asked, first_group}) {
    if (const LoadHistory* found =
            find_named(record.*kLoadLists[subject.list].histories, subject.name)) {
      return {subject.list, found};
    }
  }
  for (std::size_t list = 0; list < kLoadLists.size(); ++list) {
    if (const auto& histories = record.*kLoadLists[list].histories; !histories.empty()) {
      return {list, &histories.front()};
    }
  }
  return {0, nullptr};
}

/// The first selected one, or else the last.
template <class T>
const T* chosen_of(const std::vector<T>& list, ItemKind kind, const Selection& selection) {
  const auto found = std::ranges::find_if(
      list, [&](const T& each) { return selection.contains({kind, each.name}); });
  if (found != list.end()) {
    return &*found;
  }
  return list.empty() ? nullptr : &list.back();
}

std::vector<Vec2> path_of(const LoadHistory& loads, double since) {
  const Samples x = loads["x"].between(since);
  const Samples y = loads["y"].between(since);
  std::vector<Vec2> path;
  for (std::size_t i = 0; i < std::min(x.values.size(), y.values.size());
       i += 1 + (x.values.size() / 1000)) {
    path.push_back({x.values[i], y.values[i]});
  }
  return path;
}

} // namespace

std::vector<Plot> Readout::all_plots() const {
  std::vector<Plot> all = study.plots;
  all.insert(all.end(), plots.begin(), plots.end());
  return all;
}

double Readout::shown_pressure(double pascals) const {
  double largest = std::abs(pascals);
  for (const PortResults& each : ports) {
    largest = std::fmax(largest, std::abs(each.pressure.last));
  }
  const double digit = std::pow(10, std::floor(std::log10(largest)) - 2);
  return largest > 0 ? (digit * std::round(pascals / digit)) + 0.0
                     : pascals; // The sum turns -0 into 0.
}

void Readout::read_clock(const Simulation& simulation) {
  time = simulation.time();
  steps = simulation.steps();
  poses = simulation.poses();
  tracers = simulation.fields().markers().state().tracer_count;
  const Smoke* smoke = simulation.fields().markers().smoke();
  smoke_detail = smoke != nullptr ? smoke->detail() : 1;
  divergence = simulation.divergence();
  divergence_cause = divergence ? diagnose(simulation, *divergence).first : "";
  last_good_time = simulation.status().last_good_time;
}

void Readout::read_measurements(const Monitor& monitor, const Watch& watch,
                                const Selection& selection) {
  const Simulation& simulation = monitor.simulation();
  const Units units = simulation.units();
  lattice_speed = simulation.scene().reference.speed / units.speed();
  tau = units.tau(simulation.scene().viscosity());
  added_viscosity =
      simulation.status().fluids.added_viscosity() * simulation.status().units.viscosity();
  smagorinsky = regime_of(simulation.scene(), simulation.progress()).eddy.constant;
  collision = regime_of(simulation.scene(), simulation.progress()).collision;
  time_step = units.time();
  bytes = static_cast<double>(simulation.bytes());
  solve = simulation.fields().poisson().report();
  cycle_levels = simulation.fields().poisson().level_sizes();
  poisson_bytes = static_cast<double>(simulation.fields().poisson().bytes());
  warnings = flow_warnings(simulation);
  caption = caption_of(simulation);
  updates_per_step = eddyline::updates_per_step(simulation.levels().layout());
  window_start = monitor.window_start();
  settling = monitor.settling();
  mass_drift = simulation.status().mass_drift;
  peak_pressure =
      std::max(simulation.status().totals.most_density, -simulation.status().totals.least_density) *
      simulation.status().units.pressure();
  for (std::size_t i = 0; i < totals.size(); ++i) {
    totals[i] = monitor.total(Total(i)).last();
  }

  probes.clear();
  for (const ProbeHistory& probe : monitor.probes()) {
    std::ranges::transform(probe.series, probes.emplace_back().begin(), &Series::last);
  }

  const Scene& scene = simulation.scene();
  ports.clear();
  for (int port = 0; port < port_count(scene) && watch.sampling; ++port) {
    if (const FlowHistory* flows = monitor.flow_through(port)) {
      ports.push_back({port, flows->name, monitor.statistics((*flows)["flow_rate"]),
                       monitor.statistics((*flows)["pressure"]),
                       monitor.statistics((*flows)["heat_flow"]).mean});
    }
  }
  const FlowHistory* entry = monitor.flow_through(main_stream(scene).entry);
  pressure_drop = entry != nullptr ? monitor.statistics((*entry)["pressure_drop"]).mean : kNoValue;
  inflow = mean_inflow(monitor);
  internal = is_internal(scene);
  PlotSubjects subjects{
      monitor, nullptr, {}, nullptr, chosen_of(scene.lines, ItemKind::line, selection)};
  loads.reset();
  if (watch.sampling) {
    subjects.probe = chosen_of(monitor.probes(), ItemKind::probe, selection);
  }
  if (const auto [list, history] = loads_of(monitor, watch.subject);
      history != nullptr && watch.sampling) {
    loads = {{list, history->name}, {}, monitor.strouhal(*history)};
    std::ranges::transform(history->series, loads->figures.begin(),
                           [&](const Series& series) { return monitor.statistics(series); });
    loads->path = path_of(*history, time - (40 * scene.convective_time()));
    subjects.loads = history;
    const auto histories = kLoadLists[list].histories;
    if (histories == &Record::walls) {
      subjects.wall =
          static_cast<int>(std::ranges::find(kSideNames, history->name) - kSideNames.begin());
    }
    for (const Body& body : scene.bodies) {
      if (histories != &Record::walls && !is_eraser(body) &&
          (histories == &Record::groups ? body.group : body.name) == history->name) {
        subjects.bodies.push_back(&body);
      }
    }
  }
  plots.clear();
  for (const std::string& id : watch.plots) {
    if (std::optional<Plot> plot = make_plot(id, subjects)) {
      plots.push_back(*std::move(plot));
    }
  }
}

} // namespace eddyline
