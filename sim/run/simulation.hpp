#pragma once

#include "sim/fields/fields.hpp"
#include "sim/run/block_settings.hpp"
#include "sim/run/groundwork.hpp"

namespace eddyline {

/// Where and when a flow blew up.
struct Divergence {
  std::int64_t step = 0;
  Vec2 where;
  /// These are set if the flow was stopped for another reason than its speed.
  std::string cause{}, advice{};
};

/// What is known about a simulation without reading its flow again.
struct Status {
  Totals totals; ///< From the latest check, in lattice units.

  Units units;              ///< The units at that check.
  double mass_drift = 0;    ///< The mass at that check over the mass at the start, less one.
  EdgeFluxes edge_fluxes{}; ///< From that check, in lattice units.
  ScalarTotals scalars{};   ///< Likewise.
  FluidTotals fluids{};
  std::optional<Divergence> divergence{};
  std::optional<double> last_good_time{}; ///< Where `rewind` would go.
  int revision = 0; ///< Rises whenever the flow starts again, or its physics is changed.
  /// The last revision that was more than new speeds and pressures of the walls and the ports.
  int rearranged_at = 0;
  int sealed_inlet_cells = 0;
  Scheme scheme = Scheme::tiled;
};

/// A copy of a flow at one step, with its scene. It stays on the device.
struct Moment {
  Scene scene;
  Progress progress;
  std::vector<Buffer<std::byte>> flow; ///< The cells and the outflow of each level.
  /// Without these, the tracers and the smoke start again.
  std::optional<Markers::State> markers;
  std::vector<Buffer<std::byte>> marker_arrays;

  [[nodiscard]] std::size_t bytes() const;
};

/// Values for each of the domain's cells, row by row, in SI units. Each array may be empty.
struct GivenFlow {
  std::span<const double> velocity; ///< Two for each cell.
  std::span<const double>
      pressure; ///< Without it, a projection finds the one that suits the velocity.
  std::span<const double> temperature, dye;
};

/// A scene in motion. It holds the parts of a run together, and a Schedule steps it. With several
/// ranks, each has a Simulation of its own slab, and all make the same calls.
class Simulation {
public:
  /// The slow parts of an edit are the survey of the passage and the projection.
  enum class Finish : std::uint8_t { now, later };

  /// Chooses the grid and the precision if the scene leaves them open. Throws InputError if the
  /// scene is impossible, or does not fit.
  Simulation(Scene scene, std::shared_ptr<const Device> device);

  /// The flow goes on with the new scene, or starts again: see `SceneChange::grid`. If
  /// this throws, nothing has changed. There is one exception: if the old and the new grid do not
  /// fit in memory together, a failure starts the old scene again.
  /// New speeds and pressures take `ramp` seconds to arrive, if that is given.
  void apply(Scene scene, Finish finish = Finish::now, std::optional<double> ramp = {});
  /// Does what Finish::later put off, or about `seconds` of it. Returns whether the flow's
  /// projection was completed. A step or an edit between two calls makes the projection start
  /// again.
  bool finish_edits(std::optional<double> seconds = {});
  [[nodiscard]] bool has_unfinished_edits() const { return unsurveyed_ || wants_projection(); }
  /// The part of that work which needs only the host, unless none is left.
  [[nodiscard]] std::optional<Groundwork> groundwork() const;
  /// Takes what the groundwork has found, unless the scene has changed since it was made.
  void take(Groundwork&& done);
  /// The surface of a dragged body moves with the pointer, and so pushes the fluid.
  void set_drag(Drag drag);
  /// Blends the fluid's velocity within about `radius` of a point towards the given velocity.
  void stir(Vec2 at, double radius, Vec2 velocity);
  /// Where an edit has taken a body away, blends in the flow from round it. Otherwise the fluid
  /// there starts at rest, and a paused flow shows the body's shape. For one rank only.
  void smooth_over_uncovered(const Geometry& before);
  /// See wake_disturbance. It does not count as an edit.
  void disturb_wake();

