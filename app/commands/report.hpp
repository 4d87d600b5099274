// What `run` prints at its end.
#pragma once

#include "sim/measure/monitor.hpp"

namespace eddyline {

struct RunResult {
  std::string status;
  double mlups = 0;
  std::vector<std::string> warnings;
};

/// With `surfaces`, each body also has its pressure coefficient along its outline.
void print_json_report(const Monitor& monitor, const RunResult& result, bool surfaces);
void print_text_report(const Monitor& monitor, const RunResult& result);

std::string describe(const SolveReport& solve);

} // namespace eddyline
