// A port is an edge of the domain or an opening. The edges have the numbers of their sides, and the
// openings follow. All values are in SI units.
#pragma once

#include "sim/scene/names.hpp"

namespace eddyline {

inline constexpr std::size_t kMostOpenings = 250;

inline int port_count(const Scene& scene) {
  return kSides + static_cast<int>(scene.openings.size());
}
/// `AnyScene` is Scene or const Scene.
template <class AnyScene> auto& rule_of(AnyScene& scene, int port) {
  return port < kSides ? scene.edges[port] : scene.openings[port - kSides].rule;
}
/// The side that a port lies on, or -1 for an opening on a body.
inline int side_of(const Scene& scene, int port) {
  return port < kSides ? port : side_under(scene.openings[port - kSides], scene.domain.size);
}
/// The name that `--set` knows it by: "edges.left" or "opening.feed".
inline std::string path_of(const Scene& scene, int port) {
  return port < kSides ? "edges." + std::string(kSideNames[port])
                       : "opening." + scene.openings[port - kSides].name;
}

/// Whether an edge, or an opening on it, is a wall.
bool has_wall(const Scene& scene, int side);

/// Whether there is no way in or out for the fluid.
bool is_closed(const Scene& scene);

/// The two ends of an edge, in the order of rising x or y.
std::pair<Vec2, Vec2> ends_of_edge(const Scene& scene, int side);
/// The ends of a port on an edge, in metres along that edge.
std::pair<double, double> range_of_port(const Scene& scene, int port);
Vec2 middle_of(const Scene& scene, int port);
/// The length of a port that no body covers.
double span_of(const Scene& scene, int port);

/// An inlet's mean speed is `factor` times `signal`. Any other port has the factor 0.
struct Inflow {
  Signal signal;
  double factor = 0;

  [[nodiscard]] double at(double time) const { return factor * signal.at(time); }
  bool operator==(const Inflow&) const = default;
};
Inflow inflow_of(const Scene& scene, int port);
double peak_inflow(const Scene& scene, int port);

/// The path of one of a port's keys in the scene file.
inline std::string key_of_port(const Scene& scene, int port, const char* name) {
  return (port < kSides ? path_of(scene, port) : "opening[" + std::to_string(port - kSides) + "]") +
         "." + name;
}
inline std::string key_of_body(std::size_t body, const char* name) {
  return "body[" + std::to_string(body) + "]." + name;
}

/// Calls `visit(key(), signal)` if a Signal, or an optional one, changes with time.
template <class AnySignal, class Key, class Visit>
void offer_if_timed(AnySignal& signal, const Key& key, const Visit& visit) {
  if constexpr (requires { signal.has_value(); }) {
    if (signal) {
      offer_if_timed(*signal, key, visit);
    }
  } else if (signal.is_timed()) {
    visit(key(), signal);
  }
}

/// Calls `visit(key, signal)` for each value that changes with time and drives the flow. A key is a
/// path into the scene file, such as `body[2].spin`.
template <class AnyScene, class Visit>
void for_each_timed_drive(AnyScene& scene, const Visit& visit) {
  for (int port = 0; port < port_count(scene); ++port) {
    auto& rule = rule_of(scene, port);
    offer_if_timed(rule.speed, [&] { return key_of_port(scene, port, "speed"); }, visit);
    offer_if_timed(rule.pressure, [&] { return key_of_port(scene, port, "pressure"); }, visit);
    offer_if_timed(rule.flow_rate, [&] { return key_of_port(scene, port, "flow_rate"); }, visit);
  }
  for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
    offer_if_timed(scene.bodies[i].spin, [i] { return key_of_body(i, "spin"); }, visit);
  }
  const auto offer_paths = [&](auto& items, const char* list) {
    for (std::size_t i = 0; i < items.size(); ++i) {
      for (int axis = 0; axis < kAxes; ++axis) {
        const auto key = [&] {
          return list + ("[" + std::to_string(i) + "].move.") + std::string(kAxisNames[axis]);
        };
        offer_if_timed(items[i].mobility.move[axis], key, visit);
      }
    }
  };
  offer_paths(scene.bodies, "body");
  offer_paths(scene.groups, "group");
  for (auto* component : {&scene.fluid.acceleration.x, &scene.fluid.acceleration.y}) {
    offer_if_timed(*component, [] { return std::string("fluid.acceleration"); }, visit);
  }
}

/// The same for the sources of heat and dye.
template <class AnyScene, class Visit>
void for_each_timed_source(AnyScene& scene, const Visit& visit) {
  for (int port = 0; port < port_count(scene); ++port) {
    auto& rule = rule_of(scene, port);
    offer_if_timed(
        rule.temperature, [&] { return key_of_port(scene, port, "temperature"); }, visit);
    offer_if_timed(rule.heat_flux, [&] { return key_of_port(scene, port, "heat_flux"); }, visit);
    offer_if_timed(rule.dye, [&] { return key_of_port(scene, port, "dye"); }, visit);
  }
  for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
    auto& body = scene.bodies[i];
    offer_if_timed(body.temperature, [i] { return key_of_body(i, "temperature"); }, visit);
    offer_if_timed(body.heat_flux, [i] { return key_of_body(i, "heat_flux"); }, visit);
    offer_if_timed(body.heat_power, [i] { return key_of_body(i, "heat_power"); }, visit);
  }
}

template <class AnyScene, class Visit> void for_each_timed(AnyScene& scene, const Visit& visit) {
  for_each_timed_drive(scene, visit);
  for_each_timed_source(scene, visit);
}

/// What all the values that change with time do together.
struct Timing {
  bool any = false;
  double rate = 0;                ///< The highest rate among those that drive the flow.
  double source_rate = 0;         ///< The same among the sources of heat and dye.
  std::optional<double> period{}; ///< Of all those that never come to rest, if they share one.
  double rests_from = 0;          ///< When the last of the others comes to rest.
};
Timing timing_of(const Scene& scene);

} // namespace eddyline
