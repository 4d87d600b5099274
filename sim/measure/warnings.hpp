// When not to trust the figures, in plain words.
#pragma once

#include "sim/measure/monitor.hpp"

namespace eddyline {

/// What the scene and the flow as it is now give cause for.
std::vector<std::string> flow_warnings(const Simulation& simulation);

/// Set while the means and ranges would change if the run went on.
std::optional<std::string> settling_warning(const Monitor& monitor);

/// Where and when the flow blew up, the likely cause, and what to do about it.
std::string explain_divergence(const Simulation& simulation, const Divergence& divergence);

} // namespace eddyline
