// Is the grid fine enough? The same scene on three grids, and what their trend says.
#pragma once

#include "app/cli/study/cases.hpp"

namespace eddyline {

inline constexpr std::size_t kStudiedGrids = 3;

struct Extrapolation {
  std::optional<double> order; ///< None unless the values move steadily one way, by less each time.
  double value;                ///< On an endlessly fine grid or, with no order, on the finest.
  double uncertainty;          ///< Of the finest grid's value.
};

/// Richardson's extrapolation, with Roache's grid convergence index as in Celik and others (2008).
/// Both arrays run from the coarsest grid to the finest.
Extrapolation extrapolate(const std::array<double, 3>& columns,
                          const std::array<double, 3>& values);

/// The scene's own grid, between one with about two thirds of its cells each way and one with half
/// as many again. Throws InputError if it has nothing to measure.
std::vector<Case> grid_cases(const Scene& scene);

/// For each of `bodies` and `probes`, by name and figure: `values`, `order`, `extrapolated` and
/// `uncertainty`. Empty if a case failed.
Json compare_grids(const std::vector<Json>& results);

/// The same as rows of text: the figure, its three values, the order, and the result.
std::vector<std::array<std::string, 6>> grid_table(const Json& comparison);

} // namespace eddyline
