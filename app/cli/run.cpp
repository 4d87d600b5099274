#include "app/cli/interrupts.hpp"
#include "app/cli/outputs.hpp"
#include "app/cli/progress_bar.hpp"
#include "app/cli/report.hpp"
#include "sim/core/error.hpp"
#include "sim/formats/checkpoint/checkpoint.hpp"
#include "sim/run/run_to_goal.hpp"
#include "sim/fields/questions.hpp"
#include "sim/run/warnings.hpp"

#include <fmt/format.h>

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

/// Steps to the end of the run, and returns its status and speed. Rank 0 has the outputs.
RunResult step_to_end(Course& course, Monitor& monitor, std::optional<Outputs>& outputs) {
  const Simulation& simulation = monitor.simulation();
  // A job on several ranks stops if a write fails, so that it does not waste its allocation.
  const auto record = [&] {
    return lead(simulation, [&] {
      const std::int64_t steps = outputs->record(monitor);
      return simulation.communicator().size() > 1 && !outputs->failures().empty() ? 0 : steps;
    });
  };
  ProgressBar bar("running");
  RunResult result{"finished", 0, {}};
  double seconds = 0;
  for (std::int64_t to_frame = record(); !course.over(); to_frame = record()) {
    if (to_frame == 0 || simulation.communicator().any(interrupted())) {
      result.status = "interrupted";
      break;
    }
    const Clock::time_point start = Clock::now();
    course.advance(to_frame);
    simulation.backend().finish();
    seconds += seconds_since(start);
    if (course.settled()) {
      result.status = "converged";
    }
    if (course.cut_off()) {
      break;
    }
    bar.show(course.share());
  }
  monitor.sample_now();
  if (simulation.divergence()) {
    result.status = "diverged";
  }
  const double updates = static_cast<double>(simulation.geometry().grid().cells()) *
                         static_cast<double>(course.steps_taken());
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
  if (communicator.is_root()) {
    Outputs::check(options, scene);
  }
  std::vector<Warning> warnings;
  const auto warn = [&](const std::vector<Warning>& found) { add_new_warnings(warnings, found); };
  warn(fit_to_ranks(scene, communicator));
  Scene first = checkpoint ? checkpoint->scene() : scene;
  warn(fit_to_ranks(first, communicator));

  Simulation simulation(std::move(first), open_machine(options.backend, communicator));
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
  Course course(monitor, goal_of_run(simulation.scene(), options.steps, Outputs::records(options)));
  RunResult result = step_to_end(course, monitor, outputs);
  result.lattice_bytes = communicator.sum(simulation.bytes());
  result.poisson_bytes = communicator.sum(simulation.poisson().bytes());
  const std::int64_t status = lead(simulation, [&] {
    outputs->finish(monitor);
    warn(flow_warnings(simulation));
    if (const auto shortfall = course.shortfall(); shortfall && !simulation.divergence()) {
      warn({*shortfall});
    }
    result.warnings = std::move(warnings);
    const std::optional<SolveReport> solve = simulation.poisson().shortfall();
    if (const auto& divergence = simulation.divergence()) {
      say("error: " + result.errors.emplace_back(explain_divergence(simulation, *divergence)));
    } else if (solve) {
      say("error: " + result.errors.emplace_back("the Poisson solve has " + describe(*solve)));
    }
    std::ranges::copy(outputs->failures(), std::back_inserter(result.errors));
    options.json ? print_json_report(monitor, result, options.surface)
                 : print_text_report(monitor, result);
    const bool cut_short = interrupted() || result.status == "interrupted";
    return cut_short || solve || !outputs->failures().empty() ? kFailed : kDone;
  });
  if (!simulation.divergence()) {
    return static_cast<int>(status);
  }
  simulation.rewind();
  monitor.follow();
  return static_cast<int>(lead(simulation, [&] {
    outputs->salvage(monitor);
    return kFailed;
  }));
}

} // namespace eddyline
