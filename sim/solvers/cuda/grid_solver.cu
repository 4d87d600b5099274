#include "sim/device/cuda/halo_exchange.cuh"
#include "sim/device/cuda/reducer.cuh"
#include "sim/solvers/poisson/device_grid_solver.hpp"

namespace eddyline {

std::unique_ptr<GridSolver> make_grid_solver_on(const CudaDevice& device, const Grid& grid) {
  return std::make_unique<DeviceGridSolver<CudaDevice>>(device, grid);
}

} // namespace eddyline
