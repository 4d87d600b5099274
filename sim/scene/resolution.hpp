#pragma once

#include "sim/scene/scene.hpp"

namespace eddyline {

inline constexpr int kMostCellsPerSide = 1 << 24;
inline constexpr int kMostRefinement = 8;

/// Sets the cell size to `size` or a little less, so that whole cells fit the width and the height.
void set_cell_size(Scene& scene, double size);
/// Like `set_cell_size`, but aims for about this total number of cells.
void set_cell_count(Scene& scene, double cells);
/// Gives the scene `nx` columns, and the matching number of rows.
void set_columns(Scene& scene, int nx);

} // namespace eddyline
