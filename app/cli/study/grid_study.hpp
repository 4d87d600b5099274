// Grid convergence: runs the same scene on three grids, and estimates the error from the trend.
#pragma once

#include "app/cli/study/cases.hpp"

namespace eddyline {

inline constexpr std::size_t kStudiedGrids = 3;

struct Extrapolation {
  std::optional<double> order; ///< None unless the values converge monotonically.
  double value;                ///< At zero cell size or, with no order, on the finest grid.
  double uncertainty;          ///< The uncertainty of the finest grid's value.
};

/// Richardson's extrapolation, with Roache's grid convergence index as in Celik and others (2008).
/// Both arrays run from the coarsest grid to the finest.
Extrapolation extrapolate(const std::array<double, 3>& columns,
                          const std::array<double, 3>& values);

/// Three grids, with about 2/3, 1 and 3/2 times the scene's number of cells along each side. Throws
/// InputError if the scene has nothing to measure.
std::vector<Case> grid_cases(const Scene& scene);

/// For each of `bodies` and `probes`, by name and figure: `values`, `order`, `extrapolated` and
/// `uncertainty`. Empty if a case failed.
Json compare_grids(const std::vector<Json>& results);

/// The comparison as rows of text: the figure, its three values, the order, and the result.
std::vector<std::array<std::string, 6>> grid_table(const Json& comparison);

} // namespace eddyline
