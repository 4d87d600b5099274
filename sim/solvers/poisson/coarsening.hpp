// The ways from one level of the multigrid to the next.
#pragma once

#include "sim/solvers/poisson/level_tables.hpp"

namespace eddyline {

/// Makes one coarse node of each joined-up part of each block of 2x2 cells, as in Dick, Rogowsky
/// and Westermann (2016). Blocks start afresh in each rank's slab.
MultigridLevel coarsen(const MultigridLevel& fine, const Communicator& communicator);

/// The next level, to stand in for a coarse one: its children are that level's children.
MultigridLevel leave_out(const MultigridLevel& middle, int finest_nx, const Communicator& communicator);

/// Every rank's slab of a small level, stacked into one that each of them holds.
MultigridLevel gather(MultigridLevel& slab, const Communicator& communicator);

} // namespace eddyline
