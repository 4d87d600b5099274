// Pipes, pulses and wall shear. Unless the trial is coarse, the program chooses the grid and every
// other setting. docs/validation.md gives the source of each figure.
#include "sim/formats/scene/scene_file.hpp"
#include "sim/run/profiles.hpp"
#include "sim/validation/validation.hpp"

#include <fmt/format.h>

#include <complex>

namespace eddyline {
namespace {

std::vector<std::string> cells_if_coarse(const Trial& trial, int nx, int ny) {
  return trial.coarse ? std::vector{fmt::format("domain.cells=[{},{}]", nx, ny)}
                      : std::vector<std::string>{};
}

/// What enters less what leaves, over what enters.
Comparison imbalance(const Monitor& monitor) {
  double net = 0;
  for (int port = 0; port < port_count(monitor.simulation().scene()); ++port) {
    if (const FlowHistory* flows = monitor.flow_through(port)) {
      net += monitor.statistics((*flows)["flow_rate"]).mean;
    }
  }
  return absolute("lost share of the flow", net / mean_inflow(monitor), 0, 1e-3);
}

/// The complex amplitude of a series at a frequency, over the last whole cycle.
std::complex<double> amplitude_of(const Series& series, double omega) {
  const double period = 2 * std::numbers::pi / omega;
  const double end = series.all().times.back();
  Series real;
  Series imaginary;
  const auto [times, values] = series.between(end - (1.1 * period));
  for (std::size_t i = 0; i < times.size(); ++i) {
    real.add(times[i], 2 * values[i] * std::cos(omega * times[i]), false, times.size() + 1);
    imaginary.add(times[i], -2 * values[i] * std::sin(omega * times[i]), false, times.size() + 1);
  }
  return {real.mean_between(end - period, end), imaginary.mean_between(end - period, end)};
}

Comparison worst_shear(const std::string& name, const std::vector<PathSample>& samples, double from,
                       double to, const std::function<double(double)>& exact, double limit) {
  Comparison worst = relative(name, kNoValue, 1, limit);
  for (const PathSample& sample : samples) {
    if (sample.at.x >= from && sample.at.x <= to) {
      const Comparison here =
          relative(name, std::abs(sample.flow.shear), exact(sample.at.x), limit);
      worst = std::isnan(worst.error) ? here : worst;
      keep_worst(worst, here);
    }
  }
  return worst;
}

} // namespace

Comparisons schaefer_turek_3(const Trial& trial) {
  Comparisons found;
  trial.run("schaefer-turek-3", cells_if_coarse(trial, 440, 82), [&](const Monitor& monitor) {
    const LoadHistory& body = monitor.bodies()[0];
    found = {relative("peak drag", monitor.statistics(body["cd"]).max, 2.950921575,
                      trial.coarse ? 0.02 : 0.01),
             relative("peak lift", monitor.statistics(body["cl"]).max, 0.47795,
                      trial.coarse ? 0.15 : 0.05)};
  });
  return found;
}

Comparisons pulsing_channel(const Trial& trial) {
  constexpr double kHeight = 0.004, kLength = 0.04, kBloodViscosity = 3.3e-6, kBloodDensity = 1060,
                   kFlow = 1.6e-5;
  Comparisons found;
  for (const double womersley : trial.coarse ? std::vector{4.0} : std::vector{1.0, 4.0, 10.0}) {
    const double omega = kBloodViscosity * std::pow(2 * womersley / kHeight, 2);
    const std::string text =
        fmt::format("domain.size = [{}, {}]\nfluid = {{ viscosity = {}, density = {} }}\n"
                    "edges.left = {{ type = 'inlet', profile = 'parabolic', flow_rate = '{} * (0.5 "
                    "+ sin({} * t))' }}\n"
                    "line = [{{ from = [0.008, 0], to = [0.008, {}] }}]\n",
                    kLength, kHeight, kBloodViscosity, kBloodDensity, kFlow, omega, kHeight);
    trial.run(parse_scene(text, "pulsing channel", trial.overrides), [&](const Monitor& monitor) {
      // Womersley's flow between plates, from the line to the outlet. The inlet's flow is a sine.
      const std::complex<double> i(0, 1);
      const std::complex<double> k = womersley * std::sqrt(i);
      const std::complex<double> exact = kBloodDensity * omega * (kLength - 0.008) *
                                         (kFlow / kHeight) / (1.0 - (std::tanh(k) / k));
      const std::complex<double> pressure =
          amplitude_of(monitor.record().lines[0]["pressure"], omega);
      const std::string at = fmt::format(", Womersley {}", womersley);
      found.push_back({"pressure and phase" + at, std::abs(pressure), std::abs(exact),
                       std::abs((pressure / exact) - 1.0), 0.02});
      found.push_back(imbalance(monitor));
      found.back().quantity += at;
    });
  }
  return found;
}

Comparisons t_junction(const Trial& trial) {
  Comparisons found;
  trial.run("t-junction", cells_if_coarse(trial, 80, 120), [&](const Monitor& monitor) {
    const double straight = monitor.statistics(monitor.record().openings[1]["flow_rate"]).mean;
    found = {relative("share that goes straight on", -straight / mean_inflow(monitor), 0.887, 0.01),
             imbalance(monitor)};
  });
  return found;
}

Comparisons wall_shear(const Trial& trial) {
  // Water flows at a mean speed of 0.01 m/s between walls that are 1 mm apart.
  const std::string water =
      "fluid = { viscosity = 1e-6, density = 1000 }\n"
      "edges.left = { type = 'inlet', profile = 'parabolic', flow_rate = 1e-5 }\n";
  const auto exact = [](double /*x*/) { return 6 * 1e-3 * 0.01 / 1e-3; };
  Comparisons found;
  trial.run(parse_scene(water + "domain.size = [0.006, 0.001]", "channel", trial.overrides),
            [&](const Monitor& monitor) {
              found.push_back(worst_shear("worst shear in a channel",
                                          sample_wall(monitor.simulation(), kBottom), 0.002, 0.004,
                                          exact, 0.005));
            });
  for (const int degrees : trial.coarse ? std::vector{20} : std::vector{7, 20, 37}) {
    const double height = 0.0015 + (0.0065 * std::tan(to_radians(degrees)));
    const std::string slanted =
        fmt::format("domain.size = [0.006, {}]\n[[body]]\nshape = 'rectangle'\ninverted = true\n"
                    "center = [0.003, {}]\nsize = [0.02, 0.001]\nangle = {}\n",
                    height, height / 2, degrees);
    trial.run(parse_scene(water + slanted, "slanted channel", trial.overrides),
              [&](const Monitor& monitor) {
                const Simulation& simulation = monitor.simulation();
                found.push_back(
                    worst_shear(fmt::format("worst shear at {} degrees", degrees),
                                sample_surface(simulation, simulation.scene().bodies[0]), 0.0025,
                                0.0035, exact, 0.02));
                found.push_back(imbalance(monitor));
              });
  }
  return found;
}

Comparisons flat_plate(const Trial& trial) {
  Comparisons found;
  trial.run("flat-plate", cells_if_coarse(trial, 448, 48), [&](const Monitor& monitor) {
    const Scene& scene = monitor.simulation().scene();
    const double start = scene.openings[0].to.x;
    const auto blasius = [&](double x) {
      return 0.332 * scene.pressure_scale() /
             std::sqrt(scene.reference.speed * (x - start) / scene.viscosity());
    };
    found = {worst_shear("worst skin friction", sample_wall(monitor.simulation(), kBottom),
                         start + 0.2, start + 0.8, blasius, 0.05)};
  });
  return found;
}

} // namespace eddyline
