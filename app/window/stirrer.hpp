#pragma once

#include "app/window/pointer.hpp"

namespace eddyline {

/// Converts the pointer's grip, frame by frame, into the Drag that acts on the fluid.
class Stirrer {
public:
  void update(Simulation& simulation, const std::optional<Grip>& grip, double brush_radius);

private:
  std::optional<Grip> last_;
  double last_time_ = 0;
  Drag drag_;
};

} // namespace eddyline
