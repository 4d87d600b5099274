// Chooses the grid for a scene that does not set one. docs/choices.md gives the rules.
#pragma once

#include "sim/run/choices/passage.hpp"

namespace eddyline {

/// How many times too large the cells are for an error of about 1 %, where they are worst.
double coarseness(const Scene& scene, const Passage& passage);

/// Numbers of cells.
struct CellBudget {
  double least, most;
};

inline constexpr CellBudget kCpuBudget{0, 1 << 19}, kGpuBudget{0, 1 << 23};

/// Chooses the cells, and the `refine` of each body that gives none. It does nothing unless the
/// scene's grid is automatic.
void choose_grid(Scene& scene, CellBudget budget);

/// Refines a grid that was chosen within `kCpuBudget`, if the scene needs a finer grid and `budget`
/// allows one.
void refine_within(Scene& scene, CellBudget budget);

/// Gives an automatic grid the cells and the refinement that were chosen for a like scene.
void adopt_grid(Scene& scene, const Scene& other);

/// The effort for a survey that needs no finer resolution than the scene's own grid.
SurveyEffort effort_for_grid(const Scene& scene);

/// Sets FP64 if the scene names no precision and needs it.
void choose_precision(Scene& scene, const Passage& passage);

} // namespace eddyline
