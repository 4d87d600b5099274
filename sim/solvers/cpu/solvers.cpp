#include "sim/device/cpu/device.hpp"
#include "sim/solvers/poisson/device_grid_solver.hpp"
#include "sim/solvers/sparse/device_sparse_solver.hpp"

namespace eddyline {
namespace {

template <class Real> struct SerialSweep {
  SerialSweep(const Device& /*device*/, const std::vector<int>& /*group_starts*/) {}

  static void sweep(const SparseRows<Real>& rows, Real* solution, const Real* source, Sweep order,
                    Real factor) {
    for (int row = 0; row < rows.layout.count; ++row) {
      rows.relax(row, solution, source, factor);
    }
    for (int row = rows.layout.count - 1; order == Sweep::symmetric && row >= 0; --row) {
      rows.relax(row, solution, source, factor);
    }
  }
};

} // namespace

std::unique_ptr<GridSolver> make_grid_solver_on(const CpuDevice& device, const Grid& grid) {
  return std::make_unique<DeviceGridSolver<CpuDevice>>(device, grid);
}

std::unique_ptr<SparseSolver> make_sparse_solver_on(const CpuDevice& device,
                                                    const CsrMatrix& matrix, Order order,
                                                    Precision precision) {
  return make_device_sparse_solver<SerialSweep>(device, matrix, order, precision);
}

} // namespace eddyline
