// What `run` prints at its end.
#pragma once

#include "app/commands/json.hpp"
#include "sim/measure/monitor.hpp"

namespace eddyline {

struct RunResult {
  std::string status;
  double mlups = 0;
  std::vector<std::string> warnings;
  std::size_t lattice_bytes = 0, poisson_bytes = 0; ///< Over all ranks.
};

/// With `surfaces`, each body also has its pressure coefficient along its outline.
void print_json_report(const Monitor& monitor, const RunResult& result, bool surfaces);
void print_text_report(const Monitor& monitor, const RunResult& result);

/// Adds `bodies`, `probes`, `lines`, `totals`, `average_from` and `settled`.
void add_measurements(Json& json, const Monitor& monitor);
std::string describe(const SolveReport& solve);

} // namespace eddyline
