// All work goes to the default stream, in order, unless a stepper forks from it.
#pragma once

#include "sim/device/cuda/check.hpp"
#include "sim/device/cuda/halo_exchange.hpp"
#include "sim/bodies/tile.hpp"
#include "sim/device/buffer.hpp"

#include <cstring>
#include <new>

namespace eddyline::cuda {

inline constexpr int kBlock = 256;
inline constexpr unsigned kWholeWarp = 0xffffffffU;

/// A block's barrier, for warps that reach it from different places in the code.
__device__ __forceinline__ void meet() { __barrier_sync(0); }

/// How many blocks of an operation must fit a multiprocessor. More would spill registers.
template <class Op> constexpr int kLeastBlocks = 2;

/// Blocks are numbered along x alone, because a launch's y stops at 65,535.
template <class Op>
__global__ void __launch_bounds__(kBlock, kLeastBlocks<Op>)
    for_each_kernel(int nx, int blocks_x, int first_row, const __grid_constant__ Op op) {
  const int x = (blockIdx.x % blocks_x * blockDim.x) + threadIdx.x;
  if (x < nx) {
    op(x, first_row + static_cast<int>(blockIdx.x / blocks_x));
  }
}

/// Merges a block's totals in a fixed order. Thread 0 gets the result.
template <class Total> __device__ Total merge_block(Total total) {
  constexpr int kWords = sizeof(Total) / sizeof(unsigned);
  __shared__ unsigned by_warp[kBlock / 32][kWords];
  unsigned words[kWords];
  for (int gap = 16; gap > 0; gap /= 2) {
    memcpy(words, &total, sizeof(Total));
#pragma unroll
    for (unsigned& word : words) {
      word = __shfl_down_sync(kWholeWarp, word, gap);
    }
    Total other;
    memcpy(&other, words, sizeof(Total));
    total.merge(other);
  }
  if (threadIdx.x % 32 == 0) {
    memcpy(by_warp[threadIdx.x / 32], &total, sizeof(Total));
  }
  __syncthreads();
  for (int warp = 1; threadIdx.x == 0 && warp < kBlock / 32; ++warp) {
    Total other;
    memcpy(&other, by_warp[warp], sizeof(Total));
    total.merge(other);
  }
  return total;
}

/// Each block takes one column of blocks, and every `row_step`-th row in it.
template <class Total, class Op>
__global__ void __launch_bounds__(kBlock, kLeastBlocks<Op>)
    reduce_kernel(int nx, int ny, int blocks_x, int row_step, const __grid_constant__ Op op,
                  Total* partials) {
  Total total;
  const int x = (blockIdx.x % blocks_x * kBlock) + threadIdx.x;
  for (int y = blockIdx.x / blocks_x; x < nx && y < ny; y += row_step) {
    op(total, x, y);
  }
  total = merge_block(total);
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

struct Device {
  static constexpr bool kIsHost = false;

  static void* allocate(std::size_t bytes) {
    void* data = nullptr;
    if (const cudaError_t status = cudaMalloc(&data, bytes); status == cudaErrorMemoryAllocation) {
      cudaGetLastError();
      throw std::bad_alloc();
    } else {
      check(status, "allocating memory");
    }
    clear(data, bytes);
    return data;
  }
  static void release(void* data) { cudaFree(data); }
  static std::size_t free_bytes() {
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total), "measuring free memory");
    return free;
  }
  static void copy(void* to, const void* from, std::size_t bytes) {
    if (bytes > 0) {
      check(cudaMemcpy(to, from, bytes, cudaMemcpyDefault), "copying");
    }
  }
  static void copy_runs(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                        std::size_t run_bytes, std::size_t runs) {
    check(cudaMemcpy2D(to, to_pitch, from, from_pitch, run_bytes, runs, cudaMemcpyDefault),
          "copying rows");
  }
  static void clear(void* data, std::size_t bytes) {
    if (bytes > 0) {
      check(cudaMemsetAsync(data, 0, bytes), "clearing memory");
    }
  }
  static void finish() { check(cudaStreamSynchronize(nullptr), "running the lattice"); }

  /// How many cell updates one launch may hold. A GPU that also drives a desktop is reset if a
  /// kernel runs for long; this keeps each under about 30 ms on the slowest supported card.
  static std::int64_t updates_per_launch(std::size_t real_bytes) {
    static const std::int64_t single = std::int64_t{attribute(cudaDevAttrMultiProcessorCount)}
                                       << 24;
    static const int ratio = attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio);
    return real_bytes == sizeof(float) ? single : single / ratio;
  }

  /// Calls `op(x, y)` for each point of a rectangle, in any order.
  template <class Op> static void for_each(int nx, int ny, const Op& op) {
    if (nx == 0) {
      return;
    }
    const int threads = std::min(kBlock, divide_up(nx, 32) * 32);
    const int blocks_x = divide_up(nx, threads);
    const auto band = static_cast<int>(std::clamp<std::int64_t>(
        updates_per_launch(sizeof(double)) / 2 / (blocks_x * threads), 1, 1 << 24));
    for (int y = 0; y < ny; y += band) {
      for_each_kernel<<<blocks_x * std::min(band, ny - y), threads>>>(nx, blocks_x, y, op);
      check(cudaGetLastError(), "starting a kernel");
    }
  }

  class Reducer;
  using HaloExchange = cuda::HaloExchange;
};

class Device::Reducer {
public:
  /// Calls `op(total, x, y)` for each point. The order of the sums depends on the size alone.
  template <class Total, class Op> Total reduce(int nx, int ny, const Op& op) {
    constexpr int kBlocks = 4096;
    const int blocks_x = divide_up(nx, kBlock);
    const int row_step = std::max(1, std::min(divide_up(ny, 4), kBlocks / blocks_x));
    const int blocks = blocks_x * row_step;
    partials_.reserve(blocks * sizeof(Total));
    result_.reserve(sizeof(Total));
    auto* result = reinterpret_cast<Total*>(result_.data());
    auto* partials = reinterpret_cast<Total*>(partials_.data());
    reduce_kernel<<<blocks, kBlock>>>(nx, ny, blocks_x, row_step, op, partials);
    reduce_kernel<<<1, kBlock>>>(kBlock, divide_up(blocks, kBlock), 1, 1,
                                 MergePartials<Total>{partials, blocks}, result);
    check(cudaGetLastError(), "starting a reduction");
    finish();
    return *result;
  }

private:
  Buffer<Device, std::byte> partials_;
  Pinned result_; ///< The last kernel writes it, which saves a copy.
};

} // namespace eddyline::cuda
