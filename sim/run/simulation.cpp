#include "sim/run/simulation.hpp"

#include "sim/run/capacity.hpp"
#include "sim/scene/validate.hpp"

#include <fmt/format.h>

#include <utility>

namespace eddyline {
namespace {

/// The projection at the start is tight, so that a symmetric scene starts symmetric.
constexpr double kStartTolerance = 1e-6;
/// A loose tolerance keeps painting responsive. A tighter one does not reduce the pressure waves.
constexpr double kEditTolerance = 1e-2;

/// In cells a step. No real flow on the lattice is faster.
constexpr double kBlownUp = 1;

/// Whether a large part of the inflow is sealed in.
bool is_dammed(const Inlets& inlets) { return 3 * inlets.sealed_cells > inlets.fluid_cells; }

double mean_excess_density(const Totals& totals, const Geometry& geometry) {
  return totals.density / static_cast<double>(std::max<std::int64_t>(geometry.fluid_cells(), 1));
}

} // namespace

/// The state after an edit. Making it changes nothing in the simulation.
struct Simulation::Edit {
  Scene scene;
  Progress progress;
  Geometry geometry;
  std::vector<int> tiles{};       ///< Those that differ from the present geometry.
  bool redrawn = false;           ///< Some rank has such tiles.
  std::optional<Inlets> inlets{}; ///< Only if the walls or the edges change.
  Markers markers{};
};

Simulation::Simulation(Scene scene, std::shared_ptr<const Device> device)
    : device_(std::move(device)), scene_(std::make_unique<Scene>(std::move(scene))) {
  validate(*scene_);
  refine_within(*scene_, cell_budget(*device_));
  require_room(*scene_, *device_); // Before the survey, to refuse too large a grid quickly.
  progress_->passage = survey_passage(*scene_, effort_for_grid(*scene_));
  choose_precision(*scene_, progress_->passage);
  require_room(*scene_, *device_);
  try {
    geometry_ =
        std::make_unique<Geometry>(grid_of(*scene_), scene_->cell_size(), device_->communicator());
    block_ = make_block(*device_, *geometry_, scene_->precision());
    fields_ = std::make_unique<Fields>(Flow{*device_, *scene_, *geometry_, *progress_, *block_});
    Governor(*scene_, *progress_).start(false);
    Edit first = prepare(*scene_, *progress_);
    if (!first.inlets) { // The block has no walls yet, even if the scene has none either.
      first.inlets = lay_out_inlets(first.geometry, scene_->edges);
    }
    commit(first, 1);
  } catch (const std::bad_alloc&) {
    throw InputError(fmt::format("there is not enough memory on {} for a grid of {}x{}",
                                 device_->name(), scene_->domain.nx, scene_->domain.ny));
  }
  reset();
}

Simulation::Edit Simulation::prepare(Scene scene, Progress progress) const {
  Edit edit{std::move(scene), std::move(progress), *geometry_};
  edit.tiles = edit.geometry.update(edit.scene);
  edit.redrawn = device_->communicator().any(!edit.tiles.empty());
  if (edit.redrawn || edit.scene.edges != scene_->edges) {
    edit.inlets = lay_out_inlets(edit.geometry, edit.scene.edges);
  }
  edit.markers = fields_->markers().prepared(*device_, edit.scene, drag_.release);
  return edit;
}

void Simulation::commit(Edit& edit, double time_step_ratio) {
  block_->change(block_settings(edit.scene, edit.geometry, edit.inlets ? *edit.inlets : inlets_,
                                edit.progress, drag_),
                 edit.inlets ? std::optional(WallChange{&edit.geometry, edit.tiles}) : std::nullopt,
                 time_step_ratio);

  // Nothing below can fail.
  *scene_ = std::move(edit.scene);
  *progress_ = std::move(edit.progress);
  *geometry_ = std::move(edit.geometry);
  if (edit.inlets) {
    inlets_ = *std::move(edit.inlets);
    status_.sealed_inlet_cells = inlets_.sealed_cells;
    fields_->poisson().walls_changed();
  }
  unprojected_ = unprojected_ || edit.redrawn;
  fields_->poisson().follow();
  fields_->markers() = std::move(edit.markers);
  fields_->markers().start(*block_);
}

/// Converts the flow if the time step differs. If it throws, nothing has changed.
void Simulation::set_progress(Progress next) {
  block_->change(block_settings(*scene_, *geometry_, inlets_, next, drag_), {},
                 next.time_step / progress_->time_step);
  *progress_ = std::move(next);
}

void Simulation::mark_changed() {
  ++status_.revision;
  fields_->poisson().flow_changed();
}

void Simulation::apply(Scene scene, Finish finish) {
  const Phase phase(*device_, "edit");
  inherit_choices(*scene_, scene);
  validate(scene);
  const SceneChange change(*scene_, scene);
  if (change.grid) {
    restart_with(std::move(scene));
    return;
  }
  if (bytes_needed(scene) > bytes_needed(*scene_)) {
    require_room(scene, *device_, bytes_needed(*scene_));
  }
  const bool unsurveyed = unsurveyed_ || change.passage;
  const bool surveys = change.stream || (unsurveyed && finish == Finish::now);
  try {
    Edit edit = prepare(std::move(scene), *progress_);
    Governor governor(*scene_, edit.progress);
    if (surveys) {
      governor.resurvey(edit.scene);
    }
    governor.follow_edit(edit.scene, change,
                         edit.inlets && is_dammed(*edit.inlets) && !is_dammed(inlets_));
    commit(edit, edit.progress.time_step / progress_->time_step);
  } catch (const std::bad_alloc&) {
    throw InputError(
        fmt::format("there is not enough memory on {} for this change", device_->name()));
  }
  unsurveyed_ = unsurveyed && !surveys;
  if (change.physics) {
    mark_changed();
  }
  if (finish == Finish::now) {
    finish_edits();
  }
}

void Simulation::restart_with(Scene scene) {
  require_room(scene, *device_, double(device_->communicator().sum(bytes())));
  const auto replace = [this](Scene next) {
    Simulation started(std::move(next), device_);
    started.status_.scheme = status_.scheme;
    started.status_.revision = status_.revision + 1;
    started.wants_snapshots_ = wants_snapshots_;
    *this = std::move(started);
    save_snapshot();
  };
  if (bytes_needed(scene) < 0.9 * static_cast<double>(device_->room())) {
    replace(std::move(scene));
    return;
  }
  Scene old = *scene_; // The two grids do not fit together, so the old one goes first.
  snapshot_.reset();
  fields_.reset();
  block_.reset();
  try {
    replace(std::move(scene));
  } catch (const std::exception&) {
    replace(std::move(old));
    throw;
  }
}

bool Simulation::finish_edits() {
  if (unsurveyed_) {
    Progress next = *progress_;
    Governor(*scene_, next).resurvey(*scene_);
    set_progress(std::move(next));
    unsurveyed_ = false;
  }
  return std::exchange(unprojected_, false) && scene_->poisson.projection && !divergence() &&
         project(kEditTolerance);
}

/// Returns false if there is no room for the solve. An edit then stands without it.
bool Simulation::project(double tolerance) {
  const Projection outcome = fields_->poisson().project(tolerance);
  if (outcome == Projection::choked) {
    try {
      Progress next = *progress_;
      Governor(*scene_, next).expect_jet();
      set_progress(std::move(next));
    } catch (const std::bad_alloc&) {
      return false;
    }
  }
  return outcome != Projection::no_room;
}

void Simulation::set_drag(Drag drag) {
  if (drag != drag_) {
    Markers markers = fields_->markers().prepared(*device_, *scene_, drag.release);
    block_->change(block_settings(*scene_, *geometry_, inlets_, *progress_, drag), {}, 1);
    unprojected_ = unprojected_ || drag.velocity != drag_.velocity || drag.turn != drag_.turn;
    drag_ = std::move(drag);
    fields_->markers() = std::move(markers);
    fields_->markers().start(*block_);
  }
}

void Simulation::stir(Vec2 at, double radius, Vec2 velocity) {
  const Grid& grid = geometry_->grid();
  const Vec2 center = to_cells(at, scene_->cell_size());
  const Cell cell{int(std::clamp(std::round(center.x), 0.0, grid.nx - 1.0)),
                  int(std::clamp(std::round(center.y), 0.0, grid.ny - 1.0))};
  if (divergence() || device_->communicator().any(geometry_->solid(cell.x, cell.y))) {
    return;
  }
  const Moments<double> now = fields_->at_cells(std::array{cell})[0];
  const Vec2 slip = pointer_velocity(velocity, units()) - Vec2{now.ux, now.uy};
  block_->edit(Stir{center, std::max(radius / scene_->cell_size(), 3.0), slip / 2});
  mark_changed();
  Governor(*scene_, *progress_).check_soon();
}

void Simulation::disturb_wake() {
  block_->edit(wake_disturbance(*scene_, units()));
  fields_->poisson().flow_changed();
}

/// Returns false if a potential flow is asked for, and there is no room to solve for it.
bool Simulation::start_as(Start start, bool streams) {
  Governor(*scene_, *progress_)
      .start(start == Start::potential || (start == Start::uniform && streams));
  set_progress(*progress_);
  InitialFlow flow = initial_flow(*scene_, start, units());
  flow.inlet = streams ? flow.inlet : -1;
  block_->edit(flow);
  return start != Start::potential || project(kStartTolerance);
}

void Simulation::reset() {
  const Phase phase(*device_, "start");
  mark_changed();
  unprojected_ = false;
  if (std::exchange(unsurveyed_, false)) {
    Governor(*scene_, *progress_).resurvey(*scene_);
  }
  // A stream that starts against a sealed wall would only make sound waves.
  const bool streams = stream_inlet(*scene_) >= 0 && inlets_.sealed_cells == 0;
  const Start plain = streams ? Start::uniform : Start::rest;
  // In an empty tunnel, the uniform stream is a potential flow already.
  const bool obstructed = streams && geometry_->wall_cells() > 0;
  if (!start_as(scene_->run.start.value_or(obstructed ? Start::potential : plain), streams)) {
    if (scene_->run.start) {
      throw InputError(fmt::format("there is not enough memory on {} to solve for a potential "
                                   "start; set run.start to \"uniform\", or use fewer cells",
                                   device_->name()));
    }
    start_as(plain, streams);
  }
  fields_->markers() = {};
  fields_->markers() = Markers().prepared(*device_, *scene_, drag_.release);
  fields_->markers().start(*block_);
  status_.divergence.reset();
  status_.last_good_time.reset();
  check();
  status_.divergence.reset(); // The user may try even a start that looks too fast.
  status_.mass_drift = 0;
  progress_->starting_mass = 1 + mean_excess_density(status_.totals, *geometry_);
  progress_->seen.vorticity = std::sqrt(status_.totals.peak_vorticity_squared) / units().time();
  set_progress(*progress_);
  save_snapshot();
}

void Simulation::resume(Progress progress, const Markers::State& markers) {
  *progress_ = std::move(progress);
  set_progress(*progress_);
  fields_->markers() = fields_->markers().resumed(*device_, *scene_, markers);
  fields_->markers().start(*block_);
  mark_changed();
  check();
  save_snapshot();
}

void Simulation::keep_last_good_state() {
  wants_snapshots_ = true;
  save_snapshot();
}

void Simulation::save_snapshot() {
  const BlockState state = block_->state();
  const std::span populations = state.populations.own_bytes();
  const std::span outflow = state.outflow.own_bytes();
  // A new copy must leave room for edits, the screen and other programs.
  if (!wants_snapshots_ ||
      (!snapshot_ && device_->communicator().any(device_->free_bytes() / device_->sharers() <
                                                 populations.size() * 3 / 2))) {
    return;
  }
  status_.last_good_time.reset();
  try {
    if (!snapshot_) {
      snapshot_ = {{}, {}, Buffer<std::byte>(*device_), Buffer<std::byte>(*device_)};
    }
    snapshot_->scene = *scene_;
    snapshot_->progress = *progress_;
    snapshot_->populations.assign(populations);
    snapshot_->outflow.assign(outflow);
    status_.last_good_time = time();
  } catch (const std::bad_alloc&) {
    if (device_->communicator().size() > 1) {
      throw; // The other ranks have their copies.
    }
    snapshot_.reset();
  }
}

void Simulation::rewind() {
  if (!status_.last_good_time) {
    return;
  }
  Scene wanted = *scene_;
  fields_->markers() = {};
  Edit back = prepare(snapshot_->scene, snapshot_->progress);
  back.markers = {}; // `apply` starts them, from the restored flow.
  commit(back, 1);
  block_->edit(WriteState([&](const BlockState& state) {
    device_->copy(state.populations.data, snapshot_->populations.data(),
                  snapshot_->populations.bytes());
    device_->copy(state.outflow.data, snapshot_->outflow.data(), snapshot_->outflow.bytes());
  }));
  unprojected_ = false;
  status_.divergence.reset();
  mark_changed();
  apply(std::move(wanted));
  check();
}

std::size_t Simulation::bytes() const {
  return fields_->bytes() +
         (snapshot_ ? snapshot_->populations.bytes() + snapshot_->outflow.bytes() : 0);
}

void Simulation::step(int steps) {
  block_->advance(steps, status_.scheme);
  progress_->steps += steps;
}

void Simulation::check() {
  if (divergence()) {
    return;
  }
  const Totals& totals = status_.totals = fields_->totals();
  status_.units = units();
  status_.mass_drift = (mean_excess_density(totals, *geometry_) + (1 - progress_->starting_mass)) /
                       progress_->starting_mass;
  if (totals.broken > 0 || totals.peak_speed() > kBlownUp) {
    const Vec2 cell = totals.broken > 0 ? Vec2{totals.broken_x, totals.broken_y} / totals.broken
                                        : Vec2{double(totals.peak_x), double(totals.peak_y)};
    status_.divergence = {steps(), to_metres(cell, scene_->cell_size())};
  }
}

void Simulation::govern() {
  constexpr std::int64_t kChecksPerSnapshot = 8;
  const Phase phase(*device_, "check");
  check();
  if (divergence()) {
    return;
  }
  const bool regular = steps() % check_interval(*scene_) == 0;
  if (regular) {
    block_->edit(RestorePockets{scene_->edges});
  }
  Progress next = *progress_;
  const bool calm =
      Governor(*scene_, next).follow_check(status_.totals, regular, is_dammed(inlets_));
  const auto choices = [&](const Progress& progress) {
    return std::tuple{progress.time_step, regime_of(*scene_, progress),
                      magnitude_of(*scene_, progress)};
  };
  if (choices(next) != choices(*progress_)) {
    set_progress(std::move(next));
  } else {
    *progress_ = std::move(next);
  }
  if (calm && steps() % (kChecksPerSnapshot * check_interval(*scene_)) == 0) {
    save_snapshot();
  }
}

} // namespace eddyline
