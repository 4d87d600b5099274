#pragma once

#include "sim/device/cpu/device.hpp"
#include "sim/lattice/cpu/split.hpp"
#include "sim/lattice/cpu/wavefront.hpp"
#include "sim/lattice/tile_plan.hpp"

#include <optional>

namespace eddyline::cpu {

/// One step of some cells. Their outlets' next mean outflow goes to `next_outflow`.
template <class Real>
void step_range(const Geometry& geometry, const Pass<Real>& pass, const CellRange& cells,
                double* next_outflow);

/// Near walls, `fused` and `tiled` step whole rows as plain fluid, in vectors, and then redo the
/// few cells that touch a body or an edge.
template <class Real> class Stepper {
public:
  static constexpr int kDepth = kPassDepth;
  static constexpr bool kFusesScalars = true;

  Stepper(const Device& /*device*/, const Geometry& geometry) : geometry_(&geometry) {}

  void walls_changed() { plans_ = {}; }
  static void cells_changed() {}
  static void split(const Pass<Real>& pass) { split_step(pass); }
  void fused(const Pass<Real>& pass) const {
    const Lattice<Real>& lattice = pass.lattice;
    step_range(*geometry_, pass, {0, lattice.own.y0, lattice.boundaries.nx, lattice.own.y1},
               lattice.outflow);
  }
  static int most_tiled_scalars() { return kScalars; }
  static bool tiling_pays(const Pass<Real>& /*pass*/) { return true; }
  /// Each thread walks up a strip or a patch of the grid, with a few rows for each step in cache.
  void tiled(const Pass<Real>& pass, Part part);
  [[nodiscard]] static std::size_t bytes() { return 0; }

private:
  const Geometry* geometry_;
  std::array<std::optional<TilePlan>, 2> plans_; ///< By part.
};

} // namespace eddyline::cpu
