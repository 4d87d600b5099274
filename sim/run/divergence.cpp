#include "sim/run/divergence.hpp"

#include <fmt/format.h>

namespace eddyline {

double imposed_mach(const Simulation& simulation) {
  const Scene& scene = simulation.scene();
  return std::max(scene.reference.speed, fastest_drive(scene)) / simulation.units().speed() /
         kSoundSpeed;
}

std::pair<std::string, std::string> diagnose(const Simulation& simulation,
                                             const Divergence& divergence) {
  const Scene& scene = simulation.scene();
  if (!divergence.cause.empty()) {
    return {fmt::format("The flow was stopped at step {}: {}.", divergence.step, divergence.cause),
            scene.lattice.speed ? kLowerTheSpeed : divergence.advice};
  }
  const double tau = simulation.units().tau(scene.viscosity());
  const Collision collision = regime_of(scene, simulation.progress()).collision;
  std::string cause =
      "a flow far faster than the reference speed, such as a jet through a narrow gap";
  std::string advice = "Lower lattice.speed or leave it out, or raise reference.speed.";
  if (imposed_mach(simulation) > 0.4) {
    cause = fmt::format("the lattice's Mach number of {:.2f}", imposed_mach(simulation));
    advice = kLowerTheSpeed;
  } else if (tau < 0.53 &&
             (collision != Collision::regularized || scene.lattice.smagorinsky == 0.0)) {
    cause = fmt::format("too little viscosity for the {} collision on this grid (tau is {:.5f})",
                        name_of(collision), tau);
    advice = "Use the regularized collision and leave lattice.smagorinsky out, or use more cells "
             "or a lower Reynolds number.";
  }
  return {
      fmt::format(
          "The flow diverged near x = {:.3g} m, y = {:.3g} m, by step {}. The likely cause is {}.",
          divergence.where.x, divergence.where.y, divergence.step, cause),
      advice};
}

std::string explain_divergence(const Simulation& simulation, const Divergence& divergence) {
  const auto [finding, advice] = diagnose(simulation, divergence);
  return finding + " " + advice;
}

void throw_if_diverged(const Simulation& simulation) {
  if (const auto& divergence = simulation.divergence()) {
    throw std::runtime_error(explain_divergence(simulation, *divergence));
  }
}

} // namespace eddyline
