#pragma once

#include "sim/lattice/cuda/tiling.cuh"
#include "sim/lattice/split.hpp"

namespace eddyline::cuda {

template <class Real> struct FusedStep {
  Pass<Real> pass;
  double* next_outflow;

  __device__ __forceinline__ void operator()(int x, int y) const {
    const Lattice<Real>& lattice = pass.lattice;
    // The loads start before the cell's code is known; nearly every cell is plain.
    const CellCode code = lattice.walls.code(x, y);
    Populations<Real> f = pull<Real>(StoredNeighbours<Real>(lattice, x, y, nullptr));
    if (code != kSolidCell && (code != kPlainCell || lattice.boundaries.touches_any(x, y))) {
      f = stream_into(lattice, x, y, pass.values[0], next_outflow);
    }
    collide(f, lattice.relaxation);
    pass.target.store(x, y, code == kSolidCell ? Populations<Real>{} : f);
  }
};

/// These kernels need many threads to saturate memory. Four blocks just fit before compute 10.0.
#if __CUDA_ARCH__ >= 1000
inline constexpr int kStreamingBlocks = 3;
#else
inline constexpr int kStreamingBlocks = 4;
#endif
template <> inline constexpr int kLeastBlocks<FromRow<FusedStep<float>>> = kStreamingBlocks;
template <> inline constexpr int kLeastBlocks<FromRow<SplitStream<float>>> = kStreamingBlocks;

template <class Real> class Stepper {
public:
  static constexpr int kDepth = kPassDepth<Real>;

  Stepper(const CudaDevice& device, const Geometry& geometry)
      : device_(&device), geometry_(&geometry), seams_(device, Part::seams),
        inside_(device, Part::inside) {}

  void walls_changed() {
    seams_.walls_changed();
    inside_.walls_changed();
  }

  void fused(const Pass<Real>& pass) const { single_step(pass, pass.lattice.outflow); }

  /// Where FP64 is slow, the halos' arithmetic can cost more than their memory traffic saves.
  bool tiling_pays(const Pass<Real>& pass) {
    if (geometry_->communicator().size() > 1) {
      return true; // All ranks must take the same steps between halo exchanges.
    }
    inside_.prepare(*geometry_, pass, [&] { single_step(pass, nullptr); });
    return inside_.pays();
  }

  void tiled(const Pass<Real>& pass, Part part) {
    if (geometry_->slab().bands(part)[0].count() > 0) {
      Tiling<Real>& tiling = part == Part::seams ? seams_ : inside_;
      tiling.prepare(*geometry_, pass, {});
      tiling.launch(pass);
    }
  }

  [[nodiscard]] std::size_t bytes() const { return seams_.bytes() + inside_.bytes(); }

private:
  void single_step(const Pass<Real>& pass, double* next_outflow) const {
    for_own_cells(*device_, "fused step", pass.lattice, FusedStep<Real>{pass, next_outflow});
  }

  const CudaDevice* device_;
  const Geometry* geometry_;
  Tiling<Real> seams_, inside_;
};

} // namespace eddyline::cuda
