// A copy of what the panels show, so that they draw while the simulation steps.
#pragma once

#include "app/panels/state/lattice_patch.hpp"
#include "app/panels/state/selection.hpp"
#include "app/panels/state/study.hpp"
#include "sim/run/profiles.hpp"
#include "sim/run/warnings.hpp"

namespace eddyline {

/// A body, a group or a wall.
struct Subject {
  static constexpr std::size_t kBodies = 0, kGroups = 1, kWalls = 2;
  static constexpr std::size_t kPorts = 3; ///< The flow through the ports, in place of loads.

  std::size_t list = kBodies; ///< An index into kLoadLists.
  std::string name;
  bool operator==(const Subject&) const = default;
};

/// Which diagnostics are on.
struct Watch {
  bool sampling = true; ///< Forces and probes.

  Subject subject;                ///< Whose loads are shown. If it is missing, those of the first.
  std::vector<std::string> plots; ///< Their ids.

  [[nodiscard]] bool shows(std::string_view plot) const {
    return std::ranges::count(plots, plot) > 0;
  }
  void show(std::string_view plot, bool on = true) {
    if (!on) {
      std::erase(plots, plot);
    } else if (!shows(plot)) {
      plots.emplace_back(plot);
    }
  }
};

struct LoadResults {
  Subject subject;
  std::array<Statistics, kLoadFigures.size()> figures;
  std::optional<double> strouhal;
  std::vector<Vec2> path{}; ///< The latest travel of its pivot, if it moves.

  [[nodiscard]] const Statistics& operator[](FigureIn<kLoadFigures> figure) const {
    return figures[figure.row];
  }
};

struct PortResults {
  int port;
  std::string name;
  Statistics flow_rate, pressure;
  double heat_flow = kNoValue; ///< The mean.
};

struct Readout {
  // Updated every frame.
  double time = 0, steps_per_second = 0, pace = 0;
  std::int64_t steps = 0;
  int tracers = 0, smoke_detail = 1;
  Poses poses;
  StudyState study;
  std::optional<Divergence> divergence;
  std::optional<double> last_good_time;
  std::vector<double> moments; ///< The times that the time bar can go to, the earliest first.

  // Updated a few times a second.
  std::string device, display_path, divergence_cause;
  double lattice_speed = 0, tau = 0, smagorinsky = 0, time_step = 0, bytes = 0;
  double added_viscosity = 0; ///< With two fluids.
  Collision collision = Collision::regularized;
  std::vector<Warning> warnings;
  std::string caption;
  double updates_per_step = 0;
  Vec2 pointer;
  PointFlow under_pointer;

  std::optional<LoadResults> loads;
  std::vector<PortResults> ports;
  bool internal = false;
  double inflow = 0, pressure_drop = kNoValue; ///< Both are means.
  std::vector<std::array<double, kPointFigures.size()>> probes;
  std::optional<SolveReport> solve;
  std::vector<Cell> cycle_levels;
  double poisson_bytes = 0;
  double window_start = 0, mass_drift = 0, peak_pressure = 0;
  Settling settling = Settling::unsettled;
  std::array<double, kTotalFigures.size()> totals{};
  std::vector<Plot> plots;
  LatticePatch patch; ///< Empty unless the view is zoomed far in.

  void read_clock(const Simulation& simulation);
  void read_measurements(const Monitor& monitor, const Watch& watch, const Selection& selection);
  /// Rounds to three digits of the ports' largest pressure, so that a small one does not flicker.
  [[nodiscard]] double shown_pressure(double pascals) const;
  /// The plots of a sweep, and then those of the flow.
  [[nodiscard]] std::vector<Plot> all_plots() const;
};

} // namespace eddyline
