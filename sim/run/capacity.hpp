// Whether a grid fits in a device's memory.
#pragma once

#include "sim/device/device.hpp"
#include "sim/run/choices/grid_choice.hpp"

namespace eddyline {

/// The bytes that a simulation of the scene takes on its device, not counting the wall cells.
double bytes_needed(const Scene& scene);

/// The largest grid of the scene's shape that fits in this many bytes, with a little to spare.
Scene largest_that_fits(Scene scene, std::size_t bytes, int ranks = 1);

/// Throws InputError unless the scene can run on the device, once `freed` more bytes are free. The
/// message gives the memory needed, the memory free and a size that fits.
void require_room(const Scene& scene, const Device& device, double freed = 0);

/// The cells that a scene with no grid of its own may get on this device.
CellBudget cell_budget(const Device& device);

std::string format_bytes(double bytes);

} // namespace eddyline
