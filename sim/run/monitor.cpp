#include "sim/run/monitor.hpp"

#include "sim/scene/outline.hpp"

#include <unordered_map>
#include <utility>

namespace eddyline {
namespace {

/// Histories for the named items, in their order, keeping those that were there before.
template <class History>
void rename_to(std::vector<History>& histories, const std::vector<std::string>& names) {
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
}

} // namespace

Monitor::Monitor(Simulation& simulation) : simulation_(&simulation) { follow(); }

template <class Visit> void Monitor::for_each_series(Visit visit) {
  for (BodyHistory& body : record_.bodies) {
    std::ranges::for_each(std::array{&body.cd, &body.cl, &body.cm}, visit);
  }
  for (auto* probes : {&record_.probes, &record_.line_points}) {
    for (ProbeHistory& probe : *probes) {
      std::ranges::for_each(
          std::array{&probe.ux, &probe.uy, &probe.pressure, &probe.poisson_pressure}, visit);
    }
  }
  for (Series& series : record_.totals) {
    visit(&series);
  }
}

void Monitor::follow() {
  const Scene& scene = simulation_->scene();
  const bool changed = revision_ != simulation_->revision();
  if (!scene.run.average_fields && record_.field_samples > 0) {
    simulation_->backend().average(record_.field_samples = 0);
  }
  if (!changed && scene.probes == placed_probes_ && scene.lines == placed_lines_ &&
      scene.run.average_from == average_from_) {
    return;
  }
  std::vector<std::string> names;
  slots_.clear();
  for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
    if (!is_eraser(scene.bodies[i])) {
      names.push_back(scene.bodies[i].name);
      slots_.push_back(simulation_->geometry().slot_of(i));
    }
  }
  rename_to(record_.bodies, names);

  names.clear();
  std::vector<SamplePoint> points;
  for (const Probe& probe : scene.probes) {
    names.push_back(probe.name);
    points.push_back({probe.at, {}});
  }
  rename_to(record_.probes, names);
  placed_probes_ = scene.probes;

  constexpr int kPointsOfLine = 5;
  names.clear();
  for (const LineProbe& line : scene.lines) {
    for (int i = 0; i < kPointsOfLine; ++i) {
      names.push_back(std::to_string(i) + line.name);
      points.push_back({line.from + ((line.to - line.from) * ((i + 0.5) / kPointsOfLine)), {}});
    }
  }
  rename_to(record_.line_points, names);
  placed_lines_ = scene.lines;
  stencils_ = Stencils(*simulation_, points);

  if (changed || scene.run.average_from != average_from_) {
    average_from_ = scene.run.average_from;
    restart();
  }
  history_.follow(record_, simulation_->time());
  queue_sample();
  record_queued();
}

void Monitor::resume(Record record) {
  // The stencils are laid out for the present lists, of which an older record may lack some.
  const auto align = [](auto& saved, const auto& present) {
    std::vector<std::string> names(present.size());
    std::ranges::transform(present, names.begin(), [](const auto& each) { return each.name; });
    rename_to(saved, names);
  };
  align(record.bodies, record_.bodies);
  align(record.probes, record_.probes);
  align(record.line_points, record_.line_points);
  record_ = std::move(record);
  history_.follow(record_, simulation_->time());
}

