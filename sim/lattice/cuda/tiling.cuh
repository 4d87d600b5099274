// How a tiled pass is divided between the two kernels, and the timing trial that picks the fastest.
#pragma once

#include "sim/device/cuda/device.cuh"
#include "sim/device/cuda/side_stream.hpp"
#include "sim/lattice/cuda/patches.hpp"
#include "sim/lattice/tile_plan.hpp"

#include <functional>

namespace eddyline::cuda {

/// The tiling of one Part of a slab. Every Way gives identical bits. EDDYLINE_TILING=N in the
/// environment selects the N-th Way without a trial, so that each can be tested and profiled.
template <class Real> class Tiling {
public:
  Tiling(const CudaDevice& device, Part part) : device_(&device), part_(part) {}

  void walls_changed() { current_ = false; }
  /// Plans the pass if needed, with a new trial if the work has changed. A trial writes only the
  /// pass's targets. So does `single_step`, the untiled step to compare with, which may be empty.
  void prepare(const Geometry& geometry, const Pass<Real>& pass,
               const std::function<void()>& single_step);
  /// False if single steps were quicker.
  [[nodiscard]] bool pays() const { return pays_; }
  void launch(const Pass<Real>& pass);

  [[nodiscard]] std::size_t bytes() const { return strips_.bytes() + patches_.bytes(); }

private:
  struct Way {
    PatchShape shape;
    bool strips;
  };

  void plan(const Geometry& geometry, const Relaxation<Real>& relaxation);
  void hold_trial(const Geometry& geometry, const Pass<Real>& pass,
                  const std::function<void()>& single_step);

  const CudaDevice* device_;
  Part part_;
  std::vector<PatchShape> shapes_ = patch_shapes<Real>();
  Way way_{shapes_.front(), true};
  bool current_ = false, pays_ = true;
  std::pair<Collision, Extras> model_{};
  std::int64_t walls_at_trial_ = -1;

  Buffer<CellRange> strips_{*device_}, patches_{*device_};
  int strip_count_ = 0, patch_count_ = 0, strips_per_launch_ = 1, patches_per_launch_ = 1;
  SideStream side_;
};

} // namespace eddyline::cuda
