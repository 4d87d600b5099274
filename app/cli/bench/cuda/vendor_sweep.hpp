#pragma once

#include "sim/device/device.hpp"

namespace eddyline::cuda {

/// Empty where cuSPARSE is not installed.
Workload make_cusparse_sweep_workload(const CsrMatrix& matrix);

} // namespace eddyline::cuda
