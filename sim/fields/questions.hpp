// Ranks step together, but files, pictures and reports are the work of rank 0 alone.
#pragma once

#include "sim/run/simulation.hpp"

namespace eddyline {

/// Every rank calls this. Rank 0 does the work, and the others answer what it asks of the flow
/// through the Simulation's const members or `flow_at_points`. All get its result.
std::int64_t lead(const Simulation& simulation, const std::function<std::int64_t()>& work);

} // namespace eddyline
