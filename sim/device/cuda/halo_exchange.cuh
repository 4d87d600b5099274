#pragma once

#include "sim/device/cuda/device.cuh"
#include "sim/device/cuda/pinned.hpp"
#include "sim/device/cuda/side_stream.hpp"

namespace eddyline::cuda {

/// Exchanges parts of the GPU's memory with the neighbouring ranks: directly if MPI can reach that
/// memory, and otherwise through pinned memory on the host.
class HaloExchange {
public:
  explicit HaloExchange(const CudaDevice& device) : device_(&device) {}

  /// The data is sent when the work that is already queued on the device is done.
  void start(std::span<const Transfer> transfers) {
    const Phase phase(*device_, "send halos");
    if (!stream_) {
      stream_.emplace();
    }
    stream_->fork(device_->stream());
    transfers_.assign(transfers.begin(), transfers.end());
    staged_ = transfers_;
    if (direct()) {
      return;
    }
    std::size_t bytes = 0;
    for (const Transfer& each : transfers_) {
      bytes += each.out.size() + each.in.size();
    }
    if (bytes > pinned_.size()) {
      check(cudaStreamSynchronize(stream_->get()), "copying a halo");
      pinned_.reserve(bytes);
    }
    std::byte* next = pinned_.data();
    for (Transfer& each : staged_) {
      const std::span out(next, each.out.size());
      queue_copy(out, each.out);
      each = {each.seam, out, {next + out.size(), each.in.size()}};
      next += out.size() + each.in.size();
    }
  }

  /// Work that is queued after this call sees the data that was received.
  void finish() {
    const Phase phase(*device_, "receive halos");
    check(cudaStreamSynchronize(stream_->get()), "running the lattice");
    device_->communicator().start_exchange(staged_);
    device_->communicator().finish_exchange();
    for (std::size_t i = 0; i < transfers_.size() && !direct(); ++i) {
      queue_copy(transfers_[i].in, staged_[i].in);
    }
    stream_->join();
  }

private:
  [[nodiscard]] bool direct() const { return device_->communicator().place().reaches_gpus; }
  void queue_copy(std::span<std::byte> to, std::span<const std::byte> from) const {
    check(cudaMemcpyAsync(to.data(), from.data(), from.size(), cudaMemcpyDefault, stream_->get()),
          "copying a halo");
  }

  const CudaDevice* device_;
  std::optional<SideStream> stream_;
  std::vector<Transfer> transfers_, staged_;
  Pinned pinned_;
};

} // namespace eddyline::cuda
