#pragma once

#include "sim/device/cuda/device.cuh"

namespace eddyline::cuda {

/// CUB's radix sort. All its memory is allocated once.
class RadixSorter {
public:
  RadixSorter(const CudaDevice& device, int count);

  [[nodiscard]] std::uint32_t* keys() const { return keys_.data(); }
  [[nodiscard]] int* indices() const { return indices_.data(); }
  /// Returns the indices in the order of their keys. Equal keys keep their order.
  const int* sort(int bits);
  [[nodiscard]] std::size_t bytes() const {
    return keys_.bytes() + indices_.bytes() + scratch_.bytes();
  }

private:
  const CudaDevice* device_;
  int count_;
  Buffer<std::uint32_t> keys_;
  Buffer<int> indices_;
  Buffer<std::byte> scratch_;
  std::size_t scratch_bytes_ = 0;
};

} // namespace eddyline::cuda
