#pragma once

#include "sim/poisson/grid_solver.hpp"
#include "sim/sparse/sparse_solver.hpp"

namespace eddyline::cuda {

std::unique_ptr<GridSolver> make_grid_solver(const Grid& grid);
std::unique_ptr<SparseSolver> make_sparse_solver(const CsrMatrix& matrix, Order order,
                                                 Precision precision);

} // namespace eddyline::cuda
