// What a block needs to know of two fluids, and what it tells of them.
#pragma once

#include "sim/core/vec2.hpp"
#include "sim/model/two_fluid_rules.hpp"

#include <functional>
#include <optional>
#include <vector>

namespace eddyline {

inline constexpr int kRestoreSteps = 16;

struct FluidSettings {
  /// It is asked for the middle of each kWholePasses steps, and then holds for those.
  std::function<Mixture(double)> mixture{};
  bool timed = false; ///< It changes with time.
  std::vector<FluidRule> ports{}, bodies{};
  std::vector<Ambient> ambient{};
  /// In a closed domain, the sum of the phases. Every kRestoreSteps the surfaces move to keep it.
  std::optional<double> amount{};
};

/// Sums over the fluid cells, in lattice units.
struct FluidTotals {
  // These are weighted by the amount of the second fluid.
  double area = 0;
  Vec2 place{}, velocity{};
  double perimeter = 0;
  // And these by the density.
  double mass = 0, speed_squared = 0;
  Vec2 momentum{};
  double strain_squared = 0;
  double eddy_loss = 0; ///< The same times the eddy viscosity.

  /// The eddy viscosity where the flow loses its energy.
  [[nodiscard]] double added_viscosity() const {
    return strain_squared > 0 ? eddy_loss / strain_squared : 0;
  }
  EDDY_INLINE void merge(const FluidTotals& other) {
    *this = {area + other.area,          place + other.place,
             velocity + other.velocity,  perimeter + other.perimeter,
             mass + other.mass,          speed_squared + other.speed_squared,
             momentum + other.momentum,  strain_squared + other.strain_squared,
             eddy_loss + other.eddy_loss};
  }
};

} // namespace eddyline
