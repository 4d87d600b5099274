#include "sim/run/choices/grid_choice.hpp"

#include "sim/run/choices/numerics.hpp"
#include "sim/scene/driving.hpp"
#include "sim/scene/outline.hpp"
#include "sim/scene/resolution.hpp"

namespace eddyline {
namespace {

/// Across a smooth profile, or round a smooth body, the error is a few times 1 / cells^2.
constexpr double kCellsAcross = 24;

/// How many more cells than a circle a shape needs along its length, for its corners and thinness.
double difficulty_of(const Outline& outline, double size) {
  double area = 0;
  for (const Ring& ring : outline.rings) {
    area = std::max(area, std::abs(area_of(ring)));
  }
  const double thickness =
      outline.rings.empty() ? 2 * outline.capsules.front().radius : area / size;
  const double slenderness = std::pow(std::clamp(size / thickness, 1.0, 8.0), 0.35);
  return outline.rings.empty() ? slenderness : std::max(slenderness, 1.5);
}

} // namespace

double wanted_cell_size(const Scene& scene, const Passage& passage) {
  constexpr double kMostForOpenFluid = 1 << 17;
  const Vec2 domain = scene.domain.size;
  const double mean_speed = ever_moves(scene) ? expected_speed(scene, passage) / passage.peak : 0;
  // A boundary layer is about L / sqrt(Re) thick.
  const auto layers = [&](double length) {
    return std::sqrt(mean_speed * length / scene.viscosity());
  };
  const auto resolving = [&](double length) {
    return length / std::max(kCellsAcross, 1.9 * layers(length));
  };

  const double across = std::min(passage.width, runs_along_y(scene) ? domain.x : domain.y);
  double size = across / kCellsAcross;
  if (scene.reference.length_given && scene.reference.length < across / 2) {
    size = std::min(size, resolving(scene.reference.length));
  }
  if (is_parallel(scene)) {
    // An inlet disturbs the pressure by a share of the dynamic pressure that falls with the square
    // of the cell size. In a short duct with a fast flow, that is much of the whole pressure drop.
    if (passage.walled && stream_inlet(scene) >= 0) {
      const double aspect = (runs_along_y(scene) ? domain.y : domain.x) / across;
      size = std::min(size, across / kCellsAcross /
                                std::min(layers(across) / std::sqrt(7.5 * aspect), 4.0));
    }
    return size;
  }
  // Wakes and eddies away from any wall.
  size = std::min({size, across / 32,
                   std::max(across / (8 * layers(across)),
                            std::sqrt(domain.x * domain.y / kMostForOpenFluid))});
  if (passage.walled) {
    size = std::min(size, resolving(passage.gap > 0 ? passage.gap : passage.width));
  }
  const Vec2 periods = periods_of(scene);
  for (const Body& body : scene.bodies) {
    const Outline outline = outline_of(body.shape);
    const Box box = bounds_of(outline);
    const double extent = std::max(box.size().x, box.size().y);
    const bool inside = box.overlaps({{}, domain}) || periods != Vec2{};
    // A body that spans the domain is a wall. The passage has accounted for it.
    if (inside && extent > 0 && box.size().x < domain.x && box.size().y < domain.y &&
        !body.inverted && !is_eraser(body)) {
      size = std::min(size,
                      resolving(extent) / (is_porous(body) ? 1 : difficulty_of(outline, extent)));
    }
  }
  return size;
}

void choose_grid(Scene& scene, CellBudget budget) {
  if (!scene.domain.automatic) {
    return;
  }
  const double size = wanted_cell_size(scene, survey_passage(scene));
  const double cells = scene.domain.size.x * scene.domain.size.y / (size * size);
  if (cells >= budget.least && cells <= budget.most) {
    set_cell_size(scene, size);
  } else {
    set_cell_count(scene, cells < budget.least ? budget.least : budget.most);
  }
}

void refine_within(Scene& scene, CellBudget budget) {
  const Scene::Domain before = scene.domain;
  if (budget.most > kCpuBudget.most && double(before.nx) * before.ny > 0.9 * kCpuBudget.most) {
    choose_grid(scene, budget);
    scene.domain = scene.domain.nx > before.nx ? scene.domain : before;
  }
}

SurveyEffort effort_for_grid(const Scene& scene) {
  const double cells = double(scene.domain.nx) * scene.domain.ny;
  return {std::min(SurveyEffort{}.first, cells), std::min(SurveyEffort{}.most, cells)};
}

void choose_precision(Scene& scene, const Passage& passage) {
  if (!scene.lattice.precision && needs_fp64(scene, passage)) {
    scene.lattice.precision = Precision::fp64;
  }
}

} // namespace eddyline
