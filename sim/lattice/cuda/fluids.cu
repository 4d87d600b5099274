#include "sim/device/cuda/reducer.cuh"
#include "sim/lattice/device_fluids.hpp"

namespace eddyline {

template <> inline constexpr int cuda::kLeastBlocks<FromRow<StreamFluids>> = 1;
template <> inline constexpr int cuda::kLeastBlocks<AddSamples<float, BothFluids>> = 1;
template <> inline constexpr int cuda::kLeastBlocks<AddEdgeFluxes<float, BothFluids>> = 1;

template class FluidKernels<CudaDevice>;

} // namespace eddyline
