#include "app/cli/bench/device_sum.hpp"
#include "sim/device/cuda/reducer.cuh"
#include "sim/fields/device_tracers.hpp"

#include <cub/device/device_reduce.cuh>
#include <thrust/execution_policy.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/sort.h>

namespace eddyline::bench {

Workload sum_workload_on(const CudaDevice& device, std::span<const float> values) {
  return make_sum_workload(device, values);
}

Workload vendor_sum_on(const CudaDevice& device, std::span<const float> values) {
  const auto data = std::make_shared<Buffer<float>>(device, values);
  const auto sum = std::make_shared<Buffer<float>>(device, 1);
  const auto scratch = std::make_shared<Buffer<std::byte>>(device);
  // Without scratch memory, CUB only works out how much it needs.
  const auto run = [=, &device] {
    const Phase phase(device, "CUB's sum");
    std::size_t bytes = scratch->bytes();
    cuda::check(cub::DeviceReduce::Sum(scratch->data(), bytes, data->data(), sum->data(),
                                       data->size(), device.stream()),
                "summing with CUB");
    return bytes;
  };
  scratch->reserve(run());
  return [run, sum] {
    run();
    return double(sum->download(1)[0]);
  };
}

Workload vendor_reorder_on(const CudaDevice& device, const Grid& grid, Tracers& unsorted) {
  const auto count = static_cast<int>(unsorted.state()[0].size() / sizeof(float));
  return [&, count, keys = std::make_shared<Buffer<std::uint32_t>>(device, count)] {
    const Phase phase(device, "Thrust's sort");
    const std::vector<std::span<std::byte>> state = unsorted.state();
    const auto floats = [&](int i) { return reinterpret_cast<float*>(state[i].data()); };
    const auto ints = [&](int i) { return reinterpret_cast<int*>(state[i].data()); };
    const TracerArrays all{floats(0), floats(1), floats(2), ints(3), ints(4)};
    for_each_index(device, "tracers' keys", count,
                   tracers::MakeKeys::of(grid, all, keys->data(), nullptr, nullptr));
    thrust::sort_by_key(thrust::cuda::par.on(device.stream()), keys->data(), keys->data() + count,
                        thrust::make_zip_iterator(all.x, all.y, all.age, all.source, all.identity));
    return 0.0;
  };
}

} // namespace eddyline::bench
