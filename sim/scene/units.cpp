#include "sim/scene/units.hpp"

#include "sim/scene/names.hpp"
#include "sim/scene/outline.hpp"

namespace eddyline {

double Units::of(Quantity quantity) const {
  switch (quantity) {
  case Quantity::vorticity:
    return 1 / time();
  case Quantity::pressure:
  case Quantity::poisson_pressure:
  case Quantity::pressure_difference:
    return pressure();
  case Quantity::residual:
    return 1;
  case Quantity::stream_function:
    return speed() * length();
  default:
    return speed();
  }
}

std::string_view unit_of(Quantity quantity) {
  constexpr auto kUnits = words("m/s", "1/s", "Pa", "m/s", "m/s", "Pa", "Pa", "× RMS", "m²/s");
  static_assert(kUnits.size() == kNames<Quantity>.size());
  return kUnits[static_cast<std::size_t>(quantity)];
}

double fastest_drive(const Scene& scene) {
  double fastest = 0;
  for (const Edge& edge : scene.edges) {
    const bool peaked = edge.type == EdgeType::inlet && edge.profile == Profile::parabolic;
    if (edge.type == EdgeType::inlet || edge.type == EdgeType::wall) {
      fastest = std::max(fastest, std::abs(edge.speed) * (peaked ? 1.5 : 1));
    }
  }
  for (const Body& body : scene.bodies) {
    if (body.spin != 0) {
      fastest = std::max(fastest, std::abs(body.spin) * reach_of(body.shape));
    }
  }
  return fastest;
}

double preferred_time_step(const Scene& scene) {
  constexpr double kUsualSpeed = 0.05;
  constexpr double kFastestDrive = 0.1;
  const double cell = scene.cell_size();
  if (scene.lattice.speed) {
    return *scene.lattice.speed * cell / scene.reference.speed;
  }
  const double speed =
      std::max(scene.reference.speed / kUsualSpeed, fastest_drive(scene) / kFastestDrive);
  return std::min(cell / speed, cell * cell / (6 * scene.viscosity()));
}

double smagorinsky_constant(const Scene& scene, double flow_speed) {
  constexpr double kResolvedCellReynolds = 100;
  const double cell_reynolds = flow_speed * scene.cell_size() / scene.viscosity();
  return scene.lattice.smagorinsky.value_or(
      cell_reynolds > kResolvedCellReynolds ? kUsualSmagorinsky : 0);
}

} // namespace eddyline
