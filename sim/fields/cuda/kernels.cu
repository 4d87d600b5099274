#include "sim/fields/glyphs.hpp"
#include "sim/fields/device_smoke.hpp"
#include "sim/fields/device_tracers.hpp"
#include "sim/device/cuda/device.cuh"
#include "sim/device/cuda/factories.hpp"
#include "sim/device/cuda/sorter.hpp"

namespace eddyline::cuda {

std::unique_ptr<Tracers> make_tracers(const Grid& grid, int count, int trail_length) {
  return std::make_unique<DeviceTracers<Device, RadixSorter>>(grid, count, trail_length);
}

std::unique_ptr<Smoke> make_smoke(const Grid& grid) {
  return std::make_unique<DeviceSmoke<Device>>(grid);
}

std::unique_ptr<Glyphs> make_sketcher() { return std::make_unique<DeviceSketcher<Device>>(); }

} // namespace eddyline::cuda
