#include "app/cli/outputs.hpp"
#include "app/cli/progress_bar.hpp"
#include "app/cli/summary.hpp"
#include "sim/core/error.hpp"
#include "sim/formats/checkpoint/checkpoint.hpp"
#include "sim/run/run_to_goal.hpp"

namespace eddyline {
namespace {

/// Switches off the features that would have to cross from slab to slab, and returns a warning.
std::vector<Warning> fit_to_ranks(Scene& scene, const Communicator& communicator) {
  Scene::View& view = scene.view;
  if (communicator.size() == 1 || (marker_bytes(scene) == 0 && !view.streamlines)) {
    return {};
  }
  view.tracers = TracerRelease::off;
  view.smoke = SmokeRelease::off;
  return {{Warning::Kind::left_out, "",
           "Tracers, smoke and streamlines cannot run across ranks, and are left out."}};
}

/// Names the changes of a checkpoint's scene that cannot act on a flow that goes on.
std::vector<Warning> changes_of_start(const Scene& saved, const Scene& scene) {
  std::vector<Warning> warnings;
  const auto too_late = [&](const std::string& subject, const std::string& words) {
    warnings.push_back(
        {Warning::Kind::left_out, subject,
         words + " acts only at the start, so its change does nothing in a resumed run."});
  };
  if (scene.run.start != saved.run.start) {
    too_late("run.start", "run.start");
  }
  for (const Region& region : saved.regions) {
    if (std::ranges::find(scene.regions, region) == scene.regions.end()) {
      too_late(region.name, "The region \"" + region.name + '"');
    }
  }
  return warnings;
}

/// Steps to the end of the run, and returns its status and speed. Rank 0 has the outputs.
RunResult step_to_end(RunToGoal& run, Monitor& monitor, std::optional<Outputs>& outputs) {
  const Simulation& simulation = monitor.simulation();
  const Communicator& ranks = simulation.device().communicator();
  ProgressBar bar(run.open_ended() ? "running until the flow settles" : "running");
  RunResult result{"finished", 0, {}};
  double seconds = 0; // Of stepping, without the outputs.
  Clock::time_point start = Clock::now();
  run.go([&]() -> std::int64_t {
    simulation.device().finish();
    seconds += seconds_since(start);
    const std::int64_t steps = simulation.fields().on_root([&] {
      const std::int64_t to_next = outputs->record(monitor);
      // A job on several ranks should not use up its allocation for files that it cannot write.
      return ranks.size() > 1 && !outputs->failures().empty() ? 0 : to_next;
    });
    const bool stops = !run.over() && (steps == 0 || ranks.any(interrupted()));
    result.status = stops ? "interrupted" : result.status;
    bar.show(run.share());
    start = Clock::now();
    return stops ? 0 : steps;
  });
  seconds += seconds_since(start);
  result.status = run.settled() ? "converged" : result.status;
  monitor.sample_now();
  if (simulation.divergence()) {
    result.status = "diverged";
  }
  const double updates =
      updates_per_step(simulation.levels().layout()) * static_cast<double>(run.steps_taken());
  result.mlups = seconds > 0 ? updates / seconds / 1e6 : 0;
  return result;
}

} // namespace

int run_command(const Options& options, const Communicator& communicator) {
  if (options.scene.empty() && options.resume.empty()) {
    throw InputError("run needs a scene: a file, or a built-in scene's name (see eddyline --help)");
  }
  std::optional<Checkpoint> checkpoint;
  if (!options.resume.empty()) {
    checkpoint.emplace(options.resume);
  }
  Scene scene = checkpoint && options.scene.empty()
                    ? checkpoint->scene(options.overrides)
                    : load_scene(options.scene, options.overrides).scene;
  scene.view.color_bar = scene.view.color_bar || options.color_bar;
  scene.view.clock = scene.view.clock || options.clock;
  scene.view.caption = options.caption.value_or(scene.view.caption);
  scene.view.picture = Outputs::picture_size(options, scene);
  if (communicator.is_root()) {
    Outputs::check(options, scene);
  }
  std::vector<Warning> warnings;
  const auto warn = [&](const std::vector<Warning>& found) { add_new_warnings(warnings, found); };
  warn(fit_to_ranks(scene, communicator));
  Scene first = checkpoint ? checkpoint->scene() : scene;
  warn(fit_to_ranks(first, communicator));
  warn(changes_of_start(first, scene));

  Simulation simulation(std::move(first), open_device(options.backend, communicator));
  simulation.set_scheme(options.scheme);
  Monitor monitor(simulation);
  if (!communicator.is_root() || !Outputs::saves_history(options)) {
    monitor.history().switch_off();
  }
  if (checkpoint) {
    checkpoint->restore(simulation, monitor, std::move(scene));
  }
  if (Outputs::saves_checkpoint(options)) {
    simulation.keep_last_good_state();
  }
  std::optional<Outputs> outputs;
  if (communicator.is_root()) {
    outputs.emplace(options, simulation);
  }

  warn(flow_warnings(simulation));
  catch_interrupts();
  RunToGoal run(monitor, goal_of_run(simulation.scene(), options.steps, Outputs::records(options)));
  RunResult result = step_to_end(run, monitor, outputs);
  result.lattice_bytes = communicator.sum(simulation.bytes());
  result.poisson_bytes = communicator.sum(simulation.fields().poisson().bytes());
  const std::int64_t status = simulation.fields().on_root([&] {
    outputs->finish(monitor);
    warn(flow_warnings(simulation));
    if (const auto shortfall = run.shortfall(); shortfall && !simulation.divergence()) {
      warn({*shortfall});
    }
    result.warnings = std::move(warnings);
    const std::optional<SolveReport> solve = simulation.fields().poisson().shortfall();
    if (const auto& divergence = simulation.divergence()) {
      say("error: " + result.errors.emplace_back(explain_divergence(simulation, *divergence)));
    } else if (solve) {
      say("error: " + result.errors.emplace_back("the Poisson solve has " + describe(*solve)));
    }
    std::ranges::copy(outputs->failures(), std::back_inserter(result.errors));
    options.json ? print_json(report_of(monitor, result, options.surface))
                 : print_summary(monitor, result);
    const bool cut_short = interrupted() || result.status == "interrupted";
    return cut_short || solve || !outputs->failures().empty() ? kFailed : kDone;
  });
  if (!simulation.divergence()) {
    return static_cast<int>(status);
  }
  simulation.rewind();
  monitor.follow();
  return static_cast<int>(simulation.fields().on_root([&] {
    outputs->salvage(monitor);
    return kFailed;
  }));
}

} // namespace eddyline
