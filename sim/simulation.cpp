#include "sim/simulation.hpp"

#include "sim/capacity.hpp"
#include "sim/geometry/regions.hpp"
#include "sim/scene/validate.hpp"

#include <fmt/format.h>

#include <bit>
#include <utility>

namespace eddyline {
namespace {

// Peak speeds in cells per step. Above kTooFast an automatic time step is shortened, to bring the
// peak back to kComfortable; it is lengthened again below kRoomy. Past kBlownUp no flow is real.
// While it is above kBrisk, or heading there, the flow is checked every kGlanceSteps.
constexpr double kTooFast = 0.25, kBrisk = 0.2, kComfortable = 0.15, kRoomy = 0.1, kBlownUp = 1;

constexpr int kGlanceSteps = 32;

/// A stream that meets a new wall stops with a blow that raises the density by 1.7 times its
/// speed, and more in a corner. At this speed that stays under 10 %.
constexpr double kHammerSpeed = 0.02;

/// Of the start's projection: tight, so that a symmetric scene starts symmetric.
constexpr double kStartTolerance = 1e-6;

} // namespace

bool needs_restart(const Scene& before, const Scene& after) {
  return before.domain.size != after.domain.size || before.domain.nx != after.domain.nx ||
         before.domain.ny != after.domain.ny || before.lattice.precision != after.lattice.precision;
}

Simulation::Simulation(Scene scene, std::shared_ptr<Machine> machine)
    : scene_(std::move(scene)), machine_(std::move(machine)) {
  validate(scene_);
  admit(scene_, 0);
  build();
}

void Simulation::admit(const Scene& scene, double spare) const {
  std::ignore = team().slab_of(grid_of(scene));
  if (team().size() > 1 && cargo_bytes(scene) > 0) {
    throw InputError("tracers and smoke cannot run across ranks");
  }
  require_room(scene, machine_->room() + static_cast<std::size_t>(spare), machine_->name(),
               team().size());
}

void Simulation::admit_instead(const Scene& scene) const {
  admit(scene, static_cast<double>(team().sum(bytes())));
}

void Simulation::build() {
  backend_.reset();
  cargo_.clear();
  poisson_ = std::make_unique<PoissonFields>();
  poisson_->follow(scene_);
  try {
    geometry_ = std::make_unique<Geometry>(grid_of(scene_), scene_.cell_size(), team());
    backend_ = machine_->make_backend(geometry_->grid(), scene_.lattice.precision);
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
  progress_ = {};
  progress_.time_step = preferred_time_step(scene_);
  progress_.drive =
      Drive::starting(scene_, start == Start::potential || (start == Start::uniform && streams),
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
  cargo_.clear();
  load_cargo();
  divergence_.reset();
  snapshot_.reset();
  check();
  divergence_.reset(); // However unwise the start, it is the user's to try.
  progress_.starting_mass =
      1 + (totals_.density / static_cast<double>(std::max<std::int64_t>(fluid_cells(), 1)));
  take_snapshot();
}

void Simulation::resume(Progress progress, const Cargo::State& cargo) {
  cargo_.resume(*machine_, scene_, *backend_, cargo);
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
  try {
    build();
  } catch (const InputError&) {
    scene_ = std::move(scene);
    build();
    throw;
  }
}

void Simulation::take(Scene scene) {
  validate(scene);
  if (needs_restart(scene_, scene)) {
    rebuild(std::move(scene));
    return;
  }
  if (bytes_needed(scene) > bytes_needed(scene_)) {
    admit(scene, bytes_needed(scene_));
  }
  const int revision_before = revision_;
  const bool was_dammed = dammed(scene_);
  place_bodies(scene, scene.edges != scene_.edges);
  // The time step shortens at once. It lengthens at later checks, as far as the flow allows.
  double longest = preferred_time_step(scene);
  if (dammed(scene) && !was_dammed) {
    longest = std::min(longest, kHammerSpeed * scene.cell_size() / fastest_drive(scene));
  }
  if (longest < progress_.time_step) {
    change_time_step(longest);
  }
  progress_.drive.retarget(scene_, scene, progress_.steps, progress_.time_step, false);
  if (scene.fluid != scene_.fluid || scene.edges != scene_.edges ||
      scene.reference != scene_.reference) {
    progress_.fastest_seen = 0;
    ++revision_;
  } else if (scene.lattice != scene_.lattice || scene.bodies != scene_.bodies) {
    ++revision_;
  }
  scene_ = std::move(scene);
  if (revision_ != revision_before) {
    progress_.last_peak = 0;
    glance_soon();
    poisson_->flow_changed();
  }
  poisson_->follow(scene_);
  configure();
  load_cargo();
}

void Simulation::place_bodies(const Scene& scene, bool edges_changed) {
  const Grid grid = grid_of(scene);
  std::vector<int> tiles = geometry_->set_periodic(grid.periodic_x, grid.periodic_y);
  std::ranges::copy(geometry_->set_bodies(scene.bodies), std::back_inserter(tiles));
  std::ranges::sort(tiles);
  tiles.erase(std::ranges::unique(tiles).begin(), tiles.end());
  const bool redrawn = team().any(!tiles.empty());
  if (redrawn || edges_changed) {
    backend_->update_walls(*geometry_, tiles);
    poisson_->walls_changed();
    unprojected_ = unprojected_ || redrawn;
    sealed_inlets_ = find_sealed_inlets(*geometry_, scene.edges);
    const auto shut = [](const Edge& edge) {
      return !is_open(edge.type) && edge.type != EdgeType::inlet;
    };
    returns_seepage_ = geometry_->wall_cells() > 0 && std::ranges::all_of(scene.edges, shut) &&
                       Regions(*geometry_).count() == 1;
  }
}

void Simulation::change_time_step(double time_step) {
  backend_->rescale(time_step / progress_.time_step);
  progress_.epoch_time = progress_.time();
  progress_.epoch_step = progress_.steps;
  progress_.time_step = time_step;
  progress_.drive.retarget(scene_, scene_, progress_.steps, time_step, true);
}

int Simulation::check_interval() const {
  // A check costs as much as five steps on a GPU and ten on a CPU. A blow-up spreads by at most
  // a cell a step, so it is still a patch when it is found.
  const auto side =
      static_cast<unsigned>(std::sqrt(static_cast<double>(geometry_->grid().cells())));
  return static_cast<int>(std::clamp(std::bit_ceil(side / 4), 128U, 1024U));
}

void Simulation::advance(std::int64_t steps) {
  const int interval = check_interval();
  while (steps > 0 && !divergence_) {
    std::int64_t next_check = progress_.steps + interval - (progress_.steps % interval);
    if (progress_.next_glance > progress_.steps) {
      next_check = std::min(next_check, progress_.next_glance);
    }
    const int carry = cargo_.interval();
    const auto count =
        static_cast<int>(std::min({steps, next_check - progress_.steps,
                                   carry > 0 ? carry - (progress_.steps % carry) : steps}));
    backend_->advance(progress_.steps, count, scheme_, progress_.drive.ramp);
    progress_.steps += count;
    steps -= count;
    if (carry > 0 && progress_.steps % carry == 0) {
      cargo_.move(scene_, *backend_, progress_.steps, progress_.time_step, blend());
    }
    if (progress_.steps == next_check) {
      check_and_govern();
    }
  }
}

void Simulation::check_and_govern() {
  constexpr int kChecksPerSnapshot = 8;
  check();
  if (divergence_) {
    return;
  }
  if (returns_seepage_) {
    backend_->add_density(-mass_drift() * progress_.starting_mass);
  }
  const bool regular = progress_.steps % check_interval() == 0;
  govern(regular);
  const double peak = totals_.peak_speed();
  const double rise = peak - std::exchange(progress_.last_peak, peak);
  if (peak + (regular ? 0 : rise * check_interval() / kGlanceSteps) > kBrisk) {
    glance_soon();
  }
  // A peak that is shooting up may be the start of a blow-up.
  if (progress_.steps % (std::int64_t{kChecksPerSnapshot} * check_interval()) == 0 &&
      rise <= peak / 6) {
    take_snapshot();
  }
}

/// A new wall can drive a jet through a gap within tens of steps: too soon for the next check.
void Simulation::glance_soon() {
  if (!scene_.lattice.speed && progress_.next_glance <= progress_.steps) {
    progress_.next_glance = progress_.steps + kGlanceSteps - (progress_.steps % kWholePasses);
  }
}

void Simulation::check() {
  if (divergence_) {
    return;
  }
  totals_ = backend_->totals(blend());
  totals_units_ = units();
  if (totals_.broken > 0 || totals_.peak_speed() > kBlownUp) {
    const Vec2 cell = totals_.broken > 0 ? Vec2{totals_.broken_x, totals_.broken_y} / totals_.broken
                                         : Vec2{double(totals_.peak_x), double(totals_.peak_y)};
    divergence_ = {progress_.steps, to_metres(cell, scene_.cell_size())};
  }
}

/// Keeps the time step and the eddy viscosity suited to the flow as it is now.
void Simulation::govern(bool may_lengthen) {
  const double peak = std::max(totals_.peak_speed(), 1e-9);
  const double smagorinsky_before = smagorinsky();
  progress_.fastest_seen = std::max(progress_.fastest_seen, peak * units().speed());

  const double now = progress_.time_step;
  const double preferred = preferred_time_step(scene_);
  double next = now;
  if (!scene_.lattice.speed && peak > kTooFast) {
    next = std::max(now * kComfortable / peak, preferred / 1024);
  } else if (may_lengthen && now < preferred && blend() == 1 && !dammed(scene_)) {
    // Pressure grows with the square of the time step, and can turn into speed at any moment.
    const double urge =
        std::max(peak, std::sqrt((totals_.most_density - totals_.least_density) / 3));
    const double allowed = std::max(kComfortable, 3 * scene_.lattice.speed.value_or(0)) / urge;
    if (allowed > kComfortable / kRoomy || now * allowed >= preferred) {
      next = std::min(preferred, now * std::min(allowed, 4.0));
    }
  }
  if (next != now) {
    change_time_step(next);
  }
  if (next != now || smagorinsky() != smagorinsky_before) {
    configure();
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
  cargo_.clear();
  apply(std::move(wanted));
  check();
}

std::int64_t Simulation::steps_until(double time) const {
  const double from_epoch = std::min((time - progress_.epoch_time) / progress_.time_step, 1e18);
  return progress_.epoch_step + std::llround(from_epoch) - progress_.steps;
}

double Simulation::smagorinsky() const {
  return smagorinsky_constant(
      scene_, std::max({scene_.reference.speed, fastest_drive(scene_), progress_.fastest_seen}));
}

int Simulation::sealed_inlet_cells() const {
  return static_cast<int>(std::ranges::count(sealed_inlets_, 1));
}

bool Simulation::dammed(const Scene& scene) const {
  int inlet_cells = 0;
  for (int side = 0; side < kSides; ++side) {
    if (scene.edges[side].type == EdgeType::inlet) {
      inlet_cells += is_upright(side) ? scene.domain.ny : scene.domain.nx;
    }
  }
  return 3 * sealed_inlet_cells() > inlet_cells;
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
