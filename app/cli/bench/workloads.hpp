// Work that only `eddyline bench` does: plain copies and sums, and NVIDIA's libraries as baselines.
#pragma once

#include "sim/fields/marker_types.hpp"
#include "sim/solvers/sparse/csr.hpp"

#include <functional>

namespace eddyline::bench {

/// A piece of work with its data in place, for timing. It returns when the device has finished.
using Workload = std::function<double()>;

/// Returns the sum of `values`, from the reduction that the diagnostics use.
Workload sum_workload(const Device& device, std::span<const float> values);
Workload sum_workload_on(const CpuDevice& device, std::span<const float> values);
Workload sum_workload_on(const CudaDevice& device, std::span<const float> values);

// Each of these is empty on a CPU, and if its library is not installed.
/// The same sum by CUB, in FP32.
Workload vendor_sum_on(const CudaDevice& device, std::span<const float> values);
/// The two triangular solves of a symmetric sweep, by cuSPARSE.
Workload vendor_sweep_on(const CudaDevice& device, const CsrMatrix& matrix);
/// What `Tracers::reorder` does, by Thrust's sort of whole tuples.
Workload vendor_reorder_on(const CudaDevice& device, const Grid& grid, Tracers& unsorted);

/// Calls `make` with the CudaDevice that `device` is. On a CPU, the result is empty.
template <class Make> Workload on_gpu(const Device& device, const Make& make) {
  return with_concrete(device, [&]<class DeviceType>(const DeviceType& on) -> Workload {
    if constexpr (std::is_same_v<DeviceType, CudaDevice>) {
      return make(on);
    }
    return {};
  });
}

} // namespace eddyline::bench
