// Decides from the histories whether the flow sheds vortices, and whether it has settled.
// docs/measurements.md gives the rules.
#include "sim/run/monitor.hpp"
#include "sim/run/spectrum.hpp"
#include "sim/scene/names.hpp"

namespace eddyline {
namespace {

/// A measured quantity that has to settle.
struct Watched {
  const Series* series;
  double size; ///< The scale that its changes are compared with.
  /// The scale for its swings, if they show reliably whether the flow oscillates. Otherwise 0.
  double swing_size = 0;
  double flat = 0; ///< A smaller change counts as none.
};

/// A change below this fraction of a quantity's `size` counts as no change.
constexpr double kFlat = 2e-4;
/// In open air the wake grows for ever, and a figure comes to its limit only as 1 / time. These
/// leave about 0.3 % of a force still to go. The totals cover much of the wake, and follow it for
/// longer.
constexpr double kFlatInOpenAir = 1e-3, kFlatTotalInOpenAir = 1e-2;

double range_of(const Statistics& s) { return s.max - s.min; }

/// Fluid that nothing drives counts as at rest below this speed.
double still_speed(const Scene& scene) {
  if (scene.second_fluid) { // A surface at rest keeps slight currents.
    return is_driven(scene) ? 0 : 0.05 * scene.reference.speed;
  }
  return scene.scalars().any() && !is_driven(scene) ? 1e-3 * scene.reference.speed : 0;
}

/// Calls `watch(series, size, swing_size)` for the figures of heat and dye, apart from their
/// totals.
template <class Watch>
void watch_scalars(const Monitor& monitor, double kelvins, const Watch& watch) {
  const Record& record = monitor.record();
  const Scene& scene = monitor.simulation().scene();
  std::vector<const Series*> flows;
  for (const LoadList& kind : kLoadLists) {
    for (const LoadHistory& loads : record.*kind.histories) {
      flows.push_back(&loads["heat_flow"]);
      watch(loads["temperature"], kelvins, 0);
    }
  }
  for (const FlowList& kind : kFlowLists) {
    for (const FlowHistory& section : record.*kind.histories) {
      if (kind.histories != &Record::edges || !scene.has_far_edge()) { // A wake leaves in gusts.
        flows.push_back(&section["heat_flow"]);
      }
      watch(section["bulk_temperature"], kelvins, 0);
      watch(section["mixing"], 1, 0);
    }
  }
  // Where the fluid only comes to the walls' temperature, every flow falls to zero.
  double largest = 0.05 * heat_of(scene).conductivity * kelvins * scene.domain.depth;
  for (const Series* flow : flows) {
    largest = std::fmax(largest, std::abs(flow->last()));
  }
  for (const Series* flow : flows) {
    watch(*flow, std::max(std::abs(flow->last()), 0.2 * largest), largest);
  }
  for (const auto* probes : {&record.probes, &record.line_points}) {
    for (const ProbeHistory& probe : *probes) {
      watch(probe["temperature"], kelvins, kelvins);
      watch(probe["dye"], scale_of(scene, kDye), 0);
    }
  }
}

/// Every force, probe, line and total. A value near zero takes its scale from larger related ones.
std::vector<Watched> watch_list(const Monitor& monitor) {
  constexpr double kSmallestShare = 0.05;
  const Scene& scene = monitor.simulation().scene();
  const auto now = [&](Total which) { return monitor.total(which).last(); };
  std::vector<Watched> list;
  double flat = scene.in_open_air() ? kFlatInOpenAir : kFlat;
  const auto watch = [&](const Series& series, double size, double swing_size = 0) {
    if (!std::isnan(series.last())) { // A probe inside a body has no value.
      list.push_back({&series, size, swing_size, flat * size});
    }
  };
  const double speed = std::max(now("max_speed"), still_speed(scene));
  const double density = scene.heaviest_density();
  const double viscous_speed = 10 * scene.viscosity() / scene.reference.length;
  const double least_pressure = kSmallestShare * density * speed * (speed + viscous_speed);
  const double pascals = monitor.simulation().status().units.pressure() / density;
  const double pressure =
      std::max((now("max_density") - now("min_density")) * pascals, least_pressure);

  const bool internal = is_internal(scene);
  double largest_flow = 0;
  for (const FlowList& kind : kFlowLists) {
    for (const FlowHistory& section : monitor.record().*kind.histories) {
      const Statistics flow = monitor.statistics(section["flow_rate"]);
      largest_flow = std::fmax(largest_flow, std::max(flow.max, -flow.min));
    }
  }
  for (const FlowList& kind : kFlowLists) {
    for (const FlowHistory& section : monitor.record().*kind.histories) {
      if (internal || (kind.histories != &Record::edges && largest_flow > 0)) {
        const double own =
            std::max(std::abs(section["flow_rate"].last()), kSmallestShare * largest_flow);
        watch(section["flow_rate"], own, largest_flow);
        watch(section["pressure"], pressure, internal ? pressure : 0);
      }
    }
  }
  // The forces on a pipe's walls say nothing that its flow rates and pressures do not.
  auto source = scene.bodies.begin();
  for (const LoadHistory& body : monitor.bodies()) {
    source = std::ranges::find(source, scene.bodies.end(), body.name, &Body::name);
    if (internal && source != scene.bodies.end() && is_pipe_wall(scene, *source)) {
      continue;
    }
    const Statistics cd = monitor.statistics(body["cd"]);
    const Statistics cl = monitor.statistics(body["cl"]);
    const double least = 0.4 * least_pressure / scene.pressure_scale();
    const double size =
        std::max({least, cd.max, -cd.min, cl.max, -cl.min, std::abs(body["cm"].last())});
    for (const Series* series : {&body["cd"], &body["cl"], &body["cm"]}) {
      watch(*series, size, size);
    }
    watch(body["vx"], speed, speed);
    watch(body["vy"], speed, speed);
    watch(body["omega"], speed / scene.reference.length, speed / scene.reference.length);
  }
  // The force across a wall is a pressure, and so takes the scale of the pressures.
  for (const LoadHistory& wall :
       internal ? std::span<const LoadHistory>() : monitor.record().walls) {
    const bool upright = wall.name == kSideNames[kLeft] || wall.name == kSideNames[kRight];
    const double per_pascal =
        (upright ? scene.domain.size.y : scene.domain.size.x) * scene.domain.depth;
    const Series& across = wall[upright ? FigureIn<kLoadFigures>("fx") : "fy"];
    const Series& along = wall[upright ? FigureIn<kLoadFigures>("fy") : "fx"];
    watch(across, std::max(std::abs(across.last()), pressure * per_pascal));
    watch(along, std::max(std::abs(along.last()), least_pressure * per_pascal));
  }
  for (const auto* probes : {&monitor.probes(), &monitor.record().line_points}) {
    for (const ProbeHistory& probe : *probes) {
      const double own =
          std::max(kSmallestShare * speed, std::hypot(probe["ux"].last(), probe["uy"].last()));
      watch(probe["ux"], own, speed);
      watch(probe["uy"], own, speed);
      watch(probe["p"], pressure);
    }
  }

  const HeatProperties heat = heat_of(scene);
  const double kelvins = std::fmax(
      std::fmax(now("max_temperature") - heat.start, heat.start - now("min_temperature")), 1e-9);
  if (scene.scalars().any()) {
    watch_scalars(monitor, kelvins, watch);
  }

  const Histories<kFluidFigures>& second = monitor.record().second_fluid;
  watch(second["area"],
        std::max(second["area"].last(), 1e-3 * scene.domain.size.x * scene.domain.size.y));
  for (const Series* series : {&second["x"], &second["y"], &second["perimeter"]}) {
    watch(*series, 10 * scene.reference.length);
  }

  flat = scene.in_open_air() ? kFlatTotalInOpenAir : kFlat;
  const double area = now("mass") / density;
  watch(monitor.total("heat"),
        std::max(std::abs(now("heat")), kSmallestShare * heat.capacity() * kelvins * area));
  watch(monitor.total("dye"), 10 * std::abs(now("dye")));
  watch(monitor.total("min_temperature"), 10 * kelvins);
  watch(monitor.total("max_temperature"), 10 * kelvins);
  const double energy =
      std::max(now("kinetic_energy"), now("mass") * std::pow(still_speed(scene), 2) / 2);
  const double momentum = std::sqrt(2 * energy * now("mass"));
  const double flux = momentum / std::max(scene.domain.size.x, scene.domain.size.y);
  watch(monitor.total("kinetic_energy"), energy, energy);
  // These totals get a looser tolerance: they still respond to the outlet's slow adjustment long
  // after the flow round the bodies has settled.
  constexpr double kLenient = 10;
  watch(monitor.total("enstrophy"), kLenient * std::max(now("enstrophy"), 1e-3 * speed * speed));
  watch(monitor.total("max_speed"), kLenient * speed);
  for (const Total which : {Total("momentum_x"), Total("momentum_y")}) {
    watch(monitor.total(which),
          std::max(std::abs(now(which)), kLenient * kSmallestShare * momentum));
  }
  watch(monitor.total("min_density"), kLenient * pressure / pascals);
  watch(monitor.total("max_density"), kLenient * pressure / pascals);
  for (const Total which :
       {Total("flux_left"), Total("flux_right"), Total("flux_bottom"), Total("flux_top")}) {
    watch(monitor.total(which), std::max(std::abs(now(which)), kSmallestShare * flux));
  }
  return list;
}

/// How far the flow swings in each quarter of a span of time.
struct Swings {
  std::array<double, 4> summed{};
  double largest = 0;

