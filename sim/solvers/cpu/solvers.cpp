#include "sim/device/cpu/device.hpp"
#include "sim/device/cpu/machine.hpp"
#include "sim/solvers/poisson/device_grid_solver.hpp"
#include "sim/solvers/sparse/device_sparse_solver.hpp"

namespace eddyline {
namespace {

template <class Real> struct SerialSweep {
  explicit SerialSweep(const std::vector<int>& /*group_starts*/) {}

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

std::unique_ptr<GridSolver> CpuMachine::make_grid_solver(const Grid& grid) const {
  return std::make_unique<DeviceGridSolver<cpu::Device>>(grid, communicator());
}

std::unique_ptr<SparseSolver> CpuMachine::make_sparse_solver(const CsrMatrix& matrix, Order order,
                                                             Precision precision) const {
  return make_device_sparse_solver<cpu::Device, SerialSweep>(matrix, order, precision);
}

} // namespace eddyline
