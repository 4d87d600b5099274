// What the histories say of the flow: whether it sheds, and whether it has settled.
#include "sim/measure/monitor.hpp"
#include "sim/measure/spectrum.hpp"
#include "sim/scene/outline.hpp"

namespace eddyline {
namespace {

double range_of(const Samples& samples) {
  const Statistics s = samples.statistics();
  return s.max - s.min;
}

} // namespace

std::optional<double> Monitor::strouhal(const BodyHistory& body) const {
  // Sound that rings between the walls moves the lift too, but mostly by less than this, or faster
  // than a body of this thickness could shed in the fastest part of the flow.
  const std::vector<Body>& shapes = simulation_->scene().bodies;
  const Vec2 size =
      bounds_of(outline_of(std::ranges::find(shapes, body.name, &Body::name)->shape)).size();
  const double highest = 0.3 * total(Total::max_speed).last() / std::min(size.x, size.y);
  const double least = 0.004 * std::max(std::abs(statistics(body.cd).mean), 0.1);
  const auto frequency = lasting_frequency(body.cl.between(window_start()), least, highest);
  return frequency ? std::optional(*frequency * simulation_->scene().convective_time())
                   : std::nullopt;
}

/// Nothing has moved over the last quarter of the time since the last change. An exponential
/// approach that is this flat has about a hundredth as far still to go.
bool Monitor::steady() const {
  const double from = simulation_->time() - ((simulation_->time() - record_.changed_at) / 4);
  const Samples energy = total(Total::kinetic_energy).between(from);
  if (energy.times.size() < 4 || !(total(Total::change).last() < 1e-4) ||
      !(range_of(energy) <= 2e-4 * energy.values.back())) {
    return false;
  }
  return std::ranges::all_of(record_.bodies, [&](const BodyHistory& body) {
    const double scale = std::max(std::hypot(body.cd.last(), body.cl.last()), 0.1);
    return !(std::max(range_of(body.cd.between(from)), range_of(body.cl.between(from))) >
             2e-4 * scale);
  });
}

/// The two halves of the window tell the same story, and it is not that of a slow drift.
bool Monitor::averages_settled() const {
  const double from = window_start();
  const double middle = (from + simulation_->time()) / 2;
  const auto alike = [&](const Series& series, double scale) {
    const Samples early = series.between(from, middle);
    const Samples late = series.between(middle);
    const double swing = std::max(range_of(early), range_of(late));
    const double drift = std::abs(early.tapered_mean() - late.tapered_mean());
    return drift <= std::min(0.005 * scale, (0.1 * swing) + (2e-4 * scale)) &&
           std::abs(range_of(early) - range_of(late)) <= (0.1 * swing) + (2e-4 * scale);
  };
  if (simulation_->time() - from < 10 * simulation_->scene().convective_time()) {
    return false;
  }
  if (record_.bodies.empty() || !sampling_) {
    return alike(total(Total::kinetic_energy), total(Total::kinetic_energy).last());
  }
  return std::ranges::all_of(record_.bodies, [&](const BodyHistory& body) {
    const Statistics lift = statistics(body.cl);
    const double scale = std::max({std::abs(statistics(body.cd).mean), lift.max, -lift.min, 0.1});
    return alike(body.cd, scale) && alike(body.cl, scale);
  });
}

Settling Monitor::settling() const {
  if (simulation_->blend() < 1 || simulation_->divergence()) {
    return Settling::unsettled;
  }
  if (steady()) {
    return Settling::steady;
  }
  return averages_settled() ? Settling::averages_settled : Settling::unsettled;
}

} // namespace eddyline
