// A blow-up is found only at the next check. These tests keep it from overwriting a good file.
#pragma once

#include "sim/run/simulation.hpp"

namespace eddyline {

/// False if the flow has blown up, or the next check will find that it has.
bool looks_sound(const Simulation& simulation);

/// Throws InputError unless the flow looks sound. For a caller that is about to save a checkpoint.
void require_sound(const Simulation& simulation);

} // namespace eddyline
