#include "sim/run/choices/grid_choice.hpp"

#include "sim/bodies/mouths.hpp"
#include "sim/run/choices/numerics.hpp"
#include "sim/run/choices/scalar_layers.hpp"
#include "sim/scene/driving.hpp"
#include "sim/scene/moving.hpp"
#include "sim/scene/resolution.hpp"
#include "sim/scene/two_fluids.hpp"

#include <numeric>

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

/// The cell sizes, in metres, that should keep the error to about 1 %.
struct WantedCells {
  double everywhere;
  std::vector<double> by_body; ///< Infinite for a body that needs no cells of its own.

  [[nodiscard]] double finest() const {
    return std::accumulate(by_body.begin(), by_body.end(), everywhere,
                           [](double a, double b) { return std::min(a, b); });
  }
};

WantedCells cells_for_flow(const Scene& scene, const Passage& passage) {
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
  const double for_reference = scene.reference.length_given && scene.reference.length < across / 2
                                   ? resolving(scene.reference.length)
                                   : Box::kFar;
  std::vector<double> by_body(scene.bodies.size(), Box::kFar);
  // At a wall, a flow that swings has a layer of its own (Stokes).
  const Timing timing = timing_of(scene);
  const double for_swings = timing.period && passage.walled
                                ? std::sqrt(2 * scene.viscosity() / timing.rate) / 5
                                : Box::kFar;
  size = std::min(size, scene.bodies.empty() || is_internal(scene) ? for_swings : Box::kFar);
  if (is_parallel(scene)) {
    // An inlet disturbs the pressure by a share of the dynamic pressure that falls with the square
    // of the cell size. In a short duct with a fast flow, that is much of the whole pressure drop.
    if (passage.walled && stream_inlet(scene) >= 0) {
      const double aspect = (runs_along_y(scene) ? domain.y : domain.x) / across;
      size = std::min(size, across / kCellsAcross /
                                std::min(layers(across) / std::sqrt(7.5 * aspect), 4.0));
    }
    return {std::min(size, for_reference), by_body};
  }
  // Wakes and eddies away from any wall.
  size = std::min({size, across / 32,
                   std::max(across / (8 * layers(across)),
                            std::sqrt(domain.x * domain.y / kMostForOpenFluid))});
  if (passage.walled) {
    size = std::min(size, resolving(passage.gap > 0 ? passage.gap : passage.width));
  }
  const Vec2 periods = periods_of(scene);
  for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
    const Body& body = scene.bodies[i];
    const Outline outline = outline_of(body);
    const Box box = bounds_of(outline);
    const double extent = std::max(box.size().x, box.size().y);
    const bool inside = box.overlaps({{}, domain}) || periods != Vec2{};
    // A body that spans the domain is a wall. The passage has accounted for it.
    if (inside && extent > 0 && box.size().x < domain.x && box.size().y < domain.y &&
        !body.inverted && !is_eraser(body)) {
      by_body[i] =
          std::min(for_reference,
                   resolving(extent) / (is_porous(body) ? 1 : difficulty_of(outline, extent)));
      by_body[i] = std::min(by_body[i], for_swings);
      // Nothing holds the wake of a body in open air, so its shedding needs more cells.
      if (scene.in_open_air() && !is_porous(body)) {
        by_body[i] =
            std::min(by_body[i], extent / std::min(4.8 * layers(extent), 2 * kCellsAcross));
      }
    }
  }
  for (int port = kSides; port < port_count(scene); ++port) {
    const Edge& rule = rule_of(scene, port);
    const double span = span_of(scene, port);
    const auto body = std::ranges::find(scene.bodies, rule.site.body, &Body::name);
    double& cell = body != scene.bodies.end() && by_body[body - scene.bodies.begin()] < Box::kFar
                       ? by_body[body - scene.bodies.begin()]
                       : size;
    if (span > 0 && rule.type != EdgeType::slip) {
      // A wall's layer starts at the opening's end. A jet into a wide stream needs fewer cells.
      const double share = rule.type == EdgeType::wall ? 0.5 : (is_internal(scene) ? 1 : 2);
      cell = std::min(cell, share * resolving(span));
    }
  }
  const bool any_body = std::ranges::any_of(by_body, [](double cell) { return cell < Box::kFar; });
  return {any_body ? size : std::min(size, for_reference), by_body};
}

