#include "sim/cuda/device.cuh"
#include "sim/cuda/general_tile.hpp"

namespace eddyline::cuda {
namespace {

/// A tile and its halo. Local cell i is in column i % kSide and row i / kSide.
template <class Real> struct Region {
  static constexpr int kDepth = kPassDepth<Real>;
  static constexpr int kSide = kTileSide + (2 * kDepth);
  static constexpr int kRowValues = kDirections * kSide;
  static constexpr int kCellsPerThread = divide_up(kSide * kSide, kBlock);

  /// The two copies of the populations. The second never holds the first or the last row.
  static constexpr std::size_t dynamic_bytes(int rows) {
    return ((2 * (rows + (2 * kDepth))) - 2) * kRowValues * sizeof(Real);
  }

  double outflow[kSides][kSide];
  int stored_x[kSide], stored_y[kSide]; ///< Where each column and row is in the grid, or -1.
  std::uint16_t special[kSide * kSide]; ///< The cells that touch a body or an edge.
  int special_count;
};

template <class Real> struct SharedNeighbours {
  const Real* cell; ///< Population 0 of the cell itself.
  Region<Real>* region;
  int column, row;

  __device__ Real operator()(int q, int dx, int dy) const {
    return cell[(dy * Region<Real>::kRowValues) + (q * Region<Real>::kSide) + dx];
  }
  __device__ double& kept(int side) const {
    return region->outflow[side][is_upright(side) ? row : column];
  }
  __device__ double mean_outflow(int side) const { return kept(side); }
  __device__ void set_mean_outflow(int side, double value) const { kept(side) = value; }
};

/// Calls `visit(kept, index)` if this thread's place along a side is an outlet cell in `local`.
template <class Real, class Visit>
__device__ void for_outlet_cell(Region<Real>& region, const Boundaries<Real>& b, CellRange halo,
                                CellRange local, Visit visit) {
  const int side = threadIdx.x / Region<Real>::kSide;
  const int i = threadIdx.x % Region<Real>::kSide;
  if (side < kSides && b.edges[side].type == EdgeType::outlet) {
    const Cell corner = edge_cell(b.nx, b.ny, side, 0);
    const int column = is_upright(side) ? corner.x - halo.x0 : i;
    const int row = is_upright(side) ? i : corner.y - halo.y0;
    if (local.contains(column, row) && region.stored_x[column] >= 0 && region.stored_y[row] >= 0) {
      visit(region.outflow[side][i],
            edge_index(b.nx, b.ny, side, region.stored_x[column], region.stored_y[row]));
    }
  }
}

template <class Real>
__global__ void __launch_bounds__(kBlock, sizeof(Real) == 4 ? 3 : 2)
    general_tiles(const __grid_constant__ Pass<Real> pass,
                  const __grid_constant__ Blends<Real> blends, const CellRange* ranges) {
  using R = Region<Real>;
  __shared__ R region;
  extern __shared__ double dynamic[];
  const Lattice<Real>& lattice = pass.lattice;
  const Boundaries<Real>& b = lattice.boundaries;
  const CellRange halo = ranges[blockIdx.x].grown(R::kDepth);
  const CellRange whole{0, 0, halo.width(), halo.height()};
  Field<Real> now{reinterpret_cast<Real*>(dynamic), R::kSide};
  Field<Real> next{now.row(halo.height() - 1), R::kSide};

  if (const int i = threadIdx.x; i < R::kSide) {
    const Grid grid{b.nx, b.ny, b.periodic_x(), b.periodic_y()};
    const int x = halo.x0 + i;
    const int y = halo.y0 + i;
    region.stored_x[i] = x < halo.x1 && grid.reaches(x, 0) ? wrap(x, b.nx) : -1;
    region.stored_y[i] = y < halo.y1 && grid.reaches(0, y) ? wrap(y, b.ny) : -1;
    if (i == 0) {
      region.special_count = 0;
    }
  }
  __syncthreads();

  // A thread keeps its plain cells. The others go on a list, so that few warps run their code.
  int plain_until[R::kCellsPerThread]; // The last level at which each is still worth stepping.
  const auto depth_inside = [&](int column, int row) {
    return min(min(column, whole.x1 - 1 - column), min(row, whole.y1 - 1 - row));
  };
#pragma unroll
  for (int k = 0; k < R::kCellsPerThread; ++k) {
    const int i = (k * kBlock) + threadIdx.x;
    const int column = i % R::kSide;
    const int row = i / R::kSide;
    const int x = region.stored_x[column];
    const int y = row < R::kSide ? region.stored_y[row] : -1;
    plain_until[k] = 0;
    if (x >= 0 && y >= 0) {
      const CellCode code = lattice.walls.code(x, y);
      now.store(column, row, lattice.field.load(x, y));
      if (code == kPlainCell && !b.touches_any(x, y)) {
        plain_until[k] = depth_inside(column, row);
      } else if (code != kSolidCell && depth_inside(column, row) > 0) {
        region.special[atomicAdd(&region.special_count, 1)] = static_cast<std::uint16_t>(i);
      }
    }
  }
  for_outlet_cell(region, b, halo, whole,
                  [&](double& kept, int index) { kept = lattice.outflow[index]; });
  __syncthreads();

#pragma unroll 1
  for (int level = 1; level <= R::kDepth; ++level) {
#pragma unroll 1
    for (int item = kBlock - 1 - threadIdx.x; item < region.special_count; item += kBlock) {
      const int column = region.special[item] % R::kSide;
      const int row = region.special[item] / R::kSide;
      if (depth_inside(column, row) >= level) {
        const int x = region.stored_x[column];
        const int y = region.stored_y[row];
        SharedNeighbours<Real> around{&now.at(0, column, row), &region, column, row};
        Populations<Real> f = arrive(
            around, x, y, lattice.walls.wall(lattice.walls.code(x, y), x, y), b, blends[level - 1]);
        collide(f, lattice.relaxation);
        next.store(column, row, f);
      }
    }
    with_model(lattice.relaxation, [&](auto model) {
#pragma unroll
      for (int k = 0; k < R::kCellsPerThread; ++k) {
        const int i = (k * kBlock) + threadIdx.x;
        const int column = i % R::kSide;
        const int row = i / R::kSide;
        if (plain_until[k] >= level) {
          Populations<Real> f =
              pull<Real>(SharedNeighbours<Real>{&now.at(0, column, row), nullptr, 0, 0});
          collide(model, f, lattice.relaxation);
          next.store(column, row, f);
        }
      }
    });
    __syncthreads();
    const Field<Real> spent = now;
    now = next;
    next = spent;
  }

  const CellRange inner = whole.grown(-R::kDepth);
  const int column = R::kDepth + (threadIdx.x % kTileSide);
  const int row = R::kDepth + (threadIdx.x / kTileSide);
  if (inner.contains(column, row)) {
    pass.target.store(halo.x0 + column, halo.y0 + row, now.load(column, row));
  }
  for_outlet_cell(region, b, halo, inner,
                  [&](double& kept, int index) { pass.target_outflow[index] = kept; });
}

} // namespace

template <class Real> GeneralTileShape prepare_general_tiles() {
  const std::size_t limit =
      attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin) - sizeof(Region<Real>);
  const int rows = Region<Real>::dynamic_bytes(kTileSide) <= limit ? kTileSide : kTileSide / 2;
  const std::size_t bytes = Region<Real>::dynamic_bytes(rows);
  check(cudaFuncSetAttribute(general_tiles<Real>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             static_cast<int>(bytes)),
        "reserving shared memory");
  int blocks = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, general_tiles<Real>, kBlock, bytes),
        "sizing the tile kernel");
  return {rows, blocks * attribute(cudaDevAttrMultiProcessorCount)};
}

template <class Real>
void launch_general_tiles(const Pass<Real>& pass, const Blends<Real>& blends,
                          const CellRange* ranges, int count, int rows, cudaStream_t stream) {
  general_tiles<<<count, kBlock, Region<Real>::dynamic_bytes(rows), stream>>>(pass, blends, ranges);
  check(cudaGetLastError(), "starting the tile kernel");
}

template GeneralTileShape prepare_general_tiles<float>();
template GeneralTileShape prepare_general_tiles<double>();
template void launch_general_tiles(const Pass<float>&, const Blends<float>&, const CellRange*, int,
                                   int, cudaStream_t);
template void launch_general_tiles(const Pass<double>&, const Blends<double>&, const CellRange*,
                                   int, int, cudaStream_t);

} // namespace eddyline::cuda
