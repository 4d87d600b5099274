#include "sim/run/batch.hpp"

#include "sim/device/cpu/threads.hpp"
#include "sim/run/capacity.hpp"
#include "sim/system/clock.hpp"

#include <bit>
#include <numeric>

namespace eddyline {

int lanes_for(const Device& device, const Scene& scene, std::size_t count) {
  // The cells that keep a GPU busy, and those that keep one thread of a CPU busy.
  constexpr double kOfGpu = 1 << 20, kOfThread = 1 << 16;
  constexpr int kMostOnGpu = 16;
  const bool on_gpu = device.kind() == DeviceKind::cuda;
  // A lane on a GPU mostly waits, so two can share a core.
  const int threads = on_gpu ? std::min(2 * cpu::thread_count(), kMostOnGpu) : cpu::thread_count();
  const double lanes =
      std::min({double(count), double(threads), double(device.room()) / 2 / bytes_needed(scene)});
  const double updates = updates_per_step(lay_out_levels(scene));
  const bool gains = on_gpu ? 2 * updates < kOfGpu : updates < kOfThread * lanes;
  return gains ? std::max(static_cast<int>(lanes), 1) : 1;
}

void in_lanes(const Device& device, int lanes, std::size_t count,
              const std::function<void(std::size_t)>& work) {
  if (lanes > 1) {
    cpu::for_each_task(static_cast<int>(count), lanes, [&](int i) {
      device.adopt_thread();
      work(i);
    });
    return;
  }
  device.adopt_thread();
  for (std::size_t i = 0; i < count; ++i) { // Each may then use all the threads.
    work(i);
  }
}

Slices::Slices(double updates)
    : steps_(std::int64_t(std::bit_floor(
          static_cast<std::uint64_t>(std::max(2e7 / updates, double{kWholePasses}))))) {}

void Slices::run(const Device& device, int lanes, std::size_t count, const Work& work,
                 const Watch& watch) {
  constexpr double kSeconds = 0.1;
  std::vector<double> shares(count);
  for (;;) {
    const Clock::time_point start = Clock::now();
    in_lanes(device, lanes, count,
             [&](std::size_t i) { shares[i] = shares[i] < 1 ? work(i, steps_) : 1; });
    if (std::ranges::min(shares) >= 1) {
      return;
    }
    if (const double taken = seconds_since(start); taken < kSeconds / 2) {
      steps_ *= 2;
    } else if (taken > 2 * kSeconds) {
      steps_ = std::max<std::int64_t>(steps_ / 2, kWholePasses);
    }
    if (watch && !watch(std::reduce(shares.begin(), shares.end()) / double(count))) {
      return;
    }
  }
}

} // namespace eddyline
