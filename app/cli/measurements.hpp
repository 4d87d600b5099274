// A run's measurements, in the form that both reports and studies use.
#pragma once

#include "app/cli/json.hpp"
#include "sim/run/profiles.hpp"
#include "sim/run/warnings.hpp"

namespace eddyline {

/// Adds `bodies`, `probes`, `lines`, `totals`, `average_from` and `settled`.
void add_measurements(Json& json, const Monitor& monitor);
/// One array for each quantity along a path.
Json to_json(const Scene& scene, const std::vector<PathSample>& samples, bool surface);
std::string describe(const SolveReport& solve);

/// Converts warnings to and from a list of objects with `kind`, `subject` and `text`.
Json details_of(const std::vector<Warning>& warnings);
std::vector<Warning> warnings_from(const Json& details);

} // namespace eddyline
