#include "sim/run/simulation.hpp"

#include "sim/bodies/sites.hpp"
#include "sim/run/capacity.hpp"
#include "sim/run/motion.hpp"
#include "sim/run/scalar_settings.hpp"
#include "sim/run/uncovered.hpp"
#include "sim/scene/validate.hpp"

#include <fmt/format.h>

#include <utility>

namespace eddyline {
namespace {

/// A loose tolerance keeps painting responsive. A tighter one does not reduce the pressure waves.
constexpr double kEditTolerance = 1e-2;

/// In cells a step. No real flow on the lattice is faster.
constexpr double kBlownUp = 1;

/// Whether a large part of the inflow is sealed in.
bool is_dammed(const Inlets& inlets) { return 3 * inlets.sealed_cells > inlets.fluid_cells; }

} // namespace

/// The state after an edit. Making it changes nothing in the simulation.
struct Simulation::Edit {
  Scene scene;
  Progress progress;
  Levels::Change levels;
  Markers markers{};
};

Simulation::Simulation(Scene scene, std::shared_ptr<const Device> device)
    : device_(std::move(device)), scene_(std::make_unique<Scene>(std::move(scene))) {
  validate(*scene_);
  update_derived(*scene_);
  refine_within(*scene_, cell_budget(*device_));
  require_room(*scene_, *device_); // Before the survey, to refuse too large a grid quickly.
  progress_->passage = survey_passage(*scene_, effort_for_grid(*scene_));
  choose_precision(*scene_, progress_->passage);
  require_room(*scene_, *device_);
  try {
    levels_ = std::make_unique<Levels>(*device_, *scene_);
    fields_ =
        std::make_unique<Fields>(Flow{*device_, *scene_, *progress_, *levels_,
                                      [&now = *scene_, &progress = *progress_, &levels = *levels_] {
                                        return bodies_now(now, progress, levels);
                                      }});
    Governor(*scene_, *progress_).start(false);
    Edit first = prepare(*scene_, *progress_);
    commit(first, 1);
  } catch (const std::bad_alloc&) {
    throw InputError(fmt::format("there is not enough memory on {} for a grid of {}x{}",
                                 device_->name(), scene_->domain.nx, scene_->domain.ny));
  }
  reset();
}

Simulation::Edit Simulation::prepare(Scene scene, Progress progress) const {
  Levels::Change levels = levels_->prepare(scene);
  Edit edit{std::move(scene), std::move(progress), std::move(levels)};
  edit.markers = fields_->markers().prepared(*device_, edit.scene, drag_.release);
  return edit;
}

/// Multiplies every speed on the lattice by `ratio`.
void Simulation::commit(Edit& edit, double ratio) {
  const bool new_walls = edit.levels.new_inlets() != nullptr;
  // Mass that leaks at a hot wall would take much heat with it.
  const bool returns_leak =
      !edit.scene.has_far_edge() && !edit.scene.second_fluid &&
      (!edit.scene.openings.empty() || is_internal(edit.scene) || edit.scene.scalars().any());
  if (!returns_leak) {
    edit.progress.seepage.clear();
  }
  levels_->commit(edit.levels, level_settings(edit.scene, edit.progress, drag_), ratio);

  // Nothing below can fail.
  returns_leak_ = returns_leak;
  *scene_ = std::move(edit.scene);
  *progress_ = std::move(edit.progress);
  if (new_walls) {
    status_.sealed_inlet_cells = inlets().sealed_cells;
    fields_->poisson().walls_changed();
  }
  unprojected_ = unprojected_ || edit.levels.redrawn();
  fields_->poisson().follow();
  set_markers(std::move(edit.markers));
}

/// Converts the flow if the time step differs. If it throws, nothing has changed.
void Simulation::set_progress(Progress next) {
  next.motion = present_motion(*scene_, *progress_, *levels_);
  levels_->configure(level_settings(*scene_, next, drag_), next.time_step / progress_->time_step);
  *progress_ = std::move(next);
}

Progress Simulation::whole_progress() const {
  Progress whole = *progress_;
  whole.motion = present_motion(*scene_, *progress_, *levels_);
  return whole;
}

BodiesNow Simulation::moving_bodies() const { return bodies_now(*scene_, *progress_, *levels_); }

void Simulation::set_markers(Markers markers) {
  fields_->markers() = std::move(markers);
  fields_->markers().start(*(*levels_)[0].block);
}

void Simulation::replace_scene(const Scene& scene, const Progress& progress) {
  Edit edit{scene, progress, levels_->prepare(scene)};
  commit(edit, 1);
}

void Simulation::mark_changed(bool rearranged) {
  ++status_.revision;
  status_.rearranged_at = rearranged ? status_.revision : status_.rearranged_at;
  fields_->poisson().flow_changed();
}

void Simulation::apply(Scene scene, Finish finish, std::optional<double> ramp) {
  const Phase phase(*device_, "edit");
  inherit_choices(*scene_, scene);
  validate(scene);
  update_derived(scene, scene_.get());
  const SceneChange change(*scene_, scene);
  if (change.grid) {
    restart_with(std::move(scene));
    return;
  }
  if (bytes_needed(scene) > bytes_needed(*scene_)) {
    require_room(scene, *device_, bytes_needed(*scene_));
  }
  const std::vector<Region> painted = newly_painted(*scene_, scene);
  const Layout layout = levels_->layout();
  const bool unsurveyed = unsurveyed_ || change.passage;
  const bool surveys = change.stream || (unsurveyed && finish == Finish::now);
  try {
    Edit edit = prepare(std::move(scene), whole_progress());
    follow_renames(*scene_, edit.scene, edit.progress.motion);
    Governor governor(*scene_, edit.progress);
    if (surveys) {
      governor.follow_survey(edit.scene, resurvey(edit.scene));
    }
    const Inlets* next_inlets = edit.levels.new_inlets();
    governor.follow_edit(edit.scene, change,
                         next_inlets != nullptr && is_dammed(*next_inlets) && !is_dammed(inlets()));
    if (Ramp& started = edit.progress.forcing.ramp; ramp && started.start == steps()) {
      started.length = std::llround(std::min(*ramp / edit.progress.time_step, 1e15));
    }
    commit(edit, edit.progress.time_step / progress_->time_step);
  } catch (const std::bad_alloc&) {
    throw InputError(
        fmt::format("there is not enough memory on {} for this change", device_->name()));
  }
  unsurveyed_ = unsurveyed && !surveys;
  unprojected_ = unprojected_ || (change.gust && geometry().wall_cells() > 0);
  if (change.physics) {
    mark_changed(change.arrangement || layout != levels_->layout());
    paint(painted);
  }
  if (finish == Finish::now) {
    finish_edits();
  }
}

/// Half of each change is taken, so that passing sound waves average out.
void Simulation::return_leaks() {
  std::vector<double> by_slot = fields_->wall_leaks();
  std::map<std::string, double> by_name;
  const double unit = units().speed();
  for (std::size_t i = 0; i < geometry().body_count(); ++i) {
    const std::string& name = scene_->bodies[i].name;
    double& leak = by_slot[geometry().slot_of(i)];
    by_name[name] = std::midpoint(progress_->seepage[name], leak * unit);
    leak = by_name[name] / unit;
  }
  progress_->seepage = std::move(by_name);
  levels_->set_seepage(by_slot);
}

/// It also takes note of the dye, and of the two fluids, that there are now.
void Simulation::paint(std::span<const Region> regions) {
  for (const Region& region : regions) {
    levels_->paint(*scene_, region);
  }
  progress_->dye = holds_dye(*scene_) ? fields_->scalar_totals().dye : 0;
  if (scene_->second_fluid) {
    const double second = fields_->fluid_totals().area;
    const double heavier =
        scene_->scalars().first_is_heavier ? double(geometry().fluid_cells()) - second : second;
    progress_->heavier = is_closed(*scene_) ? std::optional(heavier) : std::nullopt;
    set_progress(*progress_);
  }
}

/// The lattice's fluid is slightly compressible, and a curved wall leaks a trace of it. So a trace
/// of the dye comes and goes too.
void Simulation::restore_dye() {
  if (const double now = progress_->dye > 0 ? fields_->scalar_totals().dye : 0; now > 0) {
    levels_->scale_dye(progress_->dye / now);
  }
}

void Simulation::restart_with(Scene scene) {
  require_room(scene, *device_, double(device_->communicator().sum(bytes())));
  const auto replace = [this](Scene next) {
    Simulation started(std::move(next), device_);
    started.status_.scheme = status_.scheme;
    started.status_.revision = started.status_.rearranged_at = status_.revision + 1;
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
  levels_.reset();
  try {
    replace(std::move(scene));
  } catch (const std::exception&) {
    replace(std::move(old));
    throw;
  }
}

bool Simulation::finish_edits(std::optional<double> seconds) {
  if (unsurveyed_) {
    follow_survey(resurvey(*scene_));
  }
  const bool projects = wants_projection();
  unprojected_ = false;
  if (!projects) {
    return false;
  }
  const Projection outcome = project(kEditTolerance, seconds);
  unprojected_ = outcome == Projection::unfinished;
  return !unprojected_ && outcome != Projection::no_room;
}

std::optional<Groundwork> Simulation::groundwork() const {
  const bool builds = wants_projection() && fields_->poisson().lacks_hierarchy();
  if (!unsurveyed_ && !builds) {
    return std::nullopt;
  }
  return Groundwork{*scene_, unsurveyed_, builds ? std::optional(geometry()) : std::nullopt};
}

void Simulation::take(Groundwork&& done) {
  if (done.scene != *scene_) {
    return;
  }
  if (done.passage && unsurveyed_) {
    follow_survey(*done.passage);
  }
  if (done.hierarchy && wants_projection()) {
    fields_->poisson().take_hierarchy(*std::move(done.hierarchy));
  }
}

void Simulation::follow_survey(const Passage& passage) {
  Progress next = *progress_;
  Governor(*scene_, next).follow_survey(*scene_, passage);
  set_progress(std::move(next));
  unsurveyed_ = false;
}

/// If there is no room for the solve, an edit stands without it.
Projection Simulation::project(double tolerance, std::optional<double> seconds) {
  Projection outcome{};
  levels_->carry_inwards([&] { outcome = fields_->poisson().project(tolerance, seconds); });
  if (outcome == Projection::choked) {
    try {
      Progress next = *progress_;
      Governor(*scene_, next).expect_jet();
      set_progress(std::move(next));
    } catch (const std::bad_alloc&) {
      return Projection::no_room;
    }
  }
  return outcome;
}

void Simulation::set_drag(Drag drag) {
  if (drag != drag_) {
    Markers markers = fields_->markers().prepared(*device_, *scene_, drag.release);
    levels_->configure(level_settings(*scene_, whole_progress(), drag), 1);
    unprojected_ = unprojected_ || drag.bodies != drag_.bodies;
    drag_ = std::move(drag);
    set_markers(std::move(markers));
  }
}

void Simulation::stir(Vec2 at, double radius, Vec2 velocity) {
  const Grid& grid = geometry().grid();
  const Vec2 center = to_cells(at, scene_->cell_size());
  const Cell cell{int(std::clamp(std::round(center.x), 0.0, grid.nx - 1.0)),
                  int(std::clamp(std::round(center.y), 0.0, grid.ny - 1.0))};
  if (divergence() || device_->communicator().any(geometry().solid(cell.x, cell.y))) {
    return;
  }
  const Moments<double> now = fields_->at_cells(std::array{LevelCell{cell}})[0];
  const Vec2 slip = pointer_velocity(velocity, units()) - Vec2{now.ux, now.uy};
  levels_->stir({center, std::max(radius / scene_->cell_size(), 3.0), slip / 2});
  mark_changed();
  Governor(*scene_, *progress_).check_soon();
}

void Simulation::smooth_over_uncovered(const Geometry& before) {
  if (scene_->second_fluid) { // A blend would give a gas the pressure of a liquid.
    return;
  }
  // The margin takes in the boundary layer.
  const int margin =
      2 + static_cast<int>(std::min(0.8 * scene_->reference.length / scene_->cell_size(), 200.0));
  if (const MarkedCells cells = uncovered_cells(before, geometry(), margin); !cells.range.empty()) {
    Buffer<std::uint8_t> marked(*device_);
    marked.assign(cells.shares);
    levels_->smooth_over({cells.range, marked.data()});
    device_->finish();
    fields_->poisson().flow_changed();
  }
}

void Simulation::disturb_wake() {
  levels_->stir(wake_disturbance(*scene_, units()));
  fields_->poisson().flow_changed();
}

void Simulation::resume(Progress progress, const Markers::State& markers,
                        const std::function<void()>& load) {
  *progress_ = std::move(progress);
  levels_->configure(level_settings(*scene_, *progress_, drag_), 1);
  load();
  set_markers(fields_->markers().resumed(*device_, *scene_, markers));
  mark_changed();
  check();
  save_snapshot();
}

void Simulation::step(int steps) {
  levels_->advance(progress_->steps, steps, status_.scheme);
  progress_->steps += steps;
}

void Simulation::check() {
  if (divergence()) {
    return;
  }
  std::tie(status_.totals, status_.edge_fluxes) = fields_->totals();
  const Totals& totals = status_.totals;
  status_.units = units();
  status_.mass_drift =
      (mean_excess_density() + (1 - progress_->starting_mass)) / progress_->starting_mass;
  if (totals.broken > 0 || totals.peak_speed() > kBlownUp) {
    const Vec2 cell = totals.broken > 0 ? Vec2{totals.broken_x, totals.broken_y} / totals.broken
                                        : Vec2{double(totals.peak_x), double(totals.peak_y)};
    status_.divergence = {steps(), to_metres(cell, scene_->cell_size())};
  }
  status_.scalars = scene_->scalars().any() ? fields_->scalar_totals() : ScalarTotals{};
  status_.fluids = fields_->fluid_totals();
  if (status_.scalars.broken > 0 && !divergence()) {
    status_.divergence = {steps(),
                          {},
                          "the temperature or the dye is no longer finite",
                          "Use more cells, or weaker sources."};
  }
}

void Simulation::govern() {
  constexpr std::int64_t kChecksPerSnapshot = 8;
  const Phase phase(*device_, "check");
  const bool regular = steps() % check_interval(*scene_) == 0;
  if (regular) {
    restore_dye();
  }
  check();
  if (divergence()) {
    return;
  }
  if (regular && !scene_->second_fluid) { // Their walls leak nothing.
    levels_->restore_pockets(has_moving_bodies(*scene_));
  }
  if (regular && returns_leak_ && geometry().wall_cells() > 0) {
    return_leaks();
  }
  Progress next = *progress_;
  const bool calm =
      Governor(*scene_, next).follow_check(status_.totals, regular, is_dammed(inlets()));
  if (std::optional<std::string> cause = Governor(*scene_, next).look_ahead()) {
    status_.divergence = {steps(), {}, *std::move(cause), "Change that value, or set run.until."};
    return;
  }
  const auto choices = [&](const Progress& progress) {
    std::vector<Regime> regimes;
    for (const LevelLayout& level : levels_->layout()) {
      regimes.push_back(regime_of(*scene_, progress.passage, progress.seen, level.depth));
    }
    return std::tuple{progress.time_step, regimes, magnitude_of(*scene_, progress)};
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
