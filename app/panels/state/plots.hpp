// The plots of a running flow.
#pragma once

#include "app/figures/plot.hpp"
#include "sim/run/monitor.hpp"

namespace eddyline {

/// What the plots are of. Each pointer may be null.
struct PlotSubjects {
  const Monitor& monitor;
  const LoadHistory* loads;
  std::vector<const Body*> bodies; ///< Those that take the loads.
  const ProbeHistory* probe;
  const LineProbe* line;
  std::optional<int> wall{}; ///< The side that takes the loads, in place of bodies.
};

struct PlotKind {
  std::string_view id;
  const char *label, *help;
  /// None if the scene lacks what it plots.
  std::optional<Plot> (*make)(const PlotSubjects& subjects);
  bool (*offered)(const Scene&) = nullptr; ///< If it is set, it says in which scenes.
};

std::span<const PlotKind> plot_kinds();

/// The id is that of a PlotKind, or the name of a total.
std::optional<Plot> make_plot(std::string_view id, const PlotSubjects& subjects);

enum class OnSurface : std::uint8_t { pressure, friction, nusselt };

/// A coefficient against the distance along the chord, with each ring's two sides apart. The chord
/// is that of the first body's airfoil. Otherwise it spans the bodies along the stream.
Plot surface_plot(const Simulation& simulation, std::span<const Body* const> bodies,
                  OnSurface figure = OnSurface::pressure);
/// The same along an edge's wall.
Plot wall_plot(const Simulation& simulation, int side, OnSurface figure);

} // namespace eddyline
