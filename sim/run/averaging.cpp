// The calls of Monitor that say which time an average covers, and work it out.
#include "sim/run/monitor.hpp"

namespace eddyline {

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
  simulation_->fields().average(++record_.field_samples);
}

bool Monitor::fixed_window() const { return average_from_ && *average_from_ >= record_.changed_at; }

double Monitor::window_start() const {
  if (fixed_window()) {
    return average_from_.value_or(0);
  }
  const double now = simulation_->time();
  const double period = timing_.period.value_or(Box::kFar);
  const double cycles = std::floor(((now - record_.changed_at) / period) + 1e-3);
  return cycles >= 1 ? now - (std::max(std::floor(cycles / 2), 1.0) * period)
                     : (record_.changed_at + now) / 2;
}

Statistics Monitor::statistics(const Series& series) const {
  if (series.all().times.empty() || !is_current(series.all().times.back())) {
    return {};
  }
  Statistics s =
      fixed_window() ? series.counted() : series.statistics(window_start(), simulation_->time());
  if (timing_.period && !std::isnan(s.last)) { // The mean must cover its cycles exactly.
    const double end = series.all().times.back();
    s.mean =
        series.mean_between(window_start() - (fixed_window() ? 0 : simulation_->time() - end), end);
    s.min = std::min(s.min, s.mean); // The cycles end between samples.
    s.max = std::max(s.max, s.mean);
  }
  const double last = series.last();
  return std::isnan(s.last) ? Statistics{last, last, last, last} : s;
}

double Monitor::standard_error(const Series& series) const {
  const double now = simulation_->time();
  return window_start() < now ? series.standard_error(window_start(), now) : kNoValue;
}

double mean_inflow(const Monitor& monitor) {
  double sum = 0;
  double largest = 0;
  for (int port = 0; port < port_count(monitor.simulation().scene()); ++port) {
    if (const FlowHistory* flows = monitor.flow_through(port)) {
      const Statistics flow = monitor.statistics((*flows)["flow_rate"]);
      sum += std::fmax(flow.mean, 0);
      largest = std::fmax(largest, flow.max);
    }
  }
  return sum > 0.01 * largest ? sum : 0;
}

} // namespace eddyline
