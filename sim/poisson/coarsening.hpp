// The ways from one level of the multigrid to the next.
#pragma once

#include "sim/poisson/level_tables.hpp"

namespace eddyline {

/// Makes one coarse node of each joined-up part of each block of 2x2 cells, as in Dick, Rogowsky
/// and Westermann (2016). Blocks start afresh in each rank's slab.
Level coarsen(const Level& fine, const Team& team);

/// The next level, to stand in for a coarse one: its children are that level's children.
Level leave_out(const Level& middle, int finest_nx, const Team& team);

/// Every rank's slab of a small level, stacked into one that each of them holds.
Level gather(Level& slab, const Team& team);

} // namespace eddyline
