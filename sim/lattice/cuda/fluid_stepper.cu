// A block marches up a piece of the grid, with one thread for each column and step of the pass.
// Each step keeps its last four rows in shared memory, and the next step follows two rows behind.
#include "sim/device/cuda/device.cuh"
#include "sim/lattice/fluid_kernels.hpp"
#include "sim/lattice/tile_plan.hpp"

namespace eddyline::cuda {
namespace {

constexpr int kRingRows = 4;

/// Only the `General` pieces may have walls and edges. They are narrow, because each row waits for
/// its slowest cell.
template <bool General> struct Piece {
  static constexpr int kColumns = General ? 32 : 128;
  static constexpr int kWidth = kColumns - kTileSide;
  static constexpr int kRowValues = TwoFluids::kSentValues * kColumns;
  static constexpr int kBytesOfStep = kRingRows * kRowValues * sizeof(float);
};

template <bool General>
__global__ void __launch_bounds__(Piece<General>::kColumns* kMostFluidDepth, General ? 3 : 1)
    march(const __grid_constant__ FluidPass pass, const CellRange* pieces, bool joins) {
  constexpr int kColumns = Piece<General>::kColumns;
  extern __shared__ float rings[];
  const Lattice<float>& lattice = pass.lattice;
  const Boundaries<float>& b = lattice.boundaries;
  const Mixture& mixture = pass.fluids.mixture;
  const CellRange halo = pieces[blockIdx.x].grown(pass.depth);
  const int lane = static_cast<int>(threadIdx.x % kColumns);
  const int step = __shfl_sync(kWholeWarp, static_cast<int>(threadIdx.x / kColumns), 0) + 1;
  const bool last = step == pass.depth;
  // A piece of the grid that is not beyond an edge, as the arrays count it. Otherwise it is -1.
  const auto stored = [](int at, int cells, bool periodic) {
    return !General || (at >= 0 && at < cells) ? at : (periodic ? wrap(at, cells) : -1);
  };
  const int x = stored(halo.x0 + lane, b.nx, b.periodic_x());
  const bool loads_column = last && x >= 0 && lane < halo.width();
  const bool steps_column = x >= 0 && lane >= step && lane < halo.width() - step;
  const auto sent = [&](int after, int row) {
    return rings +
           ((((after * kRingRows) + (row & (kRingRows - 1))) * Piece<General>::kRowValues) + lane);
  };
  const auto first_value = [&](float* data, int y) {
    return data + (std::ptrdiff_t{y} * TwoFluids::kValues * lattice.field.pitch) + x;
  };
  begin_kernel(joins);

#pragma unroll 1
  for (int turn = 0; turn < halo.height() + pass.depth; ++turn) {
    // The threads of the last step send nothing on, so they bring the next row in.
    const int coming = stored(halo.y0 + turn, b.ny, b.periodic_y());
    const bool loads = loads_column && turn < halo.height() && coming >= 0;
    TwoFluids::Values next;
    if (loads) {
#pragma unroll
      for (int value = 0; value < TwoFluids::kValues; ++value) {
        next[value] = first_value(lattice.field.data, coming)[value * lattice.field.pitch];
      }
    }
    const int row = turn - (2 * step);
    const int y = stored(halo.y0 + row, b.ny, b.periodic_y());
    const bool steps = steps_column && row >= step && row < halo.height() - step && y >= 0;
    if (steps) {
      const SentRows<kColumns> around{sent(step - 1, row - 1), sent(step - 1, row),
                                      sent(step - 1, row + 1)};
      const CellCode code = General ? lattice.walls.code(x, y) : kPlainCell;
      TwoFluids::Values cell{};
      if (!General || (code == kPlainCell && !b.touches_any(x, y))) {
        cell = TwoFluids::streamed(around, mixture);
      } else if (code != kSolidCell) {
        cell = follow_links(lattice, pass.fluids, pass.values[step - 1], {x, y}, around)
                   .streamed(mixture);
      }
      cell = TwoFluids::collide(cell, mixture);
      if (last) {
#pragma unroll
        for (int value = 0; value < TwoFluids::kValues; ++value) {
          first_value(pass.target.data, y)[value * lattice.field.pitch] = cell[value];
        }
      } else {
        next = cell;
      }
    }
    if (last ? loads : steps) {
      put_apart<kColumns>(last ? sent(0, turn) : sent(step, row),
                          TwoFluids::leaving(next, mixture));
    }
    __syncthreads();
  }
  end_kernel();
}

class MarchingStepper final : public FluidStepper {
public:
  MarchingStepper(const CudaDevice& device, const Geometry& geometry)
      : device_(&device), geometry_(&geometry) {}

