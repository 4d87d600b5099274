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

  /// How many scalars a pass can take on this device, in any scene.
  static int most_scalars(const CudaDevice& device);

  void walls_changed() { current_ = false; }
  /// Plans the pass if needed, with a new trial if the work has changed. A trial writes only the
  /// pass's targets. So does `single_step`, the untiled step to compare with, which may be empty.
  void prepare(const Geometry& geometry, const Pass<Real>& pass,
               const std::function<void()>& single_step);
  /// False if single steps were quicker.
  [[nodiscard]] bool pays() const { return pays_; }
  /// For `joins`, see `begin_kernel`.
  void launch(const Pass<Real>& pass, bool joins);

  [[nodiscard]] std::size_t bytes() const { return strips_.bytes() + patches_.bytes(); }

private:
  struct Way {
    int blocks = 1;        ///< Patches on a multiprocessor at once.
    int width = kTileSide; ///< Of a patch, at most.
    bool strips = true;
    bool strips_first = false; ///< The patches then fill the gaps that the strips leave.
  };

  void plan(const Geometry& geometry, const Lattice<Real>& lattice);
  void hold_trial(const Geometry& geometry, const Pass<Real>& pass,
                  const std::function<void()>& single_step);

  const CudaDevice* device_;
  Part part_;
  Way way_;
  PatchNeeds needs_;
  bool current_ = false, pays_ = true;
  /// What decides which ways fit and which is fastest, besides the walls.
  std::tuple<Collision, Extras, bool, bool, bool, ScalarSet, bool> kind_{};
  std::int64_t walls_at_trial_ = -1;

  Buffer<CellRange> strips_{*device_}, patches_{*device_};
  int strip_count_ = 0, patch_count_ = 0, strips_per_launch_ = 1, patches_per_launch_ = 1;
  std::optional<SideStream> side_;
};

} // namespace eddyline::cuda
