// A run's results as JSON, for `run`, the studies and the library.
#pragma once

#include "app/results/json.hpp"
#include "sim/run/profiles.hpp"
#include "sim/run/warnings.hpp"

namespace eddyline {

/// Adds `bodies`, `groups`, `walls`, `probes`, `lines`, `totals`, `average_from` and `settled`.
void add_measurements(Json& json, const Monitor& monitor);

std::string describe(const SolveReport& solve);

/// The relative residual after each iteration.
Json residuals_of(const SolveReport& solve);
/// Null without an iteration.
Json factor_of(const SolveReport& solve);
/// These convert warnings to and from a list of objects with `kind`, `subject` and `text`.
Json details_of(const std::vector<Warning>& warnings);
std::vector<Warning> warnings_from(const Json& details);

struct RunResult {
  std::string status;
  double mlups = 0;
  std::vector<Warning> warnings;
  std::vector<std::string> errors{}; ///< A blow-up, an unconverged solve, and failed writes.
  std::size_t lattice_bytes = 0, poisson_bytes = 0; ///< Over all ranks.
};

/// With `surfaces`, each body also has its pressure coefficient along its outline.
Json report_of(const Monitor& monitor, const RunResult& result, bool surfaces);

} // namespace eddyline
