// The CPU's overloads of `stream_into`. The wall and edge rules are slow to compile, and few cells
// need them, so all kernels call one shared copy of the rules.
#pragma once

#include "sim/lattice/lattice.hpp"

namespace eddyline {
namespace cpu {

template <class Real>
Populations<Real> stream_into_any(const Lattice<Real>& lattice, int x, int y,
                                  const StepValues<Real>& values, double* next_outflow);

template <class Real>
EDDY_INLINE Populations<Real> stream_into_plain_or_any(const Lattice<Real>& lattice, int x, int y,
                                                       const StepValues<Real>& values,
                                                       double* next_outflow) {
  if (lattice.walls.code(x, y) != kPlainCell || lattice.boundaries.touches_any(x, y)) {
    return stream_into_any(lattice, x, y, values, next_outflow);
  }
  return StoredNeighbours<Real>(lattice, x, y, nullptr).pulled();
}

} // namespace cpu

EDDY_INLINE Populations<float> stream_into(const Lattice<float>& lattice, int x, int y,
                                           const StepValues<float>& values, double* next_outflow) {
  return cpu::stream_into_plain_or_any(lattice, x, y, values, next_outflow);
}
EDDY_INLINE Populations<double> stream_into(const Lattice<double>& lattice, int x, int y,
                                            const StepValues<double>& values,
                                            double* next_outflow) {
  return cpu::stream_into_plain_or_any(lattice, x, y, values, next_outflow);
}

} // namespace eddyline
