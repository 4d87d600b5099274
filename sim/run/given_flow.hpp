// A flow that starts from the caller's arrays.
#pragma once

#include "sim/run/simulation.hpp"

namespace eddyline {

/// Returns the highest speed. Throws InputError if the scene cannot start from these arrays.
double check_given_flow(const Scene& scene, const GivenFlow& flow);
void write_given_flow(const Scene& scene, const Units& units, const GivenFlow& flow,
                      const Device& device, Levels& levels);

} // namespace eddyline
