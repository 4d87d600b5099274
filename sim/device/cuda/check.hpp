#pragma once

#include <cuda_runtime_api.h>

#include <stdexcept>
#include <string>

namespace eddyline::cuda {

/// Throws if a CUDA call failed, naming what was being done.
inline void check(cudaError_t status, const char* doing) {
  if (status != cudaSuccess) {
    cudaGetLastError();
    throw std::runtime_error(std::string("CUDA failed while ") + doing + ": " +
                             cudaGetErrorString(status));
  }
}

inline int attribute(cudaDeviceAttr which) {
  int device = 0;
  int value = 0;
  check(cudaGetDevice(&device), "finding the device");
  check(cudaDeviceGetAttribute(&value, which, device), "reading the device's properties");
  return value;
}

} // namespace eddyline::cuda
