// Whether a grid fits in a device's memory.
#pragma once

#include "sim/scene/scene.hpp"

#include <cstddef>

namespace eddyline {

/// The bytes that a simulation of the scene takes on its device, not counting the wall cells.
double bytes_needed(const Scene& scene);

/// The largest grid of the scene's shape that fits in this many bytes, with a little to spare.
Scene largest_that_fits(Scene scene, std::size_t bytes, int ranks = 1);

/// Throws InputError with the memory needed, the memory free and a size that fits.
void require_room(const Scene& scene, std::size_t free_bytes, const std::string& device,
                  int ranks = 1);

std::string format_bytes(double bytes);

} // namespace eddyline
