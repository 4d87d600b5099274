#pragma once

#include "sim/device/device.hpp"

namespace eddyline::cuda {

/// CUB's sum: the baseline that `eddyline bench` shows beside the project's own.
Workload make_cub_sum_workload(std::span<const float> values);

} // namespace eddyline::cuda