  void reset();
  /// Starts again from these values. Throws InputError, and changes nothing, if it cannot.
  void start_from(const GivenFlow& flow);
  /// Goes on from a saved flow. `load` writes its cells and its outflow, once the blocks are ready.
  void resume(Progress progress, const Markers::State& markers, const std::function<void()>& load);
  /// Fills a moment, and uses its memory again. Throws std::bad_alloc.
  void capture(Moment& moment, bool with_markers) const;
  /// The memory that such a moment takes, with its markers.
  [[nodiscard]] std::size_t moment_bytes() const;
  /// Takes a moment's flow and its scene, which must have the present grid.
  void return_to(const Moment& moment);
  /// From now on, keeps a copy of a recent healthy state on the device, while there is room for it.
  void keep_last_good_state();
  /// Returns the flow to that state. The scene stays as it is now.
  void rewind();

  void set_scheme(Scheme scheme) { status_.scheme = scheme; }
  /// Only steps the lattice. It may return before the device has finished.
  void step(int steps);
  /// Updates the status, and finds a blow-up. It does not change the flow.
  void check();
  /// A check that also adjusts the time step and the collision to the flow.
  void govern();

  [[nodiscard]] const Scene& scene() const { return *scene_; }
  [[nodiscard]] const Progress& progress() const { return *progress_; }
  /// The same with the present state of the moving bodies. It waits for the device, as do
  /// the next two.
  [[nodiscard]] Progress whole_progress() const;
  [[nodiscard]] BodiesNow moving_bodies() const;
  [[nodiscard]] Poses poses() const { return moving_bodies().poses; }
  [[nodiscard]] const Status& status() const { return status_; }
  [[nodiscard]] const Levels& levels() const { return *levels_; }
  /// The walls on the domain's own grid.
  [[nodiscard]] const Geometry& geometry() const { return levels_->shown(0); }
  [[nodiscard]] const Device& device() const { return *device_; }
  [[nodiscard]] const Fields& fields() const { return *fields_; }
  [[nodiscard]] Fields& fields() { return *fields_; }

  /// Everything that is held on this rank's device.
  [[nodiscard]] std::size_t bytes() const {
    return fields_->bytes() + (snapshot_ ? snapshot_->bytes() : 0);
  }

  // Short forms for what is read most often.
  [[nodiscard]] std::int64_t steps() const { return progress_->steps; }
  [[nodiscard]] double time() const { return progress_->time(); }
  [[nodiscard]] Units units() const { return {*scene_, progress_->time_step}; }
  [[nodiscard]] const std::optional<Divergence>& divergence() const { return status_.divergence; }

private:
  struct Edit;

  Edit prepare(Scene scene, Progress progress) const;
  void commit(Edit& edit, double ratio);
  void set_progress(Progress next);
  /// Leaves the cells to the caller, and the markers off.
  void replace_scene(const Scene& scene, const Progress& progress);
  void restart_with(Scene scene);
  bool start_as(Start start, bool streams);
  bool fill_with(Start start, bool streams);
  void start_fluids();
  void finish_start();
  void follow_survey(const Passage& passage);
  [[nodiscard]] bool wants_projection() const {
    return unprojected_ && scene_->poisson.projection && !scene_->second_fluid && !divergence();
  }
  Projection project(double tolerance, std::optional<double> seconds = {});
  void paint(std::span<const Region> regions);
  void return_leaks();
  void restore_dye();
  void set_markers(Markers markers);
  void mark_changed(bool rearranged = true);
  [[nodiscard]] double mean_excess_density() const {
    return status_.totals.density / double(std::max<std::int64_t>(geometry().fluid_cells(), 1));
  }
  void save_snapshot();
  [[nodiscard]] const Inlets& inlets() const { return (*levels_)[0].inlets; }

  // The levels and the fields refer to these, so they stay in place when a Simulation is moved.
  std::shared_ptr<const Device> device_;
  std::unique_ptr<Scene> scene_;
  std::unique_ptr<Progress> progress_ = std::make_unique<Progress>();
  std::unique_ptr<Levels> levels_;
  std::unique_ptr<Fields> fields_;

  Drag drag_;
  Status status_{{}, {*scene_, 1}};
  bool returns_leak_ = false; ///< The scene is one whose flow rates must add up.
  bool unprojected_ = false;  ///< The walls have changed since the last projection.
  bool unsurveyed_ = false;   ///< The bodies have changed since the last survey.
  bool wants_snapshots_ = false;
  std::optional<Moment> snapshot_;
};

} // namespace eddyline
