#pragma once

#include "sim/scene/scene.hpp"

namespace eddyline {

inline constexpr int kMostCellsPerSide = 1 << 24;

/// Gives the scene about this many cells in all, as square as they must be.
void set_cell_count(Scene& scene, double cells);
/// Gives the scene `nx` columns, and the rows that go with them.
void set_columns(Scene& scene, int nx);

} // namespace eddyline