/// A surface is three cells thick, so its errors fall more slowly than those of one fluid.
double cell_for_fluids(const Scene& scene, const Passage& passage) {
  constexpr double kAcrossRegion = 64, kAcrossOpening = 16;
  const double splashes = falling_speed(scene, scene.reference.length) * scene.reference.length >
                                  1000 * fluids_of(scene).heavy().viscosity
                              ? 2
                              : 1;
  const bool pipes = is_internal(scene) && passage.gap > 0;
  double cell = pipes ? passage.gap / kCellsAcross
                      : std::min(scene.domain.size.x, scene.domain.size.y) / (96 * splashes);
  for (const Region& region : scene.regions) {
    if (const Vec2 size = bounds_in_domain(scene, region).size();
        size.x * size.y > 0 && !std::holds_alternative<Stroke>(region.shape)) {
      // In a pipe, a region only stands for what the inlets go on to bring.
      const double by_area = pipes ? cell : std::sqrt(size.x * size.y) / (kAcrossRegion * splashes);
      cell = std::min({cell, by_area, std::min(size.x, size.y) / kCellsAcross});
    }
  }
  for (int port = kSides; port < port_count(scene); ++port) {
    cell = span_of(scene, port) > 0 ? std::min(cell, span_of(scene, port) / kAcrossOpening) : cell;
  }
  return passage.gap > 0 ? std::min(cell, passage.gap / kAcrossOpening) : cell;
}

WantedCells wanted_cells(const Scene& scene, const Passage& passage) {
  if (scene.second_fluid) {
    return {cell_for_fluids(scene, passage), std::vector<double>(scene.bodies.size(), Box::kFar)};
  }
  WantedCells wanted = cells_for_flow(scene, passage);
  // No affordable grid resolves a real dye in a fast flow. So it gets at most three times finer
  // cells.
  wanted.everywhere =
      std::clamp(mixing_layer(scene, passage) / 4, wanted.everywhere / 3, wanted.everywhere);
  wanted.everywhere = std::min(wanted.everywhere, cell_for_heated_walls(scene, passage));
  for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
    double& cell = wanted.by_body[i] < Box::kFar ? wanted.by_body[i] : wanted.everywhere;
    cell = std::min(cell, cell_for_heat(scene, passage, scene.bodies[i]));
  }
  return wanted;
}

/// The cells of the finer levels.
double finer_cells(const Scene& scene) {
  double cells = 0;
  for (const LevelLayout& level : lay_out_levels(scene)) {
    cells += level.depth > 0 ? level.cells() : 0;
  }
  return cells;
}

/// Gives each body that leaves `refine` out the levels that it wants, up to `most`.
void refine_bodies(Scene& scene, const WantedCells& wanted, int most) {
  constexpr double kTolerated = 1.2;
  for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
    if (Body& body = scene.bodies[i]; !body.refine || body.refine_chosen) {
      const double levels =
          std::ceil(std::log2(scene.cell_size() / (kTolerated * wanted.by_body[i])));
      body.refine_chosen = levels > 0 && most > 0;
      body.refine =
          body.refine_chosen ? std::optional(int(std::min(levels, double(most)))) : std::nullopt;
    }
  }
}

void refine_within_budget(Scene& scene, const WantedCells& wanted, CellBudget budget) {
  int most = kMostRefinement;
  while (most > 0 && std::max(scene.domain.nx, scene.domain.ny) > kMostCellsPerSide >> most) {
    --most;
  }
  for (refine_bodies(scene, wanted, most); most > 0 && finer_cells(scene) > budget.most;) {
    most = std::min(most, most_refinement(scene)) - 1;
    refine_bodies(scene, wanted, most);
  }
}

/// A body or a box that reaches the border is left out, since no grid can refine all of it.
bool is_refined_as_asked(const Scene& scene) {
  const Layout layout = lay_out_levels(scene);
  const auto has_its_levels = [&](const Refinement& box) {
    const Box inside{scene.domain.size * 0.02, scene.domain.size * 0.98};
    return depth_over(layout, scene, {box.from, box.to}) >= box.levels ||
           finer_cells(scene) > kCpuBudget.most || !inside.overlaps({box.from, box.from}) ||
           !inside.overlaps({box.to, box.to});
  };
  return std::ranges::all_of(scene.refinements, has_its_levels) &&
         std::ranges::all_of(scene.bodies, [&](const Body& body) {
           const auto reaches = [&](int side) { return reaches_border(scene, body, side); };
           return !body.refine_chosen ||
                  depth_over(layout, scene, bounds_of(body)) >= body.refine ||
                  std::ranges::any_of(std::array{kLeft, kRight, kBottom, kTop}, reaches);
         });
}