  [[nodiscard]] int depth() const override {
    const int room = device_->shared_bytes() - attribute(cudaDevAttrReservedSharedMemoryPerBlock);
    const char* forced = secure_getenv("EDDYLINE_TILING");
    return std::min(room / Piece<false>::kBytesOfStep,
                    forced != nullptr ? 1 + int(std::strtoul(forced, nullptr, 10) % kMostFluidDepth)
                                      : kMostFluidDepth);
  }
  void walls_changed() override { plans_ = {}; }

  void step(const FluidPass& pass) override {
    std::optional<Plan>& kept = plans_[pass.depth - 1];
    const Plan& plan = kept ? *kept : kept.emplace(plan_for(pass.depth));
    const bool joins = launch<true>(pass, plan.general, false);
    launch<false>(pass, plan.plain, joins);
  }

private:
  struct Plan {
    Buffer<CellRange> plain, general;
  };
  static constexpr int kTallest = 320;

  template <bool General> [[nodiscard]] Pieces pieces(int depth) const {
    using P = Piece<General>;
    check(cudaFuncSetAttribute(march<General>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               std::min(kMostFluidDepth * P::kBytesOfStep,
                                        attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin))),
          "reserving shared memory");
    int blocks = 0;
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(
              &blocks, march<General>, depth * P::kColumns, depth * P::kBytesOfStep),
          "sizing the march");
    return {P::kWidth, [](int) { return General ? 2 * kTileSide : kTallest; },
            blocks * attribute(cudaDevAttrMultiProcessorCount)};
  }

  [[nodiscard]] Plan plan_for(int depth) const {
    const TilePlan tiles =
        plan_tiles(*geometry_, depth, Part::inside, pieces<false>(depth), pieces<true>(depth));
    return {{*device_, std::span(tiles.strips)}, {*device_, std::span(tiles.general)}};
  }

  /// Returns whether a later kernel of this pass has one to join.
  template <bool General>
  bool launch(const FluidPass& pass, const Buffer<CellRange>& all, bool joins) const {
    using P = Piece<General>;
    const Phase phase(*device_, General ? "two fluids at walls" : "two fluids");
    // An update costs about eight of one fluid.
    const auto most = static_cast<int>(std::max<std::int64_t>(
        device_->updates_per_launch(sizeof(float)) / (8 * P::kColumns * kTallest * pass.depth), 1));
    for (int first = 0, count = static_cast<int>(all.size()); first < count; first += most) {
      device_->launch(march<General>,
                      {std::min(most, count - first), pass.depth * P::kColumns,
                       pass.depth * P::kBytesOfStep, nullptr, joins},
                      pass, static_cast<const CellRange*>(all.data() + first), joins);
      joins = true;
    }
    return joins;
  }

  const CudaDevice* device_;
  const Geometry* geometry_;
  std::array<std::optional<Plan>, kMostFluidDepth> plans_; ///< By depth.
};

} // namespace
} // namespace eddyline::cuda

namespace eddyline {

std::unique_ptr<FluidStepper> make_fluid_stepper(const CudaDevice& device,
                                                 const Geometry& geometry) {
  return std::make_unique<cuda::MarchingStepper>(device, geometry);
}

} // namespace eddyline
