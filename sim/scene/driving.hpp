// What drives a scene's flow, and in which direction. All values are in SI units. A value that
// changes with time counts at its peak.
#pragma once

#include "sim/scene/still_pressure.hpp"

namespace eddyline {

/// The body force along the periodic axes.
Vec2 peak_acceleration(const Scene& scene);
/// The highest speed of any spinning surface.
double fastest_spin(const Scene& scene);
/// The highest speed of any inlet, sliding wall, spinning surface or body on a set path.
double fastest_drive(const Scene& scene);
/// The same at one time, among those that change with time, and the name of the one that has it.
std::pair<double, std::string> fastest_timed_drive(const Scene& scene, double time);
/// Whether anything keeps the fluid moving.
bool is_driven(const Scene& scene);
/// False if the fluid starts at rest and nothing drives it.
bool ever_moves(const Scene& scene);

/// Whether the flow through the ports changes with time.
bool is_pulsed(const Scene& scene);

/// As a std::pair, this makes the compiler of CUDA 12 fail.
struct PortRules {
  std::array<Edge, kSides> edges;
  std::vector<Opening> openings;
  bool operator==(const PortRules&) const = default;
};
/// With every speed, flow rate and pressure set to zero.
PortRules without_drives(PortRules ports);

/// The open port that all the inflow must leave by, if there is just one.
std::optional<int> only_open_port(const Scene& scene);

/// Where the main stream enters and leaves. All are -1 if there is none.
struct Stream {
  int from = -1, to = -1;    ///< The sides. An opening on a body faces the stream's other end.
  int entry = -1, exit = -1; ///< The ports.

  [[nodiscard]] bool exists() const { return from >= 0; }
  bool operator==(const Stream&) const = default;
};

Stream main_stream(const Scene& scene);
/// Whether the main stream or, without one, the fastest sliding wall runs along y.
bool runs_along_y(const Scene& scene);
/// The inlet whose stream can fill the domain at the start, or -1.
int stream_inlet(const Scene& scene);
/// Whether the edge opposite an inlet lets its stream through. It is true for any other edge.
bool has_way_through(const Scene& scene, int side);

/// Whether every streamline is straight, as in Poiseuille flow. Such a flow has no boundary layers.
bool is_parallel(const Scene& scene);
/// Whether a body bounds the fluid, and does not stand in it.
bool is_pipe_wall(const Scene& scene, const Body& body);
/// Whether the flow runs through pipes, and not round bodies. Flow rates and pressures then
/// describe it better than forces do.
bool is_internal(const Scene& scene);

} // namespace eddyline
