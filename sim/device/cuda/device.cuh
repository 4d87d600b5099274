#pragma once

#include "sim/device/buffer.hpp"
#include "sim/device/cuda/check.hpp"
#include "sim/device/cuda/early_start.cuh"
#include "sim/device/cuda/held_launches.hpp"
#include "sim/device/cuda/side_stream.hpp"
#include "sim/device/loops.hpp"

#include <deque>
#include <optional>

namespace eddyline {
namespace cuda {

inline constexpr int kBlock = 256;
inline constexpr unsigned kWholeWarp = 0xffffffffU;

/// A thread block's barrier, for warps that reach it from different places in the code.
__device__ __forceinline__ void meet() { __barrier_sync(0); }

/// How many thread blocks of an operation must fit a multiprocessor. More would spill registers.
template <class Op> constexpr int kLeastBlocks = 2;
/// The threads in a block of `for_each`. The registers are shared out as for kBlock in any case.
template <class Op> constexpr int kThreadsOf = kBlock;

/// Thread blocks are numbered along x alone, because a launch's y stops at 65,535.
template <class Op>
__global__ void __launch_bounds__(kBlock, kLeastBlocks<Op>)
    for_each_kernel(int nx, int blocks_x, int first_row, const __grid_constant__ Op op) {
  begin_kernel();
  const int x = (blockIdx.x % blocks_x * blockDim.x) + threadIdx.x;
  if (x < nx) {
    op(x, first_row + static_cast<int>(blockIdx.x / blocks_x));
  }
}

class HaloExchange;
class Reducer;

} // namespace cuda

/// Its queue is a CUDA stream of its own, so the work of two devices can run side by side.
class CudaDevice final : public Device {
public:
  static constexpr bool kIsHost = false;
  using HaloExchange = cuda::HaloExchange;
  using Reducer = cuda::Reducer;

  CudaDevice(std::string name, const Communicator& communicator, int sharers, int lanes);
  ~CudaDevice() override { cudaStreamDestroy(stream_); }

  [[nodiscard]] AnyDevice concrete() const override { return this; }
  [[nodiscard]] DeviceKind kind() const override { return DeviceKind::cuda; }
  [[nodiscard]] std::string name() const override { return name_; }
  [[nodiscard]] std::size_t free_bytes() const override;
  [[nodiscard]] std::shared_ptr<Device> sibling(int lanes) const override;
  [[nodiscard]] int ordinal() const override { return ordinal_; }
  void adopt_thread() const override { cuda::check(cudaSetDevice(ordinal_), "choosing the GPU"); }
  [[nodiscard]] void* allocate(std::size_t bytes) const override;
  void release(void* data) const override;
  void clear(void* data, std::size_t bytes) const override;
  void queue_copy(void* to, const void* from, std::size_t bytes) const override;
  void copy_runs(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                 std::size_t run_bytes, std::size_t runs) const override;
  void finish() const override;
  void side_by_side(const std::function<void()>& aside,
                    const std::function<void()>& main) const override;
  [[nodiscard]] bool starts_early() const override { return starts_early_; }
  void begin_phase(const char* name) const override;
  void end_phase() const override;

  /// It has all the work that was queued so far.
  [[nodiscard]] cudaStream_t stream() const {
    if (held_) {
      held_->send();
    }
    return stream_;
  }

  /// With several, the queues together fill the card, so none should spread its own work out.
  [[nodiscard]] int lanes() const { return lanes_; }

  /// The shared memory of one multiprocessor that kernels may use.
  [[nodiscard]] int shared_bytes() const { return shared_bytes_; }

  /// The kernel must call `begin_kernel` before it touches what earlier kernels use.
  template <class... Parameters, class... Arguments>
  void launch(void (*kernel)(Parameters...), const cuda::LaunchShape& shape,
              const Arguments&... arguments) const {
    if (!shape.joins && (shape.stream == nullptr || shape.stream == stream_)) {
      last_wait_ = ++waits_;
    }
    if (held_ && shape.stream == nullptr) {
      held_->add(kernel, shape, arguments...);
      return;
    }
    cudaLaunchAttribute early{};
    early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    early.val.programmaticStreamSerializationAllowed = 1;
    const cudaLaunchConfig_t config{dim3(shape.blocks),
                                    dim3(shape.threads),
                                    std::size_t(shape.shared_bytes),
                                    shape.stream != nullptr ? shape.stream : stream_,
                                    &early,
                                    starts_early_ ? 1U : 0U};
    cuda::check(cudaLaunchKernelEx(&config, kernel, arguments...), "starting a kernel");
  }
  /// Numbers the last point at which the present stream waits for all of its earlier work.
  [[nodiscard]] std::int64_t last_wait() const { return last_wait_; }

  /// Keeps a kernel's thread blocks within `shared_bytes`, if that is less than the card has.
  template <class Kernel> void limit_shared_memory(Kernel* kernel) const {
    const int percent =
        100 * shared_bytes_ / cuda::attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor);
    cuda::check(cudaFuncSetAttribute(kernel, cudaFuncAttributePreferredSharedMemoryCarveout,
                                     percent < 100 ? percent : cudaSharedmemCarveoutDefault),
                "limiting shared memory");
  }

  /// How many cell updates one launch may hold. A GPU that also drives a desktop is reset if a
  /// kernel runs for long. This keeps each kernel under about 30 ms on the slowest supported card.
  [[nodiscard]] std::int64_t updates_per_launch(std::size_t real_bytes) const {
    return real_bytes == sizeof(float) ? fp32_updates_ : fp32_updates_ / fp64_cost_;
  }

  /// Calls `op(x, y)` for each point of a rectangle, in any order. A profiler shows the name.
  template <class Op> void for_each(const char* name, int nx, int ny, const Op& op) const {
    if (nx == 0) {
      return;
    }
    const Phase phase(*this, name);
    const int threads = std::min(cuda::kThreadsOf<Op>, divide_up(nx, 32) * 32);
    const int blocks_x = divide_up(nx, threads);
    const auto band = static_cast<int>(std::clamp<std::int64_t>(
        updates_per_launch(sizeof(double)) / 2 / (blocks_x * threads), 1, 1 << 24));
    for (int y = 0; y < ny; y += band) {
      launch(cuda::for_each_kernel<Op>, {blocks_x * std::min(band, ny - y), threads}, nx, blocks_x,
             y, op);
    }
  }

private:
  std::string name_;
  int lanes_, ordinal_ = 0;
  int shared_bytes_;
  bool starts_early_;
  std::int64_t fp32_updates_;
  int fp64_cost_ = cuda::attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio);
  mutable cudaStream_t stream_ = nullptr;             ///< The one that takes new work.
  mutable std::deque<cuda::SideStream> side_streams_; ///< One for each depth of `side_by_side`.
  mutable std::size_t busy_side_streams_ = 0;
  mutable std::optional<cuda::HeldLaunches> held_; ///< Only with several lanes.
  mutable std::int64_t waits_ = 0, last_wait_ = 0;
};

} // namespace eddyline
