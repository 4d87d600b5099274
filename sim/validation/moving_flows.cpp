// Bodies that move. Unless the trial is coarse, the program chooses the grid and every other
// setting. docs/validation.md gives the source of each figure.
#include "sim/scene/moving.hpp"
#include "sim/validation/validation.hpp"

#include <fmt/format.h>

namespace eddyline {
namespace {

constexpr double kTurn = 2 * std::numbers::pi;

/// The sizes of the cosine and the sine at one frequency, from a time on.
Vec2 fundamental_of(const Series& series, double frequency, double from) {
  const Samples samples = series.between(from);
  Vec2 sum;
  for (std::size_t i = 1; i < samples.times.size(); ++i) {
    const double phase = kTurn * frequency * std::midpoint(samples.times[i - 1], samples.times[i]);
    sum = sum +
          (Vec2{std::cos(phase), std::sin(phase)} * ((samples.values[i - 1] + samples.values[i]) *
                                                     (samples.times[i] - samples.times[i - 1])));
  }
  return sum / samples.duration();
}

/// The height that a body sweeps in one period of its set path.
double swept_height(const Body& body, double period) {
  constexpr int kPoses = 720;
  const SetPath& path = body.mobility.move;
  Box swept;
  for (int i = 0; i < kPoses; ++i) {
    const auto at = [&](int axis) { return path[axis].value_or(0).at(period * i / kPoses); };
    swept.include(bounds_of(moved(body, {pivot_of(body), {at(0), at(1)}, at(kAngle)})));
  }
  return swept.size().y;
}

std::vector<std::string> cells_if_coarse(const Trial& trial, Cell cells) {
  return trial.coarse ? std::vector{fmt::format("domain.cells=[{},{}]", cells.x, cells.y)}
                      : std::vector<std::string>{};
}

} // namespace

Comparisons oscillating_cylinder(const Trial& trial) {
  constexpr double kPeriod = 5; // At a top speed of 1, it is also the Keulegan-Carpenter number.
  Comparisons found;
  trial.run(trial.scene(R"toml(
    domain = {size = [12, 8], surroundings = "open"}
    edges = {left = "outlet", right = "outlet", bottom = "outlet", top = "outlet"}
    fluid.viscosity = 0.01
    run.until = 40
    body = [{shape = "circle", center = [6, 4], radius = 0.5, move.x = "-2.5 / pi * sin(2 * pi * t / 5)"}])toml",
                        {336, 224}),
            [&](const Monitor& monitor) {
              const Vec2 force =
                  fundamental_of(monitor.bodies()[0]["fx"], 1 / kPeriod, 5 * kPeriod) * 2;
              const double limit = trial.coarse ? 0.06 : 0.03;
              found = {relative("drag coefficient", 3 * kTurn * force.x / 16, 2.09, limit),
                       relative("added mass coefficient", -4 * force.y * kPeriod / (kTurn * kTurn),
                                1.45, limit)};
            });
  return found;
}

/// With no side walls, the wider swing does not last. So the tunnel is 40 diameters wide.
Comparisons spring_cylinder(const Trial& trial) {
  struct Published {
    double stiffness, amplitude, frequency;
  };
  Comparisons found;
  for (const auto [stiffness, amplitude, frequency] :
       {Published{9.88, 0.57, 0.198}, {4.74, 0.46, 0.156}}) {
    std::vector<std::string> settings = cells_if_coarse(trial, {240, 160});
    if (trial.coarse) {
      settings.emplace_back("body.cylinder.refine=2");
    }
    settings.insert(settings.end(),
                    {"domain.size=[60,40]", "domain.surroundings=closed",
                     "body.cylinder.center=[20,20]",
                     fmt::format("body.cylinder.spring.y={}", stiffness / 2),
                     trial.coarse ? "run.until=100" : "run.until=160",
                     trial.coarse ? "run.average_from=75" : "run.average_from=120"});
    const double limit = trial.coarse ? 0.08 : 0.05;
    trial.run("spring-cylinder", settings, [&](const Monitor& monitor) {
      const LoadHistory& body = monitor.bodies()[0];
      const Statistics y = monitor.statistics(body["y"]);
      found.push_back(relative(fmt::format("amplitude, at k* = {}", stiffness), (y.max - y.min) / 2,
                               amplitude, limit));
      found.push_back(relative("frequency", monitor.frequency(body).value_or(0), frequency, limit));
    });
  }
  return found;
}

Comparisons flapping_foil(const Trial& trial) {
  constexpr double kPeriod = 1 / 0.14;
  std::vector<std::string> settings = cells_if_coarse(trial, {320, 176});
  const int cycles = trial.coarse ? 2 : 6;
  settings.push_back(fmt::format("run.until={}", cycles * kPeriod));
  settings.push_back(fmt::format("run.average_from={}", (trial.coarse ? 1 : 4) * kPeriod));
  Comparisons found;
  trial.run("flapping-foil", settings, [&](const Monitor& monitor) {
    const LoadHistory& foil = monitor.bodies()[0];
    const double height = swept_height(monitor.simulation().scene().bodies[0], kPeriod);
    const double limit = trial.coarse ? 0.15 : 0.05;
    found = {
        relative("efficiency", monitor.statistics(foil["power"]).mean / (height / 2), 0.337, limit),
        relative("mean drag", monitor.statistics(foil["cd"]).mean, 2.014, limit)};
  });
  return found;
}

/// The channel is periodic, so the two flows differ only in who watches them.
Comparisons towed_cylinder(const Trial& trial) {
  const std::string text = R"toml(
    domain.size = [8, 4]
    edges = {left = "periodic", bottom = "wall", top = "wall"}
    fluid.viscosity = 0.05
    run = {until = 100, average_from = 90}
    body = [{name = "disc", shape = "circle", center = [4, 2], radius = 0.5}])toml";
  const auto drag = [&](std::vector<std::string> settings) {
    Statistics cd;
    trial.run(trial.scene(text, {160, 80}, std::move(settings)),
              [&](const Monitor& monitor) { cd = monitor.statistics(monitor.bodies()[0]["cd"]); });
    return cd;
  };
  const Statistics held = drag({"edges.bottom.speed=1", "edges.top.speed=1", "run.start=uniform"});
  const Statistics towed = drag({"body.disc.move.x='-t'"});
  return {relative("drag, against a held one", towed.mean, held.mean, 0.01),
          absolute("ripple over the drag", (towed.max - towed.min) / towed.mean, 0, 0.02)};
}

} // namespace eddyline
