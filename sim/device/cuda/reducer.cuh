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
  begin_kernel();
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
    return start<Total>(name, nx, ny, op)();
  }

  /// Only queues that work. Call the function that it returns before the next reduction.
  template <class Total, class Op> auto start(const char* name, int nx, int ny, const Op& op) {
    // On a small grid, latency sets the time. So it is spread over up to kFewBlocks thread blocks,
    // whose results the host merges, which saves the second launch.
    constexpr int kFewBlocks = 256, kMostBlocks = 4096;
    const Phase phase(*device_, name);
    const int blocks_x = divide_up(nx, kBlock);
    const int wanted = std::max(divide_up(ny, 4), std::min(ny, kFewBlocks / blocks_x));
    const int row_step = std::max(1, std::min(wanted, kMostBlocks / blocks_x));
    const int blocks = blocks_x * row_step;
    const bool few = blocks <= kFewBlocks;
    partials_.reserve(few ? 0 : blocks * sizeof(Total));
    results_.reserve(kFewBlocks * sizeof(Total));
    auto* results = reinterpret_cast<Total*>(results_.data());
    auto* partials = few ? results : reinterpret_cast<Total*>(partials_.data());

    device_->launch(reduce_kernel<Total, Op>, {blocks, kBlock}, nx, ny, blocks_x, row_step, op,
                    partials);
    if (!few) {
      device_->launch(reduce_kernel<Total, MergePartials<Total>>, {1, kBlock}, kBlock,
                      divide_up(blocks, kBlock), 1, 1, MergePartials<Total>{partials, blocks},
                      results);
    }
    return [device = device_, results, count = few ? blocks : 1] {
      device->finish();
      Total total;
      std::for_each_n(results, count, [&](const Total& part) { total.merge(part); });
      return total;
    };
  }

private:
  const CudaDevice* device_;
  Buffer<std::byte> partials_;
  Pinned results_; ///< The last kernel writes here, which saves a copy.
};

} // namespace eddyline::cuda
