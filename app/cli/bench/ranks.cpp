// Compares several ranks with one process on the same processors, and times the halo exchange.
#include "app/cli/bench/parts.hpp"
#include "sim/device/cpu/device.hpp"
#include "sim/run/monitor.hpp"
#include "sim/system/clock.hpp"

#include <sched.h>

namespace eddyline::bench {
namespace {

/// Seconds per call: the median of five timings. Every rank makes the same number of calls.
double seconds_for(const Communicator& communicator, double seconds,
                   const std::function<void()>& work) {
  const auto timed = [&](int calls) {
    std::ignore = communicator.any(false);
    const Clock::time_point start = Clock::now();
    for (int i = 0; i < calls; ++i) {
      work();
    }
    return std::ranges::max(communicator.each(seconds_since(start))) / calls;
  };
  work();
  std::array<double, 5> times{};
  const auto calls = static_cast<int>(std::clamp(seconds / times.size() / timed(1), 1.0, 1e6));
  std::ranges::generate(times, [&] { return timed(calls); });
  std::ranges::sort(times);
  return times[times.size() / 2];
}

constexpr int kSteps = 8 * kWholePasses;

/// Seconds for eight steps, without diagnostics.
double pass_seconds(Simulation simulation, double seconds) {
  const auto passes = [&] {
    simulation.step(kSteps);
    simulation.device().finish();
  };
  return seconds_for(simulation.device().communicator(), seconds, passes) * kWholePasses / kSteps;
}

/// Gives this process the cores and threads of every rank on its node. Every rank calls it.
void widen(const Communicator& communicator, int threads) {
  cpu_set_t cores{};
  sched_getaffinity(0, sizeof(cores), &cores);
  communicator.fill_in(std::span(&cores, 1));
  if (communicator.is_root()) {
    // Each thread has its own affinity mask, and some threads may have started already.
    cpu::set_thread_count(threads);
#pragma omp parallel
    sched_setaffinity(0, sizeof(cores), &cores);
  }
}

} // namespace

void measure_ranks(const Options& options, const SharedDevice& device, Json& json) {
  const Communicator& communicator = device->communicator();
  const bool gpu = device->kind() == DeviceKind::cuda;
  Scene scene = gpu ? tunnel(options, *device, 8192, 8192 * communicator.size())
                    : tunnel(options, *device, 4096, 2048);
  scene.run.start = Start::uniform;
  Json& out = json["ranks"] = {{"count", communicator.size()},
                               {"sharing_a_device", device->sharers()},
                               {"cells", {scene.domain.nx, scene.domain.ny}},
                               {"cuda_aware", gpu && communicator.place().reaches_gpus}};
  const SharedDevice host = open_cpu(communicator);
  const auto put = [&](const char* key, double seconds) { out[key] = 1000 * seconds; };
  put("pass_milliseconds", pass_seconds(Simulation(scene, device), options.seconds));

  // Ranks on one GPU take turns, which hides the exchange and adds overhead. So from here on, only
  // rank 0 uses the GPU, and the other ranks only answer exchanges, from host memory.
  Simulation simulation(scene, communicator.is_root() || device->sharers() == 1 ? device : host);
  // Every edit of the flow ends with an exchange of the halos. This edit writes nothing.
  const auto exchange_halos = [&] { simulation.fields().load(StateArray::outflow, {}); };
  const auto exchange = [&] {
    exchange_halos();
    simulation.device().finish();
  };
  put("exchange_milliseconds", seconds_for(communicator, options.seconds / 2, exchange));
  if (scene.precision() == Precision::fp32) {
    const auto lone_passes = [&] {
      for (int step = 0; step < kSteps; step += kWholePasses) {
        communicator.is_root() ? simulation.step(kWholePasses) : exchange_halos();
      }
      simulation.device().finish();
    };
    put("slab_milliseconds",
        seconds_for(communicator, options.seconds, lone_passes) * kWholePasses / kSteps);
  }

  const auto alone = [&](const char* key, int ny) {
    simulation.fields().on_root([&] {
      const SharedDevice own = gpu ? open_cuda() : open_cpu();
      const Scene same = tunnel({}, *own, scene.domain.nx, ny);
      if (same.domain.ny == ny) { // A different size means that the grid did not fit.
        Scene part = scene;
        part.domain = same.domain;
        part.domain.size = Vec2{double(scene.domain.nx), double(ny)} * scene.cell_size();
        put(key, pass_seconds(Simulation(part, own), options.seconds));
      }
      return 0;
    });
  };
  alone("slab_without_exchange_milliseconds", simulation.geometry().slab().own.count());
  if (communicator.place().ranks_on_node == communicator.size() &&
      device->sharers() == communicator.size()) {
    const int threads = communicator.sum(cpu::thread_count());
    out["one_process_threads"] = gpu ? Json() : Json(threads);
    widen(communicator, threads);
    alone("one_process_milliseconds", scene.domain.ny);
  }
}

void print_ranks(const Json& json) {
  const Json& ranks = json["ranks"];
  const auto time = [&](const char* name) {
    return ranks.value(fmt::format("{}_milliseconds", name), 0.0);
  };
  const double updates =
      ranks["cells"][0].get<double>() * ranks["cells"][1].get<double>() * kWholePasses / 1e3;
  fmt::print("{} ranks on a {}x{} tunnel, {} to a device{}; eight steps take\n",
             ranks["count"].get<int>(), ranks["cells"][0].get<int>(), ranks["cells"][1].get<int>(),
             ranks["sharing_a_device"].get<int>(),
             ranks["cuda_aware"].get<bool>() ? ", with CUDA-aware MPI" : "");
  fmt::print("all ranks              {:>9.3f} ms, {:.0f} MLUPS\n", time("pass"),
             updates / time("pass"));
  if (const double one = time("one_process"); one > 0) {
    fmt::print("one process            {:>9.3f} ms, {:.0f} MLUPS; the ranks reach {:.1f} % of it\n",
               one, updates / one, 100 * one / time("pass"));
  }
  if (const double bare = time("slab_without_exchange"); bare > 0) {
    fmt::print("one slab, no exchange  {:>9.3f} ms\n", bare);
    fmt::print("the exchange alone     {:>9.3f} ms, {:.1f} % of that\n", time("exchange"),
               100 * time("exchange") / bare);
    if (time("slab") > 0) {
      fmt::print("one slab and exchange  {:>9.3f} ms, {:+.1f} %\n", time("slab"),
                 100 * ((time("slab") / bare) - 1));
    }
  }
}

} // namespace eddyline::bench
