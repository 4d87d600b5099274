// What `run` prints at its end.
#pragma once

#include "app/cli/measurements.hpp"

namespace eddyline {

struct RunResult {
  std::string status;
  double mlups = 0;
  std::vector<Warning> warnings;
  std::vector<std::string> errors{}; ///< A blow-up, an unconverged solve, and failed writes.
  std::size_t lattice_bytes = 0, poisson_bytes = 0; ///< Over all ranks.
};

/// With `surfaces`, each body also has its pressure coefficient along its outline.
void print_json_report(const Monitor& monitor, const RunResult& result, bool surfaces);
void print_text_report(const Monitor& monitor, const RunResult& result);

} // namespace eddyline
