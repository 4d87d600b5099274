#include "sim/lattice/cpu/row.hpp"

#include "sim/device/cpu/simd.hpp"
#include "sim/model/boundary.hpp"

namespace eddyline::cpu {
namespace {

/// `row` and `relaxation` are copies, so that the compiler knows that no store changes them.
template <class M, class Real>
EDDY_INLINE void step_cells(M model, const RowStep<Real> row, const Relaxation<Real> relaxation) {
#ifdef __clang__
#pragma clang loop vectorize(assume_safety)
#else
#pragma GCC ivdep
#endif
  for (std::ptrdiff_t x = 0; x < row.count; ++x) {
    Populations<Real> f = pull<Real>([&](int q, int dx, int dy) {
      return row.source[1 + dy][(std::ptrdiff_t{q} * row.source_pitch) + x + dx];
    });
    collide(model, f, relaxation);
    EDDY_UNROLL
    for (int q = 0; q < kDirections; ++q) {
      row.target[(std::ptrdiff_t{q} * row.target_pitch) + x] = f[q];
    }
  }
}

} // namespace

template <class Real> void step_row(const RowStep<Real>& row, const Relaxation<Real>& relaxation) {
  with_collision(relaxation, [&](auto model) {
    with_widest_vectors([&](auto) { step_cells(model, row, relaxation); });
  });
}

template void step_row(const RowStep<float>&, const Relaxation<float>&);
template void step_row(const RowStep<double>&, const Relaxation<double>&);

} // namespace eddyline::cpu
