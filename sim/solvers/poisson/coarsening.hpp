// Builds each level of the multigrid from the finer level before it.
#pragma once

#include "sim/solvers/poisson/level_tables.hpp"

namespace eddyline {

/// Makes one coarse node from each connected part of each block of 2x2 cells, as in Dick, Rogowsky
/// and Westermann (2016). In each rank's slab, the blocks start at the slab's first row.
MultigridLevel coarsen(const MultigridLevel& fine, const Communicator& communicator);

/// Builds the level after `middle`, to replace it. Its children are the children of `middle`.
MultigridLevel leave_out(const MultigridLevel& middle, int finest_nx,
                         const Communicator& communicator);

/// Stacks all ranks' slabs of a small level into one whole level, which every rank holds.
MultigridLevel gather(MultigridLevel& slab, const Communicator& communicator);

} // namespace eddyline
