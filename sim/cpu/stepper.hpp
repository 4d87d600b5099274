#pragma once

#include "sim/geometry/geometry.hpp"
#include "sim/lattice/view.hpp"

namespace eddyline::cpu {

/// Both schemes step whole rows as plain fluid, in vectors, and then redo the few cells that
/// touch a body or an edge.
template <class Real> class Stepper {
public:
  static constexpr int kDepth = 8;

  void set_geometry(const Geometry& geometry) { geometry_ = &geometry; }
  void fused(const Pass<Real>& pass, Real blend) const;
  static bool tiling_pays(const Pass<Real>& /*pass*/) { return true; }
  /// Each thread walks up a block of the grid with a ring of three rows for each step in cache.
  void tiled(const Pass<Real>& pass, const Blends<Real>& blends, Part part) const;
  [[nodiscard]] static std::size_t bytes() { return 0; }

private:
  const Geometry* geometry_ = nullptr;
};

} // namespace eddyline::cpu
