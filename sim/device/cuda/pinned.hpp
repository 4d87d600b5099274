#pragma once

#include "sim/device/cuda/check.hpp"

#include <memory>

namespace eddyline::cuda {

/// Host memory that the GPU can read and write directly.
class Pinned {
public:
  [[nodiscard]] std::byte* data() const { return data_.get(); }
  [[nodiscard]] std::size_t size() const { return size_; }

  /// If it has to grow, the contents are lost.
  void reserve(std::size_t bytes) {
    if (bytes > size_) {
      void* data = nullptr;
      check(cudaMallocHost(&data, bytes), "pinning memory");
      data_.reset(static_cast<std::byte*>(data));
      size_ = bytes;
    }
  }

private:
  struct Unpin {
    void operator()(std::byte* data) const { cudaFreeHost(data); }
  };
  std::unique_ptr<std::byte, Unpin> data_;
  std::size_t size_ = 0;
};

} // namespace eddyline::cuda
