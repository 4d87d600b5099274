#pragma once

#include "sim/run/history.hpp"
#include "sim/fields/stencil.hpp"

namespace eddyline {

struct BodyHistory {
  std::string name;
  Series cd, cl, cm;
};

struct ProbeHistory {
  std::string name;
  Series ux, uy, pressure, poisson_pressure;
};

/// Totals over the fluid, in SI units and per metre of span.
enum class Total : std::uint8_t {
  mass,
  momentum_x,
  momentum_y,
  kinetic_energy,
  enstrophy,
  max_speed,
  min_density,
  max_density,
  flux_left,
  flux_right,
  flux_bottom,
  flux_top, ///< kg/(m s), positive outwards.
  change,   ///< Of the velocity field since the sample before, relative to its size.
  non_finite_cells,
};

template <>
inline constexpr auto kNames<Total> =
    words("mass", "momentum_x", "momentum_y", "kinetic_energy", "enstrophy", "max_speed",
          "min_density", "max_density", "flux_left", "flux_right", "flux_bottom", "flux_top",
          "change", "non_finite_cells");

enum class Settling : std::uint8_t { unsettled, steady, averages_settled };
template <>
inline constexpr auto kNames<Settling> = words("unsettled", "steady", "averages settled");

/// All that a monitor has gathered.
struct Record {
  std::vector<BodyHistory> bodies; ///< The scene's, but for erasers.
  std::vector<ProbeHistory> probes;
  std::vector<ProbeHistory> line_points; ///< A few points of each line, to see it settle.
  std::array<Series, kNames<Total>.size()> totals;
  double changed_at = 0; ///< When the physics last changed.
  std::int64_t field_samples = 0;
  double fields_from = 0; ///< When the averaged fields began.
};

/// Steps a simulation and records its forces, probes and totals. Samples come at step numbers
/// that depend neither on the scheme nor on how the steps are asked for.
class Monitor {
public:
  explicit Monitor(Simulation& simulation);

  /// Goes on from a record that was saved with the simulation's present state.
  void resume(Record record);
  [[nodiscard]] const Record& record() const { return record_; }
  [[nodiscard]] const History& history() const { return history_; }
  [[nodiscard]] History& history() { return history_; }

  /// Stops early if the flow blows up.
  void advance(std::int64_t steps);
  /// Takes in a change of scene, a reset or a rewind. Averages start again if the physics changed.
  void follow();
  /// Samples everything at this step, due or not: for the end of a run.
  void sample_now();
  /// Updates the Poisson solves, and records the pressure that they give the probes.
  void sample_poisson();
  /// The averaged fields will cover the later half of the time up to this end. It is `run.until`
  /// unless this is called.
  void expect_end(double time) { end_ = time; }
  void nudge() { simulation_->nudge(); }
  /// Forces and probes can be switched off. Totals cannot: they also catch a blow-up.
  void set_sampling(bool on);

  [[nodiscard]] const std::vector<BodyHistory>& bodies() const { return record_.bodies; }
  [[nodiscard]] const std::vector<ProbeHistory>& probes() const { return record_.probes; }
  [[nodiscard]] const Series& total(Total which) const {
    return record_.totals[static_cast<std::size_t>(which)];
  }

  /// Statistics cover the time from here on: `run.average_from` or, without it or once the scene
  /// has been changed past it, the later half of the time since the last change.
  [[nodiscard]] double window_start() const;
  /// They have no values until the flow has moved on from the last change.
  [[nodiscard]] Statistics statistics(const Series& series) const;
  [[nodiscard]] double standard_error(const Series& series) const;
  /// False between a change and the next step, while the flow is still that of the old scene.
  [[nodiscard]] bool is_current(double time) const {
    return time > record_.changed_at || record_.changed_at == 0;
  }
  /// None without shedding.
  [[nodiscard]] std::optional<double> strouhal(const BodyHistory& body) const;
  [[nodiscard]] Settling settling() const;
  /// Whether the flow swings to and fro, rather than creeping one way.
  [[nodiscard]] bool oscillates() const;
  [[nodiscard]] int sample_interval() const;
  [[nodiscard]] const Simulation& simulation() const { return *simulation_; }

private:
  template <class Visit> void for_each_series(Visit visit);
  void restart();
  void append(Series& series, double value) { append(series, simulation_->time(), value); }
  void append(Series& series, double time, double value);
  void queue_sample();
  void record_queued();
  void record_totals();
  void average_fields();
  [[nodiscard]] bool fixed_window() const;
  [[nodiscard]] bool fields_start_again() const;

  Simulation* simulation_;
  int revision_ = -1;
  bool sampling_ = true;
  std::optional<double> average_from_, end_;

  std::vector<int> slots_;
  std::vector<Probe> placed_probes_;
  std::vector<LineProbe> placed_lines_;
  Stencils stencils_;
  struct Queued {
    double time;
    Units units;
  };
  std::vector<Queued> queued_; ///< Empty between calls.
  Record record_;
  History history_;
};

} // namespace eddyline
