#include "sim/device/cuda/device.cuh"
#include "sim/device/cuda/factories.hpp"
#include "sim/solvers/poisson/device_grid_solver.hpp"

namespace eddyline::cuda {

std::unique_ptr<GridSolver> make_grid_solver(const Grid& grid, const Communicator& communicator) {
  return std::make_unique<DeviceGridSolver<Device>>(grid, communicator);
}

} // namespace eddyline::cuda
