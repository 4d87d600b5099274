// Exact flows of water, with nothing set but the physics. The program chooses the grid, the time
// step, the precision and when to stop.
#include "sim/formats/scene/scene_file.hpp"
#include "sim/validation/validation.hpp"

#include <fmt/format.h>

namespace eddyline {
namespace {

constexpr double kViscosity = 1e-6, kDensity = 1000, kMu = kViscosity * kDensity;

struct Duct {
  double aspect, reynolds, height;

  [[nodiscard]] double length() const { return aspect * height; }
  [[nodiscard]] double speed() const { return reynolds * kViscosity / height; }
  /// The pressure gradient of Poiseuille flow at that mean speed, in Pa/m.
  [[nodiscard]] double gradient() const { return 12 * kMu * speed() / (height * height); }
  /// x and y are fractions of the length and the height.
  [[nodiscard]] std::string probe(double x, double y) const {
    return fmt::format("[[probe]]\nat = [{:e}, {:e}]\n", x * length(), y * height);
  }
  [[nodiscard]] std::string scene(const std::string& rest) const {
    return fmt::format("domain.size = [{:e}, {:e}]\n{}", length(), height, rest);
  }
};

struct Figure {
  const char* name;
  std::function<double(const Monitor&)> measure;
  double exact;
};

struct ExactFlow {
  std::string scene;
  std::vector<Figure> figures;
};

auto at_probe(FigureIn<kPointFigures> figure) {
  return
      [=](const Monitor& monitor) { return monitor.statistics(monitor.probes()[0][figure]).mean; };
}

double outflow(const Monitor& monitor) {
  return monitor.statistics(monitor.total("flux_right")).mean;
}

ExactFlow poiseuille(const Duct& duct, const std::string& drive) {
  return {duct.scene(drive + duct.probe(0.5, 0.5)),
          {{"flow", outflow, kDensity * duct.speed() * duct.height},
           {"peak", at_probe("ux"), 1.5 * duct.speed()}}};
}

ExactFlow by_force(const Duct& duct) {
  return poiseuille(duct, fmt::format("fluid.acceleration = [{:e}, 0]\nedges.left = 'periodic'\n",
                                      duct.gradient() / kDensity));
}

ExactFlow by_pressure(const Duct& duct) {
  return poiseuille(duct, fmt::format("edges.left = {{type = 'pressure', pressure = {:e}}}\n"
                                      "edges.right = 'pressure'\n",
                                      duct.gradient() * duct.length()));
}

ExactFlow by_inlet(const Duct& duct) {
  ExactFlow flow = poiseuille(
      duct, fmt::format("edges.left = {{type = 'inlet', speed = {:e}, profile = 'parabolic'}}\n",
                        duct.speed()));
  flow.figures.push_back({"pressure", at_probe("p"), duct.gradient() * duct.length() / 2});
  return flow;
}

ExactFlow plane_couette(const Duct& duct) {
  return {
      duct.scene(fmt::format("edges.left = 'periodic'\nedges.top.speed = {:e}\n", duct.speed()) +
                 duct.probe(0.5, 0.25)),
      {{"speed", at_probe("ux"), duct.speed() / 4}}};
}

/// The gap is the duct's height. The inner cylinder's radius grows with the aspect ratio.
ExactFlow circular_couette(const Duct& duct) {
  const double inner = duct.height * std::pow(duct.aspect, 0.25);
  const double outer = inner + duct.height;
  const double middle = 1.03 * outer;
  const double radius = (inner + outer) / 2;
  const double strength =
      duct.speed() * inner * outer * outer / ((outer * outer) - (inner * inner));
  const auto torque = [](const Monitor& monitor) {
    const Scene& scene = monitor.simulation().scene();
    return monitor.statistics(monitor.bodies()[0]["cm"]).mean * scene.pressure_scale() *
           std::pow(scene.reference.length, 2) / 2;
  };
  const std::string circle =
      fmt::format("[[body]]\nshape = 'circle'\ncenter = [{0:e}, {0:e}]\n", middle);
  return {fmt::format("domain.size = [{0:e}, {0:e}]\nedges.left = 'wall'\n"
                      "{1}radius = {2:e}\nspin = {3:e}\n{1}radius = {4:e}\ninverted = true\n"
                      "[[probe]]\nat = [{5:e}, {6:e}]\n",
                      2 * middle, circle, inner, duct.speed() / inner, outer, middle + radius,
                      middle),
          {{"torque", torque, 4 * std::numbers::pi * kMu * strength},
           {"speed", at_probe("uy"), strength * ((1 / radius) - (radius / (outer * outer)))}}};
}

/// A porous plug whose thickness is not a whole number of cells.
ExactFlow ergun(const Duct& duct, bool by_inlet) {
  constexpr double kSolid = 0.4, kVoids = 1 - kSolid;
  const double grain = duct.height / 10;
  const double thickness = 0.37 * duct.height;
  const double drop = thickness * kSolid * duct.speed() / (grain * kVoids * kVoids * kVoids) *
                      ((180 * kMu * kSolid / grain) + (1.8 * kDensity * duct.speed()));
  const std::string inflow = by_inlet ? fmt::format("type = 'inlet', speed = {:e}", duct.speed())
                                      : fmt::format("type = 'pressure', pressure = {:e}", drop);
  return {
      duct.scene(
          fmt::format("edges = {{left = {{{}}}, right = 'outlet', top = 'slip', bottom = 'slip'}}\n"
                      "[[body]]\nshape = 'rectangle'\ncenter = [{:e}, 0]\nsize = [{:e}, {:e}]\n"
                      "solid_fraction = {}\ngrain = {:e}\n",
                      inflow, 0.4 * duct.length(), thickness, 3 * duct.height, kSolid, grain) +
          duct.probe(0.05, 0.5)),
      {{"flow", outflow, kDensity * duct.speed() * duct.height},
       {"pressure", at_probe("p"), drop}}};
}

/// The quantity with the largest error, for each flow in each duct.
Comparisons compare(const Trial& trial, const std::vector<Duct>& ducts) {
  Comparisons found;
  for (const Duct& duct : ducts) {
    for (const auto& [name, flow] :
         std::vector<std::pair<std::string, ExactFlow>>{{"by force", by_force(duct)},
                                                        {"by pressure", by_pressure(duct)},
                                                        {"by inlet", by_inlet(duct)},
                                                        {"Couette", plane_couette(duct)},
                                                        {"circular", circular_couette(duct)},
                                                        {"bed, inlet", ergun(duct, true)},
                                                        {"bed, pressure", ergun(duct, false)}}) {
      const std::string text = fmt::format("fluid.viscosity = {}\nfluid.density = {}\n{}",
                                           kViscosity, kDensity, flow.scene);
      trial.run(parse_scene(text, name, trial.overrides), [&](const Monitor& monitor) {
        Comparison& worst = found.emplace_back();
        for (const Figure& figure : flow.figures) {
          keep_worst(worst, relative(fmt::format("{} {}:1, Re {}: {}", name, duct.aspect,
                                                 duct.reynolds, figure.name),
                                     figure.measure(monitor), figure.exact, 0.01));
        }
      });
    }
  }
  return found;
}

} // namespace

Comparisons exact_flows(const Trial& trial) {
  std::vector<Duct> ducts{{1, 0.001, 1e-6}, {1, 30, 1}, {10, 1, 1e-3}};
  if (!trial.coarse) {
    ducts.insert(ducts.end(), {{1, 1, 1e-2}, {10, 0.001, 1}, {10, 30, 1e-5}});
  }
  return compare(trial, ducts);
}

Comparisons long_exact_flows(const Trial& trial) {
  return compare(trial, {{1, 1000, 1e-4},
                         {10, 1000, 1e-2},
                         {200, 0.001, 1e-4},
                         {200, 1, 1e-6},
                         {200, 30, 1e-3},
                         {200, 1000, 1}});
}

} // namespace eddyline
