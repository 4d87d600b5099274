// The shape of the passage where it meets an open port.
#pragma once

#include "sim/bodies/sites.hpp"

namespace eddyline {

struct Mouth {
  /// The walls run straight out through the port, so the flow there does not speed up or slow down.
  bool straight = true;
  /// The port's share of the fluid's width along its edge. Under 1, the port is a hole. It is 0 if
  /// the port meets another open edge, and so faces a room with no end.
  double share = 1;
};

/// By port. A port that is not open, or that is far away, is straight.
std::vector<Mouth> mouths_of(const Scene& scene);

/// The stretches that the holes leave open, each in metres along its own edge.
std::vector<Stretch> holes_of(const Scene& scene);

/// By port: the share of its dynamic pressure that fluid pays when it comes in by an open port. At
/// no cost, an inflow would bring the energy that makes it faster, and only friction could stop it.
std::vector<double> entry_losses(const Scene& scene, std::span<const Mouth> mouths);

} // namespace eddyline
