#pragma once

#include "sim/fields/markers.hpp"
#include "sim/run/forcing.hpp"
#include "sim/bodies/inlets.hpp"
#include "sim/device/device.hpp"
#include "sim/solvers/poisson/poisson_solves.hpp"
#include "sim/scene/names.hpp"
#include "sim/run/choices/grid_choice.hpp"
#include "sim/run/choices/numerics.hpp"

#include <memory>
#include <optional>

namespace eddyline {

template <> inline constexpr auto kNames<Scheme> = words("tiled", "fused", "split");
template <> inline constexpr auto kNames<DeviceKind> = words("auto", "cuda", "cpu");

/// Where and when a flow blew up.
struct Divergence {
  std::int64_t step = 0;
  Vec2 where;
};

/// Besides the scene and the arrays, all that decides how a flow goes on.
struct Progress {
  std::int64_t steps = 0;
  /// The time step can change; this is when it last did.
  std::int64_t epoch_step = 0;
  double epoch_time = 0, time_step = 1;
  Forcing drive;
  Passage passage;
  Extremes seen;
  std::int64_t next_glance = 0; ///< The step of an early check, unless that has passed.
  double last_peak = 0;         ///< Cells a step, at the last check since the scene changed.
  double starting_mass = 1;     ///< Per fluid cell, in lattice units.

  [[nodiscard]] double time() const {
    return epoch_time + (static_cast<double>(steps - epoch_step) * time_step);
  }
};

/// What the user's hand is doing to the flow. No scene or checkpoint holds it.
struct Drag {
  std::string body{};            ///< The body that is being dragged, if any.
  Vec2 velocity{};               ///< Its pivot's, in m/s.
  double turn = 0;               ///< rad/s, counter-clockwise.
  std::optional<Vec2> release{}; ///< Where tracers are being released.
  bool operator==(const Drag&) const = default;
};

struct StateRows {
  StateArray array;
  Rows rows;
};

/// The cells that a scene with no grid of its own may get on this machine.
CellBudget cell_budget(const Machine& machine);

/// Gives `after` the grid and the precision of `before`, where it leaves them to the program.
void inherit_choices(const Scene& before, Scene& after);

/// Whether a flow cannot go on from one scene into the other: the grid or the precision differs.
bool needs_restart(const Scene& before, const Scene& after);

/// A scene in motion. It owns the fields and the clock, and takes a changed scene between steps.
/// Each rank of its machine's communicator has one, holds one slab, and makes the same calls.
class Simulation {
public:
  /// Chooses the grid and the precision where the scene leaves them open. Throws InputError if the
  /// scene is impossible or does not fit.
  Simulation(Scene scene, std::shared_ptr<Machine> machine);

  /// The flow goes on under the new scene, or starts again if the grid or the precision changed.
  /// A scene that is invalid, or too large, throws InputError and changes nothing. An allocation
  /// that fails later can leave the lattice partly changed.
  void apply(Scene scene) {
    take(std::move(scene));
    project_edits();
  }
  /// `apply` in two halves, so that a painter can put off the second, which takes in the whole
  /// grid.
  void take(Scene scene);
  /// False if there was nothing to do.
  bool project_edits();
  void reset();
  /// Throws InputError unless the scene could run here in place of this one.
  void admit_instead(const Scene& scene) const;

  /// A dragged body's surface moves with it, as fast as the lattice allows, and so pushes the
  /// fluid.
  void set_drag(Drag hand);
  /// Draws the fluid within about `radius` of a point along with a spoon at this velocity.
  void stir(Vec2 at, double radius, Vec2 velocity);

  /// A slight push across the stream, which an unstable symmetric wake needs to start shedding. It
  /// is not an edit.
  void nudge();

  /// Takes up a saved flow, once its populations and outflow are in the back end.
  void resume(Progress progress, const Markers::State& markers);

  /// Stops early, and for good, if a check finds that the flow has blown up. Checks come at step
  /// numbers that do not depend on the scheme or on how the steps are asked for.
  void advance(std::int64_t steps);
  /// Looks for a blow-up now. Unlike the regular checks, it changes nothing about the flow.
  void check();

  void set_scheme(Scheme scheme) { scheme_ = scheme; }
  [[nodiscard]] Scheme scheme() const { return scheme_; }

  /// From now on, keeps a recent healthy state on the device, while there is room for it.
  void keep_last_good_state() {
    wants_snapshots_ = true;
    take_snapshot();
  }
  [[nodiscard]] std::optional<double> last_good_time() const;
  /// Returns the flow to that state. The scene stays as it is now.
  void rewind();

