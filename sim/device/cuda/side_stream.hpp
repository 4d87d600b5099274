#pragma once

#include "sim/core/interface.hpp"
#include "sim/device/cuda/check.hpp"

namespace eddyline::cuda {

/// A second stream that runs beside a main one between `fork` and `join`.
class SideStream : Immovable {
public:
  SideStream() {
    int least = 0;
    int greatest = 0;
    check(cudaDeviceGetStreamPriorityRange(&least, &greatest), "making a stream");
    check(cudaStreamCreateWithPriority(&stream_, cudaStreamNonBlocking, greatest),
          "making a stream");
    check(cudaEventCreateWithFlags(&event_, cudaEventDisableTiming), "making an event");
  }
  ~SideStream() {
    cudaEventDestroy(event_);
    cudaStreamDestroy(stream_);
  }

  cudaStream_t fork(cudaStream_t main) {
    main_ = main;
    order(main_, stream_);
    return stream_;
  }
  [[nodiscard]] cudaStream_t get() const { return stream_; }
  void join() { order(stream_, main_); }

private:
  void order(cudaStream_t first, cudaStream_t then) {
    check(cudaEventRecord(event_, first), "ordering streams");
    check(cudaStreamWaitEvent(then, event_), "ordering streams");
  }

  cudaStream_t main_ = nullptr, stream_ = nullptr;
  cudaEvent_t event_ = nullptr;
};

} // namespace eddyline::cuda
