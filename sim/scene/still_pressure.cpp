#include "sim/scene/still_pressure.hpp"

#include "sim/scene/two_fluids.hpp"

namespace eddyline {

FarStream::FarStream(const Scene& scene) {
  const auto along = [&](int low_side) {
    const int side = peak_inflow(scene, low_side) != 0 ? low_side : low_side + 1;
    const Inflow inflow = inflow_of(scene, side);
    return Inflow{inflow.signal, inflow.factor * inward_sign(side)};
  };
  if (scene.has_far_edge()) {
    x = along(kLeft);
    y = along(kBottom);
  }
}

SignalPair driving_acceleration(const Scene& scene) {
  const SignalPair& all = scene.fluid.acceleration;
  return {scene.edges[kLeft].type == EdgeType::periodic ? all.x : 0,
          scene.edges[kBottom].type == EdgeType::periodic ? all.y : 0};
}

StillPressures::StillPressures(const Scene& scene)
    : gravity_(scene.edges[kLeft].type == EdgeType::periodic ? 0 : scene.fluid.acceleration.x,
               scene.edges[kBottom].type == EdgeType::periodic ? 0 : scene.fluid.acceleration.y),
      stream_(scene),
      density_(scene.second_fluid ? fluids_of(scene).light().density : scene.fluid.density),
      horizon_(scene.horizon()), anchor_(scene.domain.size / 2) {
  if (scene.second_fluid) {
    const Vec2 periods = periods_of(scene);
    weight_ =
        Vec2{periods.x > 0 ? 0 : scene.fluid.gravity.x, periods.y > 0 ? 0 : scene.fluid.gravity.y} *
        density_;
    top_ = {weight_.x < 0 ? scene.domain.size.x : 0, weight_.y < 0 ? scene.domain.size.y : 0};
  }
  // A pressure that changes with time is ranked by its highest value, and after a constant.
  const Vec2 gradient = Vec2{scene.peak(gravity_.x), scene.peak(gravity_.y)} * density_;
  const auto rank = [&](int port, Vec2 slope) {
    const Port& open = ports_[port];
    return std::pair{scene.summary(open.pressure).most - dot(slope, open.middle),
                     open.pressure.is_timed()};
  };
  for (int port = 0; port < port_count(scene); ++port) {
    const Edge& rule = rule_of(scene, port);
    ports_.push_back(
        {is_open(rule.type) && rule.site.span != 0, rule.pressure, middle_of(scene, port)});
    if (ports_.back().open) {
      lowest_ = lowest_ < 0 || rank(port, {}) < rank(lowest_, {}) ? port : lowest_;
      level_ = level_ < 0 || rank(port, gradient) < rank(level_, gradient) ? port : level_;
      anchor_ = ports_[level_].middle;
    }
  }
}

StillPressure StillPressures::without_stream(double time) const {
  const Vec2 gradient = gravity_.at(time) * density_;
  const double datum = lowest_ >= 0 ? ports_[lowest_].pressure.at(time) : 0;
  const double level = level_ >= 0 ? ports_[level_].pressure.at(time) : 0;
  return {datum, level - datum - dot(gradient, anchor_), gradient};
}

StillPressure StillPressures::at(double time) const {
  StillPressure still = without_stream(time);
  if (stream_.is_timed()) {
    const double instant = 1e-7 * std::max(horizon_, time);
    const double before = std::max(time - instant, 0.0);
    const Vec2 rise = stream_.at(before + instant) - stream_.at(before);
    const Vec2 gradient = instant > 0 ? rise * (-density_ / instant) : Vec2{};
    still = {still.datum, still.at_origin - dot(gradient, anchor_), still.gradient + gradient};
  }
  return {still.datum, still.at_origin - dot(weight_, top_), still.gradient + weight_};
}

double StillPressures::excess(int port, double time) const {
  const Port& own = ports_[port];
  if (!own.open) {
    return 0;
  }
  const StillPressure still = without_stream(time);
  const double pressure = own.pressure.at(time);
  const double excess = pressure - still.datum - still.above_datum(own.middle);
  const double rounding = 1e-14 * (std::abs(pressure) + std::abs(still.at_origin));
  return std::abs(excess) > rounding ? excess : 0;
}

bool StillPressures::excess_is_timed(int port) const {
  if (!ports_[port].open || port == level_) {
    return false;
  }
  const Vec2 apart = ports_[port].middle - anchor_;
  return ports_[port].pressure.is_timed() || ports_[level_].pressure.is_timed() ||
         (apart.x != 0 && gravity_.x.is_timed()) || (apart.y != 0 && gravity_.y.is_timed());
}

double StillPressures::peak_excess(int port) const {
  if (!excess_is_timed(port)) {
    return std::abs(excess(port, 0));
  }
  double peak = 0;
  for (const Signal* signal :
       {&ports_[port].pressure, &ports_[level_].pressure, &gravity_.x, &gravity_.y}) {
    const SignalSummary summary = signal->summary(horizon_);
    peak = std::max(
        {peak, std::abs(excess(port, summary.least_at)), std::abs(excess(port, summary.most_at))});
  }
  return peak;
}

} // namespace eddyline
