#include "sim/lattice/cpu/stream_into.hpp"

#include "sim/device/cpu/simd.hpp"

namespace eddyline::cpu {

template <class Real>
Populations<Real> stream_into_any(const Lattice<Real>& lattice, int x, int y,
                                  const StepValues<Real>& values, double* next_outflow) {
  Populations<Real> f;
  // The explicit template argument selects the shared template, not the CPU's overload.
  with_fma([&] { f = stream_into<Real>(lattice, x, y, values, next_outflow); });
  return f;
}

template Populations<float> stream_into_any(const Lattice<float>&, int, int,
                                            const StepValues<float>&, double*);
template Populations<double> stream_into_any(const Lattice<double>&, int, int,
                                             const StepValues<double>&, double*);

} // namespace eddyline::cpu
