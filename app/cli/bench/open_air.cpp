// What open air costs, beside the closed tunnel on the same grid.
#include "app/cli/bench/parts.hpp"
#include "app/cli/progress_bar.hpp"
#include "sim/formats/scene/scene_file.hpp"
#include "sim/run/run_to_goal.hpp"
#include "sim/system/clock.hpp"

namespace eddyline::bench {
namespace {

/// Simulated seconds for each second, and the bytes on the device.
Json pace_of(const Scene& scene, const SharedDevice& device, double seconds) {
  Simulation simulation(scene, device);
  Monitor monitor(simulation);
  const int steps = check_interval(scene);
  const double rate = rate_of(
      [&] {
        Schedule(monitor).advance(steps);
        device->finish();
      },
      seconds);
  return {{"pace", rate * steps * preferred_time_step(scene, simulation.progress().passage)},
          {"bytes", simulation.bytes()}};
}

Json compare(const Scene& closed, const Scene& open, const SharedDevice& device, double seconds) {
  const Json tunnel = pace_of(closed, device, seconds);
  const Json air = pace_of(open, device, seconds);
  return {{"cells", {open.domain.nx, open.domain.ny}},
          {"refinement", most_refinement(open)},
          {"closed", tunnel},
          {"open", air},
          {"time_ratio", tunnel["pace"].get<double>() / air["pace"].get<double>()},
          {"memory_ratio", air["bytes"].get<double>() / tunnel["bytes"].get<double>()}};
}

Json time_to_answer(const SharedDevice& device) {
  const Clock::time_point start = Clock::now();
  const std::vector<std::string> settings{"fluid.reynolds=100"};
  Simulation simulation(load_built_in("cylinder", settings).scene, device);
  Monitor monitor(simulation);
  RunToGoal run(monitor, goal_of_run(simulation.scene()));
  ProgressBar bar("running the cylinder");
  run.go([&] {
    bar.show(run.share());
    return RunToGoal::kAtNextCheck;
  });
  const LoadHistory& body = monitor.bodies().front();
  return {{"cd", monitor.statistics(body["cd"]).mean},
          {"strouhal", monitor.strouhal(body).value_or(kNoValue)},
          {"seconds", seconds_since(start)}};
}

} // namespace

void measure_open_air(const Options& options, const SharedDevice& device, Json& json) {
  Json& report = json["open_air"];
  const Scene large = tunnel(options, *device, 2048, 1024);
  Scene open = large;
  open.domain.surroundings = Surroundings::open;
  report["grids"].push_back(compare(large, open, device, options.seconds));

  // The `cylinder` scene with the grid that it chooses, against a tunnel with the same cells.
  Scene first = load_built_in("cylinder", options.overrides).scene;
  fix_grid(first);
  Scene closed = first;
  closed.domain.surroundings = Surroundings::closed;
  closed.bodies.front().refine.reset();
  report["grids"].push_back(compare(closed, first, device, options.seconds));
  if (options.overrides.empty()) {
    report["answer"] = time_to_answer(device);
  }
}

void print_open_air(const Json& json) {
  const Json& report = json["open_air"];
  fmt::print("open air against the closed, uniform tunnel, in simulated seconds for each second\n");
  fmt::print("{:<12}{:>8}{:>10}{:>10}{:>9}{:>10}\n", "grid", "refine", "closed", "open", "x time",
             "x memory");
  for (const Json& row : report["grids"]) {
    fmt::print("{:<12}{:>8}{:>10.3g}{:>10.3g}{:>9.2f}{:>10.2f}\n",
               fmt::format("{}x{}", row["cells"][0].get<int>(), row["cells"][1].get<int>()),
               row["refinement"].get<int>(), row["closed"]["pace"].get<double>(),
               row["open"]["pace"].get<double>(), row["time_ratio"].get<double>(),
               row["memory_ratio"].get<double>());
  }
  if (report.contains("answer")) {
    const Json& answer = report["answer"];
    fmt::print("the cylinder at Re 100 takes {:.2f} s, for a drag of {:.4f} and a Strouhal number "
               "of {:.4f}\n",
               answer["seconds"].get<double>(), answer["cd"].get<double>(),
               answer["strouhal"].get<double>());
  }
}

} // namespace eddyline::bench
