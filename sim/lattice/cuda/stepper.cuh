#pragma once

#include "sim/lattice/cuda/split.cuh"
#include "sim/lattice/cuda/tiling.cuh"

namespace eddyline::cuda {

/// A cell that rebuilds its populations does so for its own column only. The threads of a warp then
/// pass them sideways, and its first and last thread have no cell of their own.
template <class Real, bool WholeEdges> struct FusedStep {
  Pass<Real> pass;
  double* next_outflow;

  static constexpr int kCellsOfWarp = 30;
  [[nodiscard]] constexpr bool rebuilds() const { return pass.target.values != kDirections; }
  [[nodiscard]] constexpr int threads_in_row() const {
    const int nx = pass.lattice.boundaries.nx;
    return rebuilds() ? 32 * divide_up(nx, kCellsOfWarp) : nx;
  }

  struct Neighbours : StoredNeighbours<Real, false> {
    static constexpr bool kWholeEdges = WholeEdges;
    Populations<Real> streamed;
    [[nodiscard]] __device__ Populations<Real> pulled() const { return streamed; }
  };

  __device__ __forceinline__ void operator()(int thread, int y) const {
    const Lattice<Real>& lattice = pass.lattice;
    const StoredCells<Real>& field = lattice.field;
    const Boundaries<Real>& b = lattice.boundaries;
    const int lane = thread % 32;
    const int x = rebuilds() ? (thread / 32 * kCellsOfWarp) + lane - 1 : thread;
    const int column = x >= b.nx ? 0 : wrap_once(x, b.nx);
    // The loads start before the cell's code is known; nearly every cell is plain.
    const CellCode code = lattice.walls.code(column, y);
    Populations<Real> f{};
    with_storage(field.relaxation, [&]<class M>(M) {
      f = pull<Real>([&](int q, int dx, int dy) {
        const int row = wrap_once(y + dy, b.ny);
        if constexpr (M::kValues == kDirections) {
          return field.at(q, wrap_once(x + dx, b.nx), row);
        } else {
          const Real sent = M::leaving(field.template load<M>(column, row), field.relaxation)[q];
          return dx == 0 ? sent : from_lane(sent, lane + dx);
        }
      });
    });
    if (rebuilds() && (lane == 0 || lane > kCellsOfWarp || x >= b.nx)) {
      return;
    }
    if (code == kSolidCell) {
      f = {};
    } else if (code != kPlainCell || b.touches_any(x, y)) {
      Neighbours around{{lattice, x, y, next_outflow}, f};
      f = arrive(around, x, y, lattice.walls.wall(code, x, y), b, pass.values[0]);
    }
    pass.target.collide_into(x, y, f, pass.target.relaxation);
  }

  __device__ static Real from_lane(Real value, int lane) {
    return __shfl_sync(kWholeWarp, value, lane);
  }
};

/// With whole edges, one more block gains more than the spilled registers cost.
template <bool WholeEdges>
inline constexpr int kLeastBlocks<FromRow<FusedStep<float, WholeEdges>>> =
    kStreamingBlocks + int{WholeEdges};
/// A block holds its place until its slowest cell is done, so small blocks waste less.
template <class Real, bool WholeEdges>
inline constexpr int kThreadsOf<FromRow<FusedStep<Real, WholeEdges>>> = kBlock / 2;

template <class Real> class Stepper {
public:
  static constexpr int kDepth = kPassDepth<Real>;
  static constexpr bool kFusesScalars = false;

  Stepper(const CudaDevice& device, const Geometry& geometry)
      : device_(&device), geometry_(&geometry), seams_(device, Part::seams),
        inside_(device, Part::inside) {}

  void walls_changed() {
    seams_.walls_changed();
    inside_.walls_changed();
  }

  /// Call it after queuing any kernel that writes the cells.
  void cells_changed() { changed_at_ = device_->last_wait(); }

  void split(const Pass<Real>& pass) const { split_step(*device_, pass); }
  void fused(const Pass<Real>& pass) const { single_step(pass, pass.lattice.outflow); }

  [[nodiscard]] int most_tiled_scalars() const { return Tiling<Real>::most_scalars(*device_); }
  /// Where FP64 is slow, the halos' arithmetic can cost more than their memory traffic saves.
  bool tiling_pays(const Pass<Real>& pass) {
    if (geometry_->communicator().size() > 1) {
      return true; // All ranks must take the same steps between halo exchanges.
    }
    // A single step with heat or dye is always far slower.
    inside_.prepare(
        *geometry_, pass,
        pass.target.scalars.any() ? std::function<void()>() : [&] { single_step(pass, nullptr); });
    return inside_.pays();
  }

  void tiled(const Pass<Real>& pass, Part part) {
    if (geometry_->slab().bands(part)[0].count() > 0) {
      Tiling<Real>& tiling = part == Part::seams ? seams_ : inside_;
      tiling.prepare(*geometry_, pass, {});
      // If a later kernel has waited for the last change, the pass need not wait again. It then
      // runs beside that kernel, which may be a measurement or the work of another level.
      tiling.launch(pass, device_->last_wait() > changed_at_);
    }
  }

  [[nodiscard]] std::size_t bytes() const { return seams_.bytes() + inside_.bytes(); }

private:
  void single_step(const Pass<Real>& pass, double* next_outflow) const {
    const Rows rows = pass.lattice.own;
    const auto launch = [&]<class Step>(const Step& step) {
      device_->for_each("fused step", step.threads_in_row(), rows.count(),
                        FromRow<Step>{rows.y0, step});
    };
    if (std::ranges::any_of(pass.lattice.boundaries.edges, &EdgeRule<Real>::divided)) {
      launch(FusedStep<Real, false>{pass, next_outflow});
    } else {
      launch(FusedStep<Real, true>{pass, next_outflow});
    }
  }

  const CudaDevice* device_;
  const Geometry* geometry_;
  Tiling<Real> seams_, inside_;
  std::int64_t changed_at_ = 0;
};

} // namespace eddyline::cuda
