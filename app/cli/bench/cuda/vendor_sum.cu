#include "sim/device/cuda/device.cuh"
#include "app/cli/bench/cuda/vendor_sum.hpp"

#include <cub/device/device_reduce.cuh>

namespace eddyline::cuda {

Workload make_cub_sum_workload(std::span<const float> values) {
  struct Data {
    Buffer<Device, float> values, sum{1};
    Buffer<Device, std::byte> scratch;

    /// Without scratch memory, CUB only reports how much it needs.
    std::size_t run() {
      std::size_t bytes = scratch.bytes();
      check(cub::DeviceReduce::Sum(scratch.data(), bytes, values.data(), sum.data(), values.size()),
            "summing with CUB");
      return bytes;
    }
  };
  const auto data = std::make_shared<Data>();
  data->values.assign(values);
  data->scratch.reserve(data->run());
  return [data] {
    data->run();
    return double(data->sum.download(1)[0]);
  };
}

} // namespace eddyline::cuda
