#include "app/cli/options.hpp"
#include "sim/formats/checkpoint/checkpoint.hpp"
#include "sim/scene/validate.hpp"

#include <CLI/CLI.hpp>
#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <csignal>

namespace eddyline {
namespace {

template <class Enum>
void add_choice(CLI::App& app, const char* name, Enum& value, const char* help) {
  const std::vector<std::string> names(kNames<Enum>.begin(), kNames<Enum>.end());
  const auto take = [&value, names](const std::string& word) {
    value = static_cast<Enum>(std::ranges::find(names, word) - names.begin());
  };
  app.add_option_function<std::string>(name, take, help)
      ->transform(CLI::IsMember(names, CLI::ignore_case));
}

void add_backend(CLI::App& app, Options& options) {
  add_choice(app, "--backend", options.backend, "Where to compute. auto takes CUDA where it works");
}

/// Takes one value at a time, exactly as typed. CLI11 would split [512,256] into a list.
CLI::Option* add_repeatable(CLI::App& app, const char* name, std::vector<std::string>& values,
                            const char* type, const char* help) {
  const auto take = [&values](const std::string& value) { values.push_back(value); };
  return app.add_option_function<std::string>(name, take, help)
      ->type_name(type)
      ->trigger_on_parse();
}

void add_overrides(CLI::App& app, Options& options) {
  add_repeatable(app, "--set", options.overrides, "KEY=VALUE",
                 "Override a scene key, as in fluid.reynolds=200. Repeatable");
}

void add_json(CLI::App& app, Options& options) {
  app.add_flag("--json", options.json, "Print one JSON object on stdout");
}

void add_scene_options(CLI::App& app, Options& options, const char* size_help) {
  app.add_option("scene", options.scene, "A scene file, or a built-in scene's name");
  add_overrides(app, options);
  add_backend(app, options);
  add_choice(app, "--scheme", options.scheme, "How to step. All three give the same bits");
  const auto take_size = [&options](const std::string& text) { options.size = parse_size(text); };
  app.add_option_function<std::string>("--size", take_size, size_help)->type_name("WxH");
  app.add_flag("--no-interop", options.no_interop,
               "Send pictures from CUDA to OpenGL through the host");
}

void add_steps_and_saves(CLI::App& app, Options& options, const char* saves_help) {
  app.add_option("--steps", options.steps, "Stop at this step, whatever run.until says")
      ->check(CLI::Range(std::int64_t{0}, std::int64_t{1} << 60).description(""));
  add_repeatable(app, "--save", options.saves, "FILE", saves_help);
  add_json(app, options);
}

void add_run_options(CLI::App& run, Options& options) {
  add_steps_and_saves(
      run, options,
      "Write a .mp4, .webm, .gif, .png, .vti, .vtm, .npz, .csv, .lines.csv, .surface.csv "
      "or .ckpt file. Repeatable");
  const auto seconds = CLI::Range(1e-15, 1e15).description("");
  run.add_option("--every", options.every,
                 "Save each file at this interval of simulated time too, fields as numbered series")
      ->type_name("SECONDS")
      ->check(seconds);
  run.add_option("--every-steps", options.every_steps, "The same, counted in steps")
      ->check(CLI::Range(std::int64_t{1}, std::int64_t{1} << 60).description(""))
      ->excludes("--every");
  run.add_option("--checkpoint-every", options.checkpoint_every,
                 "An interval for the checkpoint alone")
      ->type_name("SECONDS")
      ->check(seconds);
  run.add_option("--resume", options.resume, "Go on from a checkpoint, which holds its own scene")
      ->type_name("FILE");
  run.add_option("--frames", options.frames,
                 "Record numbered PNGs: flow.png gives flow-00000.png and on")
      ->type_name("FILE");
  run.add_option("--fps", options.frame_rate, "Frames per second of video; by default 30")
      ->check(CLI::Range(1, 240));
  run.add_flag("--color-bar", options.color_bar, "Put the colour bar in pictures and video");
  run.add_flag("--clock", options.clock, "Put the time in pictures and video");
  run.add_option("--caption", options.caption, "Put this text in pictures and video");
  run.add_flag("--surface", options.surface,
               "Add the pressure and the shear on each body and wall to the JSON")
      ->needs("--json");
  run.add_flag("--grid-study", options.grid_study,
               "Run on three grids, and report each figure's order, limit and uncertainty")
      ->excludes("--save", "--resume", "--frames", "--steps");
}

void add_sweep_options(CLI::App& sweep, Options& options) {
  sweep.add_option("scene", options.scene, "A scene file, or a built-in scene's name")->required();
  add_repeatable(
      sweep, "--vary", options.vary, "KEY=VALUES",
      "A scene key and its values: a,b,c or FROM:TO:STEP. Repeat it for every combination")
      ->required();
  add_repeatable(sweep, "--plot", options.plots, "FIGURE",
                 "Plot this figure, such as cd or opening.feed.pressure, or Y:X. Repeatable");
  add_repeatable(
      sweep, "--each", options.each, "FILE",
      "Save this for each case, with its number in the name: any file that run saves. Repeatable");
  add_overrides(sweep, options);
  add_backend(sweep, options);
  add_choice(sweep, "--scheme", options.scheme, "How to step. All three give the same bits");
  add_steps_and_saves(sweep, options,
                      "A .csv table, or a .png or .svg plot; by default SCENE-sweep.csv and .png");
}

void add_solve_options(CLI::App& app, Options::Solve& solve) {
  app.add_option("matrix", solve.matrix,
                 "A Matrix Market coordinate file, with or without its banner")
      ->required();
  add_choice(app, "--method", solve.settings.method,
             "By default symgs. Multigrid and the V-cycle need a grid, and are refused here");
  add_choice(app, "--order", solve.order,
             "Of a sweep. natural, the default, is the serial result; color is faster");
  add_choice(app, "--precision", solve.precision, "Of the arithmetic; by default fp64");
  app.add_option("--sweeps", solve.sweeps, "Take exactly this many sweeps or iterations")
      ->check(CLI::Range(0, kMostIterations));
  app.add_option("--tolerance", solve.settings.tolerance,
                 "Stop at this relative residual; by default 1e-6")
      ->check(CLI::Range(1e-300, 1e300).description(""));
  app.add_option("--max-iterations", solve.settings.most_iterations,
                 "Give up after this many; by default 20000")
      ->check(CLI::Range(1, kMostIterations));
  app.add_option("--omega", solve.settings.relaxation,
                 "The relaxation factor: by default 1 for jacobi and 1.5 for sor")
      ->check(CLI::Range(1e-6, 2.0));
  app.add_option("--rhs", solve.rhs, "The right-hand side; by default the matrix times ones")
      ->type_name("FILE");
  app.add_option("--initial", solve.initial, "The first guess; by default zero")->type_name("FILE");
  app.add_option("--save", solve.output,
                 "Write the solution: a Matrix Market array for .mtx, else one number a line")
      ->type_name("FILE");
}

void warn_of_unused(const CLI::App& app, std::initializer_list<const char*> names,
                    std::string_view where) {
  for (const char* name : names) {
    if (app.count(name) > 0) {
      say(fmt::format("warning: {} does nothing {}", name, where));
    }
  }
}

std::string scene_list() {
  std::string text = "Built-in scenes:\n";
  for (const BuiltInScene& scene : built_in_scenes()) {
    text += fmt::format("  {:<18}{}\n", scene.name, scene.summary);
  }
  return text + "\nExit status: 0 done, 1 the work failed, 2 bad input.";
}

int dispatch(int argc, char** argv, const Communicator& communicator) {
  Options options;
  CLI::App app("An interactive 2D wind tunnel. With no command, it opens its window.", "eddyline");
  app.set_version_flag("--version", EDDYLINE_VERSION);
  app.require_subcommand(0, 1);
  add_scene_options(app, options, "The window's size");
  app.add_option("--scale", options.scale, "The size of text and controls; by default the screen's")
      ->check(CLI::Range(0.5, 4.0));
  app.add_option("--resume", options.resume, "Open a checkpoint")->type_name("FILE");
  app.add_flag("--flat-out", options.flat_out,
               "Step as fast as the device can, not at the scene's pace");

  CLI::App& run = *app.add_subcommand("run", "Run a scene without a window");
  add_scene_options(run, options, "The size of pictures and video");
  add_run_options(run, options);

  CLI::App& sweep = *app.add_subcommand(
      "sweep", "Run a scene for each value of some keys, until its averages settle");
  add_sweep_options(sweep, options);

  CLI::App& validate = *app.add_subcommand("validate", "Compare with published and exact results");
  validate.add_option("case", options.cases,
                      "The cases to run; by default all that suit the device");
  add_backend(validate, options);
  add_overrides(validate, options);
  validate.add_flag("--coarse", options.coarse,
                    "Use coarse grids, with limits to match, for a quick look");
  add_json(validate, options);

  CLI::App& solve = *app.add_subcommand("solve", "Solve a sparse linear system from a matrix file");
  add_solve_options(solve, options.solve);
  add_backend(solve, options);
  add_json(solve, options);

  CLI::App& bench = *app.add_subcommand("bench", "Measure speed beside this machine's limit");
  bench
      .add_option("part", options.cases,
                  "What to measure; by default all. Under mpirun it is ranks")
      ->check(CLI::IsMember({"lattice", "sizes", "open-air", "openings", "heat", "two-fluids",
                             "moving", "batch", "poisson", "symgs", "tracers", "ranks"}));
  add_backend(bench, options);
  add_overrides(bench, options);
  bench.add_option("--seconds", options.seconds, "How long to time each case; by default 1")
      ->check(CLI::Range(0.001, 600.0));
  bench.add_option("--save", options.saves, "Plot speed against grid size, as a .png")
      ->type_name("FILE")
      ->expected(1);
  add_json(bench, options);

  CLI::App& info = *app.add_subcommand(
      "info", "Show the devices, the display path and the largest grid that fits");
  add_backend(info, options);
  add_json(info, options);

  app.formatter(std::make_shared<CLI::Formatter>())
      ->get_formatter()
      ->enable_footer_formatting(false);
  app.footer(scene_list);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? kDone : kBadInput;
  }
  if (is_checkpoint(options.scene) && options.resume.empty() && !options.grid_study &&
      !sweep.parsed()) {
    std::swap(options.scene, options.resume);
  }
  if (communicator.size() > 1 && !bench.parsed() && (!run.parsed() || options.grid_study)) {
    throw InputError("only run, without --grid-study, and bench can run across ranks; start this "
                     "without mpirun");
  }
  if (!app.get_subcommands().empty()) {
    warn_of_unused(app, {"--scale", "--flat-out"}, "without the window");
  }
  if (!app.get_subcommands().empty() && (!run.parsed() || options.grid_study)) {
    warn_of_unused(app, {"--resume", "--size", "--no-interop"}, "in this command");
  }
  if (options.grid_study) {
    warn_of_unused(run,
                   {"--every", "--every-steps", "--checkpoint-every", "--fps", "--size",
                    "--no-interop", "--color-bar", "--clock", "--caption", "--surface"},
                   "in a grid study");
  }
  if (run.parsed()) {
    return options.grid_study ? grid_study_command(options) : run_command(options, communicator);
  }
  if (sweep.parsed()) {
    return sweep_command(options);
  }
  if (validate.parsed()) {
    return validate_command(options);
  }
  if (solve.parsed()) {
    return solve_command(options);
  }
  if (bench.parsed()) {
    return bench_command(options, communicator);
  }
  return info.parsed() ? info_command(options) : window_command(options);
}

/// Only rank 0 prints. Returns the original stderr, so that any rank can still report an error.
int silence_followers(const Communicator& communicator) {
  if (communicator.is_root()) {
    return STDERR_FILENO;
  }
  const int errors = dup(STDERR_FILENO);
  if (const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC); nowhere >= 0) {
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
  }
  return errors;
}

} // namespace
} // namespace eddyline

int main(int argc, char** argv) {
  using namespace eddyline;
  // Exceeding a file size limit is then a failed write.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  Communicator communicator;
  int errors = STDERR_FILENO;
  const auto fail = [&](const char* message, int status) noexcept {
    communicator.report_failure(status, message);
    dprintf(errors, "eddyline: error: %s\n", message);
    communicator.abort(status);
    return status;
  };
  try {
    communicator = Communicator::launched();
    errors = silence_followers(communicator);
    const int status = dispatch(argc, argv, communicator);
    if (std::fflush(stdout) != 0) {
      return fail("cannot write to standard output", kFailed);
    }
    communicator.close();
    return status;
  } catch (const InputError& error) {
    return fail(error.what(), kBadInput);
  } catch (const RankFailure& failure) {
    return fail(failure.what(), failure.status);
  } catch (const std::bad_alloc&) {
    return fail("out of memory", kFailed);
  } catch (const std::exception& error) {
    return fail(error.what(), kFailed);
  }
}
