#pragma once

#include "app/results/report.hpp"

namespace eddyline {

/// Prints a run's results as text.
void print_summary(const Monitor& monitor, const RunResult& result);

} // namespace eddyline
