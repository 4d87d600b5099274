#pragma once

#include "sim/core/interface.hpp"
#include "sim/core/names.hpp"
#include "sim/system/communicator.hpp"

#include <functional>

#include <variant>

namespace eddyline {

enum class DeviceKind : std::uint8_t { automatic, cuda, cpu };
template <> inline constexpr auto kNames<DeviceKind> = words("auto", "cuda", "cpu");

class CpuDevice;
class CudaDevice;
#if EDDYLINE_CUDA
using AnyDevice = std::variant<const CpuDevice*, const CudaDevice*>;
#else
using AnyDevice = std::variant<const CpuDevice*>;
#endif

/// The processor of one rank, with its memory and one queue of work. Work is done in the order in
/// which it is queued. A device must outlive everything that is made on it.
///
/// CpuDevice and CudaDevice also offer `for_each`, a `Reducer` and a `HaloExchange`. Kernels are
/// written once, as templates over these two types.
class Device : public Interface {
public:
  Device(const Communicator& communicator, int sharers)
      : communicator_(&communicator), sharers_(sharers) {}

  [[nodiscard]] const Communicator& communicator() const { return *communicator_; }
  /// The number of ranks that use this processor's memory, this one included.
  [[nodiscard]] int sharers() const { return sharers_; }
  /// The free bytes of all ranks together, if each must hold an equal share of a grid.
  [[nodiscard]] std::size_t room() const {
    return std::ranges::min(communicator_->each(free_bytes() / sharers_)) * communicator_->size();
  }

  [[nodiscard]] virtual AnyDevice concrete() const = 0;
  [[nodiscard]] virtual DeviceKind kind() const = 0;
  [[nodiscard]] virtual std::string name() const = 0;
  [[nodiscard]] virtual std::size_t free_bytes() const = 0;

  /// Another queue on the same processor, for one of `lanes` threads that work at once.
  [[nodiscard]] virtual std::shared_ptr<Device> sibling(int lanes) const = 0;
  /// The GPU's number in CUDA, or -1.
  [[nodiscard]] virtual int ordinal() const { return -1; }
  /// Call it first on each thread that uses a device that another thread has opened.
  virtual void adopt_thread() const {}

  /// Returns memory that is filled with zeros. Throws std::bad_alloc.
  [[nodiscard]] virtual void* allocate(std::size_t bytes) const = 0;
  virtual void release(void* data) const = 0;
  virtual void clear(void* data, std::size_t bytes) const = 0;
  /// Each side may be in the host's memory or the device's. A source in the host's ordinary
  /// memory has been read on return.
  virtual void queue_copy(void* to, const void* from, std::size_t bytes) const = 0;
  /// The same, but the copy is complete on return, as it is for `copy_runs`.
  void copy(void* to, const void* from, std::size_t bytes) const {
    if (bytes > 0) {
      queue_copy(to, from, bytes);
      finish();
    }
  }
  virtual void copy_runs(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                         std::size_t run_bytes, std::size_t runs) const = 0;
  /// Waits until all queued work is done.
  virtual void finish() const {}

  /// Runs both, in any order. A GPU queues the work of `aside` so that it runs beside that of
  /// `main`.
  virtual void side_by_side(const std::function<void()>& aside,
                            const std::function<void()>& main) const {
    aside();
    main();
  }
  /// Whether work can run beside the work that was queued just before it, with no `side_by_side`.
  [[nodiscard]] virtual bool starts_early() const { return false; }
  // Use Phase instead of these two.
  virtual void begin_phase(const char* /*name*/) const {}
  virtual void end_phase() const {}

private:
  const Communicator* communicator_;
  int sharers_;
};

/// While it lives, a profiler shows the device's work under this name. On a GPU it is an NVTX
/// range.
class Phase : Interface {
public:
  Phase(const Device& device, const char* name) : device_(&device) { device.begin_phase(name); }
  ~Phase() override { device_->end_phase(); }

private:
  const Device* device_;
};

/// Calls `work` with the CpuDevice or the CudaDevice that `device` is.
template <class Work> auto with_concrete(const Device& device, const Work& work) {
  return std::visit([&](const auto* concrete) { return work(*concrete); }, device.concrete());
}

/// The ranks on one node share its cores equally, unless OMP_NUM_THREADS is set.
std::shared_ptr<Device> open_cpu(const Communicator& communicator = Communicator::alone());
/// Each rank takes a GPU by its number on the node. If any rank cannot use CUDA, all throw
/// InputError with the reason.
std::shared_ptr<Device> open_cuda(const Communicator& communicator = Communicator::alone());

} // namespace eddyline
