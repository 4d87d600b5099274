#pragma once

#include "sim/bodies/geometry.hpp"
#include "sim/lattice/block.hpp"
#include "sim/scene/units.hpp"

#include <map>

namespace eddyline {

/// What drives the flow: edge speeds, excess pressures and spins, in SI units. A sudden change
/// would send a shock down the tunnel, so each moves to a new setting along one shared ramp.
struct Forcing {
  std::array<Ramped<double>, kSides> edges{};
  std::map<std::string, Ramped<double>> spins; ///< By body. Bodies that stay still are left out.
  Ramp ramp;

  /// The drive at step 0. Inlets act in full at once if the fluid starts moving with them.
  static Forcing starting(const Scene& scene, bool inlets_at_speed, double time_step);

  /// Heads for a changed scene, or the same one at another time step, from where it is now.
  void retarget(const Scene& before, const Scene& after, std::int64_t step, double time_step,
                bool rescaled);

  /// The fluid, the forces, the edges and the bodies, in lattice units.
  [[nodiscard]] LatticeSettings settings(const Scene& scene, const Geometry& geometry,
                                         const Units& units) const;
};

StillDensity still_density(const Scene& scene, const Units& units);
/// Just downstream of that body, in metres. A wake is most sensitive there.
Vec2 wake_of_first_body(const Scene& scene);
InitialFlow initial_flow(const Scene& scene, Start start, const Units& units);

} // namespace eddyline
