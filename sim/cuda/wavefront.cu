#include "sim/cuda/device.cuh"
#include "sim/cuda/wavefront.hpp"
#include "sim/lattice/tile_plan.hpp"

namespace eddyline::cuda {
namespace {

constexpr int kWarpsPerBlock = 4;
/// A thread has two neighbouring cells, so a warp has 64: the strip and a margin on each side.
constexpr int kMargin = (64 - (kStripTiles * kTileSide)) / 2;

template <class Real> struct alignas(2 * sizeof(Real)) Pair {
  Real cell[2];
};
template <class Real> using Row = std::array<Pair<Real>, kDirections>;

/// What one time level keeps between rows: nine values a cell.
template <class Real> struct Level {
  Row<Real> waiting{}; ///< What the next row out has received so far. The falling ones are unused.
  Row<Real> rising{};  ///< What the row after that will receive from below. Only those are used.
};

template <class Real> __device__ __forceinline__ Pair<Real> shifted(Pair<Real> pair, int by) {
  if (by > 0) {
    return {{__shfl_up_sync(kWholeWarp, pair.cell[1], 1), pair.cell[0]}};
  }
  if (by < 0) {
    return {{pair.cell[1], __shfl_down_sync(kWholeWarp, pair.cell[0], 1)}};
  }
  return pair;
}

/// Takes row y at one time and leaves, in its place, row y - 1 one step later.
template <class M, class Real>
__device__ __forceinline__ void advance(Level<Real>& level, Row<Real>& row,
                                        const Relaxation<Real>& relaxation) {
#pragma unroll
  for (int q = 0; q < kDirections; ++q) {
    const Pair<Real> moved = shifted(row[q], cx(q));
    row[q] = cy(q) < 0 ? moved : level.waiting[q];
    level.waiting[q] = cy(q) > 0 ? level.rising[q] : moved;
    level.rising[q] = moved;
  }
#pragma unroll
  for (int cell = 0; cell < 2; ++cell) {
    Populations<Real> f = each_direction<Real>([&](int q) { return row[q].cell[cell]; });
    collide(M{}, f, relaxation);
#pragma unroll
    for (int q = 0; q < kDirections; ++q) {
      row[q].cell[cell] = f[q];
    }
  }
}

template <class M, class Real>
__global__ void __launch_bounds__(32 * kWarpsPerBlock)
    wavefront(const Real* __restrict__ source, Real* __restrict__ target, int pitch, int first_row,
              const __grid_constant__ Relaxation<Real> relaxation, const CellRange* strips,
              int count) {
  constexpr int kDepth = kPassDepth<Real>;
  const int index = (blockIdx.x * kWarpsPerBlock) + (threadIdx.x / 32);
  if (index >= count) {
    return;
  }
  const CellRange strip = strips[index];
  const int y0 = strip.y0 - first_row;
  // Lanes past the halo of a narrow strip repeat its last columns, to no effect.
  const int x =
      min(strip.x0 - kMargin + (2 * static_cast<int>(threadIdx.x % 32)), strip.x1 + kDepth - 2);
  const bool owner = x >= strip.x0 && x < strip.x1;
  const int pairs = pitch / 2;
  const std::ptrdiff_t row_pairs = std::ptrdiff_t{kDirections} * pairs;
  const auto* from = reinterpret_cast<const Pair<Real>*>(source + x) + ((y0 - kDepth) * row_pairs);
  auto* to = reinterpret_cast<Pair<Real>*>(target + x) + ((y0 - (2 * kDepth)) * row_pairs);

  Level<Real> levels[kDepth];
  Row<Real> next;
  const auto fetch = [&] {
#pragma unroll
    for (int q = 0; q < kDirections; ++q) {
      next[q] = from[q * pairs];
    }
  };
  fetch();
  const int rows = strip.height() + (2 * kDepth);
#pragma unroll 2
  for (int i = 0; i < rows; ++i) {
    Row<Real> row = next;
    from += i + 1 < rows ? row_pairs : 0;
    fetch();
#pragma unroll
    for (Level<Real>& level : levels) {
      advance<M>(level, row, relaxation);
    }
    if (owner && i >= 2 * kDepth) {
#pragma unroll
      for (int q = 0; q < kDirections; ++q) {
        to[q * pairs] = row[q];
      }
    }
    to += row_pairs;
  }
}

template <class Real> struct ChooseKernel {
  using Kernel = void (*)(const Real*, Real*, int, int, Relaxation<Real>, const CellRange*, int);
  Kernel* chosen;
  template <class M> __host__ __device__ void operator()(M /*model*/) const {
    *chosen = wavefront<M, Real>;
  }
};

template <class Real> auto kernel_for(const Relaxation<Real>& relaxation) {
  typename ChooseKernel<Real>::Kernel kernel = nullptr;
  with_model(relaxation, ChooseKernel<Real>{&kernel});
  return kernel;
}

} // namespace

template <class Real>
void launch_wavefront(const Pass<Real>& pass, const CellRange* strips, int count,
                      cudaStream_t stream) {
  const Lattice<Real>& lattice = pass.lattice;
  kernel_for(
      lattice.relaxation)<<<divide_up(count, kWarpsPerBlock), 32 * kWarpsPerBlock, 0, stream>>>(
      lattice.field.data, pass.target.data, lattice.field.pitch, lattice.field.rows.first,
      lattice.relaxation, strips, count);
  check(cudaGetLastError(), "starting the wavefront");
}

template <class Real> int resident_wavefront_warps(const Relaxation<Real>& relaxation) {
  int blocks = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel_for(relaxation),
                                                      32 * kWarpsPerBlock, 0),
        "sizing the wavefront");
  return blocks * kWarpsPerBlock * attribute(cudaDevAttrMultiProcessorCount);
}

template void launch_wavefront(const Pass<float>&, const CellRange*, int, cudaStream_t);
template void launch_wavefront(const Pass<double>&, const CellRange*, int, cudaStream_t);
template int resident_wavefront_warps(const Relaxation<float>&);
template int resident_wavefront_warps(const Relaxation<double>&);

} // namespace eddyline::cuda
