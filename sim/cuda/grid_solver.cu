#include "sim/cuda/device.cuh"
#include "sim/cuda/factories.hpp"
#include "sim/poisson/device_grid_solver.hpp"

namespace eddyline::cuda {

std::unique_ptr<GridSolver> make_grid_solver(const Grid& grid, const Team& team) {
  return std::make_unique<DeviceGridSolver<Device>>(grid, team);
}

} // namespace eddyline::cuda
