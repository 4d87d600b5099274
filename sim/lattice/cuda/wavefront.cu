
#include "sim/lattice/cuda/wavefront.hpp"

#include <cuda_pipeline_primitives.h>

namespace eddyline::cuda {
namespace {

template <class Real> struct alignas(16) Cells {
  Real cell[kThreadCells<Real>];
};
template <class Real, int Values = kDirections> using Row = std::array<Cells<Real>, Values>;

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

template <class Real, std::size_t Values>
__device__ __forceinline__ std::array<Real, Values>
cell_of(const std::array<Cells<Real>, Values>& row, int cell) {
  std::array<Real, Values> values{};
#pragma unroll
  for (std::size_t i = 0; i < Values; ++i) {
    values[i] = row[i].cell[cell];
  }
  return values;
}

/// The row with `change` applied to each of its cells.
template <int Values, class Real, std::size_t Before, class Change>
__device__ __forceinline__ Row<Real, Values> each_cell(const std::array<Cells<Real>, Before>& row,
                                                       const Change& change) {
  Row<Real, Values> changed;
#pragma unroll
  for (int cell = 0; cell < kThreadCells<Real>; ++cell) {
    const std::array<Real, Values> values = change(cell_of(row, cell));
#pragma unroll
    for (int i = 0; i < Values; ++i) {
      changed[i].cell[cell] = values[i];
    }
  }
  return changed;
}

/// Takes row y at time t, and replaces it with row y - 1 at time t + 1.
template <class M, class Real>
__device__ __forceinline__ void advance(Substep<Real>& substep, Row<Real, M::kValues>& row,
                                        const Relaxation<Real>& relaxation) {
  Row<Real> f = each_cell<kDirections>(
      row, [&](const Stored<M, Real>& cell) { return M::leaving(cell, relaxation); });
#pragma unroll
  for (int q = 0; q < kDirections; ++q) {
    const Cells<Real> moved = shifted(f[q], cx(q));
    f[q] = cy(q) < 0 ? moved : substep.waiting[q];
    substep.waiting[q] = cy(q) > 0 ? substep.rising[q] : moved;
    substep.rising[q] = moved;
  }
  row = each_cell<M::kValues>(
      f, [&](const Populations<Real>& cell) { return collided(M{}, cell, relaxation); });
}

/// How a model's kernel is laid out. Fewer values are cheaper to hand on, so the substeps are
/// shared among more warps. Those then need fewer registers, and more of them fit a multiprocessor.
template <class M, class Real> struct Shape {
  static constexpr bool kLean = M::kValues < kDirections;
  static constexpr int kWarps = kLean ? kPassDepth<Real> / 2 : 2;
#if __CUDA_ARCH__ == 900
  static constexpr int kResidentWarps = kLean ? (M::kForced || sizeof(Real) > 4 ? 12 : 16) : 8;
#else // Elsewhere, sixteen would spill registers.
  static constexpr int kResidentWarps = kLean ? 12 : 8;
#endif
  /// Unrolling saves moving rows between registers, if the loop still fits the instruction cache.
  static constexpr int kUnrolled = M::kEddy && !kLean ? 1 : 2;
};

/// Each warp hands its rows to the next one, which takes them one turn later.
template <class M, class Real, class S = Shape<M, Real>>
__global__ void __launch_bounds__(32 * S::kWarps, S::kResidentWarps / S::kWarps)
    wavefront(const Real* source, Real* target, int pitch, int first_row,
              const __grid_constant__ Relaxation<Real> relaxation, const CellRange* strips,
              bool joins) {
  constexpr int kDepth = kPassDepth<Real>;
  constexpr int kWarps = S::kWarps;
  constexpr int kSubsteps = kDepth / kWarps;
  constexpr int kCells = kThreadCells<Real>;
  // Each warp's next two rows. The first warp gets them from memory.
  __shared__ Cells<Real> inbox[kWarps][2][M::kValues][32];
  const int lane = static_cast<int>(threadIdx.x % 32);
  const int warp = __shfl_sync(kWholeWarp, static_cast<int>(threadIdx.x / 32), 0);
  const CellRange strip = strips[blockIdx.x];
  // Lanes past the halo of a narrow strip repeat its last columns, to no effect.
  const int x = min(strip.x0 - (kTileSide / 2) + (kCells * lane), strip.x1 + kDepth - kCells);
  const bool owner = x >= strip.x0 && x < strip.x1;
  const std::ptrdiff_t row_values = std::ptrdiff_t{M::kValues} * pitch;
  // Where the first warp reads next, or the last writes.
  std::ptrdiff_t at = ((strip.y0 - first_row - (warp == 0 ? kDepth : 0)) * row_values) + x;
  const int rows = strip.height() + (2 * kDepth);
  begin_kernel(joins);

  const auto fetch = [&](int i) {
    if (i < rows) {
#pragma unroll
      for (int value = 0; value < M::kValues; ++value) {
        __pipeline_memcpy_async(&inbox[0][i % 2][value][lane], source + at + (value * pitch), 16);
      }
    }
    __pipeline_commit();
    at += row_values;
  };
  if (warp == 0) {
    fetch(0);
    fetch(1);
  }
  // A warp's output rows are not valid until all its substeps have been filled.
  const int first = 2 * kSubsteps * warp;
  for (int i = 0; i < first + warp; ++i) {
    meet();
  }

  Substep<Real> substeps[kSubsteps];
#pragma unroll S::kUnrolled
  for (int i = first; i < rows; ++i) {
    __pipeline_wait_prior(1);
    Row<Real, M::kValues> row;
#pragma unroll
    for (int value = 0; value < M::kValues; ++value) {
      // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): it cannot know the number of warps.
      row[value] = inbox[warp][i % 2][value][lane];
    }
#pragma unroll
    for (Substep<Real>& substep : substeps) {
      advance<M>(substep, row, relaxation);
    }
    if (warp < kWarps - 1) {
#pragma unroll
      for (int value = 0; value < M::kValues; ++value) {
        inbox[warp + 1][i % 2][value][lane] = row[value];
      }
      if (warp == 0) {
        fetch(i + 2);
      }
    } else if (i >= 2 * kDepth) {
      if (owner) {
#pragma unroll
        for (int value = 0; value < M::kValues; ++value) {
          *reinterpret_cast<Cells<Real>*>(target + at + (value * pitch)) = row[value];
        }
      }
      at += row_values;
    }
    meet();
  }
  for (int i = warp; i < kWarps - 1; ++i) {
    meet();
  }
  end_kernel();
}

template <class Real> struct Kernel {
  void (*function)(const Real*, Real*, int, int, Relaxation<Real>, const CellRange*,
                   bool) = nullptr;
  int threads = 0;
};

template <class Real> struct ChooseKernel {
  Kernel<Real>* chosen;
  template <class M> __host__ __device__ void operator()(M /*model*/) const {
    *chosen = {wavefront<M, Real>, 32 * Shape<M, Real>::kWarps};
  }
};

template <class Real> Kernel<Real> kernel_for(const Relaxation<Real>& relaxation) {
  Kernel<Real> kernel;
  with_model(relaxation, ChooseKernel<Real>{&kernel});
  return kernel;
}

} // namespace

template <class Real>
void launch_wavefront(const CudaDevice& device, const Pass<Real>& pass, const PassPart& strips) {
  const StoredCells<Real>& field = pass.lattice.field;
  const Kernel<Real> kernel = kernel_for(field.relaxation);
  device.launch(kernel.function, {strips.count, kernel.threads, 0, strips.stream, strips.joins},
                field.data, pass.target.data, field.pitch, field.rows.first, field.relaxation,
                strips.ranges, strips.joins);
}

template <class Real>
int resident_strips(const CudaDevice& device, const Relaxation<Real>& relaxation) {
  const Kernel<Real> kernel = kernel_for(relaxation);
  device.limit_shared_memory(kernel.function);
  int blocks = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel.function, kernel.threads, 0),
        "sizing the wavefront");
  return blocks * attribute(cudaDevAttrMultiProcessorCount);
}

template void launch_wavefront(const CudaDevice&, const Pass<float>&, const PassPart&);
template void launch_wavefront(const CudaDevice&, const Pass<double>&, const PassPart&);
template int resident_strips(const CudaDevice&, const Relaxation<float>&);
template int resident_strips(const CudaDevice&, const Relaxation<double>&);

} // namespace eddyline::cuda
