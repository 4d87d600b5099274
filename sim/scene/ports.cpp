#include "sim/scene/ports.hpp"

namespace eddyline {
namespace {

/// The shortest time that holds whole cycles of both, if it is at most 16 of the first.
std::optional<double> shared_period(double one, double other) {
  for (int cycles = 1; cycles <= 16; ++cycles) {
    if (std::abs(std::remainder(cycles * one, other)) < 1e-6 * other) {
      return cycles * one;
    }
  }
  return std::nullopt;
}

} // namespace

bool has_wall(const Scene& scene, int side) {
  for (int port = 0; port < port_count(scene); ++port) {
    if (rule_of(scene, port).type == EdgeType::wall && side_of(scene, port) == side) {
      return true;
    }
  }
  return false;
}

bool is_closed(const Scene& scene) {
  const auto lets_through = [](const Edge& rule) {
    return rule.type == EdgeType::inlet || is_open(rule.type);
  };
  return !scene.has_far_edge() && std::ranges::none_of(scene.edges, lets_through) &&
         std::ranges::none_of(scene.openings, lets_through, &Opening::rule);
}

std::pair<Vec2, Vec2> ends_of_edge(const Scene& scene, int side) {
  const Vec2 size = scene.domain.size;
  return {{side == kRight ? size.x : 0, side == kTop ? size.y : 0},
          {side == kLeft ? 0 : size.x, side == kBottom ? 0 : size.y}};
}

std::pair<double, double> range_of_port(const Scene& scene, int port) {
  const bool upright = is_upright(side_of(scene, port));
  const double whole = upright ? scene.domain.size.y : scene.domain.size.x;
  if (port < kSides) {
    return {0, whole};
  }
  const Opening& opening = scene.openings[port - kSides];
  const auto along = [&](Vec2 point) {
    return std::clamp(upright ? point.y : point.x, 0.0, whole);
  };
  return std::minmax({along(opening.from), along(opening.to)});
}

Vec2 middle_of(const Scene& scene, int port) {
  const auto [from, to] = port < kSides ? ends_of_edge(scene, port)
                                        : std::pair{scene.openings[port - kSides].from,
                                                    scene.openings[port - kSides].to};
  return (from + to) / 2;
}

double span_of(const Scene& scene, int port) {
  if (const std::optional<double> span = rule_of(scene, port).site.span) {
    return *span;
  }
  const auto [from, to] = range_of_port(scene, port);
  return to - from;
}

Inflow inflow_of(const Scene& scene, int port) {
  const Edge& rule = rule_of(scene, port);
  if (rule.type != EdgeType::inlet || rule.site.span == 0) {
    return {};
  }
  return rule.flow_rate ? Inflow{*rule.flow_rate, 1 / (span_of(scene, port) * scene.domain.depth)}
                        : Inflow{rule.speed, 1};
}

double peak_inflow(const Scene& scene, int port) {
  const Inflow inflow = inflow_of(scene, port);
  return inflow.factor * scene.peak(inflow.signal);
}

Timing timing_of(const Scene& scene) {
  Timing timing;
  bool repeats = true;
  const auto take = [&](const Signal& signal, double& rate) {
    const SignalSummary summary = scene.summary(signal);
    timing.any = true;
    rate = std::max(rate, summary.rate);
    if (!summary.period) {
      timing.rests_from = std::max(timing.rests_from, summary.rests_from);
    } else if (repeats) {
      const auto [shorter, longer] =
          std::minmax({*summary.period, timing.period.value_or(*summary.period)});
      timing.period = shared_period(longer, shorter);
      repeats = timing.period.has_value();
    }
  };
  for_each_timed_drive(
      scene, [&](const std::string& /*key*/, const Signal& signal) { take(signal, timing.rate); });
  for_each_timed_source(scene, [&](const std::string& /*key*/, const Signal& signal) {
    take(signal, timing.source_rate);
  });
  return timing;
}

} // namespace eddyline
