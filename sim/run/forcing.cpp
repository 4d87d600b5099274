#include "sim/run/forcing.hpp"

#include "sim/scene/driving.hpp"

namespace eddyline {
namespace {

Ramped found_in(const std::map<std::string, Ramped>& values, const std::string& name) {
  const auto found = values.find(name);
  return found != values.end() ? found->second : Ramped{};
}

Ramped& entry_of(Forcing& forcing, const Scene& scene, int port) {
  return port < kSides ? forcing.edges[port] : forcing.openings[scene.openings[port - kSides].name];
}

/// The number that a port of `after` had in `before`, if it had the same type there.
std::optional<int> earlier_port(const Scene& before, const Scene& after, int port) {
  int earlier = port;
  if (port >= kSides) {
    const auto found =
        std::ranges::find(before.openings, after.openings[port - kSides].name, &Opening::name);
    earlier = kSides + static_cast<int>(found - before.openings.begin());
  }
  const bool same =
      earlier < port_count(before) && rule_of(before, earlier).type == rule_of(after, port).type;
  return same ? std::optional(earlier) : std::nullopt;
}

/// Two and a half convective times. A creeping flow needs less, because viscosity acts sooner.
std::int64_t ramp_steps(const Scene& scene, double time_step) {
  const double convective = scene.convective_time() / time_step;
  const double needed =
      std::max(convective * scene.reynolds() * std::clamp(scene.reynolds(), 0.1, 1.0), 100.0);
  // With two fluids, an open edge reflects sound. A ramp of this many periods leaves the longest
  // standing wave at rest.
  constexpr double kQuiet = 1.43;
  const double period = 4 * (runs_along_y(scene) ? scene.domain.ny : scene.domain.nx) / kSoundSpeed;
  const double least = scene.second_fluid && !is_closed(scene) ? kQuiet * period : 0;
  return std::llround(std::min(std::max(2.5 * std::min(convective, needed), least), 1e15));
}

} // namespace

std::vector<PortSetting> port_settings(const Scene& scene) {
  const auto pressures = std::make_shared<const StillPressures>(scene);
  std::vector<PortSetting> settings;
  for (int port = 0; port < port_count(scene); ++port) {
    if (const Edge& rule = rule_of(scene, port); is_open(rule.type)) {
      settings.push_back({[pressures, port](double time) { return pressures->excess(port, time); },
                          pressures->excess_is_timed(port)});
    } else {
      const Inflow speed =
          rule.type == EdgeType::wall ? Inflow{rule.speed, 1} : inflow_of(scene, port);
      settings.push_back(
          {[speed](double time) { return speed.at(time); }, speed.signal.is_timed()});
    }
  }
  return settings;
}

Forcing Forcing::starting(const Scene& scene, bool inlets_at_speed, double time_step) {
  Forcing forcing;
  const std::vector<PortSetting> settings = port_settings(scene);
  for (int port = 0; port < port_count(scene); ++port) {
    const EdgeType type = rule_of(scene, port).type;
    if (!settings[port].timed && ((port < kSides && scene.has_far_edge()) || is_open(type) ||
                                  (type == EdgeType::inlet && inlets_at_speed))) {
      entry_of(forcing, scene, port) = {settings[port].at(0), settings[port].at(0)};
    }
  }
  forcing.retarget(scene, scene, {.time_step = time_step}, false);
  return forcing;
}

Ramped Forcing::of_port(const Scene& scene, int port) const {
  return port < kSides ? edges[port] : found_in(openings, scene.openings[port - kSides].name);
}

Ramped Forcing::of_spin(const Body& body) const { return found_in(spins, body.name); }

void Forcing::retarget(const Scene& before, const Scene& after, const StepClock& clock,
                       bool rescaled) {
  const double blend = ramp.blend(clock.steps);
  bool changed = rescaled && blend < 1;
  Forcing next;
  const std::vector<PortSetting> old_settings = port_settings(before);
  const std::vector<PortSetting> settings = port_settings(after);
  for (int port = 0; port < port_count(after); ++port) {
    const std::optional<int> earlier = earlier_port(before, after, port);
    const bool was_timed = earlier && old_settings[*earlier].timed;
    const Ramped old = earlier ? of_port(before, *earlier) : Ramped{};
    Ramped& value = entry_of(next, after, port);
    if (!settings[port].timed) {
      value = {was_timed ? old_settings[*earlier].at(clock.time()) : old.at(blend),
               settings[port].at(0)};
      // A ramp at a far inlet would take long to arrive. All the fluid changes at once instead.
      value.from = port < kSides && after.has_far_edge() ? value.to : value.from;
    }
    changed = changed || !earlier || was_timed != settings[port].timed || value.to != old.to;
  }
  std::map<std::string_view, double> timed_spins;
  for (const Body& body : before.bodies) {
    if (body.spin.is_timed()) {
      timed_spins[body.name] = body.spin.at(clock.time());
    }
  }
  for (const Body& body : after.bodies) {
    const Ramped old = of_spin(body);
    const bool was_timed = timed_spins.contains(body.name);
    const Ramped spin =
        body.spin.is_timed()
            ? Ramped{}
            : Ramped{was_timed ? timed_spins[body.name] : old.at(blend), body.spin.at(0)};
    if (spin.from != 0 || spin.to != 0) {
      next.spins[body.name] = spin;
    }
    changed = changed || spin.to != old.to || (was_timed && !body.spin.is_timed());
  }
  if (changed) {
    next.ramp = {clock.steps, ramp_steps(after, clock.time_step)};
    *this = std::move(next);
  }
}

} // namespace eddyline
