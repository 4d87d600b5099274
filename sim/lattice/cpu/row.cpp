#include "sim/lattice/cpu/row.hpp"

#include "sim/device/cpu/simd.hpp"
#include "sim/model/surroundings.hpp"

namespace eddyline::cpu {
namespace {

// The arguments are copies, so that the compiler knows that no store changes them.

template <bool Stores, class M, class Real>
EDDY_INLINE void step_cells(M model, RowStep<Real> row, const Relaxation<Real> relaxation) {
  row.stores = Stores;
  EDDY_VECTORS
  for (std::ptrdiff_t x = 0; x < row.count; ++x) {
    const Populations<Real> f = pull<Real>([&](int q, int dx, int dy) {
      return row.source[1 + dy][(std::ptrdiff_t{q} * row.source_pitch) + x + dx];
    });
    row.finish(model, x, f, relaxation);
  }
}

template <class M, class Real>
EDDY_INLINE void leave_cells(const Run<Real> stored, const Run<Real> leaving, int count,
                             const Relaxation<Real> relaxation) {
  EDDY_VECTORS
  for (std::ptrdiff_t x = 0; x < count; ++x) {
    leaving.put(x, M::leaving(stored.template get<M::kValues>(x), relaxation));
  }
}

} // namespace

template <class Real> void step_row(const RowStep<Real>& row, const Relaxation<Real>& relaxation) {
  with_model(relaxation, [&]<class M>(M model) {
    with_widest_vectors([&](auto) {
      M::kValues != kDirections && !row.stores ? step_cells<false>(model, row, relaxation)
                                               : step_cells<true>(model, row, relaxation);
    });
  });
}

template <class Real>
void find_leaving(Run<Real> stored, Run<Real> leaving, int count,
                  const Relaxation<Real>& relaxation) {
  with_storage(relaxation, [&]<class M>(M) {
    with_widest_vectors([&](auto) { leave_cells<M>(stored, leaving, count, relaxation); });
  });
}

template void step_row(const RowStep<float>&, const Relaxation<float>&);
template void step_row(const RowStep<double>&, const Relaxation<double>&);
template void find_leaving(Run<float>, Run<float>, int, const Relaxation<float>&);
template void find_leaving(Run<double>, Run<double>, int, const Relaxation<double>&);

} // namespace eddyline::cpu
