#pragma once

#include "sim/cuda/device.cuh"
#include "sim/cuda/general_tile.hpp"
#include "sim/cuda/side_stream.hpp"
#include "sim/lattice/tile_plan.hpp"

namespace eddyline::cuda {

template <class Real> struct FusedStep {
  Pass<Real> pass;
  Real blend;

  __device__ __forceinline__ void operator()(int x, int y) const {
    const Lattice<Real>& lattice = pass.lattice;
    // The loads start before the cell's code is known; nearly every cell is plain.
    const CellCode code = lattice.walls.code(x, y);
    Populations<Real> f = pull<Real>(StoredNeighbours<Real>(lattice, x, y, nullptr));
    if (code != kSolidCell && (code != kPlainCell || lattice.boundaries.touches_any(x, y))) {
      f = stream_into(lattice, x, y, blend, lattice.outflow);
    }
    collide(f, lattice.relaxation);
    pass.target.store(x, y, code == kSolidCell ? Populations<Real>{} : f);
  }
};

template <class Real> class Stepper {
public:
  static constexpr int kDepth = kPassDepth<Real>;

  void set_geometry(const Geometry& geometry) {
    geometry_ = &geometry;
    plans_[0].current = plans_[1].current = false;
  }

  void fused(const Pass<Real>& pass, Real blend) const {
    for_own_cells<Device>(pass.lattice, FusedStep<Real>{pass, blend});
  }

  /// Both kernels read one field and write different parts of the other, so they run together.
  void tiled(const Pass<Real>& pass, const Blends<Real>& blends, Part part) {
    Plan& plan = plans_[static_cast<int>(part)];
    if (!plan.current) {
      make_plan(plan, part, pass.lattice.relaxation);
    }
    const cudaStream_t stream = plan.strip_count > 0 ? side_.fork() : nullptr;
    for (int first = 0; first < plan.general_count; first += plan.general_per_launch) {
      launch_general_tiles(pass, blends, plan.general.data() + first,
                           std::min(plan.general_per_launch, plan.general_count - first),
                           shape_.rows, stream);
    }
    for (int first = 0; first < plan.strip_count; first += plan.strips_per_launch) {
      launch_wavefront(pass, plan.strips.data() + first,
                       std::min(plan.strips_per_launch, plan.strip_count - first), nullptr);
    }
    if (plan.strip_count > 0) {
      side_.join();
    }
  }

  [[nodiscard]] std::size_t bytes() const { return plans_[0].bytes() + plans_[1].bytes(); }

private:
  struct Plan {
    bool current = false;
    Buffer<Device, CellRange> strips, general;
    int strip_count = 0, general_count = 0, strips_per_launch = 1, general_per_launch = 1;
    [[nodiscard]] std::size_t bytes() const { return strips.bytes() + general.bytes(); }
  };

  void make_plan(Plan& plan, Part part, const Relaxation<Real>& relaxation) {
    // A grid that the general kernel covers in two rounds is done before a wavefront gets going.
    const bool small =
        geometry_->held_tiles().count * (kTileSide / shape_.rows) <= 2 * shape_.resident;
    const int warps = resident_wavefront_warps(relaxation);
    const TilePlan tiles = plan_tiles(*geometry_, kDepth, small ? 0 : warps, part);
    std::vector<CellRange> general;
    for (const CellRange& tile : tiles.general) {
      for (int y = tile.y0; y < tile.y1; y += shape_.rows) {
        general.push_back({tile.x0, y, tile.x1, std::min(y + shape_.rows, tile.y1)});
      }
    }
    plan.general.assign(general);
    plan.strips.assign(tiles.strips);
    plan.general_count = static_cast<int>(general.size());
    plan.strip_count = static_cast<int>(tiles.strips.size());

    const std::int64_t cells = Device::updates_per_launch(sizeof(Real)) / kDepth;
    int tallest = 1;
    for (const CellRange& strip : tiles.strips) {
      tallest = std::max(tallest, strip.height());
    }
    const auto rounds = static_cast<int>(cells / (kStripTiles * kTileSide * tallest) / warps);
    plan.strips_per_launch = std::max(rounds, 1) * warps;
    plan.general_per_launch = static_cast<int>(cells / (4 * kTileCells));
    plan.current = true;
  }

  const Geometry* geometry_ = nullptr;
  GeneralTileShape shape_ = prepare_general_tiles<Real>();
  std::array<Plan, 2> plans_; ///< By Part.
  SideStream side_;
};

} // namespace eddyline::cuda
