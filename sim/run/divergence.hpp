// Why a flow has blown up, in plain words.
#pragma once

#include "sim/run/simulation.hpp"

namespace eddyline {

inline constexpr const char* kLowerTheSpeed = "Lower lattice.speed, or leave it out.";

/// The lattice Mach number of the highest speed that the scene prescribes.
double imposed_mach(const Simulation& simulation);

/// Where and when the flow diverged, and the likely cause; and then advice that names scene keys.
std::pair<std::string, std::string> diagnose(const Simulation& simulation,
                                             const Divergence& divergence);
/// Both as one text.
std::string explain_divergence(const Simulation& simulation, const Divergence& divergence);

/// Throws std::runtime_error with that text, if the flow has blown up.
void throw_if_diverged(const Simulation& simulation);

} // namespace eddyline
