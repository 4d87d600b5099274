#include "sim/device/cuda/held_launches.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace eddyline::cuda {

void HeldLaunches::Series::add_argument(std::span<const std::byte> argument) {
  starts.push_back(bytes.size());
  bytes.insert(bytes.end(), argument.begin(), argument.end());
}

std::span<const std::byte> HeldLaunches::Series::arguments_of(std::size_t launch) const {
  const auto start_of = [&](std::size_t i) {
    return bytes.data() + (i < launches.size() && launches[i].first_argument < starts.size()
                               ? starts[launches[i].first_argument]
                               : bytes.size());
  };
  return {start_of(launch), start_of(launch + 1)};
}

void HeldLaunches::send() {
  constexpr std::size_t kShortest = 4, kMostGraphs = 8;
  const std::scoped_lock lock(mutex_);
  Series series = std::exchange(held_, {});
  std::vector<void*> arguments;
  arguments.reserve(series.starts.size());
  for (const std::size_t start : series.starts) {
    arguments.push_back(series.bytes.data() + start);
  }
  std::vector<cudaKernelNodeParams> kernels;
  kernels.reserve(series.launches.size());
  for (const Launch& each : series.launches) {
    kernels.push_back({each.kernel, dim3(each.shape.blocks), dim3(each.shape.threads),
                       unsigned(each.shape.shared_bytes), arguments.data() + each.first_argument,
                       nullptr});
  }
  const auto known = std::ranges::find_if(
      graphs_, [&](const Graph& graph) { return graph.series.launches == series.launches; });
  if (known != graphs_.end()) {
    graphs_.splice(graphs_.begin(), graphs_, known);
    send_as(*known, series, kernels);
    return;
  }
  for (const cudaKernelNodeParams& each : kernels) {
    check(cudaLaunchKernel(each.func, each.gridDim, each.blockDim, each.kernelParams,
                           each.sharedMemBytes, stream_),
          "starting a kernel");
  }
  if (kernels.size() >= kShortest) {
    graphs_.push_front({std::move(series)});
    graphs_.resize(std::min(graphs_.size(), kMostGraphs));
  }
}

/// A kernel that joins those ahead of it waits only for what they wait for. So a sample runs beside
/// the next pass.
void HeldLaunches::build(Graph& graph, const std::vector<cudaKernelNodeParams>& kernels) {
  cudaGraph_t plan = nullptr;
  check(cudaGraphCreate(&plan, 0), "making a graph");
  graph.plan.reset(plan, cudaGraphDestroy);
  graph.nodes.resize(kernels.size());
  std::vector<cudaGraphNode_t> awaited;
  std::vector<cudaGraphNode_t> together;
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    if (!graph.series.launches[i].shape.joins) {
      awaited = std::exchange(together, {});
    }
    check(
        cudaGraphAddKernelNode(&graph.nodes[i], plan, awaited.data(), awaited.size(), &kernels[i]),
        "making a graph");
    together.push_back(graph.nodes[i]);
  }
  cudaGraphExec_t ready = nullptr;
  check(cudaGraphInstantiate(&ready, plan, 0), "making a graph");
  graph.ready.reset(ready, cudaGraphExecDestroy);
}

void HeldLaunches::send_as(Graph& graph, Series& series,
                           const std::vector<cudaKernelNodeParams>& kernels) {
  if (graph.ready) {
    for (std::size_t i = 0; i < kernels.size(); ++i) {
      const std::span now = series.arguments_of(i);
      if (std::memcmp(now.data(), graph.series.arguments_of(i).data(), now.size()) != 0) {
        check(cudaGraphExecKernelNodeSetParams(graph.ready.get(), graph.nodes[i], &kernels[i]),
              "changing a graph");
      }
    }
  } else {
    build(graph, kernels);
  }

  graph.series = std::move(series);
  check(cudaGraphLaunch(graph.ready.get(), stream_), "starting a graph");
}

} // namespace eddyline::cuda
