// Two fluids. Unless the trial is coarse, the program chooses the grid and every other setting.
// docs/validation.md gives the source of each figure.
#include "sim/run/profiles.hpp"
#include "sim/run/schedule.hpp"
#include "sim/run/warnings.hpp"
#include "sim/validation/validation.hpp"

#include <fmt/format.h>

namespace eddyline {
namespace {

using std::numbers::pi;

Statistics over_the_run(const Monitor& monitor, FigureIn<kFluidFigures> figure) {
  return monitor.record().second_fluid[figure].all().statistics();
}

Comparison lost_fluid(const Monitor& monitor) {
  const Statistics area = over_the_run(monitor, "area");
  return absolute("change of the second fluid's amount", (area.max - area.min) / area.max, 0, 1e-4);
}

/// The angle, in degrees, of the circular cap whose centroid has this height over the root of its
/// area.
double angle_of_cap(double height) {
  double low = 0.01;
  double high = pi;
  for (int i = 0; i < 50; ++i) {
    const double angle = (low + high) / 2;
    const double area = angle - (std::sin(angle) * std::cos(angle));
    const double centroid = (2 * std::pow(std::sin(angle), 3) / (3 * area)) - std::cos(angle);
    (centroid / std::sqrt(area) < height ? low : high) = angle;
  }
  return to_degrees(low);
}

/// How far the second fluid has come along the floor.
double front_of(const Simulation& simulation) {
  const Scene& scene = simulation.scene();
  double front = 0;
  for (const double row : {0.5, 1.5, 2.5, 3.5}) {
    const double y = row * scene.cell_size();
    for (const PathSample& sample :
         sample_line(simulation, {"", {0, y}, {scene.domain.size.x, y}, 2 * scene.domain.nx})) {
      front = sample.flow.phase > 0.5 ? std::max(front, sample.at.x) : front;
    }
  }
  return front;
}

} // namespace

Comparisons laplace_drop(const Trial& trial) {
  const std::string text = R"(
    domain.size = [4e-3, 4e-3]
    second_fluid = {}
    run.until = 0.02
    region = [{shape = "circle", center = [2e-3, 2e-3], radius = 1e-3, second_fluid = true}]
    probe = [{at = [2e-3, 2e-3]}, {at = [0.2e-3, 0.2e-3]}])";
  constexpr double kTension = 0.0728, kRadius = 1e-3;
  Comparisons found;
  for (const auto& [name, material] :
       {std::pair{"a drop of water", "water"}, {"a bubble of air", "air"}}) {
    trial.run(trial.scene(text, {64, 64}, {fmt::format("second_fluid.material={}", material)}),
              [&](const Monitor& monitor) {
                const auto pressure = [&](int probe) {
                  return monitor.statistics(monitor.probes()[probe]["p"]).mean;
                };
                found.push_back(relative(fmt::format("pressure in {}", name),
                                         pressure(0) - pressure(1), kTension / kRadius, 0.02));
                found.push_back(absolute("fastest current / capillary speed",
                                         monitor.statistics(monitor.total("max_speed")).mean /
                                             std::sqrt(kTension / (998.2 * kRadius)),
                                         0, 0.1));
                found.push_back(lost_fluid(monitor));
              });
  }
  return found;
}

Comparisons sessile_drop(const Trial& trial) {
  const std::string text = R"(
    domain.size = [5, 2]
    fluid = {density = 100, viscosity = 0.2}
    second_fluid = {density = 1000, viscosity = 0.2, surface_tension = 1000}
    run.until = 25
    region = [{shape = "circle", center = [2.5, 0], radius = 1, second_fluid = true}])";
  Comparisons found;
  for (const double angle :
       trial.coarse ? std::vector{45.0, 135.0} : std::vector{45.0, 60.0, 90.0, 120.0, 135.0}) {
    trial.run(trial.scene(text, {100, 40}, {fmt::format("second_fluid.contact_angle={}", angle)}),
              [&](const Monitor& monitor) {
                const auto& second = monitor.record().second_fluid;
                found.push_back(absolute(
                    fmt::format("contact angle, at {}°", angle),
                    angle_of_cap(second["y"].last() / std::sqrt(second["area"].last())), angle, 3));
              });
  }
  return found;
}

