#pragma once

#include "sim/run/simulation.hpp"

namespace eddyline {

/// Estimates of how much the tunnel raises the forces on all its bodies, as shares of the forces in
/// an open stream.
struct Blockage {
  double closed_share = 0; ///< Of the narrowest cross-section.
  double by_sides = 0;     ///< Only slip sides count. Walls are a part of the question.
  double by_inlet = 0;
  const Body* nearest = nullptr; ///< To the inlet.
};

Blockage estimate_blockage(const Simulation& simulation);

} // namespace eddyline
