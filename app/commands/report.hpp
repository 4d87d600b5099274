// What `run` prints at its end.
#pragma once

#include "sim/measure/monitor.hpp"

namespace eddyline {

struct RunResult {
  std::string status;
  double mlups = 0;
  std::vector<std::string> warnings;
};

void print_json_report(const Monitor& monitor, const RunResult& result);
void print_text_report(const Monitor& monitor, const RunResult& result);

} // namespace eddyline