Comparisons rising_bubble(const Trial& trial) {
  Comparisons found;
  std::vector<std::string> settings;
  if (trial.coarse) {
    settings.emplace_back("domain.cells=[64,128]");
  }
  const double leeway = trial.coarse ? 1.5 : 1;
  trial.run("rising-bubble", settings, [&](const Monitor& monitor) {
    const auto& second = monitor.record().second_fluid;
    const double circularity =
        2 * std::sqrt(pi * second["area"].last()) / over_the_run(monitor, "perimeter").max;
    found = {
        relative("case 1: centre at t = 3", second["y"].last(), 1.0817, 0.02 * leeway),
        relative("case 1: fastest rise", over_the_run(monitor, "uy").max, 0.2417, 0.02 * leeway),
        relative("case 1: least circularity", circularity, 0.9013, 0.02 * leeway),
        lost_fluid(monitor)};
  });
  settings.insert(settings.end(), {"second_fluid.density=1", "second_fluid.viscosity=0.1",
                                   "second_fluid.surface_tension=1.96"});
  trial.run("rising-bubble", settings, [&](const Monitor& monitor) {
    const auto& second = monitor.record().second_fluid;
    found.push_back(relative("case 2: centre at t = 3", second["y"].last(), 1.1376, 0.05 * leeway));
    found.push_back(relative("case 2: first peak of the rise", second["uy"].statistics(0, 1.2).max,
                             0.2502, 0.05 * leeway));
    found.push_back(lost_fluid(monitor));
  });
  return found;
}

Comparisons dam_break(const Trial& trial) {
  constexpr double kWidth = 0.05715;
  // The time times the root of 2 g over the width, and the front over the width.
  constexpr auto kMeasured = std::to_array<Vec2>({{0.41, 1.11},
                                                  {0.84, 1.22},
                                                  {1.19, 1.44},
                                                  {1.43, 1.67},
                                                  {1.63, 1.89},
                                                  {1.83, 2.11},
                                                  {1.98, 2.33},
                                                  {2.20, 2.56},
                                                  {2.32, 2.78},
                                                  {2.51, 3.00},
                                                  {2.65, 3.22},
                                                  {2.83, 3.44},
                                                  {2.98, 3.67},
                                                  {3.11, 3.89},
                                                  {3.33, 4.11},
                                                  {4.42, 5.88},
                                                  {5.09, 6.98}});
  constexpr int kPerUnit = 20, kShifts = 6; // A shift of up to 0.3.
  Simulation simulation(trial.scene(R"(
    domain.size = [0.4572, 0.1524]
    fluid.gravity = [0, -9.81]
    second_fluid.material = "water"
    region = [{shape = "rectangle", center = [0.028575, 0.05715], size = [0.05715, 0.1143], second_fluid = true}])",
                                    {288, 96}),
                        trial.device);
  Monitor monitor(simulation);
  std::vector<double> fronts(int(kMeasured.back().x * kPerUnit) + 2);
  for (std::size_t i = 0; i < fronts.size(); ++i) {
    Schedule(monitor).advance_to(double(i) / kPerUnit / std::sqrt(2 * 9.81 / kWidth));
    throw_if_diverged(simulation);
    fronts[i] = front_of(simulation) / kWidth;
    trial.progress(double(i) / double(fronts.size()));
  }
  // The experiment's gate took time to open.
  std::optional<Comparison> best;
  for (int shift = 0; shift <= kShifts; ++shift) {
    Comparison worst;
    for (const auto [time, front] : kMeasured) {
      const double at = (time * kPerUnit) - shift;
      keep_worst(worst,
                 relative(fmt::format("worst front, {:.2f} later", double(shift) / kPerUnit),
                          std::lerp(fronts[int(at)], fronts[int(at) + 1], at - std::floor(at)),
                          front, 0.1));
    }
    best = best && std::abs(best->error) <= std::abs(worst.error) ? best : worst;
  }
  return {best.value_or(Comparison{}), lost_fluid(monitor)};
}

/// Gravity is slightly tilted, so the surface of a level pool swings about its new rest.
Comparisons sloshing(const Trial& trial) {
  Comparisons found;
  trial.run(trial.scene(R"(
    domain.size = [1, 0.6]
    fluid.gravity = [0.3, -9.81]
    second_fluid.material = "water"
    run.until = 2.2
    region = [{shape = "rectangle", center = [0.5, 0.2], size = [1, 0.4], second_fluid = true}])",
                        {100, 60}),
            [&](const Monitor& monitor) {
              const Samples x = monitor.record().second_fluid["x"].between(1.3);
              const double second_peak =
                  x.times[std::ranges::max_element(x.values) - x.values.begin()];
              found = {relative("period of a tank 1 m wide", second_peak / 1.5,
                                2 * pi / std::sqrt(9.81 * pi * std::tanh(0.4 * pi)),
                                trial.coarse ? 0.03 : 0.02),
                       lost_fluid(monitor)};
            });
  return found;
}

} // namespace eddyline