/// A hole is a row of whole cells, and its flow follows its width. So this makes the cells a little
/// smaller, until they give each hole its width.
void fit_holes(Scene& scene, CellBudget budget) {
  constexpr double kCloseFit = 0.005;
  constexpr int kTrials = 100;
  const std::vector<Stretch> holes = holes_of(scene);
  const auto misfit = [&] {
    const double cell = scene.cell_size();
    double worst = 0;
    for (const auto [from, to] : holes) {
      const double cells = std::ceil((to / cell) - 0.5) - std::ceil((from / cell) - 0.5);
      worst = std::max(worst, std::abs((cells * cell / (to - from)) - 1));
    }
    return worst;
  };
  const double smallest = 0.75 * scene.cell_size();
  Scene::Domain best = scene.domain;
  double least = misfit();
  for (int trial = 0; trial < kTrials && least > kCloseFit; ++trial) {
    set_cell_size(scene, 0.999 * scene.cell_size());
    if (scene.cell_size() < smallest || double(scene.domain.nx) * scene.domain.ny > budget.most) {
      break;
    }
    if (misfit() < least - 1e-6) {
      least = misfit();
      best = scene.domain;
    }
  }
  scene.domain = best;
}

void set_cells_within(Scene& scene, double size, CellBudget budget) {
  const double cells = scene.domain.size.x * scene.domain.size.y / (size * size);
  if (cells >= budget.least && cells <= budget.most) {
    set_cell_size(scene, size);
  } else {
    set_cell_count(scene, cells < budget.least ? budget.least : budget.most);
  }
  fit_holes(scene, budget);
}

} // namespace

double coarseness(const Scene& scene, const Passage& passage) {
  const WantedCells wanted = wanted_cells(scene, passage);
  // Between the boxes round refined bodies, only the older part of the wake is left.
  double worst = scene.cell_size() / wanted.everywhere / (most_refinement(scene) > 0 ? 2 : 1);
  for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
    worst = std::max(worst, std::ldexp(scene.cell_size(), -scene.bodies[i].refine.value_or(0)) /
                                wanted.by_body[i]);
  }
  return worst;
}

void choose_grid(Scene& scene, CellBudget budget) {
  // Up to this many cells, levels would save too little to be worth their seams.
  constexpr double kUniformCells = 1 << 18;
  if (!scene.domain.automatic) {
    return;
  }
  if (scene.second_fluid) { // A cell costs several times as much.
    budget = {budget.least / 4, budget.most / 4};
  }
  const WantedCells wanted = wanted_cells(scene, survey_passage(scene));
  const auto cells_of = [&](double size) {
    return scene.domain.size.x * scene.domain.size.y / (size * size);
  };
  double largest = 1.5 * wanted.everywhere;
  for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
    if (const Body& body = scene.bodies[i]; body.refine && !body.refine_chosen) {
      largest = std::min(largest, std::ldexp(wanted.by_body[i], *body.refine));
    }
  }
  double size = wanted.finest();
  while (cells_of(size) > std::min(kUniformCells, budget.most) && 2 * size <= largest) {
    size *= 2;
  }
  // A finer level keeps some cells away from a far side. Smaller cells let it come nearer.
  for (;; size /= 2) {
    set_cells_within(scene, size, budget);
    refine_within_budget(scene, wanted, budget);
    if (is_refined_as_asked(scene) || cells_of(size) >= budget.most) {
      break;
    }
  }
  // If the boxes cannot be had, or would fill the domain, one uniform grid is better.
  const double uniform = std::min(cells_of(wanted.finest()), budget.most);
  const auto refined = [](const Body& body) { return body.refine.value_or(0) > 0; };
  const auto given = [&](const Body& body) { return refined(body) && !body.refine_chosen; };
  const bool hinders_motion =
      has_moving_bodies(scene) && (any_body_roams(scene) || !level_of_motion(scene));
  if (std::ranges::none_of(scene.bodies, refined) || hinders_motion ||
      (uniform < budget.most && 2 * finer_cells(scene) > uniform &&
       std::ranges::none_of(scene.bodies, given))) {
    refine_bodies(scene, wanted, 0);
    set_cells_within(scene,
                     scene.refinements.empty() ? wanted.finest() : std::min(size, wanted.finest()),
                     budget);
  }
}

void refine_within(Scene& scene, CellBudget budget) {
  if (scene.domain.automatic && budget.most > kCpuBudget.most &&
      coarseness(scene, survey_passage(scene)) > 1.01) {
    Scene finer = scene;
    choose_grid(finer, budget);
    if (finest_cell_size(finer) <= finest_cell_size(scene) && finer.domain.nx >= scene.domain.nx) {
      scene = std::move(finer);
    }
  }
}

void adopt_grid(Scene& scene, const Scene& other) {
  scene.domain.nx = other.domain.nx;
  scene.domain.ny = other.domain.ny;
  for (std::size_t i = 0; i < std::min(scene.bodies.size(), other.bodies.size()); ++i) {
    if (Body& body = scene.bodies[i]; !body.refine || body.refine_chosen) {
      body.refine = other.bodies[i].refine;
      body.refine_chosen = body.refine.has_value();
    }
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
