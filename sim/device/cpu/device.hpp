#pragma once

#include "sim/device/cpu/simd.hpp"
#include "sim/device/cpu/threads.hpp"
#include "sim/device/device.hpp"
#include "sim/device/loops.hpp"

namespace eddyline {
namespace cpu {

/// Below this many cells, waking the other threads costs more than it gains.
inline constexpr std::int64_t kThreadedCells = 8192;

inline int threads_for(int nx, int ny) {
  return std::int64_t{nx} * ny >= kThreadedCells && ny > 1 ? thread_count() : 1;
}

} // namespace cpu

/// It has no queue: each call does its work before it returns.
class CpuDevice : public Device {
public:
  static constexpr bool kIsHost = true;
  using Device::Device;

  [[nodiscard]] AnyDevice concrete() const final { return this; }
  [[nodiscard]] DeviceKind kind() const override { return DeviceKind::cpu; }
  [[nodiscard]] std::string name() const final;
  [[nodiscard]] std::size_t free_bytes() const override;
  [[nodiscard]] std::shared_ptr<Device> sibling(int /*lanes*/) const final { return open_cpu(); }
  [[nodiscard]] void* allocate(std::size_t bytes) const override;
  void release(void* data) const final;
  void clear(void* data, std::size_t bytes) const final;
  void queue_copy(void* to, const void* from, std::size_t bytes) const final;
  void copy_runs(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                 std::size_t run_bytes, std::size_t runs) const final;

  /// Calls `op(x, y)` for each point of a rectangle, in any order.
  template <class Op> void for_each(const char* /*name*/, int nx, int ny, const Op& op) const {
#pragma omp parallel num_threads(cpu::threads_for(nx* kCostOf<Op>, ny))
    {
      const cpu::FlushDenormals flush;
#pragma omp for schedule(static)
      for (int y = 0; y < ny; ++y) {
        cpu::with_fma([&] {
          for (int x = 0; x < nx; ++x) {
            op(x, y);
          }
        });
      }
    }
  }

  /// Exchanges parts of this device's memory with the neighbouring ranks.
  class HaloExchange {
  public:
    explicit HaloExchange(const Device& device) : communicator_(&device.communicator()) {}
    void start(std::span<const Transfer> transfers) const {
      communicator_->start_exchange(transfers);
    }
    void finish() const { communicator_->finish_exchange(); }

  private:
    const Communicator* communicator_;
  };

  struct Reducer {
    explicit Reducer(const Device& /*device*/) {}

    /// Calls `op(total, x, y)` for each point. The order of the sums depends on the size alone.
    template <class Total, class Op>
    Total reduce(const char* /*name*/, int nx, int ny, const Op& op) {
      std::vector<Total> rows(std::max(ny, 1));
#pragma omp parallel for schedule(static) num_threads(cpu::threads_for(nx, ny))
      for (int y = 0; y < ny; ++y) {
        cpu::with_fma([&] {
          Total total;
          for (int x = 0; x < nx; ++x) {
            op(total, x, y);
          }
          rows[y] = total;
        });
      }
      for (int gap = 1; gap < ny; gap *= 2) {
        for (int y = 0; y + gap < ny; y += 2 * gap) {
          rows[y].merge(rows[y + gap]);
        }
      }
      return rows[0];
    }
    /// The same, with the result behind a function, as a GPU gives it.
    template <class Total, class Op> auto start(const char* name, int nx, int ny, const Op& op) {
      return [total = reduce<Total>(name, nx, ny, op)] { return total; };
    }
  };
};

} // namespace eddyline
