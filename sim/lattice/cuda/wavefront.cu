#include "sim/lattice/cuda/strip_scalar.cuh"

#include <cuda_pipeline_primitives.h>

namespace eddyline::cuda {
namespace {

/// What a kernel needs of the fluid.
template <class Real> struct Properties {
  Relaxation<Real> relaxation;
  Lift<Real> lift;
  Real diffusivity;
  int values; ///< That a cell stores.
  /// The values between the flow and the scalar. A launch that skips any stores no flow.
  int skipped;
};

/// What one substep keeps between rows: nine values a cell, and those of the scalar if it `Carries`
/// one.
template <class M, bool Carries, class Real> class Substep {
public:
  static constexpr int kValues = M::kValues + (Carries ? kScalarValues : 0);

  /// Takes row y at time t, and replaces it with row y - 1 at time t + 1.
  __device__ __forceinline__ void advance(Row<Real, kValues>& row, const Properties<Real>& fluid) {
    const auto forces = [&](int cell) {
      return Carries && M::kForced && fluid.lift.acts()
                 ? fluid.lift.added_to(fluid.relaxation, row[kScalar].cell[cell])
                 : fluid.relaxation;
    };
    Row<Real> f = each_cell<kDirections, Real>([&](int cell) {
      return M::leaving(cell_of(part_of<0, M::kValues>(row), cell), forces(cell));
    });
    Row<Real> sent;
#pragma unroll
    for (int q = 0; q < kDirections; ++q) {
      // A scalar needs those that go to the right in the column that sent them. So they move late.
      const bool late = Carries && cx(q) > 0;
      const Cells<Real> moved = shifted(f[q], late ? 0 : cx(q));
      sent[q] = cy(q) < 0 ? moved : (cy(q) > 0 ? rising_[q] : waiting_[q]);
      f[q] = shifted(cy(q) < 0 ? moved : waiting_[q], late ? 1 : 0);
      waiting_[q] = cy(q) > 0 ? rising_[q] : moved;
      rising_[q] = moved;
    }
    if constexpr (Carries) {
      set_part<kScalar>(
          row, scalar_.advance(part_of<kScalar, kScalarValues>(row), sent, fluid.diffusivity));
    }
    set_part<0>(row, each_cell<M::kValues, Real>(
                         [&](int cell) { return collided(M{}, cell_of(f, cell), forces(cell)); }));
  }

private:
  static constexpr int kScalar = Carries ? M::kValues : 0; ///< Its place in a row.

  Row<Real> waiting_{}; ///< Received so far by the next output row. cy = -1 is unused.
  Row<Real> rising_{};  ///< For the row after that, from below. Only cy = +1 is used.
  StripScalar<Real> scalar_;
};

/// How a model's kernel is laid out. Fewer values are cheaper to hand on, so the substeps are
/// shared among more warps. Those then need fewer registers, and more of them fit a multiprocessor.
template <class M, bool Carries, class Real> struct Shape {
  static constexpr bool kLean = M::kValues < kDirections;
  static constexpr int kWarps = kLean ? kPassDepth<Real> / 2 : 2;
#if __CUDA_ARCH__ == 900
  static constexpr int kResidentWarps =
      kLean && !Carries ? (M::kForced || sizeof(Real) > 4 ? 12 : 16) : 8;
#else // Elsewhere, sixteen would spill registers.
  static constexpr int kResidentWarps = kLean && !Carries ? 12 : 8;
#endif
  /// Unrolling saves moving rows between registers, if the loop still fits the instruction cache.
  static constexpr int kUnrolled = Carries || (M::kEddy && !kLean) ? 1 : 2;
};

/// Each warp hands its rows to the next one, which takes them one turn later.
template <class M, bool Carries, class Real, class S = Shape<M, Carries, Real>>
__global__ void __launch_bounds__(32 * S::kWarps, S::kResidentWarps / S::kWarps)
    wavefront(const Real* source, Real* target, int pitch, int first_row,
              const __grid_constant__ Properties<Real> fluid, const CellRange* strips, bool joins) {
  constexpr int kValues = Substep<M, Carries, Real>::kValues;
  constexpr int kDepth = kPassDepth<Real>;
  constexpr int kWarps = S::kWarps;
  constexpr int kSubsteps = kDepth / kWarps;
  constexpr int kCells = kThreadCells<Real>;
  // Each warp's next two rows. The first warp gets them from memory.
  __shared__ Cells<Real> inbox[kWarps][2][kValues][32];
  const int lane = static_cast<int>(threadIdx.x % 32);
  const int warp = __shfl_sync(kWholeWarp, static_cast<int>(threadIdx.x / 32), 0);
  const CellRange strip = strips[blockIdx.x];
  // Lanes past the halo of a narrow strip repeat its last columns, to no effect.
  const int x = min(strip.x0 - (kTileSide / 2) + (kCells * lane), strip.x1 + kDepth - kCells);
  const bool owner = x >= strip.x0 && x < strip.x1;
  const std::ptrdiff_t row_values = std::ptrdiff_t{Carries ? fluid.values : kValues} * pitch;
  const auto place_of = [&](int value) {
    return (value + (value < M::kValues ? 0 : fluid.skipped)) * pitch;
  };
  // Where the first warp reads next, or the last writes.
  std::ptrdiff_t at = ((strip.y0 - first_row - (warp == 0 ? kDepth : 0)) * row_values) + x;
  const int rows = strip.height() + (2 * kDepth);
  begin_kernel(joins);

  const auto fetch = [&](int i) {
    if (i < rows) {
#pragma unroll
      for (int value = 0; value < kValues; ++value) {
        __pipeline_memcpy_async(&inbox[0][i % 2][value][lane], source + at + place_of(value), 16);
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

  Substep<M, Carries, Real> substeps[kSubsteps];
#pragma unroll S::kUnrolled
  for (int i = first; i < rows; ++i) {
    __pipeline_wait_prior(1);
    Row<Real, kValues> row;
#pragma unroll
    for (int value = 0; value < kValues; ++value) {
      // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): it cannot know the number of warps.
      row[value] = inbox[warp][i % 2][value][lane];
    }
#pragma unroll
    for (Substep<M, Carries, Real>& substep : substeps) {
      substep.advance(row, fluid);
    }
    if (warp < kWarps - 1) {
#pragma unroll
      for (int value = 0; value < kValues; ++value) {
        inbox[warp + 1][i % 2][value][lane] = row[value];
      }
      if (warp == 0) {
        fetch(i + 2);
      }
    } else if (i >= 2 * kDepth) {
      if (owner) {
#pragma unroll
        for (int value = 0; value < kValues; ++value) {
          if (!Carries || value >= M::kValues || fluid.skipped == 0) {
            *reinterpret_cast<Cells<Real>*>(target + at + place_of(value)) = row[value];
          }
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
  void (*function)(const Real*, Real*, int, int, Properties<Real>, const CellRange*,
                   bool) = nullptr;
  int threads = 0;
};

template <class Real> struct ChooseKernel {
  Kernel<Real>* chosen;
  bool carries;

  template <class M> __host__ __device__ void operator()(M /*model*/) const {
    if (!carries) {
      *chosen = {wavefront<M, false, Real>, 32 * Shape<M, false, Real>::kWarps};
    } else if constexpr (M::kValues < kDirections && kTilesScalars<Real>) {
      *chosen = {wavefront<M, true, Real>, 32 * Shape<M, true, Real>::kWarps};
    }
  }
};

/// Its function is null if the registers cannot hold such cells. They hold one scalar, so heat and
/// dye take a launch each. That of the dye cannot know a flow that the heat lifts.
template <class Real> Kernel<Real> kernel_for(const StoredCells<Real>& field) {
  Kernel<Real> kernel;
  if (!(field.scalars.dye && field.lift.acts())) {
    with_model(field.relaxation, ChooseKernel<Real>{&kernel, field.scalars.any()});
  }
  return kernel;
}

} // namespace

template <class Real>
void launch_wavefront(const CudaDevice& device, const Pass<Real>& pass, const PassPart& strips) {
  const StoredCells<Real>& field = pass.lattice.field;
  const Kernel<Real> kernel = kernel_for(field);
  const auto launch = [&](int scalar, int skipped, bool joins) {
    const Properties<Real> fluid{field.relaxation, field.lift,
                                 pass.lattice.transport.diffusivity[scalar], field.values, skipped};
    device.launch(kernel.function, {strips.count, kernel.threads, 0, strips.stream, joins},
                  field.data, pass.target.data, field.pitch, field.rows.first, fluid, strips.ranges,
                  joins);
  };
  launch(field.scalars.heat ? kHeat : kDye, 0, strips.joins);
  if (field.scalars.heat && field.scalars.dye) {
    launch(kDye, kScalarValues, true);
  }
}

template <class Real>
int resident_strips(const CudaDevice& device, const StoredCells<Real>& field) {
  const Kernel<Real> kernel = kernel_for(field);
  if (kernel.function == nullptr) {
    return 0;
  }
  device.limit_shared_memory(kernel.function);
  int blocks = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel.function, kernel.threads, 0),
        "sizing the wavefront");
  return blocks * attribute(cudaDevAttrMultiProcessorCount);
}

template void launch_wavefront(const CudaDevice&, const Pass<float>&, const PassPart&);
template void launch_wavefront(const CudaDevice&, const Pass<double>&, const PassPart&);
template int resident_strips(const CudaDevice&, const StoredCells<float>&);
template int resident_strips(const CudaDevice&, const StoredCells<double>&);

} // namespace eddyline::cuda
