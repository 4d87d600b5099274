#pragma once

#include "sim/device/cuda/check.hpp"

#include <list>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

namespace eddyline::cuda {

/// The driver starts one kernel at a time for the whole process, which is too slow for many small
/// flows. This holds a stream's launches back. A series of kernels that comes again and again is
/// then sent as one graph.
class HeldLaunches {
public:
  struct Launch {
    void* kernel;
    int blocks, threads, shared_bytes;
    std::size_t first_argument;
    bool operator==(const Launch&) const = default;
  };

  explicit HeldLaunches(cudaStream_t stream) : stream_(stream) {}

  template <class... Parameters>
  void add(void (*kernel)(Parameters...), int blocks, int threads, int shared_bytes,
           const std::type_identity_t<Parameters>&... arguments) {
    const std::scoped_lock lock(mutex_);
    held_.launches.push_back(
        {reinterpret_cast<void*>(kernel), blocks, threads, shared_bytes, held_.starts.size()});
    (held_.add_argument(std::as_bytes(std::span(&arguments, 1))), ...);
    if (held_.launches.size() == kLongest) {
      send();
    }
  }
  /// Must come before any other work on the stream. Any thread may call it.
  void send();

private:
  static constexpr std::size_t kLongest = 128;

  struct Series {
    std::vector<Launch> launches;
    std::vector<std::size_t> starts; ///< Of each argument, in `bytes`.
    std::vector<std::byte> bytes;

    void add_argument(std::span<const std::byte> argument);
    [[nodiscard]] std::span<const std::byte> arguments_of(std::size_t launch) const;
  };
  struct Graph {
    Series series;
    std::shared_ptr<CUgraph_st> plan{}; ///< Made when the series comes for the second time.
    std::shared_ptr<CUgraphExec_st> ready{};
    std::vector<cudaGraphNode_t> nodes{};
  };

  void send_as(Graph& graph, Series& series, const std::vector<cudaKernelNodeParams>& kernels);

  cudaStream_t stream_;
  std::recursive_mutex mutex_;
  Series held_;
  std::list<Graph> graphs_; ///< The last used comes first.
};

} // namespace eddyline::cuda
