#pragma once

#include "sim/run/simulation.hpp"

namespace eddyline {

/// In checkpoints of versions 1 and 2, the cells hold the still pressure, and half a step of all
/// the body force. This takes out what the lattice no longer carries, and leaves the flow as it
/// was.
class StillPressureRemoval {
public:
  StillPressureRemoval(const Scene& scene, double time_step);

  void convert(Progress& progress) const;
  void convert(StateArray array, Rows rows, std::span<std::byte> bytes) const;

private:
  template <class Real> void convert_populations(Rows rows, std::span<std::byte> bytes) const;

  Scene scene_;
  Units units_;
  StillDensity still_; ///< With the level of the open edges.
  Vec2 half_force_;
};

} // namespace eddyline
