#pragma once

#include "sim/solvers/poisson/level_tables.hpp"

namespace eddyline {

/// Empty unless the open squares hold at least this many cells.
OpenSquares find_open_squares(const MultigridLevel& level, std::int64_t least_cells);

} // namespace eddyline
