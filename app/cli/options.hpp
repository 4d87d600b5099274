// What the command line asks for, and the first steps that every command shares.
#pragma once

#include "sim/formats/scene/scene_file.hpp"
#include "sim/run/warnings.hpp"
#include "sim/solvers/sparse/sweep_order.hpp"

#include <glm/vec2.hpp>

namespace eddyline {

inline constexpr int kDone = 0, kFailed = 1, kBadInput = 2;

struct Options {
  std::string scene;
  std::vector<std::string> overrides;
  DeviceKind backend = DeviceKind::automatic;
  Scheme scheme = Scheme::tiled;
  std::optional<std::int64_t> steps;
  std::vector<std::string> saves;
  std::string frames, resume;
  std::optional<glm::ivec2> size;
  int frame_rate = 30;
  bool json = false, surface = false, no_interop = false;

  bool color_bar = false, clock = false;
  std::optional<std::string> caption;
  double every = 0, checkpoint_every = 0; ///< Simulated seconds; 0 for never.
  std::int64_t every_steps = 0;
  bool grid_study = false;
  std::vector<std::string> vary, plots, each;

  float scale = 0; ///< The window's scale. 0 uses the screen's.
  bool flat_out = false;

  double seconds = 1; ///< For each of a benchmark's timings.
  std::vector<std::string> cases;
  bool coarse = false;

  struct Solve {
    std::string matrix, rhs, initial, output;
    SolveSettings settings{Method::symgs, 1e-6, kUsualMostIterations, 1, {}, {}};
    std::optional<int> sweeps;
    Order order = Order::natural;
    Precision precision = Precision::fp64;
  } solve;
};

/// Prints one line on stderr.
void say(std::string_view message);

/// Prints each warning whose kind and subject are new, and adds it to the list.
void add_new_warnings(std::vector<Warning>& given, const std::vector<Warning>& found);

/// Opens the requested device. With `auto`, it prints which device it chose, and why.
std::shared_ptr<Device> open_device(DeviceKind kind,
                                    const Communicator& communicator = Communicator::alone());

/// After this call, Ctrl+C stops the work cleanly, and another one a second or two later ends the
/// program. Two signals at once count as one, since `timeout` and batch systems send pairs.
void catch_interrupts();
bool interrupted();

/// Reads `WIDTHxHEIGHT`. Throws InputError.
glm::ivec2 parse_size(const std::string& text);

// Each command returns its exit status.
int run_command(const Options& options, const Communicator& communicator);
int sweep_command(const Options& options);
int grid_study_command(const Options& options);
int solve_command(const Options& options);
int bench_command(const Options& options, const Communicator& communicator);
int info_command(const Options& options);
int validate_command(const Options& options);
int window_command(const Options& options);

} // namespace eddyline
