#include "app/panels/state/readout.hpp"

#include "sim/run/spectrum.hpp"
#include "sim/run/warnings.hpp"

namespace eddyline {
namespace {

/// Up to 40 convective times of a series, without the last edit's spike, which would set the scale.
Trace recent(std::string_view label, const Series& series, const Monitor& monitor) {
  const double now = monitor.simulation().time();
  const double span = std::min(40 * monitor.simulation().scene().convective_time(),
                               0.85 * (now - monitor.record().changed_at));
  const Samples samples = series.between(now - span);
  Trace trace{std::string(label), {}, {}};
  for (std::size_t i = 0; i < samples.times.size(); i += 1 + (samples.times.size() / 2000)) {
    trace.x.push_back(samples.times[i]);
    trace.y.push_back(samples.values[i]);
  }
  return trace;
}

Plot lift_spectrum(const Monitor& monitor, const BodyHistory& body) {
  const Spectrum spectrum = spectrum_of(body["cl"].between(monitor.window_start()));
  const double spacing = spectrum.spacing * monitor.simulation().scene().convective_time();
  Trace trace{"amplitude of cl", {}, {}};
  for (std::size_t i = 0; i < spectrum.amplitude.size() && double(i) * spacing < 1.5; ++i) {
    trace.x.push_back(double(i) * spacing);
    trace.y.push_back(spectrum.amplitude[i]);
  }
  return {"Lift spectrum", "Strouhal number", {std::move(trace)}};
}

Plot surface_pressure(const Simulation& simulation, const std::string& name) {
  const Scene& scene = simulation.scene();
  Trace trace{"cp", {}, {}};
  for (const PathSample& sample :
       sample_surface(simulation, *std::ranges::find(scene.bodies, name, &Body::name))) {
    trace.x.push_back(sample.at.x);
    trace.y.push_back(pressure_coefficient(scene, sample.flow.pressure));
  }
  return {"Surface pressure", "x, m", {std::move(trace)}};
}

Plot residual_history(const SolveReport& solve) {
  Trace trace{"##residual", {}, {}};
  for (int i = 0; i <= solve.iterations(); i += 1 + (solve.iterations() / 2000)) {
    trace.x.push_back(i);
    trace.y.push_back(std::max(solve.residuals[i], 1e-18));
  }
  return {"Relative residual", "iteration", {std::move(trace)}, true};
}

/// Plots the most recently placed probe and line.
void add_probe_plots(const Monitor& monitor, std::vector<Plot>& plots) {
  const Simulation& simulation = monitor.simulation();
  if (!monitor.probes().empty()) {
    const ProbeHistory& probe = monitor.probes().back();
    Plot plot{"At " + probe.name, "time, s", {}};
    for (std::size_t row = 0; row < kPointFigures.size(); ++row) {
      if (kPointFigures[row].of != nullptr || simulation.scene().poisson.pressure) {
        plot.traces.push_back(recent(kPointFigures[row].label, probe.series[row], monitor));
      }
    }
    plots.push_back(std::move(plot));
  }
  if (const std::vector<LineProbe>& lines = simulation.scene().lines; !lines.empty()) {
    Plot plot{"Along " + lines.back().name, "distance, m", {}};
    const std::vector<PathSample> samples = sample_line(simulation, lines.back());
    for (const PointFigure& figure : kPointFigures) {
      if (figure.of != nullptr) {
        Trace& trace = plot.traces.emplace_back(std::string(figure.label));
        for (const PathSample& sample : samples) {
          trace.x.push_back(sample.distance);
          trace.y.push_back(sample.flow.*figure.of);
        }
      }
    }
    plots.push_back(std::move(plot));
  }
}

} // namespace

void Readout::read_clock(const Simulation& simulation) {
  time = simulation.time();
  steps = simulation.steps();
  tracers = simulation.fields().markers().state().tracer_count;
  divergence = simulation.divergence();
  divergence_cause = divergence ? explain_divergence(simulation, *divergence) : "";
  last_good_time = simulation.status().last_good_time;
}

void Readout::read_measurements(const Monitor& monitor, const Watch& watch,
                                const std::string& selected) {
  const Simulation& simulation = monitor.simulation();
  const Units units = simulation.units();
  lattice_speed = simulation.scene().reference.speed / units.speed();
  tau = units.tau(simulation.scene().viscosity());
  smagorinsky = regime_of(simulation.scene(), simulation.progress()).eddy.constant;
  collision = regime_of(simulation.scene(), simulation.progress()).collision;
  time_step = units.time();
  bytes = static_cast<double>(simulation.bytes());
  solve = simulation.fields().poisson().report();
  poisson_bytes = static_cast<double>(simulation.fields().poisson().bytes());
  const std::vector<Warning> given = flow_warnings(simulation);
  warnings = texts_of(given);
  hemmed_in = std::ranges::any_of(given, [](const Warning& each) {
    return each.kind == Warning::Kind::blockage || each.kind == Warning::Kind::near_inlet;
  });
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
  if (watch.plain_sum) {
    const MassSums mass = sum_mass_both_ways(simulation);
    plain_mass = mass.plain_fp32;
    plain_mass_error = (mass.plain_fp32 / mass.fp64) - 1;
  }
  probes.clear();
  for (const ProbeHistory& probe : monitor.probes()) {
    probes.push_back(
        {probe["ux"].last(), probe["uy"].last(), probe["p"].last(), probe["p_poisson"].last()});
  }

  forces.reset();
  plots.clear();
  if (const std::vector<BodyHistory>& bodies = monitor.bodies();
      !bodies.empty() && watch.sampling) {
    const auto found = std::ranges::find(bodies, selected, &BodyHistory::name);
    const BodyHistory& body = found != bodies.end() ? *found : bodies.front();
    forces = {body.name, monitor.statistics(body["cd"]), monitor.statistics(body["cl"]),
              monitor.statistics(body["cm"]), monitor.strouhal(body)};
    if (watch.forces) {
      plots.push_back({"Forces on " + body.name, "time, s", {}});
      for (std::size_t row = 0; row < kBodyFigures.size(); ++row) {
        plots.back().traces.push_back(recent(kBodyFigures[row].name, body.series[row], monitor));
      }
    }
    if (watch.spectrum) {
      plots.push_back(lift_spectrum(monitor, body));
    }
    if (watch.surface) {
      plots.push_back(surface_pressure(simulation, body.name));
    }
  }
  if (watch.probes && watch.sampling) {
    add_probe_plots(monitor, plots);
  }
  if (watch.residuals && solve) {
    plots.push_back(residual_history(*solve));
  }
  if (watch.totals) {
    plots.push_back({std::string(kTotalFigures[watch.total.row].label),
                     "time, s",
                     {recent("##total", monitor.total(watch.total), monitor)}});
  }
}

} // namespace eddyline
