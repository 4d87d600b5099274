#include "sim/device/cuda/sorter.cuh"

#include <cub/device/device_radix_sort.cuh>

namespace eddyline::cuda {

RadixSorter::RadixSorter(const CudaDevice& device, int count)
    : device_(&device), count_(count), keys_(device, 2L * count), indices_(device, 2L * count),
      scratch_(device) {
  sort(32); // Without scratch memory, CUB only works out how much it needs.
  scratch_.reserve(scratch_bytes_);
}

const int* RadixSorter::sort(int bits) {
  const Phase phase(*device_, "radix sort");
  cub::DoubleBuffer<std::uint32_t> both_keys(keys(), keys() + count_);
  cub::DoubleBuffer<int> both_indices(indices(), indices() + count_);
  check(cub::DeviceRadixSort::SortPairs(scratch_.data(), scratch_bytes_, both_keys, both_indices,
                                        count_, 0, bits, device_->stream()),
        "sorting");
  return both_indices.Current();
}

} // namespace eddyline::cuda