void Monitor::restart() {
  revision_ = simulation_->revision();
  record_.changed_at = simulation_->time();
  record_.field_samples = 0;
  for_each_series([&](Series* series) {
    series->truncate(record_.changed_at);
    series->restart(record_.changed_at);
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
  const double wanted = simulation_->scene().convective_time() / simulation_->units().time() / 16;
  int interval = 2 * kWholePasses;
  while (2 * interval <= wanted && 2 * interval <= simulation_->check_interval()) {
    interval *= 2;
  }
  return interval;
}

void Monitor::advance(std::int64_t steps) {
  queued_.clear(); // After a failure.
  follow();
  while (steps > 0 && !simulation_->divergence()) {
    const int interval = sample_interval();
    const std::int64_t count = std::min(steps, interval - (simulation_->steps() % interval));
    simulation_->advance(count);
    steps -= count;
    if (simulation_->steps() % simulation_->check_interval() == 0) {
      record_totals();
    }
    if (simulation_->steps() % interval == 0) {
      queue_sample();
      average_fields();
      if (simulation_->scene().poisson.interval.value_or(0) > 0) {
        sample_poisson();
      }
    }
  }
  record_queued();
}

void Monitor::sample_now() {
  follow();
  if (simulation_->steps() % simulation_->check_interval() != 0) {
    simulation_->check();
    record_totals();
  }
  queue_sample();
  record_queued();
  simulation_->poisson().insist_on(simulation_->time());
  sample_poisson();
}

void Monitor::sample_poisson() {
  simulation_->update_poisson();
  const PoissonSolves& poisson = simulation_->poisson();
  if (sampling_ && !record_.probes.empty() && poisson.report() &&
      poisson.solved_at() == simulation_->time()) {
    const std::vector<double> pressures = stencils_.read_poisson(*simulation_);
    for (std::size_t i = 0; i < record_.probes.size(); ++i) {
      append(record_.probes[i].poisson_pressure, pressures[i]);
    }
    history_.record_rows(record_);
  }
}

void Monitor::append(Series& series, double time, double value) {
  // All histories together stay under about 100 MB.
  const std::size_t count =
      (3 * (record_.bodies.size() + record_.probes.size() + record_.line_points.size())) +
      record_.totals.size();
  series.add(time, value, fixed_window() && time >= window_start(),
             std::clamp<std::size_t>(4'000'000 / count, 128, 1 << 17));
}

void Monitor::queue_sample() {
  constexpr int kMostQueued = 16;
  if (!sampling_ || simulation_->divergence() ||
      (record_.bodies.empty() && record_.probes.empty() && record_.line_points.empty())) {
    return;
  }
  if (queued_.empty()) {
    simulation_->backend().open_samples(stencils_.cells(), kMostQueued);
  }
  simulation_->backend().queue_sample(simulation_->blend());
  queued_.push_back({simulation_->time(), simulation_->units()});
  if (queued_.size() == kMostQueued) {
    record_queued();
  }
}

void Monitor::record_queued() {
  if (queued_.empty()) {
    return;
  }
  const std::vector<Queued> queued = std::exchange(queued_, {});
  const FlowSamples samples = simulation_->backend().take_samples();
  const Scene& scene = simulation_->scene();
  const std::size_t slots = samples.loads.size() / queued.size();
  const std::size_t cells = stencils_.cells().size();
  for (std::size_t k = 0; k < queued.size(); ++k) {
    const auto& [time, units] = queued[k];
    const double force = 2 * units.force() / (scene.pressure_scale() * scene.reference.length);
    for (std::size_t i = 0; i < record_.bodies.size(); ++i) {
      const Load& load = samples.loads[(k * slots) + slots_[i]];
      append(record_.bodies[i].cd, time, load.fx * force);
      append(record_.bodies[i].cl, time, load.fy * force);
      append(record_.bodies[i].cm, time,
             (0 - load.moment) * force * units.length() / scene.reference.length);
    }
    const std::vector<PointFlow> flow =
        stencils_.fit(std::span(samples.flow).subspan(k * cells, cells), units);
    for (std::size_t i = 0; i < flow.size(); ++i) {
      const std::size_t probes = record_.probes.size();
      ProbeHistory& probe = i < probes ? record_.probes[i] : record_.line_points[i - probes];
      append(probe.ux, time, flow[i].ux);
      append(probe.uy, time, flow[i].uy);
      append(probe.pressure, time, flow[i].pressure);
    }
    history_.record_rows(record_);
  }
}

void Monitor::record_totals() {
  const Totals& sums = simulation_->totals();
  const Units& units = simulation_->totals_units();
  const double density = simulation_->scene().fluid.density;
  const auto put = [&](Total which, double value) {
    append(record_.totals[static_cast<std::size_t>(which)], value);
  };
  put(Total::non_finite_cells, sums.broken);
  if (simulation_->divergence()) {
    return;
  }
  const bool any = simulation_->fluid_cells() > 0;
  put(Total::mass, (static_cast<double>(simulation_->fluid_cells()) + sums.density) * units.mass());
  put(Total::momentum_x, sums.ux * units.mass() * units.speed());
  put(Total::momentum_y, sums.uy * units.mass() * units.speed());
  put(Total::kinetic_energy, sums.speed_squared / 2 * units.mass() * units.speed() * units.speed());
  put(Total::enstrophy, sums.vorticity_squared / 2 * units.speed() * units.speed());
  put(Total::max_speed, sums.peak_speed() * units.speed());
  put(Total::min_density, (1 + (any ? sums.least_density : 0)) * density);
  put(Total::max_density, (1 + (any ? sums.most_density : 0)) * density);
  put(Total::change,
      sums.watched_squared > 0 ? std::sqrt(sums.change_squared / sums.watched_squared) : 0);
  const EdgeFluxes fluxes = simulation_->backend().edge_fluxes(simulation_->blend());
  for (int side = 0; side < kSides; ++side) {
    put(static_cast<Total>(static_cast<int>(Total::flux_left) + side),
        fluxes.out[side] * units.mass() / simulation_->units().time());
  }
}

/// A sum cannot drop its early samples, so it starts again: half way to the end if that is known,
/// and otherwise each time that the time since the last change doubles.
bool Monitor::fields_start_again() const {
  // The sums are kept in lattice units, so a change of time step starts them again too.
  if (simulation_->progress().epoch_step > simulation_->steps() - sample_interval()) {
    return true;
  }
  if (fixed_window()) {
    return false;
  }
  const double now = simulation_->time();
  const double end = end_.value_or(simulation_->scene().run.until.value_or(0));
  const double half = (record_.changed_at + end) / 2;
  if (now >= half && now <= end + (sample_interval() * simulation_->units().time())) {
    return now - half < half - record_.fields_from;
  }
  return now - record_.changed_at >= 2 * (record_.fields_from - record_.changed_at);
}

void Monitor::average_fields() {
  if (!simulation_->scene().run.average_fields || simulation_->time() < average_from_.value_or(0) ||
      simulation_->divergence()) {
    return;
  }
  if (record_.field_samples == 0 || fields_start_again()) {
    record_.field_samples = 0;
    record_.fields_from = simulation_->time();
  }
  simulation_->backend().average(++record_.field_samples);
}

bool Monitor::fixed_window() const { return average_from_ && *average_from_ >= record_.changed_at; }

double Monitor::window_start() const {
  return fixed_window() ? average_from_.value_or(0)
                        : (record_.changed_at + simulation_->time()) / 2;
}

Statistics Monitor::statistics(const Series& series) const {
  if (series.all().times.empty() || !is_current(series.all().times.back())) {
    return {};
  }
  const Statistics s =
      fixed_window() ? series.counted() : series.statistics(window_start(), simulation_->time());
  const double last = series.last();
  return std::isnan(s.last) ? Statistics{last, last, last, last} : s;
}

double Monitor::standard_error(const Series& series) const {
  const double now = simulation_->time();
  return window_start() < now ? series.standard_error(window_start(), now) : kNoValue;
}

} // namespace eddyline
