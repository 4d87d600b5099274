#include "sim/scene/resolution.hpp"

#include <algorithm>
#include <cmath>

namespace eddyline {

void set_columns(Scene& scene, int nx) {
  scene.domain.nx = nx;
  const double rows = std::round(scene.domain.size.y / scene.cell_size());
  scene.domain.ny = rows >= 1 ? static_cast<int>(std::min(rows, kMostCellsPerSide + 1.0)) : 1;
}

void set_cell_count(Scene& scene, double cells) {
  const double columns = std::round(std::sqrt(cells * scene.domain.size.x / scene.domain.size.y));
  set_columns(scene, columns >= 1 ? static_cast<int>(std::min(columns, cells)) : 1);
}

} // namespace eddyline
