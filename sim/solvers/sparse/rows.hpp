// The matrix of a SweepOrder, in the form that kernels read.
#pragma once

#include "sim/solvers/iteration.hpp"

namespace eddyline {

template <class Real> struct SparseRows {
  VectorLayout layout;
  const int *starts, *columns;
  const Real *values, *diagonals;

  [[nodiscard]] EDDY_INLINE Real diagonal(int x, int y) const {
    return diagonals[layout.index(x, y)];
  }
  template <class Wide>
  [[nodiscard]] EDDY_INLINE Wide product(const Real* vector, int x, int y) const {
    const int row = layout.index(x, y);
    Wide sum = diagonals[row] * vector[row];
    for (int k = starts[row]; k < starts[row + 1]; ++k) {
      sum += values[k] * vector[columns[k]];
    }
    return sum;
  }

  /// A row's new value. `rest` is its source minus its off-diagonal terms, subtracted in order.
  [[nodiscard]] EDDY_INLINE static Real relaxed(Real rest, Real diagonal, Real old, Real factor) {
    return factor == 1 ? rest / diagonal : old + (factor * ((rest / diagonal) - old));
  }
  EDDY_INLINE void relax(int row, Real* solution, const Real* source, Real factor) const {
    const Real own = diagonals[row];
    Real rest = source[row];
    for (int k = starts[row], end = starts[row + 1]; k < end; ++k) {
      rest -= values[k] * solution[columns[k]];
    }
    solution[row] = relaxed(rest, own, factor == 1 ? 0 : solution[row], factor);
  }
};

} // namespace eddyline
