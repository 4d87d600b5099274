// From compute 9.0 on, a kernel may start before the one ahead of it in its stream has ended. On a
// small grid, that hides a good part of each kernel's time. See `CudaDevice::launch`.
#pragma once

#include <cuda_runtime.h>

namespace eddyline::cuda {

/// Returns when the kernel ahead has ended, and all that it wrote can be read.
__device__ __forceinline__ void wait_for_kernel_ahead() {
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
#endif
}

/// How a kernel starts. One that `joins` the kernel ahead does not depend on it, and so runs beside
/// it. It must then call `end_kernel`. When either starts, all kernels before those have ended.
__device__ __forceinline__ void begin_kernel(bool joins = false) {
  if (!joins) {
    wait_for_kernel_ahead();
  }
#if __CUDA_ARCH__ >= 900
  cudaTriggerProgrammaticLaunchCompletion(); // The next kernel may start now.
#endif
}

/// Makes sure that this kernel does not end before the one that it joined.
__device__ __forceinline__ void end_kernel() {
  if (blockIdx.x + 1 == gridDim.x) {
    wait_for_kernel_ahead();
  }
}

} // namespace eddyline::cuda
