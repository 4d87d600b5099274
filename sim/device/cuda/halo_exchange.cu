#include "sim/device/cuda/halo_exchange.hpp"

namespace eddyline::cuda {
namespace {

void queue_copy(std::span<std::byte> to, std::span<const std::byte> from, cudaStream_t stream) {
  check(cudaMemcpyAsync(to.data(), from.data(), from.size(), cudaMemcpyDefault, stream),
        "copying a halo");
}

} // namespace

void HaloExchange::start(std::span<const Transfer> transfers) {
  if (!stream_) {
    stream_.emplace();
  }
  stream_->fork();
  transfers_.assign(transfers.begin(), transfers.end());
  staged_ = transfers_;
  if (communicator_->place().reaches_gpus) {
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
    queue_copy(out, each.out, stream_->get());
    each = {each.seam, out, {next + out.size(), each.in.size()}};
    next += out.size() + each.in.size();
  }
}

void HaloExchange::finish() {
  check(cudaStreamSynchronize(stream_->get()), "running the lattice");
  communicator_->start_exchange(staged_);
  communicator_->finish_exchange();
  for (std::size_t i = 0; i < transfers_.size() && !communicator_->place().reaches_gpus; ++i) {
    queue_copy(transfers_[i].in, staged_[i].in, stream_->get());
  }
  stream_->join();
}

} // namespace eddyline::cuda
