#include "sim/measure/warnings.hpp"

#include "sim/scene/outline.hpp"

#include <fmt/format.h>

namespace eddyline {
namespace {

using Warnings = std::vector<std::string>;

/// The lattice's Mach number of the fastest thing that the scene asks for.
double imposed_mach(const Simulation& simulation) {
  const Scene& scene = simulation.scene();
  return std::max(scene.reference.speed, fastest_drive(scene)) / simulation.units().speed() /
         kSoundSpeed;
}

void warn_of_resolution(const Simulation& simulation, Warnings& out) {
  const Scene& scene = simulation.scene();
  // A boundary layer is about L / sqrt(Re) thick, and needs a couple of cells.
  const double cells = scene.reference.length / scene.cell_size();
  const double needed = std::max(1.5 * std::sqrt(scene.reynolds()), 8.0);
  if (cells < needed * (1 - 1e-9)) {
    out.push_back(
        fmt::format("Too few cells for this Reynolds number: Re {:.4g} needs a resolution of about "
                    "{:.0f} cells along "
                    "the reference length, and there are {:.3g}. The figures are unreliable.",
                    scene.reynolds(), std::ceil(needed), cells));
  }
  if (simulation.smagorinsky() > 0 && !scene.lattice.smagorinsky) {
    out.push_back(
        fmt::format("Smagorinsky's eddy viscosity (constant {}) is on, to keep a flow that the "
                    "grid does not resolve stable.",
                    simulation.smagorinsky()));
  }
  if (const double tau = simulation.units().tau(scene.viscosity()); tau > 1.5) {
    out.push_back(fmt::format(
        "The relaxation time tau is {:.3g}, which is too high: walls slip and forces are "
        "wrong. Lower lattice.speed, or leave it out.",
        tau));
  }
}

void warn_of_speed(const Simulation& simulation, Warnings& out) {
  constexpr double kSoundInAir = 343;
  const Scene& scene = simulation.scene();
  const Totals& totals = simulation.totals();
  const double peak = simulation.divergence() ? 0 : totals.peak_speed() / kSoundSpeed;
  if (const double mach = imposed_mach(simulation); mach > 0.3 || peak > 0.45) {
    out.push_back(
        fmt::format("The lattice's Mach number reaches {:.2f}, which is too high: compressibility "
                    "makes the figures unreliable. Lower lattice.speed, or leave it out.",
                    std::max(mach, peak)));
  } else if (const double spread = totals.most_density - totals.least_density;
             spread > 0.3 && peak > 0) {
    out.push_back(fmt::format(
        "The lattice's density varies by {:.0f} %, as at a high Mach number, so changes "
        "in the flow are unreliable. Set a lower lattice.speed.",
        100 * spread));
  }
  if (const double speed = std::max(scene.reference.speed, fastest_drive(scene));
      speed > 0.3 * kSoundInAir) {
    out.push_back(fmt::format(
        "{:.4g} m/s is Mach {:.2f} in air. Eddyline models incompressible flow, so for a "
        "gas the figures are unreliable.",
        speed, speed / kSoundInAir));
  }
  if (const double share = simulation.units().time() / preferred_time_step(scene);
      share < 0.99 && simulation.blend() == 1) {
    out.push_back(
        fmt::format("The time step is limited to {:.2g} of the usual, to keep a fast jet or a "
                    "sudden stop within what the lattice can carry.",
                    share));
  }
}

void warn_of_blockage(const Simulation& simulation, Warnings& out) {
  const Scene& scene = simulation.scene();
  const int inlet = stream_inlet(scene);
  if (inlet < 0) {
    return;
  }
  const auto across = [&](Vec2 v) { return is_upright(inlet) ? v.y : v.x; };
  const double width = across(scene.domain.size);
  double worst = 0;
  const Body* widest = nullptr;
  for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
    const Body& body = scene.bodies[i];
    if (!body.inverted && !is_porous(body) && simulation.geometry().wetted(i)) {
      const Box box = bounds_of(outline_of(body.shape));
      const double share =
          (std::min(across(box.high), width) - std::max(across(box.low), 0.0)) / width;
      // One that reaches the inlet is part of the duct.
      const auto along = [&](Vec2 v) { return is_upright(inlet) ? v.x : v.y; };
      const bool duct = inward_sign(inlet) > 0 ? along(box.low) <= 0
                                               : along(box.high) >= along(scene.domain.size);
      if (share > worst && !duct) {
        worst = share;
        widest = &body;
      }
    }
  }
  if (widest != nullptr && worst > 0.1) {
    out.push_back(fmt::format(
        "Blockage: \"{}\" spans {:.0f} % of the tunnel, so forces and the Strouhal number "
        "are higher than in an open stream.",
        widest->name, 100 * worst));
  }
}

void warn_of_geometry(const Simulation& simulation, Warnings& out) {
  const Scene& scene = simulation.scene();
  if (const int sealed = simulation.sealed_inlet_cells(); sealed > 0) {
    out.push_back(fmt::format(
        "The inlet is sealed off from every outlet along {} of its cells, so the inflow "
        "there is stopped.",
        sealed));
  }
  if (simulation.fluid_cells() == 0) {
    out.emplace_back("Every cell is solid: there is no fluid.");
  }
  const bool erased = std::ranges::any_of(scene.bodies, is_eraser);
  for (std::size_t i = 0; !erased && i < scene.bodies.size(); ++i) {
    const Body& body = scene.bodies[i];
    const bool painted = std::holds_alternative<Stroke>(body.shape) && scene.bodies.size() > 1;
    if (!simulation.geometry().wetted(i) && !painted) {
      out.push_back(
          fmt::format("\"{}\" touches no fluid: it is outside the domain, inside another body, or "
                      "too small for the grid.",
                      body.name));
      break;
    }
  }
}

} // namespace

