#pragma once

#include "sim/device/cuda/device.cuh"
#include "sim/device/cuda/pinned.hpp"

#include <cub/block/block_reduce.cuh>

namespace eddyline::cuda {

struct Merge {
  template <class Total> __device__ Total operator()(Total total, const Total& other) const {
    total.merge(other);
    return total;
  }
};

/// Each thread block takes kBlock columns, and every `row_step`-th row in them.
template <class Total, class Op>
__global__ void __launch_bounds__(kBlock, kLeastBlocks<Op>)
    reduce_kernel(int nx, int ny, int blocks_x, int row_step, const __grid_constant__ Op op,
                  Total* partials) {
  using BlockReduce = cub::BlockReduce<Total, kBlock>;
  __shared__ typename BlockReduce::TempStorage storage;
  Total total;
  const int x = (blockIdx.x % blocks_x * kBlock) + threadIdx.x;
  for (int y = blockIdx.x / blocks_x; x < nx && y < ny; y += row_step) {
    op(total, x, y);
  }
  total = BlockReduce(storage).Reduce(total, Merge{});
  if (threadIdx.x == 0) {
    partials[blockIdx.x] = total;
  }
}

template <class Total> struct MergePartials {
  const Total* partials;
  int count;
  __device__ void operator()(Total& total, int x, int y) const {
    if (const int i = (y * kBlock) + x; i < count) {
      total.merge(partials[i]);
    }
  }
};

class Reducer {
public:
  explicit Reducer(const CudaDevice& device) : device_(&device), partials_(device) {}

  /// Calls `op(total, x, y)` for each point. The order of the sums depends on the size alone.
  template <class Total, class Op> Total reduce(const char* name, int nx, int ny, const Op& op) {
    constexpr int kBlocks = 4096;
    const Phase phase(*device_, name);
    const int blocks_x = divide_up(nx, kBlock);
    const int row_step = std::max(1, std::min(divide_up(ny, 4), kBlocks / blocks_x));
    const int blocks = blocks_x * row_step;
    partials_.reserve(blocks * sizeof(Total));
    result_.reserve(sizeof(Total));
    auto* result = reinterpret_cast<Total*>(result_.data());
    auto* partials = reinterpret_cast<Total*>(partials_.data());
    const cudaStream_t stream = device_->stream();
    reduce_kernel<<<blocks, kBlock, 0, stream>>>(nx, ny, blocks_x, row_step, op, partials);
    reduce_kernel<<<1, kBlock, 0, stream>>>(kBlock, divide_up(blocks, kBlock), 1, 1,
                                            MergePartials<Total>{partials, blocks}, result);
    check(cudaGetLastError(), "starting a reduction");
    device_->finish();
    return *result;
  }

private:
  const CudaDevice* device_;
  Buffer<std::byte> partials_;
  Pinned result_; ///< The last kernel writes the result here, which saves a copy.
};

} // namespace eddyline::cuda
