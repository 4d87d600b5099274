// The vectorised step of a run of plain cells.
#pragma once

#include "sim/model/collision.hpp"

namespace eddyline::cpu {

/// Three source rows and one target row. Each pointer is to population 0 of the run's first cell.
/// The other populations follow, one pitch apart.
template <class Real> struct RowStep {
  std::array<const Real*, 3> source; ///< Below, the same row and above.
  int source_pitch;
  Real* target;
  int target_pitch;
  int count;
};

template <class Real> void step_row(const RowStep<Real>& row, const Relaxation<Real>& relaxation);

} // namespace eddyline::cpu
