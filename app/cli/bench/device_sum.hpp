// The sum that `eddyline bench` times, on either device.
#pragma once

#include "app/cli/bench/workloads.hpp"
#include "sim/device/buffer.hpp"
#include "sim/device/loops.hpp"

namespace eddyline::bench {

struct AddFloats {
  struct alignas(16) Quad {
    std::array<float, 4> values;
  };
  /// A row is kLoads runs of kColumns quads, so that each thread has several loads in flight.
  static constexpr int kColumns = 1024, kLoads = 4;
  static constexpr std::size_t kRowFloats = std::size_t{4} * kLoads * kColumns;

  const Quad* quads;

  EDDY_INLINE void operator()(Sum& sum, int column, int row) const {
    std::array<Quad, kLoads> loaded{};
    EDDY_UNROLL
    for (int i = 0; i < kLoads; ++i) {
      loaded[i] = quads[(((std::ptrdiff_t{row} * kLoads) + i) * kColumns) + column];
    }
    EDDY_UNROLL
    for (int i = 0; i < kLoads; ++i) {
      const std::array<float, 4>& v = loaded[i].values;
      sum.value += (double(v[0]) + double(v[1])) + (double(v[2]) + double(v[3]));
    }
  }
};

template <class DeviceType>
Workload make_sum_workload(const DeviceType& device, std::span<const float> values) {
  // The last row is filled up with zeros.
  const std::size_t rows = (values.size() + AddFloats::kRowFloats - 1) / AddFloats::kRowFloats;
  const auto quads =
      std::make_shared<Buffer<AddFloats::Quad>>(device, rows * AddFloats::kRowFloats / 4);
  device.copy(quads->data(), values.data(), values.size_bytes());
  return [quads, rows, reducer = std::make_shared<typename DeviceType::Reducer>(device)] {
    return reducer
        ->template reduce<Sum>("sum", AddFloats::kColumns, static_cast<int>(rows),
                               AddFloats{quads->data()})
        .value;
  };
}

} // namespace eddyline::bench
