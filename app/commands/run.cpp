#include "app/commands/outputs.hpp"
#include "app/commands/progress_bar.hpp"
#include "app/commands/report.hpp"
#include "sim/error.hpp"
#include "sim/io/checkpoint.hpp"
#include "sim/measure/warnings.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <csignal>

namespace eddyline {
namespace {

/// When the first signal came, in seconds since boot, or 0. A handler can reach only a global.
volatile std::sig_atomic_t interrupted = 0;

/// Ctrl+C ends the run in good order, and another a second or two later ends the program. Two
/// signals at once count as one, since `timeout` and batch systems send them in pairs.
void catch_interrupts() {
  struct sigaction action{};
  action.sa_handler = [](int /*signal*/) {
    timespec now{};
    clock_gettime(CLOCK_MONOTONIC, &now);
    const auto second = static_cast<std::sig_atomic_t>(now.tv_sec + 1);
    if (interrupted == 0) {
      interrupted = second;
    } else if (second > interrupted + 1) {
      _exit(kFailed);
    }
  };
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
}

/// Steps to the end of the run, and returns its status and speed.
RunResult step_to_end(const Options& options, Monitor& monitor, Outputs& outputs) {
  const Simulation& simulation = monitor.simulation();
  const Scene& scene = simulation.scene();
  const auto steps_left = [&] {
    return options.steps ? *options.steps - simulation.steps()
                         : simulation.steps_until(scene.end_time());
  };
  const std::int64_t first = simulation.steps();
  ProgressBar bar("running");
  RunResult result{"finished", 0, {}};
  double seconds = 0;
  std::int64_t next_look = 0;
  for (std::int64_t to_frame = outputs.record(simulation); steps_left() > 0;
       to_frame = outputs.record(simulation)) {
    if (interrupted != 0) {
      result.status = "interrupted";
      break;
    }
    // Up to the next check at most, since a check may change the time step.
    const std::int64_t to_check =
        simulation.check_interval() - (simulation.steps() % simulation.check_interval());
    const std::int64_t count = std::min({steps_left(), to_frame, to_check});
    const Clock::time_point start = Clock::now();
    monitor.advance(count);
    bool settled = false;
    if (scene.run.stop_when_settled && count == to_check && simulation.steps() >= next_look) {
      next_look = simulation.steps() + (simulation.steps() / 50);
      settled = monitor.settling() != Settling::unsettled;
    }
    simulation.backend().finish();
    seconds += seconds_since(start);
    if (settled) {
      result.status = "converged";
    }
    if (settled || simulation.divergence()) {
      break;
    }
    const auto done = static_cast<double>(simulation.steps() - first);
    bar.show(done / (done + static_cast<double>(steps_left())));
  }
  monitor.sample_now();
  if (simulation.divergence()) {
    result.status = "diverged";
  }
  const double updates = static_cast<double>(simulation.geometry().grid().cells()) *
                         static_cast<double>(simulation.steps() - first);
  result.mlups = seconds > 0 ? updates / seconds / 1e6 : 0;
  return result;
}

} // namespace

int run_command(const Options& options) {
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
  Outputs::check(options);
  Simulation simulation(checkpoint ? checkpoint->scene() : scene, open_machine(options.backend));
  simulation.set_scheme(options.scheme);
  Monitor monitor(simulation);
  if (checkpoint) {
    checkpoint->restore(simulation, monitor, std::move(scene));
  }
  Outputs outputs(options, simulation);

  std::vector<std::string> warnings;
  const auto warn = [&](const std::vector<std::string>& found) {
    for (const std::string& warning : found) {
      // A warning that has been given is not given again for a change in its figures.
      const std::string opening = warning.substr(0, 24);
      if (std::ranges::none_of(
              warnings, [&](const std::string& given) { return given.starts_with(opening); })) {
        say("warning: " + warnings.emplace_back(warning));
      }
    }
  };
  warn(flow_warnings(simulation));
  catch_interrupts();
  RunResult result = step_to_end(options, monitor, outputs);
  outputs.finish(monitor);

  warn(flow_warnings(simulation));
  if (const auto& divergence = simulation.divergence()) {
    say("error: " + warnings.emplace_back(explain_divergence(simulation, *divergence)));
  } else if (const auto unsettled = settling_warning(monitor)) {
    warn({*unsettled});
  }
  const std::optional<SolveReport> solve = simulation.poisson().shortfall();
  if (solve && !simulation.divergence()) {
    say("error: " + warnings.emplace_back("the Poisson solve has " + describe(*solve)));
  }
  result.warnings = std::move(warnings);
  std::ranges::copy(outputs.failures(), std::back_inserter(result.warnings));
  options.json ? print_json_report(monitor, result, options.surface)
               : print_text_report(monitor, result);
  if (simulation.divergence()) {
    outputs.salvage(simulation, monitor);
    return kFailed;
  }
  return interrupted != 0 || solve || !outputs.failures().empty() ? kFailed : kDone;
}

} // namespace eddyline
