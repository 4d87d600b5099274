#include "sim/cuda/courier.hpp"

namespace eddyline::cuda {
namespace {

void queue_copy(std::span<std::byte> to, std::span<const std::byte> from, cudaStream_t stream) {
  check(cudaMemcpyAsync(to.data(), from.data(), from.size(), cudaMemcpyDefault, stream),
        "copying a halo");
}

} // namespace

void Courier::start(std::span<const Parcel> parcels) {
  if (!stream_) {
    stream_.emplace();
  }
  stream_->fork();
  parcels_.assign(parcels.begin(), parcels.end());
  staged_ = parcels_;
  if (team_->place().reaches_gpus) {
    return;
  }
  std::size_t bytes = 0;
  for (const Parcel& each : parcels_) {
    bytes += each.out.size() + each.in.size();
  }
  if (bytes > pinned_.size()) {
    check(cudaStreamSynchronize(stream_->get()), "copying a halo");
    pinned_.reserve(bytes);
  }
  std::byte* next = pinned_.data();
  for (Parcel& each : staged_) {
    const std::span out(next, each.out.size());
    queue_copy(out, each.out, stream_->get());
    each = {each.seam, out, {next + out.size(), each.in.size()}};
    next += out.size() + each.in.size();
  }
}

void Courier::finish() {
  check(cudaStreamSynchronize(stream_->get()), "running the lattice");
  team_->start_trade(staged_);
  team_->finish_trade();
  for (std::size_t i = 0; i < parcels_.size() && !team_->place().reaches_gpus; ++i) {
    queue_copy(parcels_[i].in, staged_[i].in, stream_->get());
  }
  stream_->join();
}

} // namespace eddyline::cuda
