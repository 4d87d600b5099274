// What the machine makes in files of their own, which compile side by side.
#pragma once

#include "sim/fields/marker_types.hpp"
#include "sim/solvers/poisson/grid_solver.hpp"
#include "sim/solvers/sparse/sparse_solver.hpp"

namespace eddyline::cuda {

std::unique_ptr<GridSolver> make_grid_solver(const Grid& grid, const Communicator& communicator);
std::unique_ptr<SparseSolver> make_sparse_solver(const CsrMatrix& matrix, Order order,
                                                 Precision precision);
std::unique_ptr<Tracers> make_tracers(const Grid& grid, int count, int trail_length);
std::unique_ptr<Smoke> make_smoke(const Grid& grid);
std::unique_ptr<Glyphs> make_sketcher();

} // namespace eddyline::cuda
