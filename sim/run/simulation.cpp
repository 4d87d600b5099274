#include "sim/run/simulation.hpp"

#include "sim/run/capacity.hpp"
#include "sim/scene/validate.hpp"
#include "sim/scene/driving.hpp"

#include <fmt/format.h>

#include <utility>

namespace eddyline {
namespace {

/// A stream that meets a new wall stops with a blow that raises the density by 1.7 times its
/// speed, and more in a corner. At this speed that stays under 10 %.
constexpr double kHammerSpeed = 0.02;

/// Of the start's projection: tight, so that a symmetric scene starts symmetric.
constexpr double kStartTolerance = 1e-6;

} // namespace

CellBudget cell_budget(const Machine& machine) {
  constexpr double kRoomyBytesPerCell =
      400; // In FP64, with the Poisson solves and a last good state.
  const bool on_gpu = !machine.communicator().any(machine.kind() != DeviceKind::cuda);
  const double fitting = static_cast<double>(machine.room()) / kRoomyBytesPerCell;
  return {0, on_gpu ? std::clamp(fitting, kCpuBudget.most, kGpuBudget.most) : kCpuBudget.most};
}

void inherit_choices(const Scene& before, Scene& after) {
  if (after.domain.automatic && after.domain.size == before.domain.size) {
    after.domain = before.domain;
  }
  if (!after.lattice.precision) {
    after.lattice.precision = before.lattice.precision;
  }
}

bool needs_restart(const Scene& before, const Scene& after) {
  return before.domain.size != after.domain.size || before.domain.nx != after.domain.nx ||
         before.domain.ny != after.domain.ny || before.precision() != after.precision();
}

Simulation::Simulation(Scene scene, std::shared_ptr<Machine> machine)
    : scene_(std::move(scene)), machine_(std::move(machine)) {
  validate(scene_);
  refine_within(scene_, cell_budget(*machine_));
  admit(scene_, 0); // Before the survey, so that a grid which is too large is refused quickly.
  progress_.passage = survey_passage(scene_, effort_for_grid(scene_));
  choose_precision(scene_, passage());
  admit(scene_, 0);
  build();
}

void Simulation::admit(const Scene& scene, double spare) const {
  std::ignore = communicator().slab_of(grid_of(scene));
  if (communicator().size() > 1 && marker_bytes(scene) > 0) {
    throw InputError("tracers and smoke cannot run across ranks");
  }
  require_room(scene, machine_->room() + static_cast<std::size_t>(spare), machine_->name(),
               communicator().size());
}

void Simulation::admit_instead(const Scene& scene) const {
  admit(scene, static_cast<double>(communicator().sum(bytes())));
}

void Simulation::build() {
  backend_.reset();
  markers_.clear();
  poisson_ = std::make_unique<PoissonSolves>();
  poisson_->follow(scene_);
  try {
    geometry_ = std::make_unique<Geometry>(grid_of(scene_), scene_.cell_size(), communicator());
    backend_ = machine_->make_backend(geometry_->grid(), scene_.precision());
    place_bodies(scene_, true);
  } catch (const std::bad_alloc&) {
    throw InputError(fmt::format("there is not enough memory on {} for a grid of {}x{}",
                                 machine_->name(), scene_.domain.nx, scene_.domain.ny));
  }
  reset();
}

/// A stream that starts against a sealed wall would only ring.
bool Simulation::can_stream() const {
  return stream_inlet(scene_) >= 0 && sealed_inlet_cells() == 0;
}

/// False if a potential flow was asked for and there is no room to solve for it.
bool Simulation::start_as(Start start) {
  const bool streams = can_stream();
  progress_ = {.drive = {}, .passage = passage(), .seen = {}};
  progress_.time_step = preferred_time_step(scene_, passage());
  progress_.drive =
      Forcing::starting(scene_, start == Start::potential || (start == Start::uniform && streams),
                      progress_.time_step);
  glance_soon();
  configure();
  InitialFlow flow = initial_flow(scene_, start, units());
  flow.inlet = streams ? flow.inlet : -1;
  backend_->initialise(flow);
  return start != Start::potential || project(kStartTolerance);
}

void Simulation::reset() {
  ++revision_;
  unprojected_ = false;
  if (unsurveyed_) {
    resurvey(scene_);
  }
  poisson_->flow_changed();
  const bool streams = can_stream();
  const Start plain = streams ? Start::uniform : Start::rest;
  // An empty tunnel's stream is a potential flow as it is.
  const bool obstructed = streams && geometry_->wall_cells() > 0;
  if (!start_as(scene_.run.start.value_or(obstructed ? Start::potential : plain))) {
    if (scene_.run.start) {
      throw InputError(fmt::format("there is not enough memory on {} to solve for a potential "
                                   "start; set run.start to \"uniform\", or use fewer cells",
                                   machine_->name()));
    }
    start_as(plain);
  }
  markers_.clear();
  load_markers();
  divergence_.reset();
  snapshot_.reset();
  check();
  progress_.seen.vorticity = std::sqrt(totals_.peak_vorticity_squared) / units().time();
  configure();
  divergence_.reset(); // However unwise the start, it is the user's to try.
  progress_.starting_mass =
      1 + (totals_.density / static_cast<double>(std::max<std::int64_t>(fluid_cells(), 1)));
  take_snapshot();
}

void Simulation::resume(Progress progress, const Markers::State& markers) {
  markers_.resume(*machine_, scene_, *backend_, markers);
  ++revision_;
  progress_ = std::move(progress);
  poisson_->flow_changed();
  configure();
  check();
  take_snapshot();
}

void Simulation::rebuild(Scene scene) {
  admit_instead(scene);
  if (bytes_needed(scene) < 0.9 * static_cast<double>(machine_->room())) {
    Simulation next(std::move(scene), machine_);
    next.scheme_ = scheme_;
    next.poisson_seconds_ = poisson_seconds_;
    next.revision_ = revision_ + 1;
    next.wants_snapshots_ = wants_snapshots_;
    *this = std::move(next);
    take_snapshot();
    return;
  }
  std::swap(scene_, scene); // The two grids do not fit side by side.
  const auto survey_and_build = [&] {
    progress_.passage = survey_passage(scene_, effort_for_grid(scene_));
    build();
  };
  try {
    survey_and_build();
  } catch (const InputError&) {
    scene_ = std::move(scene);
    survey_and_build();
    throw;
  }
}

void Simulation::take(Scene scene) {
  inherit_choices(scene_, scene);
  validate(scene);
  if (needs_restart(scene_, scene)) {
    rebuild(std::move(scene));
    return;
  }
  if (bytes_needed(scene) > bytes_needed(scene_)) {
    admit(scene, bytes_needed(scene_));
  }
  const int revision_before = revision_;
  const bool was_dammed = dammed();
  const bool rescaled = scene.reference.length != scene_.reference.length ||
                        scene.reference.speed != scene_.reference.speed;
  const bool bodies_changed = scene.bodies != scene_.bodies;
  place_bodies(scene, scene.edges != scene_.edges);
  unsurveyed_ = unsurveyed_ || bodies_changed || scene.reference.length != scene_.reference.length;
  if (main_stream(scene) != main_stream(scene_) ||
      !std::ranges::equal(scene.edges, scene_.edges, {}, &Edge::type, &Edge::type)) {
    resurvey(scene);
  }
  limit_time_step(preferred_time_step(scene, passage()));
  if (dammed() && !was_dammed) {
    limit_time_step(kHammerSpeed * scene.cell_size() / fastest_drive(scene));
  }
  progress_.drive.retarget(scene_, scene, progress_.steps, progress_.time_step, false);
  if (scene.fluid != scene_.fluid || scene.edges != scene_.edges || rescaled) {
    progress_.seen.speed = 0;
    ++revision_;
  } else if (scene.lattice != scene_.lattice || bodies_changed) {
    ++revision_;
  }
  scene_ = std::move(scene);
  if (revision_ != revision_before) {
    progress_.last_peak = 0;
    expect_steep_flow();
    glance_soon();
    poisson_->flow_changed();
  }
  poisson_->follow(scene_);
  configure();
  load_markers();
}

void Simulation::place_bodies(const Scene& scene, bool edges_changed) {
  const Grid grid = grid_of(scene);
  std::vector<int> tiles = geometry_->set_periodic(grid.periodic_x, grid.periodic_y);
  std::ranges::copy(geometry_->set_bodies(scene.bodies), std::back_inserter(tiles));
  std::ranges::sort(tiles);
  tiles.erase(std::ranges::unique(tiles).begin(), tiles.end());
  const bool redrawn = communicator().any(!tiles.empty());
  if (redrawn || edges_changed) {
    backend_->update_walls(*geometry_, tiles);
    poisson_->walls_changed();
    unprojected_ = unprojected_ || redrawn;
    inlets_ = lay_out_inlets(*geometry_, scene.edges);
    pockets_stale_ = true;
  }
}

void Simulation::advance(std::int64_t steps) {
  const int interval = check_interval();
  while (steps > 0 && !divergence_) {
    std::int64_t next_check = progress_.steps + interval - (progress_.steps % interval);
    if (progress_.next_glance > progress_.steps) {
      next_check = std::min(next_check, progress_.next_glance);
    }
    const int carry = markers_.interval();
    const auto count =
        static_cast<int>(std::min({steps, next_check - progress_.steps,
                                   carry > 0 ? carry - (progress_.steps % carry) : steps}));
    backend_->advance(progress_.steps, count, scheme_, progress_.drive.ramp);
    progress_.steps += count;
    steps -= count;
    if (carry > 0 && progress_.steps % carry == 0) {
      markers_.move(scene_, *backend_, progress_.steps, progress_.time_step, blend());
    }
    if (progress_.steps == next_check) {
      check_and_govern();
    }
  }
}

void Simulation::take_snapshot() {
  if (wants_snapshots_ && backend_->keep_snapshot()) {
    snapshot_ = {scene_, progress_};
  }
}

std::optional<double> Simulation::last_good_time() const {
  return snapshot_ ? std::optional(snapshot_->progress.time()) : std::nullopt;
}

void Simulation::rewind() {
  if (!snapshot_) {
    return;
  }
  Scene wanted = std::exchange(scene_, snapshot_->scene);
  ++revision_;
  progress_ = snapshot_->progress;
  place_bodies(scene_, true);
  configure();
  backend_->restore_snapshot();
  unprojected_ = false;
  poisson_->flow_changed();
  divergence_.reset();
  markers_.clear();
  apply(std::move(wanted));
  check();
}

std::int64_t Simulation::steps_until(double time) const {
  const double from_epoch = std::min((time - progress_.epoch_time) / progress_.time_step, 1e18);
  return progress_.epoch_step + std::llround(from_epoch) - progress_.steps;
}

std::int64_t Simulation::fluid_cells() const {
  return geometry_->grid().cells() - geometry_->solid_cells();
}

double Simulation::mass_drift() const {
  const double excess =
      totals_.density / static_cast<double>(std::max<std::int64_t>(fluid_cells(), 1));
  return (excess + (1 - progress_.starting_mass)) / progress_.starting_mass;
}

} // namespace eddyline
