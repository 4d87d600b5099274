#include "sim/scene/resolution.hpp"

namespace eddyline {

void set_columns(Scene& scene, int nx) {
  scene.domain.nx = nx;
  const double rows = std::round(scene.domain.size.y / scene.cell_size());
  scene.domain.ny = rows >= 1 ? static_cast<int>(std::min(rows, kMostCellsPerSide + 1.0)) : 1;
}

void set_cell_size(Scene& scene, double size) {
  constexpr double kCloseFit = 5e-4;
  Scene::Domain& domain = scene.domain;
  const auto [narrow, wide] = std::minmax(domain.size.x, domain.size.y);
  const double aspect = wide / narrow;
  const double fewest = std::ceil((narrow / size) - 1e-6);
  if (!(narrow > size / 2 && 2 * fewest * aspect < kMostCellsPerSide)) {
    const double columns = std::min(domain.size.x / size, double(kMostCellsPerSide));
    set_columns(scene, columns >= 1 ? static_cast<int>(std::lround(columns)) : 1);
    return;
  }
  // The short side is chosen first, since rounding by half a cell changes it the most.
  const auto misfit = [&](int cells) {
    return std::abs((std::round(cells * aspect) / (cells * aspect)) - 1);
  };
  int best = static_cast<int>(fewest);
  for (int cells = best; cells <= 1.5 * fewest && misfit(best) > kCloseFit; ++cells) {
    best = misfit(cells) < misfit(best) ? cells : best;
  }
  const int along = static_cast<int>(std::lround(best * aspect));
  domain.nx = domain.size.x < domain.size.y ? best : along;
  domain.ny = domain.size.x < domain.size.y ? along : best;
}

void set_cell_count(Scene& scene, double cells) {
  const Vec2 size = scene.domain.size;
  set_cell_size(scene,
                std::max(std::sqrt(size.x * size.y / cells), std::max(size.x, size.y) / cells));
}

} // namespace eddyline
