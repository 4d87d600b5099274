#include "sim/device/cuda/device.cuh"
#include "sim/lattice/cuda/wavefront.hpp"

#include <cuda_pipeline_primitives.h>

namespace eddyline::cuda {
namespace {

constexpr int kThreads = 64;

template <class Real> struct alignas(16) Cells {
  Real cell[kThreadCells<Real>];
};
template <class Real> using Row = std::array<Cells<Real>, kDirections>;

/// What one substep keeps between rows: nine values a cell.
template <class Real> struct Substep {
  Row<Real> waiting{}; ///< Received so far by the next output row. cy = -1 is unused.
  Row<Real> rising{};  ///< For the row after that, from below. Only cy = +1 is used.
};

template <class Real> __device__ __forceinline__ Cells<Real> shifted(Cells<Real> cells, int by) {
  constexpr int kLast = kThreadCells<Real> - 1;
  Cells<Real> moved;
#pragma unroll
  for (int i = 0; i <= kLast; ++i) {
    if (i - by < 0) {
      moved.cell[i] = __shfl_up_sync(kWholeWarp, cells.cell[kLast], 1);
    } else if (i - by > kLast) {
      moved.cell[i] = __shfl_down_sync(kWholeWarp, cells.cell[0], 1);
    } else {
      moved.cell[i] = cells.cell[i - by];
    }
  }
  return moved;
}

/// Takes row y at time t, and replaces it with row y - 1 at time t + 1.
template <class M, class Real>
__device__ __forceinline__ void advance(Substep<Real>& substep, Row<Real>& row,
                                        const Relaxation<Real>& relaxation) {
#pragma unroll
  for (int q = 0; q < kDirections; ++q) {
    const Cells<Real> moved = shifted(row[q], cx(q));
    row[q] = cy(q) < 0 ? moved : substep.waiting[q];
    substep.waiting[q] = cy(q) > 0 ? substep.rising[q] : moved;
    substep.rising[q] = moved;
  }
#pragma unroll
  for (int cell = 0; cell < kThreadCells<Real>; ++cell) {
    Populations<Real> f = each_direction<Real>([&](int q) { return row[q].cell[cell]; });
    collide(M{}, f, relaxation);
#pragma unroll
    for (int q = 0; q < kDirections; ++q) {
      row[q].cell[cell] = f[q];
    }
  }
}

template <class M, class Real>
__global__ void __launch_bounds__(kThreads, 4)
    wavefront(const Real* __restrict__ source, Real* __restrict__ target, int pitch, int first_row,
              const __grid_constant__ Relaxation<Real> relaxation, const CellRange* strips) {
  constexpr int kDepth = kPassDepth<Real>;
  constexpr int kCells = kThreadCells<Real>;
  // Each warp's next two rows. The first warp gets them from memory, the second from the first.
  __shared__ Cells<Real> inbox[2][2][kDirections][32];
  const int lane = static_cast<int>(threadIdx.x % 32);
  const bool first = __shfl_sync(kWholeWarp, threadIdx.x, 0) == 0;
  const CellRange strip = strips[blockIdx.x];
  // Lanes past the halo of a narrow strip repeat its last columns, to no effect.
  const int x = min(strip.x0 - (kTileSide / 2) + (kCells * lane), strip.x1 + kDepth - kCells);
  const bool owner = x >= strip.x0 && x < strip.x1;
  const std::ptrdiff_t row_values = std::ptrdiff_t{kDirections} * pitch;
  // Where the first warp reads next, or the second writes.
  std::ptrdiff_t at = ((strip.y0 - first_row - kDepth) * row_values) + x;
  const int rows = strip.height() + (first ? 2 * kDepth : kDepth);

  const auto fetch = [&](int i) {
    if (i < rows) {
#pragma unroll
      for (int q = 0; q < kDirections; ++q) {
        __pipeline_memcpy_async(&inbox[0][i % 2][q][lane], source + at + (q * pitch), 16);
      }
    }
    __pipeline_commit();
    at += row_values;
  };
  if (first) {
    fetch(0);
    fetch(1);
  }
  // The first warp's output rows are not valid until all its substeps have been filled.
  for (int i = 0; !first && i <= kDepth; ++i) {
    meet();
  }

  Substep<Real> substeps[kDepth / 2];
  // Unrolling saves moving rows between registers, if the loop still fits the instruction cache.
  constexpr int kUnrolled = M::kEddy || M::kCollision == Collision::regularized ? 1 : 2;
#pragma unroll kUnrolled
  for (int i = 0; i < rows; ++i) {
    __pipeline_wait_prior(1);
    Row<Real> row;
#pragma unroll
    for (int q = 0; q < kDirections; ++q) {
      row[q] = inbox[first ? 0 : 1][i % 2][q][lane];
    }
#pragma unroll
    for (Substep<Real>& substep : substeps) {
      advance<M>(substep, row, relaxation);
    }
    if (first) {
#pragma unroll
      for (int q = 0; q < kDirections; ++q) {
        inbox[1][i % 2][q][lane] = row[q];
      }
      fetch(i + 2);
    } else {
      if (owner && i >= kDepth) {
#pragma unroll
        for (int q = 0; q < kDirections; ++q) {
          *reinterpret_cast<Cells<Real>*>(target + at + (q * pitch)) = row[q];
        }
      }
      at += row_values;
    }
    meet();
  }
  if (first) {
    meet();
  }
}

template <class Real> struct ChooseKernel {
  using Kernel = void (*)(const Real*, Real*, int, int, Relaxation<Real>, const CellRange*);
  Kernel* chosen;
  template <class M> __host__ __device__ void operator()(M /*model*/) const {
    *chosen = wavefront<M, Real>;
  }
};

template <class Real> auto kernel_for(const Relaxation<Real>& relaxation) {
  typename ChooseKernel<Real>::Kernel kernel = nullptr;
  with_collision(relaxation, ChooseKernel<Real>{&kernel});
  return kernel;
}

} // namespace

template <class Real>
void launch_wavefront(const Pass<Real>& pass, const CellRange* strips, int count,
                      cudaStream_t stream) {
  const Lattice<Real>& lattice = pass.lattice;
  kernel_for(lattice.relaxation)<<<count, kThreads, 0, stream>>>(
      lattice.field.data, pass.target.data, lattice.field.pitch, lattice.field.rows.first,
      lattice.relaxation, strips);
  check(cudaGetLastError(), "starting the wavefront");
}

template <class Real> int resident_strips(const Relaxation<Real>& relaxation) {
  int blocks = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel_for(relaxation), kThreads, 0),
        "sizing the wavefront");
  return blocks * attribute(cudaDevAttrMultiProcessorCount);
}

template void launch_wavefront(const Pass<float>&, const CellRange*, int, cudaStream_t);
template void launch_wavefront(const Pass<double>&, const CellRange*, int, cudaStream_t);
template int resident_strips(const Relaxation<float>&);
template int resident_strips(const Relaxation<double>&);

} // namespace eddyline::cuda
