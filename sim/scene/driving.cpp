#include "sim/scene/driving.hpp"

#include "sim/scene/heat.hpp"
#include "sim/scene/moving.hpp"

namespace eddyline {
namespace {

/// Of the numbers below `count`, the one with the highest score above zero, or -1.
template <class Score> int best_of(int count, const Score& score) {
  int best = -1;
  double highest = 0;
  for (int i = 0; i < count; ++i) {
    if (const double own = score(i); own > highest) {
      best = i;
      highest = own;
    }
  }
  return best;
}

double sliding_speed(const Scene& scene, int port) {
  const Edge& rule = rule_of(scene, port);
  return rule.type == EdgeType::wall ? std::abs(scene.peak(rule.speed)) : 0;
}

bool lets_through(const Scene& scene, int port) {
  return is_open(rule_of(scene, port).type) && span_of(scene, port) > 0;
}

/// The fastest inlet edge or, without one, the opening with the largest flow.
int main_inlet(const Scene& scene) {
  const int edge = best_of(kSides, [&](int side) { return std::abs(peak_inflow(scene, side)); });
  return edge >= 0 ? edge : best_of(port_count(scene), [&](int port) {
    return std::abs(peak_inflow(scene, port)) * span_of(scene, port);
  });
}

Stream between(const Scene& scene, int entry, int exit) {
  const int from = side_of(scene, entry);
  const int to = side_of(scene, exit);
  const int known_from = from >= 0 ? from : (to >= 0 ? opposite_side(to) : kLeft);
  return {known_from, to >= 0 ? to : opposite_side(known_from), entry, exit};
}

} // namespace

Vec2 peak_acceleration(const Scene& scene) {
  const SignalPair push = driving_acceleration(scene);
  return {scene.peak(push.x), scene.peak(push.y)};
}

double fastest_spin(const Scene& scene) {
  double fastest = 0;
  for (const Body& body : scene.bodies) {
    if (body.spin != 0) {
      fastest = std::max(fastest, std::abs(scene.peak(body.spin)) * reach_of(body));
    }
  }
  return fastest;
}

double fastest_drive(const Scene& scene) {
  double fastest = fastest_spin(scene);
  for (const MovingUnit& unit : moving_units(scene)) {
    fastest = std::max(fastest, path_speed(scene, unit));
  }
  for (int port = 0; port < port_count(scene); ++port) {
    const double middle = rule_of(scene, port).profile == Profile::parabolic ? 1.5 : 1;
    fastest = std::max(
        {fastest, std::abs(peak_inflow(scene, port) * middle), sliding_speed(scene, port)});
  }
  return fastest;
}

std::pair<double, std::string> fastest_timed_drive(const Scene& scene, double time) {
  std::pair<double, std::string> fastest;
  for (int port = 0; port < port_count(scene); ++port) {
    const Edge& rule = rule_of(scene, port);
    const Inflow speed =
        rule.type == EdgeType::wall ? Inflow{rule.speed, 1} : inflow_of(scene, port);
    if (speed.signal.is_timed()) {
      const double middle = rule.profile == Profile::parabolic ? 1.5 : 1;
      fastest = std::max(fastest, {std::abs(speed.at(time)) * middle, path_of(scene, port)});
    }
  }
  for (const Body& body : scene.bodies) {
    if (body.spin.is_timed()) {
      fastest =
          std::max(fastest, {std::abs(body.spin.at(time)) * reach_of(body), "body." + body.name});
    }
  }
  for (const MovingUnit& unit : moving_units(scene)) {
    fastest = std::max(fastest, {path_speed(scene, unit, time), unit.name});
  }
  return fastest;
}

bool is_driven(const Scene& scene) {
  return main_stream(scene).exists() || fastest_drive(scene) > 0;
}

bool ever_moves(const Scene& scene) {
  return is_driven(scene) || scene.run.start.value_or(Start::rest) != Start::rest ||
         scene.run.disturbance != 0 || scene.second_fluid || has_moving_bodies(scene) ||
         (is_buoyant(scene) && scalars_in_use(scene).heat);
}

bool is_pulsed(const Scene& scene) {
  const StillPressures pressures(scene);
  return best_of(port_count(scene), [&](int port) {
           return int{inflow_of(scene, port).signal.is_timed() || pressures.excess_is_timed(port)};
         }) >= 0;
}

PortRules without_drives(PortRules ports) {
  const auto clear = [](Edge& rule) {
    rule.speed = rule.pressure = 0;
    rule.flow_rate = rule.flow_rate ? std::optional(Signal()) : std::nullopt;
  };
  std::ranges::for_each(ports.edges, clear);
  std::ranges::for_each(ports.openings, clear, &Opening::rule);
  return ports;
}

std::optional<int> only_open_port(const Scene& scene) {
  std::vector<int> open;
  for (int port = 0; port < port_count(scene); ++port) {
    if (lets_through(scene, port)) {
      open.push_back(port);
    }
  }
  return open.size() == 1 ? std::optional(open[0]) : std::nullopt;
}

Stream main_stream(const Scene& scene) {
  // Among the ports that `passes`, one on the facing side is the best.
  const auto other_end = [&](int port, const auto& passes) {
    return best_of(port_count(scene), [&](int other) {
      return int{passes(other)} *
             (side_of(scene, other) == opposite_side(side_of(scene, port)) ? 2 : 1);
    });
  };
  if (const int inlet = main_inlet(scene); inlet >= 0) {
    const double speed = peak_inflow(scene, inlet);
    const int other = other_end(inlet, [&](int port) {
      return lets_through(scene, port) || peak_inflow(scene, port) * speed < 0;
    });
    if (other >= 0) {
      return speed > 0 ? between(scene, inlet, other) : between(scene, other, inlet);
    }
  }
  const StillPressures pressures(scene);
  if (const int high =
          best_of(port_count(scene), [&](int port) { return pressures.peak_excess(port); });
      high >= 0) {
    return between(scene, high, other_end(high, [&](int port) {
                     return lets_through(scene, port) && pressures.peak_excess(port) == 0;
                   }));
  }
  const Vec2 push = peak_acceleration(scene);
  const int from = best_of(
      kSides, [&](int side) { return inward_sign(side) * (is_upright(side) ? push.x : push.y); });
  return from < 0 ? Stream{} : between(scene, from, opposite_side(from));
}

bool runs_along_y(const Scene& scene) {
  const int inlet = main_inlet(scene);
  const int side = inlet >= 0 ? side_of(scene, inlet) : -1;
  if (const int from = side >= 0 ? side : main_stream(scene).from; from >= 0) {
    return !is_upright(from);
  }
  const int lid = best_of(port_count(scene), [&](int port) { return sliding_speed(scene, port); });
  return lid >= 0 && is_upright(side_of(scene, lid));
}

bool has_way_through(const Scene& scene, int side) {
  const double speed = peak_inflow(scene, side);
  const int facing = opposite_side(side);
  return speed == 0 || is_open(scene.edges[facing].type) || peak_inflow(scene, facing) == -speed;
}

int stream_inlet(const Scene& scene) {
  return best_of(kSides, [&](int side) {
    const bool whole = scene.has_far_edge() ||
                       !(scene.has_opening(side) || scene.has_opening(opposite_side(side)));
    return whole && has_way_through(scene, side) ? std::abs(peak_inflow(scene, side)) : 0;
  });
}

bool is_parallel(const Scene& scene) {
  const bool along_y = runs_along_y(scene);
  const auto& edges = scene.edges;
  const int flank = along_y ? kLeft : kBottom;
  const bool walled =
      edges[flank].type == EdgeType::wall || edges[flank + 1].type == EdgeType::wall;
  for (int side = 0; side < kSides; ++side) {
    const Edge& edge = edges[side];
    const bool passes = is_open(edge.type) || edge.type == EdgeType::inlet;
    const bool develops =
        edge.type == EdgeType::inlet && walled != (edge.profile == Profile::parabolic);
    if (is_upright(side) == along_y ? passes
                                    : develops || !(passes || edge.type == EdgeType::periodic)) {
      return false;
    }
  }
  const auto is_plug = [&](const Body& body) {
    const Box box = bounds_of(body);
    const auto across = [&](Vec2 point) { return along_y ? point.x : point.y; };
    const auto* slab = std::get_if<Rectangle>(&body.shape);
    return !walled && is_porous(body) && slab != nullptr &&
           std::fmod(slab->angle + body.group_turn.degrees, 90) == 0 && across(box.low) <= 0 &&
           across(box.high) >= across(scene.domain.size);
  };
  const Start start = scene.run.start.value_or(Start::rest);
  return start != Start::taylor_green && start != Start::shear_layers &&
         scene.run.disturbance == 0 && scene.openings.empty() && !is_buoyant(scene) &&
         !scene.second_fluid && std::ranges::all_of(scene.bodies, is_plug);
}

bool is_pipe_wall(const Scene& scene, const Body& body) {
  return !is_porous(body) && !is_moving(body) &&
         best_of(kSides, [&](int side) { return int{reaches_border(scene, body, side)}; }) >= 0;
}

bool is_internal(const Scene& scene) {
  const Stream stream = main_stream(scene);
  if (!stream.exists() || scene.has_far_edge()) {
    return false;
  }
  if ((stream.entry >= kSides && side_of(scene, stream.entry) >= 0) ||
      rule_of(scene, stream.entry).flow_rate) {
    return true;
  }
  const auto is_walled = [&](int side) {
    const auto lines = [&](const Body& body) {
      const Vec2 size = bounds_of(body).size();
      return body.inverted ||
             (reaches_border(scene, body, side) &&
              (is_upright(side) ? size.y >= scene.domain.size.y : size.x >= scene.domain.size.x));
    };
    return scene.edges[side].type == EdgeType::wall || side == stream.to ||
           std::ranges::any_of(scene.bodies, lines);
  };
  const auto is_part_of_pipe = [&](const Body& body) {
    return is_porous(body) || is_eraser(body) || is_pipe_wall(scene, body);
  };
  return is_walled(stream.from ^ 2) && is_walled(stream.from ^ 3) &&
         (std::ranges::any_of(scene.bodies, &Body::inverted) ||
          std::ranges::all_of(scene.bodies, is_part_of_pipe));
}

} // namespace eddyline
