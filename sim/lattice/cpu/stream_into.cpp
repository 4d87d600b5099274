#include "sim/lattice/cpu/stream_into.hpp"

#include "sim/device/cpu/simd.hpp"

namespace eddyline::cpu {
namespace {

template <class Real>
Populations<Real> by_every_rule(const Lattice<Real>& lattice, int x, int y, const Real* values,
                                double* next_outflow) {
  Populations<Real> f;
  // The explicit template argument selects the shared template, not the CPU's overload.
  with_fma([&] { f = stream_into<Real>(lattice, x, y, values, next_outflow); });
  return f;
}

} // namespace

Populations<float> stream_into_any(const Lattice<float>& lattice, int x, int y, const float* values,
                                   double* next_outflow) {
  return by_every_rule(lattice, x, y, values, next_outflow);
}

Populations<double> stream_into_any(const Lattice<double>& lattice, int x, int y,
                                    const double* values, double* next_outflow) {
  return by_every_rule(lattice, x, y, values, next_outflow);
}

} // namespace eddyline::cpu
