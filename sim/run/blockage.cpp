// Seen from afar, a body and its wake are a source of fluid, of strength cd D U / 2. Slip sides and
// an inlet mirror that source, and its images speed up the stream at the body. Force goes with the
// square of that speed.
#include "sim/run/warnings.hpp"

namespace eddyline {

Blockage estimate_blockage(const Simulation& simulation) {
  constexpr double kPi = std::numbers::pi;
  constexpr double kFitted = 1.5; // Fitted to cylinders at Reynolds numbers from 20 to 150.
  const Scene& scene = simulation.scene();
  const int inlet = stream_inlet(scene);
  if (inlet < 0 || !(peak_inflow(scene, inlet) > 0) ||
      simulation.progress().passage.reach == Vec2{}) {
    return {};
  }
  const auto along = [&](Vec2 v) { return is_upright(inlet) ? v.x : v.y; };
  const auto across = [&](Vec2 v) { return is_upright(inlet) ? v.y : v.x; };
  const double width = across(scene.domain.size);
  const auto from_inlet = [&](Vec2 point) {
    return inward_sign(inlet) > 0 ? along(point) : along(scene.domain.size) - along(point);
  };

  const int flank = is_upright(inlet) ? kBottom : kLeft;
  const bool open_flank = scene.is_far(flank) || scene.is_far(flank + 1);
  Blockage blockage;
  double strongest = 0;
  double sources = 0; // Divided by the stream's speed and the tunnel's width.
  for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
    const Body& body = scene.bodies[i];
    if (body.inverted || !(simulation.geometry().wetted(i) || is_moving(body))) {
      continue;
    }
    const Box box = bounds_of(body);
    const double front = std::min(across(box.high), width) - std::max(across(box.low), 0.0);
    // A body that reaches the inlet is part of the duct. One that spans the tunnel is a plug.
    if (std::min(from_inlet(box.low), from_inlet(box.high)) <= 0 || front >= width || front <= 0) {
      continue;
    }
    // White's drag of a cylinder is 1 + 10 Re^(-2/3).
    const double size = std::max(front, along(box.size()));
    const double reynolds = peak_inflow(scene, inlet) * size / scene.viscosity();
    const double source = (front + (10 * size * std::pow(reynolds, -2.0 / 3))) / (2 * width);
    // Between far sides, a near inlet gives only one image.
    const double spread = open_flank
                              ? width / (2 * kPi * from_inlet(box.center()))
                              : ((1 / std::tanh(2 * kPi * from_inlet(box.center()) / width)) - 1);
    const double mirrored = scene.is_far(inlet) ? 0 : source * spread;
    sources += source;
    blockage.by_inlet += kFitted * mirrored;
    if (mirrored > strongest) {
      strongest = mirrored;
      blockage.nearest = &body;
    }
  }
  if (sources > 0 && !open_flank &&
      (scene.edges[flank].type == EdgeType::slip ||
       scene.edges[flank + 1].type == EdgeType::slip)) {
    blockage.closed_share = 1 - (1 / simulation.progress().passage.contraction);
    blockage.by_sides = (kFitted * sources) + (kPi * kPi / 3 * std::pow(blockage.closed_share, 2));
  }
  return blockage;
}

} // namespace eddyline
