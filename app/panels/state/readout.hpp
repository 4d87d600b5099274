// A copy of what the panels show, so that they draw while the simulation steps.
#pragma once

#include "app/panels/state/study.hpp"
#include "sim/run/monitor.hpp"
#include "sim/run/profiles.hpp"

namespace eddyline {

/// Which diagnostics are on.
struct Watch {
  bool sampling = true; ///< Forces and probes.
  bool forces = false, spectrum = false, surface = false, probes = false, totals = false;
  bool plain_sum = false, residuals = false;
  Total total = Total("kinetic_energy"); ///< The total to plot.
};

struct Readout {
  // Updated every frame.
  double time = 0, steps_per_second = 0, pace = 0;
  std::int64_t steps = 0;
  int tracers = 0;
  StudyState study;
  std::optional<Divergence> divergence;
  std::optional<double> last_good_time;

  // Updated a few times a second.
  std::string device, display_path, divergence_cause;
  double lattice_speed = 0, tau = 0, smagorinsky = 0, time_step = 0, bytes = 0;
  Collision collision = Collision::regularized;
  std::vector<std::string> warnings;
  bool hemmed_in = false; ///< The tunnel changes the forces, and open air would not.
  double updates_per_step = 0;
  Vec2 pointer;
  PointFlow under_pointer;

  struct Forces {
    std::string body;
    Statistics cd, cl, cm;
    std::optional<double> strouhal;
  };
  std::optional<Forces> forces;              ///< On the selected body, or the first.
  std::vector<std::array<double, 4>> probes; ///< ux, uy, p and the Poisson pressure.
  std::optional<SolveReport> solve;
  double poisson_bytes = 0;
  double window_start = 0, mass_drift = 0, peak_pressure = 0;
  Settling settling = Settling::unsettled;
  std::array<double, kTotalFigures.size()> totals{};
  std::vector<Plot> plots;
  double plain_mass = 0, plain_mass_error = 0;

  void read_clock(const Simulation& simulation);
  void read_measurements(const Monitor& monitor, const Watch& watch, const std::string& selected);
};

} // namespace eddyline
