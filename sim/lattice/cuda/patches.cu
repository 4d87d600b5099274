#include "sim/device/cuda/device.cuh"
#include "sim/lattice/cuda/patches.hpp"

#include <cuda_pipeline_primitives.h>

namespace eddyline::cuda {
namespace {

constexpr int kLongestSide = 4 * kTileSide; ///< For a patch including its halo.
/// The most threads per block that still leave each thread enough registers for a wall cell.
template <class Real> constexpr int kMostThreads = sizeof(Real) == 4 ? 768 : 384;

/// A warp is slowed by every rule that any of its cells needs, so the special cells are sorted by
/// kind. The first kinds are the four sides and the four corners, with no body near.
constexpr int kEdgeKinds = 8, kAnyKind = 8, kWallKind = 9, kKinds = 10;

constexpr int sides_of(int kind) {
  return kind < kSides ? 1 << kind : (1 << (kind % 2)) + (4 << (kind / 2 % 2));
}

/// The part of a block's shared memory that does not grow with the patch's area.
struct Margins {
  double outflow[kSides][kLongestSide];
  int stored_x[kLongestSide], stored_y[kLongestSide]; ///< Grid column and row, or -1.
  int counts[kKinds];
  std::uint16_t along_sides[kSides][kLongestSide], corners[kSides];
};

/// A patch and its halo. A cell's nine values lie together, which keeps a warp's reads in
/// different banks whatever the width.
template <class Real> struct Patch {
  int width, height;
  unsigned reciprocal;
  Real *now, *next;          ///< The second copy never holds the first or the last row.
  std::uint16_t* special;    ///< Lists kWallKind cells from the front, and kAnyKind from the back.
  std::uint8_t* plain_until; ///< The last substep that needs each non-special cell.

  __device__ Patch(const CellRange& halo, void* memory)
      : width(halo.width()), height(halo.height()), reciprocal(((1U << 20) / width) + 1),
        now(static_cast<Real*>(memory)), next(now + (kDirections * (cells() - width))),
        special(reinterpret_cast<std::uint16_t*>(next + (kDirections * (cells() - width)))),
        plain_until(reinterpret_cast<std::uint8_t*>(special + cells())) {}

  static std::size_t bytes(int patch_width, int patch_height) {
    const std::size_t columns = patch_width + (2 * kPassDepth<Real>);
    const std::size_t rows = patch_height + (2 * kPassDepth<Real>);
    return columns * ((2 * (rows - 1) * kDirections * sizeof(Real)) + (3 * rows));
  }
  [[nodiscard]] __device__ int cells() const { return width * height; }
  [[nodiscard]] __device__ Cell place(int i) const {
    const auto row = static_cast<int>(i * reciprocal >> 20);
    return {i - (row * width), row};
  }
  [[nodiscard]] __device__ int depth_inside(Cell at) const {
    return min(min(at.x, width - 1 - at.x), min(at.y, height - 1 - at.y));
  }
  [[nodiscard]] __device__ std::uint16_t& listed(Margins& margins, int kind, int k) const {
    if (kind < kEdgeKinds) {
      return kind < kSides ? margins.along_sides[kind][k] : margins.corners[kind - kSides];
    }
    return special[kind == kWallKind ? k : cells() - 1 - k];
  }
  __device__ void end_substep() {
    meet();
    Real* const spent = now;
    now = next;
    next = spent;
  }
  __device__ void put(int i, const Populations<Real>& f) const {
#pragma unroll
    for (int q = 0; q < kDirections; ++q) {
      next[(i * kDirections) + q] = f[q];
    }
  }
};

template <class Real> struct SharedNeighbours {
  const Real* cell;
  int width;
  Margins* margins;
  Cell at;

  __device__ Real operator()(int q, int dx, int dy) const {
    return cell[(((dy * width) + dx) * kDirections) + q];
  }
  __device__ double& kept(int side) const {
    return margins->outflow[side][is_upright(side) ? at.y : at.x];
  }
  __device__ double mean_outflow(int side) const { return kept(side); }
  __device__ void set_mean_outflow(int side, double value) const { kept(side) = value; }
};

/// Calls `visit(kept, index)` if this thread's place along a side is an outlet cell in `local`.
template <class Real, class Visit>
__device__ void for_outlet_cell(Margins& margins, const Boundaries<Real>& b, CellRange halo,
                                CellRange local, Visit visit) {
  const int side = threadIdx.x / kLongestSide;
  const int i = threadIdx.x % kLongestSide;
  if (side < kSides && b.edges[side].absorbs()) {
    const Cell corner = edge_cell(b.nx, b.ny, side, 0);
    const int column = is_upright(side) ? corner.x - halo.x0 : i;
    const int row = is_upright(side) ? i : corner.y - halo.y0;
    if (local.contains(column, row) && margins.stored_x[column] >= 0 &&
        margins.stored_y[row] >= 0) {
      visit(margins.outflow[side][i],
            edge_index(b.nx, b.ny, side, margins.stored_x[column], margins.stored_y[row]));
    }
  }
}

template <class Real>
__device__ int kind_of(const Lattice<Real>& lattice, CellCode code, int x, int y) {
  const Boundaries<Real>& b = lattice.boundaries;
  if (!b.touches_any(x, y)) {
    return b.any_porous && lattice.walls.wall(code, x, y)->porous != 0 ? kAnyKind : kWallKind;
  }
  int sides = 0;
#pragma unroll
  for (int side = 0; side < kSides; ++side) {
    sides |= b.touches(side, x, y) ? 1 << side : 0;
  }
  int kind = kAnyKind;
#pragma unroll
  for (int each = 0; each < kEdgeKinds; ++each) {
    kind = code == kPlainCell && sides == sides_of(each) ? each : kind;
  }
  return kind;
}

__device__ void prefetch(const void* address) {
  asm volatile("prefetch.global.L2 [%0];" : : "l"(address));
}

/// Prefetches a patch's populations and codes, using the threads from `first_thread` upwards.
template <class Real>
__device__ void prefetch(const Lattice<Real>& lattice, const CellRange& halo, int first_thread) {
  constexpr int kRuns = kDirections + 1;
  const Rows rows = Rows{halo.y0, halo.y1}.within(lattice.own);
  const auto& walls = lattice.walls;
  for (int i = static_cast<int>(threadIdx.x) - first_thread; i < rows.count() * kRuns * 2;
       i += static_cast<int>(blockDim.x) - first_thread) {
    // Prefetching the two ends of a run is as effective as prefetching every cache line.
    const int x = i % 2 == 0 ? max(halo.x0, 0) : min(halo.x1, lattice.boundaries.nx) - 1;
    const int q = i / 2 % kRuns;
    const int y = rows.y0 + (i / 2 / kRuns);
    prefetch(q < kDirections
                 ? static_cast<const void*>(&lattice.field.at(q, x, y))
                 : walls.codes + (std::ptrdiff_t{walls.rows.place(y)} * walls.pitch) + x);
  }
}

template <class Real>
__device__ void load(const Lattice<Real>& lattice, const Patch<Real>& patch, Margins& margins) {
  for (int i = threadIdx.x; i < patch.cells(); i += blockDim.x) {
    const Cell at = patch.place(i);
    if (const int x = margins.stored_x[at.x], y = margins.stored_y[at.y]; x >= 0 && y >= 0) {
#pragma unroll
      for (int q = 0; q < kDirections; ++q) {
        __pipeline_memcpy_async(patch.now + (i * kDirections) + q, &lattice.field.at(q, x, y),
                                sizeof(Real));
      }
    }
  }
  __pipeline_commit();
  // A thread loads several codes before it uses any, so that it waits for memory only once.
  constexpr int kTogether = 3;
#pragma unroll 1
  for (int first = threadIdx.x; first < patch.cells(); first += kTogether * blockDim.x) {
    std::array<CellCode, kTogether> codes{};
    std::array<Cell, kTogether> stored{};
#pragma unroll
    for (int k = 0; k < kTogether; ++k) {
      const Cell at = patch.place(min(first + (k * int(blockDim.x)), patch.cells() - 1));
      stored[k] = {margins.stored_x[at.x], margins.stored_y[at.y]};
      const auto [x, y] = stored[k];
      codes[k] = x >= 0 && y >= 0 ? lattice.walls.code(x, y) : kSolidCell;
    }
#pragma unroll
    for (int k = 0; k < kTogether; ++k) {
      if (const int i = first + (k * int(blockDim.x)); i < patch.cells()) {
        const auto [x, y] = stored[k];
        const int depth = patch.depth_inside(patch.place(i));
        const bool plain = codes[k] == kPlainCell && !lattice.boundaries.touches_any(x, y);
        patch.plain_until[i] = plain ? depth : 0;
        if (!plain && codes[k] != kSolidCell && depth > 0) {
          if (const WallCell* wall = lattice.walls.wall(codes[k], x, y)) {
            prefetch(wall);
            prefetch(reinterpret_cast<const char*>(wall + 1) - 1);
          }
          const int kind = kind_of(lattice, codes[k], x, y);
          patch.listed(margins, kind, atomicAdd(&margins.counts[kind], 1)) =
              static_cast<std::uint16_t>(i);
        }
      }
    }
  }
  __pipeline_wait_prior(0);
}

/// A thread's special cell. Each kind's list is cut into batches, one for each warp.
template <class Real> struct Special {
  int kind = 0, i = 0, x = 0, y = 0;
  int last_substep = 0;
  CutLinks<Real> links;

  __device__ void select(int batch, const Lattice<Real>& lattice, const Patch<Real>& patch,
                         Margins& margins, const StepValues<Real>& values) {
    for (kind = 0; 32 * batch >= margins.counts[kind]; ++kind) {
      batch -= divide_up(margins.counts[kind], 32);
    }
    last_substep = 0;
    if (const int k = (32 * batch) + static_cast<int>(threadIdx.x % 32); k < margins.counts[kind]) {
      i = patch.listed(margins, kind, k);
      const Cell at = patch.place(i);
      x = margins.stored_x[at.x];
      y = margins.stored_y[at.y];
      last_substep = patch.depth_inside(at);
      if (kind == kWallKind) {
        links = cut_links(*lattice.walls.wall_at(x, y), lattice.boundaries, values);
      }
    }
  }

  __device__ void step(const Lattice<Real>& lattice, const Patch<Real>& patch, Margins& margins,
                       const StepValues<Real>& values) const {
    SharedNeighbours<Real> around{patch.now + (i * kDirections), patch.width, &margins,
                                  patch.place(i)};
    Populations<Real> f = pull<Real>(around);
    if (kind == kWallKind) {
      bounce_off_bodies(f, links, around, lattice.boundaries);
    } else if (kind == kAnyKind) {
      f = arrive(around, x, y, lattice.walls.wall_at(x, y), lattice.boundaries, values);
    } else {
#pragma unroll
      for (int each = 0; each < kEdgeKinds; ++each) {
        if (const int sides = sides_of(each); kind == each) {
          cross_edges(f, {(sides & 1) != 0, (sides & 2) != 0, (sides & 4) != 0, (sides & 8) != 0},
                      around, x, y, nullptr, lattice.boundaries, values);
        }
      }
    }
    collide(f, lattice.relaxation);
    patch.put(i, f);
  }
};

/// This warp takes every `warps`-th batch. With one batch and no ramp, it sets up the rules once.
template <class Real>
__device__ void step_special_cells(const Pass<Real>& pass, Patch<Real>& patch, Margins& margins,
                                   int batches, int warps) {
  const Lattice<Real>& lattice = pass.lattice;
  const auto first = static_cast<int>(threadIdx.x / 32);
  const bool keeps = first + warps >= batches && pass.steady;
  Special<Real> cell;
#pragma unroll 1
  for (int substep = 1; substep <= kPassDepth<Real>; ++substep) {
    const StepValues<Real>& values = pass.values[substep - 1];
#pragma unroll 1
    for (int batch = first; batch < batches; batch += warps) {
      if (substep == 1 || !keeps) {
        cell.select(batch, lattice, patch, margins, values);
      }
      if (substep <= cell.last_substep) {
        cell.step(lattice, patch, margins, values);
      }
    }
    patch.end_substep();
  }
}

/// Run by the threads from `first_thread` upwards.
template <class M, class Real>
__device__ void step_plain_cells(M model, const Relaxation<Real>& relaxation, Patch<Real>& patch,
                                 int first_thread) {
  const int threads = static_cast<int>(blockDim.x) - first_thread;
#pragma unroll 1
  for (int substep = 1; substep <= kPassDepth<Real>; ++substep) {
    const int skipped = substep * (patch.width + 1);
#pragma unroll 1
    for (int i = skipped + static_cast<int>(threadIdx.x) - first_thread;
         i < patch.cells() - skipped; i += threads) {
      if (patch.plain_until[i] >= substep) {
        Populations<Real> f = pull<Real>(
            SharedNeighbours<Real>{patch.now + (i * kDirections), patch.width, nullptr, {}});
        collide(model, f, relaxation);
        patch.put(i, f);
      }
    }
    patch.end_substep();
  }
}

template <class Real>
__global__ void __launch_bounds__(kMostThreads<Real>, 1)
    patches(const __grid_constant__ Pass<Real> pass, const CellRange* ranges, int resident) {
  constexpr int kDepth = kPassDepth<Real>;
  __shared__ Margins margins;
  extern __shared__ double dynamic[];
  const Lattice<Real>& lattice = pass.lattice;
  const Boundaries<Real>& b = lattice.boundaries;
  const CellRange halo = ranges[blockIdx.x].grown(kDepth);
  const CellRange whole{0, 0, halo.width(), halo.height()};
  Patch<Real> patch(halo, dynamic);

  if (const int i = threadIdx.x; i < kLongestSide) {
    const Grid grid{b.nx, b.ny, b.periodic_x(), b.periodic_y()};
    const int x = halo.x0 + i;
    const int y = halo.y0 + i;
    margins.stored_x[i] = x < halo.x1 && grid.reaches(x, 0) ? wrap(x, b.nx) : -1;
    margins.stored_y[i] = y < halo.y1 && grid.reaches(0, y) ? wrap(y, b.ny) : -1;
    if (i < kKinds) {
      margins.counts[i] = 0;
    }
  }
  __syncthreads();
  for_outlet_cell(margins, b, halo, whole,
                  [&](double& kept, int index) { kept = lattice.outflow[index]; });
  load(lattice, patch, margins);
  __syncthreads();

  int batches = 0;
#pragma unroll
  for (const int count : margins.counts) {
    batches += divide_up(count, 32);
  }
  const int special_warps = min(batches, static_cast<int>(blockDim.x / 32 * 3 / 4));
  if (static_cast<int>(threadIdx.x / 32) < special_warps) {
    step_special_cells(pass, patch, margins, batches, special_warps);
  } else {
    // The next block to run here has an index about `resident` higher, so prefetch its patch.
    if (blockIdx.x + resident < gridDim.x) {
      prefetch(lattice, ranges[blockIdx.x + resident].grown(kDepth), 32 * special_warps);
    }
    with_collision(lattice.relaxation, [&](auto model) {
      step_plain_cells(model, lattice.relaxation, patch, 32 * special_warps);
    });
  }

  const CellRange inner = whole.grown(-kDepth);
  for (int i = (kDepth * patch.width) + threadIdx.x; i < inner.y1 * patch.width; i += blockDim.x) {
    if (const Cell at = patch.place(i); inner.contains(at.x, at.y)) {
      pass.target.store(halo.x0 + at.x, halo.y0 + at.y, each_direction<Real>([&](int q) {
                          return patch.now[(i * kDirections) + q];
                        }));
    }
  }
  for_outlet_cell(margins, b, halo, inner,
                  [&](double& kept, int index) { pass.target_outflow[index] = kept; });
}

} // namespace

template <class Real> std::vector<PatchShape> patch_shapes() {
  cudaFuncAttributes kernel{};
  check(cudaFuncGetAttributes(&kernel, patches<Real>), "sizing the patch kernel");
  const std::size_t limit =
      attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin) - kernel.sharedSizeBytes;
  check(cudaFuncSetAttribute(patches<Real>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             static_cast<int>(limit)),
        "reserving shared memory");
  std::vector<PatchShape> shapes;
  for (const auto& [width, height] :
       {std::pair{16, 8}, {16, 16}, {32, 16}, {32, 24}, {32, 32}, {48, 32}}) {
    if (const std::size_t bytes = Patch<Real>::bytes(width, height); bytes <= limit) {
      // Shared memory limits the blocks per multiprocessor, and the threads are divided among them.
      constexpr int kFewestThreads = kSides * kLongestSide;
      int blocks = 0;
      check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, patches<Real>, kFewestThreads,
                                                          bytes),
            "sizing the patch kernel");
      const int threads = std::max(kMostThreads<Real> / blocks / 32 * 32, kFewestThreads);
      shapes.push_back(
          {width, height, threads, blocks * attribute(cudaDevAttrMultiProcessorCount)});
    }
  }
  return shapes;
}

template <class Real>
void launch_patches(const Pass<Real>& pass, const CellRange* ranges, int count,
                    const PatchShape& shape, cudaStream_t stream) {
  patches<<<count, shape.threads, Patch<Real>::bytes(shape.width, shape.height), stream>>>(
      pass, ranges, shape.resident);
  check(cudaGetLastError(), "starting the patch kernel");
}

template std::vector<PatchShape> patch_shapes<float>();
template std::vector<PatchShape> patch_shapes<double>();
template void launch_patches(const Pass<float>&, const CellRange*, int, const PatchShape&,
                             cudaStream_t);
template void launch_patches(const Pass<double>&, const CellRange*, int, const PatchShape&,
                             cudaStream_t);

} // namespace eddyline::cuda
