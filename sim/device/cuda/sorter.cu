#include "sim/device/cuda/device.cuh"
#include "sim/device/cuda/sorter.hpp"

#include <cub/device/device_radix_sort.cuh>
#include <thrust/execution_policy.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/sort.h>

namespace eddyline::cuda {

struct RadixSorter::Arrays {
  explicit Arrays(int size) : count(size), keys(2L * size), indices(2L * size) {}

  /// Without scratch memory, it only says how much it needs.
  const int* sort(int bits, std::size_t& bytes) {
    cub::DoubleBuffer<std::uint32_t> both_keys(keys.data(), keys.data() + count);
    cub::DoubleBuffer<int> both_indices(indices.data(), indices.data() + count);
    check(cub::DeviceRadixSort::SortPairs(scratch.data(), bytes, both_keys, both_indices, count, 0,
                                          bits),
          "sorting tracers");
    return both_indices.Current();
  }

  int count;
  Buffer<Device, std::uint32_t> keys;
  Buffer<Device, int> indices;
  Buffer<Device, std::byte> scratch;
};

RadixSorter::RadixSorter(int count) : arrays_(std::make_shared<Arrays>(count)) {
  std::size_t bytes = 0;
  arrays_->sort(32, bytes);
  arrays_->scratch.reserve(bytes);
}

std::uint32_t* RadixSorter::keys() const { return arrays_->keys.data(); }

int* RadixSorter::indices() const { return arrays_->indices.data(); }

const int* RadixSorter::sort(int bits) {
  std::size_t bytes = arrays_->scratch.bytes();
  return arrays_->sort(bits, bytes);
}

bool RadixSorter::sort_tuples(const TracerArrays& arrays) {
  thrust::sort_by_key(
      thrust::device, keys(), keys() + arrays_->count,
      thrust::make_zip_iterator(arrays.x, arrays.y, arrays.age, arrays.source, arrays.identity));
  return true;
}

std::size_t RadixSorter::bytes() const {
  return arrays_->keys.bytes() + arrays_->indices.bytes() + arrays_->scratch.bytes();
}

} // namespace eddyline::cuda
