// The shape of the passage where it meets an open port.
#pragma once

#include "sim/bodies/sites.hpp"

namespace eddyline {

struct Mouth {
  /// The walls run straight out through the port, so the flow there does not speed up or slow down.
  bool straight = true;
  /// The port's share of the fluid's width along its edge. Under 1, the port is a hole.
  double share = 1;
};

/// By port. A port that is not open, or that is far away, is straight.
std::vector<Mouth> mouths_of(const Scene& scene);

} // namespace eddyline
