// A run's figures, as a report and a study both give them.
#pragma once

#include "app/cli/json.hpp"
#include "sim/fields/paths.hpp"
#include "sim/run/warnings.hpp"

namespace eddyline {

/// Adds `bodies`, `probes`, `lines`, `totals`, `average_from` and `settled`.
void add_measurements(Json& json, const Monitor& monitor);
/// One array for each quantity along a path.
Json to_json(const Scene& scene, const std::vector<PathSample>& samples, bool surface);
std::string describe(const SolveReport& solve);

/// A list of objects with `kind`, `subject` and `text`, and back.
Json details_of(const std::vector<Warning>& warnings);
std::vector<Warning> warnings_from(const Json& details);

} // namespace eddyline
