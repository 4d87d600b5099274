#pragma once

#include "sim/solvers/method.hpp"
#include "sim/solvers/sparse/sweep_order.hpp"

namespace eddyline {

/// Symmetric Gauss-Seidel, and the methods built on it, for any sparse matrix with no zero on its
/// diagonal. `Machine::make_sparse_solver` makes one; the matrix and the vectors stay on its
/// device.
class SparseSolver {
public:
  SparseSolver() = default;
  SparseSolver(const SparseSolver&) = delete;
  SparseSolver(SparseSolver&&) = delete;
  SparseSolver& operator=(const SparseSolver&) = delete;
  SparseSolver& operator=(SparseSolver&&) = delete;
  virtual ~SparseSolver() = default;

  /// b and x in A x = b. Both start as zero. These throw InputError unless there is one value for
  /// each row.
  virtual void set_source(std::span<const double> source) = 0;
  virtual void set_solution(std::span<const double> solution) = 0;
  [[nodiscard]] virtual std::vector<double> solution() const = 0;

  /// Takes `count` sweeps, each forward and then backward, and returns when they are done. The
  /// result has the bits of a serial sweep over `sweep_order()`, on either device.
  virtual void sweep(int count) = 0;
  /// Goes on from the present solution. Throws InputError for multigrid, which needs a grid.
  /// It has converged when both the relative and the scaled residual are within the tolerance.
  virtual SolveReport solve(const SolveSettings& settings) = 0;
  /// The relative residual that the last `solve` left, with each row divided by its diagonal.
  virtual double scaled_residual() = 0;

  [[nodiscard]] virtual const std::vector<int>& sweep_order() const = 0;
  /// The least that one sweep in colour order must move through memory.
  [[nodiscard]] virtual double bytes_per_sweep() const = 0;
};

} // namespace eddyline
