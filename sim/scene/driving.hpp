// What drives a scene's flow, and in which direction. All values are in SI units.
#pragma once

#include "sim/scene/scene.hpp"

namespace eddyline {

/// The part of the pressure that causes no motion, and so is kept out of the lattice: the datum of
/// the open edges, and the hydrostatic pressure along each axis that is not periodic.
struct StillPressure {
  double datum = 0; ///< The lowest open edge's pressure. Forces and cp are relative to it.
  double at_origin = 0;
  Vec2 gradient;

  [[nodiscard]] double above_datum(Vec2 point) const { return at_origin + dot(gradient, point); }
  [[nodiscard]] double at(Vec2 point) const { return datum + above_datum(point); }
  bool operator==(const StillPressure&) const = default;
};

/// With no open edge, the still pressure is zero at the centre of the domain.
StillPressure still_pressure(const Scene& scene);
/// An open edge's pressure minus the still pressure. The edge's set value applies at its midpoint.
double excess_pressure(const Scene& scene, int side);
/// The body force along the periodic axes.
Vec2 driving_acceleration(const Scene& scene);
/// The highest speed of any spinning surface.
double fastest_spin(const Scene& scene);
/// The highest speed of any inlet, sliding wall or spinning surface.
double fastest_drive(const Scene& scene);
/// Whether anything keeps the fluid moving.
bool is_driven(const Scene& scene);
/// False if the fluid starts at rest and nothing drives it.
bool ever_moves(const Scene& scene);

/// The sides by which the main stream enters and leaves, or -1 for both if there is none.
struct Stream {
  int from = -1, to = -1;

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
/// The velocity of the open air far from the bodies. It is zero in a closed tunnel.
Vec2 far_stream(const Scene& scene);

/// Whether every streamline is straight, as in Poiseuille flow. Such a flow has no boundary layers.
bool is_parallel(const Scene& scene);

} // namespace eddyline