std::vector<std::string> flow_warnings(const Simulation& simulation) {
  Warnings out;
  warn_of_geometry(simulation, out);
  warn_of_resolution(simulation, out);
  warn_of_speed(simulation, out);
  warn_of_blockage(simulation, out);
  return out;
}

std::optional<std::string> settling_warning(const Monitor& monitor) {
  if ((monitor.bodies().empty() && monitor.probes().empty()) ||
      monitor.settling() != Settling::unsettled) {
    return std::nullopt;
  }
  if (monitor.window_start() > monitor.simulation().time()) {
    return "The averages have not settled: run.average_from has not been reached, so they are the "
           "last values.";
  }
  return "The averages have not settled: the flow is still changing, or has not run for long "
         "enough.";
}

std::string explain_divergence(const Simulation& simulation, const Divergence& divergence) {
  const Scene& scene = simulation.scene();
  const double tau = simulation.units().tau(scene.viscosity());
  std::string cause =
      "a flow far faster than the reference speed, such as a jet through a narrow gap. "
      "Lower lattice.speed or leave it out, or raise reference.speed";
  if (imposed_mach(simulation) > 0.4) {
    cause = fmt::format("the lattice's Mach number of {:.2f}. Lower lattice.speed, or leave it out",
                        imposed_mach(simulation));
  } else if (tau < 0.53 && (scene.lattice.collision != Collision::regularized ||
                            scene.lattice.smagorinsky == 0.0)) {
    cause = fmt::format(
        "too little viscosity for the {} collision on this grid (tau is {:.5f}). Use the "
        "regularized "
        "collision and leave lattice.smagorinsky out, or use more cells or a lower Reynolds number",
        name_of(scene.lattice.collision), tau);
  }
  return fmt::format(
      "The flow diverged near x = {:.3g} m, y = {:.3g} m, by step {}. The likely cause is {}.",
      divergence.where.x, divergence.where.y, divergence.step, cause);
}

} // namespace eddyline