  [[nodiscard]] const Scene& scene() const { return scene_; }
  [[nodiscard]] const Progress& progress() const { return progress_; }
  /// Rises whenever the flow starts again or its physics is changed.
  [[nodiscard]] int revision() const { return revision_; }
  [[nodiscard]] std::int64_t steps() const { return progress_.steps; }
  [[nodiscard]] double time() const { return progress_.time(); }
  /// The steps from now to the one nearest a time; negative if that has passed.
  [[nodiscard]] std::int64_t steps_until(double time) const;
  [[nodiscard]] Units units() const { return {scene_, progress_.time_step}; }
  [[nodiscard]] double blend() const { return progress_.drive.ramp.blend(progress_.steps); }
  [[nodiscard]] const Passage& passage() const { return progress_.passage; }
  [[nodiscard]] Regime regime() const { return regime_of(scene_, passage(), progress_.seen); }
  [[nodiscard]] int sealed_inlet_cells() const { return inlets_.sealed_cells; }
  [[nodiscard]] const std::optional<Divergence>& divergence() const { return divergence_; }

  [[nodiscard]] int check_interval() const;
  /// From the latest check, in lattice units.
  [[nodiscard]] const Totals& totals() const { return totals_; }
  [[nodiscard]] const Units& totals_units() const { return totals_units_; }
  /// The total mass at the latest check, relative to the start, less one.
  [[nodiscard]] double mass_drift() const;
  [[nodiscard]] std::int64_t fluid_cells() const;

  // These read the whole domain. Only rank 0 has its `out` written.
  /// Covers the fluid cells' populations and nothing else.
  [[nodiscard]] std::string state_hash() const;
  void read_state(const StateRows& wanted, std::byte* out) const;
  /// In lattice units, and zero in a solid.
  [[nodiscard]] std::vector<Moments<double>> flow_at(std::span<const Cell> cells) const;
  /// By slot.
  [[nodiscard]] std::vector<Load> loads() const;
  void sample_velocity(const ViewWindow& window, Point* out, Memory where) const;
  void sample_arrows(const SeedGrid& seeds, LineVertex* out, Memory where) const;
  /// Any quantity, in lattice units. One that is solved for is as `update_poisson` last left it.
  void sample(const ViewWindow& window, ViewSample* out, Memory where) const;
  /// Brings the Poisson solves that the scene asks for up to date. The flow does not change.
  void update_poisson() const;

  /// Seconds that one such update may take. Without a limit, each solve runs to its end.
  void limit_poisson(std::optional<double> seconds) { poisson_seconds_ = seconds; }
  [[nodiscard]] PoissonSolves& poisson() const { return *poisson_; }
  [[nodiscard]] const Markers& markers() const { return markers_; }
  [[nodiscard]] Glyphs& sketcher() const;
  [[nodiscard]] FlowNow now() const;
  /// Everything held on this rank's device.
  [[nodiscard]] std::size_t bytes() const {
    return backend_->bytes() + poisson_->bytes() + markers_.bytes();
  }

  [[nodiscard]] const Geometry& geometry() const { return *geometry_; }
  [[nodiscard]] Backend& backend() const { return *backend_; }
  [[nodiscard]] const Machine& machine() const { return *machine_; }
  [[nodiscard]] const Communicator& communicator() const { return machine_->communicator(); }

private:
  struct Snapshot {
    Scene scene;
    Progress progress;
  };

  /// Throws InputError unless the scene can run here, once `spare` more bytes are free.
  void admit(const Scene& scene, double spare) const;
  void build();
  void rebuild(Scene scene);
  void place_bodies(const Scene& scene, bool edges_changed);
  /// Whether a good part of the inflow is sealed in.
  [[nodiscard]] bool dammed() const { return 3 * inlets_.sealed_cells > inlets_.fluid_cells; }
  /// Surveys the passage again, quickly enough for an edit.
  void resurvey(const Scene& scene);
  /// The time step shortens at once. It lengthens at later checks, as far as the flow allows.
  void limit_time_step(double longest);
  /// For a change that may leave a jump of velocity between two cells.
  void expect_steep_flow();
  [[nodiscard]] double magnitude() const;
  void change_time_step(double time_step);
  void configure();
  void check_and_govern();
  void govern(bool may_lengthen);
  void glance_soon();
  void load_markers() { markers_.follow(*machine_, scene_, *backend_, hand_.release); }
  [[nodiscard]] bool can_stream() const;
  bool start_as(Start start);
  bool project(double tolerance);
  void take_snapshot();

  Scene scene_;
  std::shared_ptr<Machine> machine_;
  std::unique_ptr<Geometry> geometry_;
  std::unique_ptr<Backend> backend_;
  std::unique_ptr<PoissonSolves> poisson_;
  std::optional<double> poisson_seconds_;
  Markers markers_;
  mutable std::unique_ptr<Glyphs> sketcher_;
  Drag hand_;
  bool unprojected_ = false; ///< The walls have changed since the last projection.
  bool unsurveyed_ = false;  ///< The bodies have changed since the last survey.
  bool pockets_stale_ = true;
  Inlets inlets_;
  Scheme scheme_ = Scheme::tiled;
  Progress progress_;
  int revision_ = 0;

  Totals totals_;
  Units totals_units_{scene_, 1};
  std::optional<Divergence> divergence_;
  bool wants_snapshots_ = false;
  std::optional<Snapshot> snapshot_;
};

} // namespace eddyline
