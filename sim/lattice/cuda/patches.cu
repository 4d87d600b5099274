#include "sim/lattice/cuda/patch_scalars.cuh"
#include "sim/lattice/cuda/patches.hpp"
#include "sim/lattice/cuda/special_cells.cuh"

namespace eddyline::cuda {
namespace {

/// The most threads per block that still leave each thread enough registers for a wall cell.
template <class Real> constexpr int most_threads(bool carries) {
  return sizeof(Real) == 4 && !carries ? 768 : 384;
}

/// One substep of the cells that are not skipped, by one of `warps` warps. Each
/// chunk is worked out whole, and the results that are not wanted are dropped.
template <bool Last, bool Porous, class M, class Real>
__device__ __forceinline__ void step_plain_cells(M model, const Pass<Real>& pass,
                                                 const Patch<Real>& patch, int substep, int warp,
                                                 int warps) {
  const Rows rows = patch.rows_at(substep);
  const int end = rows.y1 * patch.width;
  const int first = (rows.y0 * patch.width) + (warp * kChunk) + static_cast<int>(threadIdx.x % 32);
  typename Patch<Real>::Places places = patch.places(first, substep);
  const int stride = __shfl_sync(kWholeWarp, warps * kChunk * Patch<Real>::kCellBytes, 0);
#pragma unroll 1
  for (int chunk = first; chunk < end; chunk += warps * kChunk, places.move_on(stride)) {
    std::array<Populations<Real>, kChunk / 32> arriving;
    std::array<Mark, kChunk / 32> marks;
#pragma unroll
    for (int k = 0; k < kChunk; k += 32) {
      marks[k / 32] = patch.mark(chunk + k);
      arriving[k / 32] = places.get(k);
    }
#pragma unroll
    for (int k = 0; k < kChunk; k += 32) {
      const bool needed = (k == 0 || chunk + k < end) && marks[k / 32] != Mark::skipped;
      Populations<Real>& f = arriving[k / 32];
      const Cell at = patch.place(chunk + k);
      if (Porous && needed && marks[k / 32] == Mark::porous) {
        const BedCell bed = patch.bed(chunk + k);
        const WallCell cell{
            lists.stored_x[at.x], lists.stored_y[at.y], {}, {}, bed.porous, bed.filled};
        patch.slow_in_bed(f, &cell, pass, chunk + k, substep);
      }
      const Relaxation<Real> relaxation =
          patch.relaxation_at(pass.lattice.field, needed ? chunk + k : 0, substep);
      const Stored<M, Real> cell = collided(model, f, relaxation);
      if constexpr (Last) {
        if (needed && patch.depth_inside(at) == kPassDepth<Real>) {
          pass.target.store(patch.held.x0 + at.x, patch.held.y0 + at.y, cell);
        }
      } else if (needed) {
        places.put(M::leaving(cell, relaxation), k);
      }
    }
  }
}

template <bool Porous, class M, class Real>
__device__ __forceinline__ void pass_plain_cells(M model, const Pass<Real>& pass,
                                                 const Patch<Real>& patch, int warp, int warps) {
#pragma unroll 1
  for (int substep = 1; substep < kPassDepth<Real>; ++substep) {
    meet();
    step_plain_cells<false, Porous>(model, pass, patch, substep, warp, warps);
  }
  meet();
  step_plain_cells<true, Porous>(model, pass, patch, kPassDepth<Real>, warp, warps);
}

template <class Real, bool Carries>
__global__ void __launch_bounds__(most_threads<Real>(Carries), 1)
    patches(const __grid_constant__ Pass<Real> pass, const CellRange* ranges, int resident,
            bool joins) {
  constexpr int kDepth = kPassDepth<Real>;
  const Lattice<Real>& lattice = pass.lattice;
  const Boundaries<Real>& b = lattice.boundaries;
  const Patch<Real> patch(ranges[blockIdx.x], lattice, Carries);
  if (const int i = threadIdx.x; i < kLongestSide) {
    const int y = patch.held.y0 + i;
    lists.stored_x[i] = b.periodic_x() ? wrap(patch.held.x0 + i, b.nx) : patch.held.x0 + i;
    lists.stored_y[i] = b.periodic_y() ? wrap(y, b.ny) : y;
    lists.held_y[i] = lattice.walls.rows.place(lists.stored_y[i]);
    if (i < kKinds) {
      lists.counts[i] = 0;
    }
  }
  __syncthreads();
  begin_kernel(joins);
  with_storage(lattice.field.relaxation, [&]<class M>(M) { load<M>(lattice, patch); });
  __syncthreads();
  if (patch.first_edge_cell[kSides] > 0) {
    sort_edge_cells(lattice, patch);
    __syncthreads();
  }

  const int lane = static_cast<int>(threadIdx.x % 32);
  int batches = lane < kKinds ? divide_up(lists.counts[lane], 32) : 0;
#pragma unroll
  for (int gap = 8; gap > 0; gap /= 2) {
    batches += __shfl_xor_sync(kWholeWarp, batches, gap);
  }
  batches = __shfl_sync(kWholeWarp, batches, 0);
  const int special_warps = min(batches, special_warps_of(static_cast<int>(blockDim.x)));
  const int warp = __shfl_sync(kWholeWarp, static_cast<int>(threadIdx.x / 32), 0);

  const bool special = warp < special_warps;
  const int warps = static_cast<int>(blockDim.x / 32) - special_warps;
  // The next block to run here has an index about `resident` higher, so prefetch its patch. That
  // is not needed, and `resident` is 0, if the lattice stays in the cache.
  const auto prefetch_next = [&] {
    if (resident > 0 && blockIdx.x + resident < gridDim.x) {
      prefetch(lattice, ranges[blockIdx.x + resident].grown(kDepth), 32 * special_warps);
    }
  };
  if constexpr (Carries) { // All warps share one loop, in which some have no special cells.
    if (!special) {
      prefetch_next();
    }
    const auto begin_substep = [&](int substep) __attribute__((always_inline)) {
      meet();
      carry_patch(pass, patch, substep);
      meet();
      if (!special) {
        with_model(lattice.field.relaxation, [&](auto model) {
          substep < kDepth ? step_plain_cells<false, true>(model, pass, patch, substep,
                                                           warp - special_warps, warps)
                           : step_plain_cells<true, true>(model, pass, patch, kDepth,
                                                          warp - special_warps, warps);
        });
      }
    };
    step_special_cells(pass, patch, special ? warp : batches, batches, special_warps,
                       begin_substep);
  } else if (special) {
    step_special_cells(pass, patch, warp, batches, special_warps, [](int /*substep*/) { meet(); });
  } else {
    prefetch_next();
    with_model(lattice.field.relaxation, [&](auto model) {
      b.any_porous ? pass_plain_cells<true>(model, pass, patch, warp - special_warps, warps)
                   : pass_plain_cells<false>(model, pass, patch, warp - special_warps, warps);
    });
  }
  end_kernel();
}

template <class Real> auto kernel_for(ScalarSet scalars) {
  return scalars.any() ? patches<Real, kTilesScalars<Real>> : patches<Real, false>;
}

/// The most cells, halo included, that a block of this many threads can take if all are special.
constexpr int most_cells(int threads) {
  return 32 * ((kMostBatches * special_warps_of(threads)) - kKinds);
}

/// The shared memory that a patch of this size needs at most, wherever it lies.
template <class Real>
int bytes_of(int columns, int rows, const Boundaries<Real>& b, ScalarSet scalars) {
  const int upright = b.periodic_x() ? 0 : (columns >= b.nx ? 2 : 1);
  const int level = b.periodic_y() ? 0 : (rows >= b.ny ? 2 : 1);
  return PatchLayout<Real>({columns * rows, (upright * rows) + (level * columns), b.any_porous,
                            values_of(scalars)})
      .end;
}

} // namespace

template <class Real>
PatchRoom<Real>::PatchRoom(const CudaDevice& device, int blocks, const Boundaries<Real>& boundaries,
                           ScalarSet scalars)
    : boundaries_(boundaries), scalars_(scalars),
      threads_(most_threads<Real>(scalars.any()) / blocks),
      // One multiprocessor is left for the measurement that a pass may join. The more queues
      // there are, the less each gains from more, smaller patches.
      resident_(blocks * std::max((attribute(cudaDevAttrMultiProcessorCount) - 1) /
                                      (device.lanes() * device.lanes()),
                                  1)) {
  constexpr int kFixed = sizeof(Lists) + 256; // Memory is given out in units of up to 256 bytes.
  bytes_ = (device.shared_bytes() / blocks) - attribute(cudaDevAttrReservedSharedMemoryPerBlock) -
           kFixed;
  check(cudaFuncSetAttribute(kernel_for<Real>(scalars), cudaFuncAttributeMaxDynamicSharedMemorySize,
                             attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin) - kFixed),
        "reserving shared memory");
  device.limit_shared_memory(kernel_for<Real>(scalars));
}

