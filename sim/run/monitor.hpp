#pragma once

#include "sim/run/history.hpp"
#include "sim/run/sections.hpp"
#include "sim/scene/groups.hpp"

namespace eddyline {

enum class Settling : std::uint8_t { unsettled, steady, averages_settled, periodic };
template <>
inline constexpr auto kNames<Settling> =
    words("unsettled", "steady", "averages settled", "cycles repeat");

/// All that a monitor has gathered.
struct Record {
  std::vector<LoadHistory> bodies; ///< One for each of the scene's bodies except erasers.
  std::vector<LoadHistory> groups;
  std::vector<LoadHistory> walls; ///< One for each edge with a wall, under its side's name.
  std::vector<ProbeHistory> probes;
  std::vector<ProbeHistory> line_points; ///< A few points of each line, to tell when it settles.
  std::vector<FlowHistory> edges, openings, lines; ///< See Sections.
  Histories<kTotalFigures> totals;
  double changed_at = 0; ///< When the physics last changed.
  std::int64_t field_samples = 0;
  double fields_from = 0; ///< When the averaged fields began.
  Histories<kFluidFigures> second_fluid;
};

/// One of a record's lists.
template <class Item> struct RecordList {
  const char *kind, *plural; ///< In CSV headings, and in JSON.
  std::vector<Item> Record::* histories;
};
using LoadList = RecordList<LoadHistory>;
using FlowList = RecordList<FlowHistory>;
inline constexpr auto kLoadLists = std::to_array<LoadList>({
    {"body", "bodies", &Record::bodies},
    {"group", "groups", &Record::groups},
    {"wall", "walls", &Record::walls},
});
inline constexpr auto kFlowLists = std::to_array<FlowList>({
    {"edge", "edges", &Record::edges},
    {"opening", "openings", &Record::openings},
    {"line", "lines", &Record::lines},
});

/// Records a simulation's forces, probes and totals, and gives their statistics.
class Monitor {
public:
  explicit Monitor(Simulation& simulation);

  /// Goes on from a record that was saved with the simulation's present state.
  void resume(Record record);
  [[nodiscard]] const Record& record() const { return record_; }
  [[nodiscard]] const History& history() const { return history_; }
  [[nodiscard]] History& history() { return history_; }

  // A Schedule makes these three calls.
  /// Records the totals of the check that has just been made.
  void record_totals();
  /// Queues a sample of the forces and probes, and adds the flow to the averaged fields.
  void sample();
  /// Records the queued samples.
  void fetch_samples();

  /// Call it after an edit, a reset or a rewind. The averages start again if the physics changed.
  void follow();
  /// Samples everything at this step, even if no sample is due. For the end of a run.
  void sample_now();
  /// The same for the forces and the probes alone, unless they have a sample of this step.
  void sample_loads_now();
  /// Updates the Poisson solves, and records the pressure that they give the probes.
  void sample_poisson();
  /// The averaged fields will cover the later half of the time up to this end. It is `run.until`
  /// unless this is called.
  void expect_end(double time) { end_ = time; }
  /// Forces and probes can be switched off. Totals cannot: they also catch a blow-up.
  void set_sampling(bool on);

  [[nodiscard]] const std::vector<LoadHistory>& bodies() const { return record_.bodies; }
  [[nodiscard]] const std::vector<ProbeHistory>& probes() const { return record_.probes; }
  [[nodiscard]] const Series& total(Total which) const { return record_.totals[which]; }

  /// Null for a port that is not recorded.
  [[nodiscard]] const FlowHistory* flow_through(int port) const;

  /// Statistics cover the time from here on: `run.average_from` or, without it or once the scene
  /// has been changed past it, the later half of the time since the last change. If what
  /// drives the flow repeats, that half is cut down to whole cycles.
  [[nodiscard]] double window_start() const;
  /// The statistics have no values until a step has been taken since the last change.
  [[nodiscard]] Statistics statistics(const Series& series) const;
  [[nodiscard]] double standard_error(const Series& series) const;
  /// False between a change and the next step, while the flow is still that of the old scene.
  [[nodiscard]] bool is_current(double time) const {
    return time > record_.changed_at || record_.changed_at == 0;
  }
  /// Of one of the record's loads. None without shedding, and for a wall.
  [[nodiscard]] std::optional<double> strouhal(const LoadHistory& loads) const;
  /// In Hz: that of the widest swing of a body or a group that moves. None without a lasting swing.
  [[nodiscard]] std::optional<double> frequency(const LoadHistory& loads) const;
  [[nodiscard]] Settling settling() const;
  /// Whether the figures oscillate, and do not only drift one way.
  [[nodiscard]] bool oscillates() const;
  [[nodiscard]] int sample_interval() const;
  [[nodiscard]] const Simulation& simulation() const { return *simulation_; }
  [[nodiscard]] Simulation& simulation() { return *simulation_; }

private:
  template <class Visit> void for_each_series(Visit visit);
  void restart();
  void append(Series& series, double value) { append(series, simulation_->time(), value); }
  void append(Series& series, double time, double value);
  template <class Figure>
  void append(const Figure& figure, Series& series, double time, double value) {
    if (!figure.optional || !std::isnan(value)) {
      append(series, time, value);
    }
  }
  void queue_sample();
  bool follow_loads();
  bool follow_points();
  void record_loads(double time, const Units& units, std::span<const Load> loads,
                    std::span<const HeatFlow> heat, std::span<const PoseSample> poses);
  void record_flows(double time, const Units& units, std::span<const PortFlow> ports,
                    std::span<const CellSample> cells, std::span<const HeatFlow> heat);
  void record_poisson();
  void average_fields();
  [[nodiscard]] bool fixed_window() const;
  [[nodiscard]] bool fields_start_again() const;

  Simulation* simulation_;
  int revision_ = -1;
  std::int64_t sampled_step_ = -1;
  bool sampling_ = true;
  std::optional<double> average_from_, end_;

  /// A load of the lattice that counts towards a history.
  struct LoadPart {
    int index;            ///< See `load_index`.
    Vec2 arm;             ///< From the history's pivot to the load's, in metres.
    std::size_t body = 0; ///< Its index in the scene, unless the load is an edge's.
    bool moves = false;   ///< The history's body or group moves as this one does.
  };
  /// For each of the record's loads, in the order of kLoadLists.
  std::vector<std::vector<LoadPart>> parts_;
  std::vector<Probe> placed_probes_;
  std::vector<LineProbe> placed_lines_;
  Sections sections_;
  Timing timing_;
  Stencils stencils_, poisson_stencils_; ///< The Poisson solves have only the domain's grid.
  struct Queued {
    double time;
    Units units;
    FluidTotals fluids;
  };
  std::vector<Queued> queued_;
  SampleQueue queue_{simulation_->device()};
  Record record_;
  History history_;
};

/// The sum of the mean flow rates of the ports at which fluid enters. It is zero if the flow only
/// swings to and fro.
double mean_inflow(const Monitor& monitor);

} // namespace eddyline
