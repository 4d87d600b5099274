#pragma once

#include "sim/device/cuda/check.hpp"

#include <list>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

namespace eddyline::cuda {

struct LaunchShape {
  int blocks, threads;
  int shared_bytes = 0;
  cudaStream_t stream = nullptr; ///< By default, the device's own.
  bool joins = false;            ///< What the kernel gives to `begin_kernel`.
  bool operator==(const LaunchShape&) const = default;
};

/// The driver starts one kernel at a time for the whole process, which is too slow for many small
/// flows. This holds a stream's launches back. A series of kernels that comes again and again is
/// then sent as one graph.
class HeldLaunches {
public:
  struct Launch {
    void* kernel;
    LaunchShape shape;
    std::size_t first_argument;
    bool operator==(const Launch&) const = default;
  };

  explicit HeldLaunches(cudaStream_t stream) : stream_(stream) {}

  template <class... Parameters>
  void add(void (*kernel)(Parameters...), const LaunchShape& shape,
           const std::type_identity_t<Parameters>&... arguments) {
    const std::scoped_lock lock(mutex_);
    held_.launches.push_back({reinterpret_cast<void*>(kernel), shape, held_.starts.size()});
    (add_argument(arguments), ...);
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

  template <class Argument> void add_argument(Argument argument) {
    // Equal arguments must have equal bytes, or their graph is changed for nothing.
#if __has_builtin(__builtin_clear_padding) // The linter's compiler lacks it.
    __builtin_clear_padding(&argument);
#endif
    held_.add_argument(std::as_bytes(std::span(&argument, 1)));
  }
  static void build(Graph& graph, const std::vector<cudaKernelNodeParams>& kernels);
  void send_as(Graph& graph, Series& series, const std::vector<cudaKernelNodeParams>& kernels);

  cudaStream_t stream_;
  std::recursive_mutex mutex_;
  Series held_;
  std::list<Graph> graphs_; ///< The last used comes first.
};

} // namespace eddyline::cuda
