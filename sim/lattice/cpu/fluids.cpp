#include "sim/device/cpu/device.hpp"
#include "sim/lattice/device_fluids.hpp"

namespace eddyline {

template class FluidKernels<CpuDevice>;

} // namespace eddyline
