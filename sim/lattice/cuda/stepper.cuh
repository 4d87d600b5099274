#pragma once

#include "sim/lattice/cuda/tiling.cuh"
#include "sim/lattice/split.hpp"

namespace eddyline::cuda {

template <class Real> struct FusedStep {
  Pass<Real> pass;
  Real blend;
  double* next_outflow;

  __device__ __forceinline__ void operator()(int x, int y) const {
    const Lattice<Real>& lattice = pass.lattice;
    // The loads start before the cell's code is known; nearly every cell is plain.
    const CellCode code = lattice.walls.code(x, y);
    Populations<Real> f = pull<Real>(StoredNeighbours<Real>(lattice, x, y, nullptr));
    if (code != kSolidCell && (code != kPlainCell || lattice.boundaries.touches_any(x, y))) {
      f = stream_into(lattice, x, y, blend, next_outflow);
    }
    collide(f, lattice.relaxation);
    pass.target.store(x, y, code == kSolidCell ? Populations<Real>{} : f);
  }
};

/// These kernels need many threads to saturate memory. Four blocks just fit before compute 12.0.
#if __CUDA_ARCH__ >= 1200
inline constexpr int kStreamingBlocks = 3;
#else
inline constexpr int kStreamingBlocks = 4;
#endif
template <> inline constexpr int kLeastBlocks<FromRow<FusedStep<float>>> = kStreamingBlocks;
template <> inline constexpr int kLeastBlocks<FromRow<SplitStream<float>>> = kStreamingBlocks;

template <class Real> class Stepper {
public:
  static constexpr int kDepth = kPassDepth<Real>;

  void set_geometry(const Geometry& geometry) {
    geometry_ = &geometry;
    seams_.walls_changed();
    inside_.walls_changed();
  }

  void fused(const Pass<Real>& pass, Real blend) const {
    for_own_cells<Device>(pass.lattice, FusedStep<Real>{pass, blend, pass.lattice.outflow});
  }

  /// Where FP64 is slow, the halos' arithmetic can cost more than their memory traffic saves.
  bool tiling_pays(const Pass<Real>& pass) {
    if (geometry_->communicator().size() > 1) {
      return true; // All ranks must take the same steps between halo exchanges.
    }
    inside_.prepare(*geometry_, pass, [&] {
      for_own_cells<Device>(pass.lattice, FusedStep<Real>{pass, 1, nullptr});
    });
    return inside_.pays();
  }

  void tiled(const Pass<Real>& pass, const Blends<Real>& blends, Part part) {
    if (geometry_->slab().bands(part)[0].count() > 0) {
      Tiling<Real>& tiling = part == Part::seams ? seams_ : inside_;
      tiling.prepare(*geometry_, pass, {});
      tiling.launch(pass, blends);
    }
  }

  [[nodiscard]] std::size_t bytes() const { return seams_.bytes() + inside_.bytes(); }

private:
  const Geometry* geometry_ = nullptr;
  Tiling<Real> seams_{Part::seams}, inside_{Part::inside};
};

} // namespace eddyline::cuda
