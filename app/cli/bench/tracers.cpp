// Compares reordering tracers with a sort of whole tuples, and times moves with and without it.
#include "app/cli/bench/parts.hpp"
#include "app/cli/progress_bar.hpp"

namespace eddyline::bench {

void measure_tracers(const Options& options, const SharedDevice& device, Json& json) {
  ProgressBar bar("measuring tracers");
  const bool gpu = device->kind() == DeviceKind::cuda;
  Scene scene = tunnel(options, *device, gpu ? 4096 : 1024, gpu ? 2048 : 512);
  // About two tracers per cell, unless the options give a count.
  const int count = scene.view.tracer_count.value_or(
      static_cast<int>(std::min<std::int64_t>(2 * grid_of(scene).cells(), 1 << 24)));
  scene.view.tracers = TracerRelease::off;
  const Simulation simulation(scene, device);
  const AnyFlowView flow = simulation.fields().view();
  const Grid grid = grid_of(scene);
  const std::array everywhere{
      TracerSource{{-0.49F, -0.49F}, {float(grid.nx - 0.51), float(grid.ny - 0.51)}, true, -1}};
  const Buffer<TracerSource> sources(*device, everywhere);
  const std::unique_ptr<Tracers> owned = make_tracers(*device, grid, count, 0);
  Tracers& tracers = *owned;
  tracers.set_sources(sources.span());

  // Every timing starts from tracers in no order at all, or from ones that have just been sorted.
  const auto milliseconds = [&](bool sorted, const auto& work) {
    std::vector<double> times;
    for (const Clock::time_point began = Clock::now();
         times.size() < 6 || seconds_since(began) < options.seconds / 2;) {
      tracers.scatter(flow);
      if (sorted) {
        tracers.reorder();
      }
      device->finish();
      const Clock::time_point start = Clock::now();
      work();
      device->finish();
      times.push_back(1000 * seconds_since(start));
    }
    std::ranges::sort(times);
    return times[times.size() / 2];
  };
  const auto move = [&] { tracers.move(flow, {Markers::kTracerSteps, 0, 0, 0}); };
  Json& out =
      json["tracers"] = {{"count", count},
                         {"cells", {scene.domain.nx, scene.domain.ny}},
                         {"reorder_milliseconds", milliseconds(false, [&] { tracers.reorder(); })}};
  const Workload vendor =
      on_gpu(*device, [&](auto& on) { return vendor_reorder_on(on, grid, tracers); });
  out["tuple_sort_milliseconds"] = vendor ? Json(milliseconds(false, vendor)) : Json();
  bar.show(0.5);
  out["move_unsorted_milliseconds"] = milliseconds(false, move);
  out["move_sorted_milliseconds"] = milliseconds(true, move);
}

void print_tracers(const Json& json) {
  const Json& tracers = json["tracers"];
  const double reorder = tracers["reorder_milliseconds"].get<double>();
  const double sorted = tracers["move_sorted_milliseconds"].get<double>();
  const double unsorted = tracers["move_unsorted_milliseconds"].get<double>();
  fmt::print("{} tracers at random in {}x{} cells\n", tracers["count"].get<int>(),
             tracers["cells"][0].get<int>(), tracers["cells"][1].get<int>());
  fmt::print("reorder        {:>8.2f} ms\n", reorder);
  if (const Json& tuples = tracers["tuple_sort_milliseconds"]; !tuples.is_null()) {
    fmt::print("sort of tuples {:>8.2f} ms by Thrust, {:.2f} times as long\n", tuples.get<double>(),
               tuples.get<double>() / reorder);
  }
  fmt::print("move, sorted   {:>8.2f} ms\nmove, unsorted {:>8.2f} ms, {:.2f} times as long\n",
             sorted, unsorted, unsorted / sorted);
}

} // namespace eddyline::bench