template <class Real> int PatchRoom<Real>::tallest(int width) const {
  constexpr int kHalos = 2 * kPassDepth<Real>;
  int rows = std::min(kLongestSide, most_cells(threads_) / (width + kHalos));
  while (rows > kHalos && bytes_of(width + kHalos, rows, boundaries_, scalars_) > bytes_) {
    --rows;
  }
  return rows - kHalos;
}

template <class Real>
PatchNeeds PatchRoom<Real>::needs_of(std::span<const CellRange> patches) const {
  int bytes = 0;
  int cells = 1;
  for (const CellRange& patch : patches) {
    const CellRange halo = patch.grown(kPassDepth<Real>);
    bytes = std::max(bytes, bytes_of(halo.width(), halo.height(), boundaries_, scalars_));
    cells = std::max(cells, halo.width() * halo.height());
  }
  // With fewer cells for each thread, its set-up would cost more than it gains.
  constexpr int kFewestThreads = 256;
  const int cells_of_warp = boundaries_.any_porous || scalars_.any() ? 96 : 144;
  const int threads =
      std::min(std::max(32 * divide_up(cells, cells_of_warp), kFewestThreads), threads_);
  return {threads, bytes, cells, resident_};
}

template <class Real>
void launch_patches(const CudaDevice& device, const Pass<Real>& pass, const PassPart& part,
                    const PatchNeeds& needs) {
  static const int cache_bytes = attribute(cudaDevAttrL2CacheSize);
  const CellArray<Real>& field = pass.target;
  const bool cached =
      4.0 * field.rows.count * field.values * field.pitch * sizeof(Real) < cache_bytes;
  device.launch(kernel_for<Real>(pass.target.scalars),
                {part.count, needs.threads, needs.shared_bytes, part.stream, part.joins}, pass,
                part.ranges, cached ? 0 : needs.resident, part.joins);
}

template class PatchRoom<float>;
template class PatchRoom<double>;
template void launch_patches(const CudaDevice&, const Pass<float>&, const PassPart&,
                             const PatchNeeds&);
template void launch_patches(const CudaDevice&, const Pass<double>&, const PassPart&,
                             const PatchNeeds&);

} // namespace eddyline::cuda
