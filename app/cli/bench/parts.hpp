// The parts of `eddyline bench`. Each measures its own baseline, and adds its keys to the report.
#pragma once

#include "app/cli/bench/workloads.hpp"
#include "app/cli/options.hpp"
#include "app/results/json.hpp"
#include "sim/run/schedule.hpp"

namespace eddyline::bench {

/// Calls per second: the median of five timings, after a warm-up call. If the warm-up takes longer
/// than both `seconds` and one second, it alone gives the result.
double rate_of(const std::function<void()>& work, double seconds);
/// Bytes read and written each second, in copying an array of this size.
double copy_bandwidth(const Device& device, std::size_t bytes, double seconds);
/// Sets a relaxation time that is the same on any grid, and at which every collision is stable.
void steady_relaxation(Scene& scene);
/// The built-in vortex street in a closed tunnel of this size, unless the options ask for another.
/// The grid is halved until it fits in memory.
Scene tunnel(const Options& options, const Device& device, int nx, int ny);

/// The bandwidth limit in MLUPS for the scene's precision, measured by a copy of the scene's size.
double roofline_of(const Device& device, const Scene& scene, double seconds);

struct Case {
  Scheme scheme;
  Collision collision;
  double smagorinsky;
  bool diagnostics;
};

/// Restarts the flow with the case's settings, and returns the case's row of the report.
Json time_case(Simulation& simulation, const Case& which, double seconds, double roofline);

/// Prints the rate and the memory of each of a report's cases, and its rate over the first one's.
void print_cases(const Json& report, const char* title, const char* ratio);

using SharedDevice = std::shared_ptr<Device>;
void measure_lattice(const Options& options, const SharedDevice& device, Json& json);
void measure_sizes(const Options& options, const SharedDevice& device, Json& json);
void measure_open_air(const Options& options, const SharedDevice& device, Json& json);
void measure_openings(const Options& options, const SharedDevice& device, Json& json);
void measure_heat(const Options& options, const SharedDevice& device, Json& json);
void measure_fluids(const Options& options, const SharedDevice& device, Json& json);
void measure_moving(const Options& options, const SharedDevice& device, Json& json);
void measure_batch(const Options& options, const SharedDevice& device, Json& json);
void measure_poisson(const Options& options, const SharedDevice& device, Json& json);
void measure_symgs(const Options& options, const SharedDevice& device, Json& json);
void measure_tracers(const Options& options, const SharedDevice& device, Json& json);
void measure_ranks(const Options& options, const SharedDevice& device, Json& json);

void print_ranks(const Json& json);
void print_tracers(const Json& json);
void print_lattice(const Json& json);
void print_sizes(const Json& json);
void print_open_air(const Json& json);
void print_openings(const Json& json);
void print_heat(const Json& json);
void print_fluids(const Json& json);
void print_moving(const Json& json);
void print_batch(const Json& json);
void print_poisson(const Json& json);
void print_symgs(const Json& json);

} // namespace eddyline::bench
