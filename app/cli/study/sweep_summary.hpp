#pragma once

#include "app/cli/study/sweep.hpp"

namespace eddyline {

/// Prints the means of its finished cases, as tables for the terminal.
void print_sweep(const ParameterSweep& sweep);

} // namespace eddyline
