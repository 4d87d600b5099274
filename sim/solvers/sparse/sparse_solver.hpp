#pragma once

#include "sim/device/device.hpp"
#include "sim/solvers/method.hpp"
#include "sim/solvers/sparse/sweep_order.hpp"

namespace eddyline {

/// Symmetric Gauss-Seidel, and the methods built on it, for any sparse matrix with no zero on its
/// diagonal. A device's `make_sparse_solver` makes one. The matrix and the vectors stay on that
/// device.
class SparseSolver : public Interface {
public:
  /// b and x in A x = b. Both start as zero. These throw InputError unless there is one value for
  /// each row.
  virtual void set_source(std::span<const double> source) = 0;
  virtual void set_solution(std::span<const double> solution) = 0;
  [[nodiscard]] virtual std::vector<double> solution() const = 0;

  /// Runs `count` sweeps, each forward and then backward, and returns when they are done. On either
  /// device, the result is bit-identical to a serial sweep over `sweep_order()`.
  virtual void sweep(int count) = 0;
  /// Starts from the current solution. Throws InputError for multigrid, which needs a grid. The
  /// solve has converged when both the relative and the scaled residual are within the tolerance.
  virtual SolveReport solve(const SolveSettings& settings) = 0;
  /// The relative residual that the last `solve` left, with each row divided by its diagonal.
  virtual double scaled_residual() = 0;

  [[nodiscard]] virtual const std::vector<int>& sweep_order() const = 0;
  /// The minimum memory traffic of one sweep in colour order.
  [[nodiscard]] virtual double bytes_per_sweep() const = 0;
};

std::unique_ptr<SparseSolver> make_sparse_solver_on(const CpuDevice&, const CsrMatrix&, Order,
                                                    Precision);
std::unique_ptr<SparseSolver> make_sparse_solver_on(const CudaDevice&, const CsrMatrix&, Order,
                                                    Precision);

/// Throws InputError, naming the row, for a malformed matrix or a zero on the diagonal.
inline std::unique_ptr<SparseSolver> make_sparse_solver(const Device& device,
                                                        const CsrMatrix& matrix, Order order,
                                                        Precision precision) {
  return with_concrete(
      device, [&](auto& on) { return make_sparse_solver_on(on, matrix, order, precision); });
}

} // namespace eddyline
