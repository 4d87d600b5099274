#pragma once

#include "sim/cuda/device.cuh"
#include "sim/cuda/general_tile.hpp"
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

/// A second stream that runs beside the default one between `fork` and `join`.
class SideStream {
public:
  SideStream() {
    int least = 0;
    int greatest = 0;
    check(cudaDeviceGetStreamPriorityRange(&least, &greatest), "making a stream");
    check(cudaStreamCreateWithPriority(&stream_, cudaStreamNonBlocking, greatest),
          "making a stream");
    check(cudaEventCreateWithFlags(&event_, cudaEventDisableTiming), "making an event");
  }
  SideStream(const SideStream&) = delete;
  SideStream& operator=(const SideStream&) = delete;
  ~SideStream() {
    cudaEventDestroy(event_);
    cudaStreamDestroy(stream_);
  }

  cudaStream_t fork() {
    order(nullptr, stream_);
    return stream_;
  }
  void join() { order(stream_, nullptr); }

private:
  void order(cudaStream_t first, cudaStream_t then) {
    check(cudaEventRecord(event_, first), "ordering streams");
    check(cudaStreamWaitEvent(then, event_), "ordering streams");
  }

  cudaStream_t stream_ = nullptr;
  cudaEvent_t event_ = nullptr;
};

template <class Real> class Stepper {
public:
  static constexpr int kDepth = kPassDepth<Real>;

  void set_geometry(const Geometry& geometry) {
    geometry_ = &geometry;
    planned_ = false;
  }

  void fused(const Pass<Real>& pass, Real blend) const {
    Device::for_each(geometry_->grid().nx, geometry_->grid().ny, FusedStep<Real>{pass, blend});
  }

  /// Both kernels read one field and write different parts of the other, so they run together.
  void tiled(const Pass<Real>& pass, const Blends<Real>& blends) {
    if (!planned_) {
      plan(pass.lattice.relaxation);
    }
    const cudaStream_t stream = strip_count_ > 0 ? side_.fork() : nullptr;
    for (int first = 0; first < general_count_; first += general_per_launch_) {
      launch_general_tiles(pass, blends, general_.data() + first,
                           std::min(general_per_launch_, general_count_ - first), shape_.rows,
                           stream);
    }
    for (int first = 0; first < strip_count_; first += strips_per_launch_) {
      launch_wavefront(pass, strips_.data() + first,
                       std::min(strips_per_launch_, strip_count_ - first), nullptr);
    }
    if (strip_count_ > 0) {
      side_.join();
    }
  }

  [[nodiscard]] std::size_t bytes() const { return strips_.bytes() + general_.bytes(); }

private:
  void plan(const Relaxation<Real>& relaxation) {
    // A grid that the general kernel covers in two rounds is done before a wavefront gets going.
    const bool small = geometry_->grid().tiles() * (kTileSide / shape_.rows) <= 2 * shape_.resident;
    const int warps = resident_wavefront_warps(relaxation);
    const TilePlan tiles = plan_tiles(*geometry_, kDepth, small ? 0 : warps);
    std::vector<CellRange> general;
    for (const CellRange& tile : tiles.general) {
      for (int y = tile.y0; y < tile.y1; y += shape_.rows) {
        general.push_back({tile.x0, y, tile.x1, std::min(y + shape_.rows, tile.y1)});
      }
    }
    general_.assign(general);
    strips_.assign(tiles.strips);
    general_count_ = static_cast<int>(general.size());
    strip_count_ = static_cast<int>(tiles.strips.size());

    const std::int64_t cells = Device::updates_per_launch(sizeof(Real)) / kDepth;
    int tallest = 1;
    for (const CellRange& strip : tiles.strips) {
      tallest = std::max(tallest, strip.height());
    }
    const auto rounds = static_cast<int>(cells / (kStripTiles * kTileSide * tallest) / warps);
    strips_per_launch_ = std::max(rounds, 1) * warps;
    general_per_launch_ = static_cast<int>(cells / (4 * kTileCells));
    planned_ = true;
  }

  const Geometry* geometry_ = nullptr;
  bool planned_ = false;
  GeneralTileShape shape_ = prepare_general_tiles<Real>();
  Buffer<Device, CellRange> strips_, general_;
  int strip_count_ = 0, general_count_ = 0, strips_per_launch_ = 1, general_per_launch_ = 1;
  SideStream side_;
};

} // namespace eddyline::cuda
