#pragma once

#include "sim/run/simulation.hpp"

namespace eddyline {

/// Estimates of how much the tunnel raises the forces on all its bodies, as fractions of the forces
/// in an unbounded stream.
struct Blockage {
  double closed_share = 0; ///< The blocked fraction of the narrowest cross-section.
  double by_sides = 0;     ///< Only slip sides count. No-slip walls are part of the problem.
  double by_inlet = 0;
  const Body* nearest = nullptr; ///< The body whose force the inlet affects most.
};

Blockage estimate_blockage(const Simulation& simulation);

} // namespace eddyline
