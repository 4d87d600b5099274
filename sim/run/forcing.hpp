#pragma once

#include "sim/lattice/block.hpp"
#include "sim/scene/units.hpp"

#include <map>

namespace eddyline {

/// What drives the flow: the edges' speeds and excess pressures, and the bodies' spins, in SI
/// units. A sudden change would send a shock down the tunnel, so all move to new values on one
/// shared ramp.
struct Forcing {
  std::array<Ramped, kSides> edges{};
  std::map<std::string, Ramped>
      spins; ///< By the body's name. Bodies that do not spin are left out.
  Ramp ramp;

  /// The forcing at step 0. With `inlets_at_speed`, the inlets start with no ramp.
  static Forcing starting(const Scene& scene, bool inlets_at_speed, double time_step);

  /// Starts a ramp from the present values to those of `after`, if they differ. If the time step
  /// was `rescaled`, a ramp that is under way starts again too.
  void retarget(const Scene& before, const Scene& after, std::int64_t step, double time_step,
                bool rescaled);
};

} // namespace eddyline
