#pragma once

#include "sim/run/simulation.hpp"

namespace eddyline {

/// In checkpoints of versions 1 and 2, the cells include the still pressure, and half a step of the
/// whole body force. This class subtracts the parts that the lattice no longer stores, and leaves
/// the physical flow unchanged.
class StillPressureRemoval {
public:
  StillPressureRemoval(const Scene& scene, double time_step);

  void convert(Progress& progress) const;
  void convert(StateArray array, Rows rows, std::span<std::byte> bytes) const;

private:
  template <class Real> void convert_populations(Rows rows, std::span<std::byte> bytes) const;

  Scene scene_;
  Units units_;
  StillDensity still_; ///< Includes the pressure datum of the open edges.
  Vec2 half_force_;
};

} // namespace eddyline
