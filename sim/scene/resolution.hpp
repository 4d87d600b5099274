#pragma once

#include "sim/scene/scene.hpp"

namespace eddyline {

inline constexpr int kMostCellsPerSide = 1 << 24;

/// Gives the scene cells of this size or a little less, which fit both its width and its height.
void set_cell_size(Scene& scene, double size);
/// The same for about this many cells in all.
void set_cell_count(Scene& scene, double cells);
/// Gives the scene `nx` columns, and the rows that go with them.
void set_columns(Scene& scene, int nx);

} // namespace eddyline