  Swings(std::span<const Watched> list, double from, double to) {
    for (const Watched& figure : list) {
      for (int i = 0; i < 4 && figure.swing_size > 0; ++i) {
        const Statistics s = figure.series->statistics(std::lerp(from, to, i / 4.0),
                                                       std::lerp(from, to, (i + 1) / 4.0));
        summed[i] += std::isnan(s.mean) ? 0 : range_of(s) / figure.swing_size;
        largest = std::max(largest, range_of(s) / figure.swing_size);
      }
    }
  }

  /// Growing swings count however small they are, unless they are only rounding noise.
  [[nodiscard]] bool growing() const {
    return largest > 2e-6 && summed[3] > 1.03 * summed[0] && std::ranges::is_sorted(summed);
  }
  [[nodiscard]] bool negligible() const { return largest < 5e-3; }
  [[nodiscard]] bool dying() const {
    return summed[3] < 0.9 * summed[0] && std::ranges::is_sorted(summed, std::greater<>());
  }
  [[nodiscard]] bool regular() const {
    const double early = std::max(summed[0], summed[1]);
    return std::abs(std::max(summed[2], summed[3]) - early) <= 0.03 * early;
  }
};

/// A change at one end of the domain needs this long to show at the other.
double flushing_time(const Simulation& simulation) {
  const Scene& scene = simulation.scene();
  double speed = 0;
  for (int port = 0; port < port_count(scene); ++port) {
    speed = std::max(speed, std::abs(peak_inflow(scene, port)));
  }
  const double length = runs_along_y(scene) ? scene.domain.size.y : scene.domain.size.x;
  return speed > 0
             ? std::min(1.5 * length / speed, viscous_time(scene, simulation.progress().passage))
             : 0;
}

/// Whether all values stayed flat over the last quarter of the time since the scene last changed.
/// An exponential approach that is this flat has only a small part of that variation still to go.
bool is_steady(const Monitor& monitor, std::span<const Watched> list) {
  const double now = monitor.simulation().time();
  const double from = std::lerp(monitor.record().changed_at, now, 0.75);
  return (monitor.total("change").last() < 1e-4 ||
          monitor.total("max_speed").last() < still_speed(monitor.simulation().scene())) &&
         std::ranges::all_of(list, [&](const Watched& figure) {
           // The initial transient must also be gone from the mean that is reported.
           const Statistics late =
               figure.series->statistics(std::lerp(monitor.record().changed_at, now, 0.5), now);
           return range_of(figure.series->statistics(from, now)) <= figure.flat &&
                  std::abs(late.mean - late.last) <= 3 * figure.flat;
         });
}

/// Whether the last cycle of a flow that is driven in cycles repeats the one before the averaging
/// window. A figure with few samples in a cycle shows only its mean.
bool cycles_repeat(const Monitor& monitor, std::span<const Watched> list, double period) {
  constexpr double kClose = 2e-3;
  const double start = monitor.window_start();
  const double back =
      std::max(std::round((monitor.simulation().time() - start) / period), 1.0) * period;
  return std::ranges::all_of(list, [&](const Watched& figure) {
    const Series& series = *figure.series;
    const double end = series.all().times.back();
    const Statistics late = series.statistics(end - period, end);
    const Statistics early = series.statistics(end - back - period, end - back);
    const double close = kClose * std::max({figure.size, figure.swing_size, range_of(late)});
    const bool finely_sampled = series.between(end - period).times.size() >= 100;
    return end - back - period >= monitor.record().changed_at &&
           std::abs(series.mean_between(end - period, end) -
                    series.mean_between(end - back - period, end - back)) <=
               (finely_sampled ? close : 5 * close) &&
           (!finely_sampled || std::abs(range_of(late) - range_of(early)) <= 3 * close);
  });
}

/// Whether the two halves of the averaging window agree, and show no slow drift.
bool averages_have_settled(const Monitor& monitor, std::span<const Watched> list,
                           const Swings& swings) {
  const Simulation& simulation = monitor.simulation();
  const double from = monitor.window_start();
  const double now = simulation.time();
  const double convective = simulation.scene().convective_time();
  if (now - from < std::min(10 * convective,
                            viscous_time(simulation.scene(), simulation.progress().passage)) ||
      (swings.dying() && !swings.negligible())) {
    return false;
  }
  bool regular = swings.regular() || swings.negligible();
  for (const Watched& figure : list) {
    const double drift = std::abs(figure.series->tapered_mean(from, (from + now) / 2) -
                                  figure.series->tapered_mean((from + now) / 2, now));
    const double range = range_of(figure.series->statistics(from, now));
    if (!(drift <= (0.1 * range) + figure.flat)) {
      return false;
    }
    regular =
        regular &&
        drift <= std::max(figure.flat, 3e-3 * std::max({figure.size, figure.swing_size, range}));
  }
  // A chaotic flow never repeats itself, but its means can still be known well.
  return regular ||
         (now - from >= 100 * convective && std::ranges::all_of(list, [&](const Watched& figure) {
            return figure.swing_size == 0 ||
                   monitor.standard_error(*figure.series) <= 0.02 * figure.swing_size;
          }));
}

} // namespace

std::optional<double> Monitor::strouhal(const LoadHistory& loads) const {
  const Scene& scene = simulation_->scene();
  const auto is_among = [&](const std::vector<LoadHistory>& list) {
    return std::less_equal()(list.data(), &loads) && std::less()(&loads, list.data() + list.size());
  };
  if (is_among(record_.walls)) {
    return std::nullopt;
  }
  const auto named_by = is_among(record_.groups) ? &Body::group : &Body::name;
  Box bounds;
  for (const Body& body : scene.bodies) {
    if (body.*named_by == loads.name) {
      bounds.include(bounds_of(body));
    }
  }
  // Sound that resonates between the walls also moves the lift. But its amplitude is usually below
  // `least`, or its frequency is above what a body this thick could shed in the fastest flow.
  const Vec2 size = bounds.size();
  const double highest = 0.3 * total("max_speed").last() / std::min(size.x, size.y);
  const auto [drag, lift] = runs_along_y(scene) ? std::pair{&loads["cl"], &loads["cd"]}
                                                : std::pair{&loads["cd"], &loads["cl"]};
  const double least = 0.004 * std::max(std::abs(statistics(*drag).mean), 0.1);
  const auto frequency = lasting_frequency(lift->between(window_start()), least, highest);
  return frequency ? std::optional(*frequency * scene.convective_time()) : std::nullopt;
}

std::optional<double> Monitor::frequency(const LoadHistory& loads) const {
  const Scene& scene = simulation_->scene();
  // A velocity has no drift, so it shows the swing of a body that also travels.
  std::pair<double, const Series*> widest{0, nullptr};
  double least = 0;
  for (const Series* series : {&loads["vx"], &loads["vy"], &loads["omega"]}) {
    const double unit =
        scene.reference.speed / (series == &loads["omega"] ? scene.reference.length / 2 : 1);
    if (const double swing = range_of(statistics(*series)) / unit; swing > widest.first) {
      widest = {swing, series};
      least = 4e-3 * unit;
    }
  }
  return widest.second != nullptr
             ? lasting_frequency(widest.second->between(window_start()), least, Box::kFar)
             : std::nullopt;
}

bool Monitor::oscillates() const {
  return std::ranges::any_of(watch_list(*this), [&](const Watched& figure) {
    const Samples samples = figure.series->between(window_start());
    double travelled = 0;
    for (std::size_t i = 1; i < samples.values.size(); ++i) {
      travelled += std::abs(samples.values[i] - samples.values[i - 1]);
    }
    const double range = range_of(samples.statistics());
    return figure.swing_size > 0 && range > 1e-3 * figure.swing_size && travelled > 4 * range;
  });
}

Settling Monitor::settling() const {
  const double now = simulation_->time();
  const double elapsed = now - record_.changed_at;
  if (!simulation_->progress().forcing.ramp.is_over(simulation_->steps()) ||
      simulation_->divergence() ||
      std::min(elapsed, now - timing_.rests_from) < flushing_time(*simulation_) ||
      elapsed < 2 * timing_.period.value_or(0) ||
      total("kinetic_energy").between(now - (elapsed / 4)).times.size() < 4) {
    return Settling::unsettled;
  }
  std::vector<Watched> list = watch_list(*this);
  // While forces and probes are switched off, only the totals get new samples.
  std::erase_if(list, [&](const Watched& figure) {
    return figure.series->all().times.back() < now - (elapsed / 4);
  });
  if (timing_.period && cycles_repeat(*this, list, *timing_.period)) {
    return Settling::periodic;
  }
  // Shedding may keep a rhythm of its own. Its averages then settle over many cycles.
  if (elapsed < 16 * timing_.period.value_or(0)) {
    return Settling::unsettled;
  }
  const Swings swings(list, std::min(window_start(), now - (elapsed / 8)), now);
  if (swings.growing()) {
    return Settling::unsettled;
  }
  if (is_steady(*this, list)) {
    return Settling::steady;
  }
  return averages_have_settled(*this, list, swings) ? Settling::averages_settled
                                                    : Settling::unsettled;
}

} // namespace eddyline
