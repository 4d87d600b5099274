#include "app/cli/bench/device_sum.hpp"
#include "sim/device/cpu/device.hpp"

namespace eddyline::bench {

Workload sum_workload_on(const CpuDevice& device, std::span<const float> values) {
  return make_sum_workload(device, values);
}

Workload sum_workload(const Device& device, std::span<const float> values) {
  return with_concrete(device, [&](auto& on) { return sum_workload_on(on, values); });
}

} // namespace eddyline::bench
