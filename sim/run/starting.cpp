// The calls of Simulation that fill its lattice at the time 0.
#include "sim/core/error.hpp"
#include "sim/run/given_flow.hpp"
#include "sim/run/motion.hpp"
#include "sim/run/scalar_settings.hpp"
#include "sim/run/simulation.hpp"
#include "sim/run/two_fluid_settings.hpp"

#include <fmt/format.h>

#include <utility>

namespace eddyline {
namespace {

/// The projection at the start is tight, so that a symmetric scene starts symmetric.
constexpr double kStartTolerance = 1e-6;

} // namespace

void Simulation::reset() {
  const Phase phase(*device_, "start");
  mark_changed();
  unprojected_ = false;
  if (std::exchange(unsurveyed_, false)) {
    Governor(*scene_, *progress_).follow_survey(*scene_, resurvey(*scene_));
  }
  // A stream that starts against a sealed wall would only make sound waves.
  const bool streams = stream_inlet(*scene_) >= 0 && inlets().sealed_cells == 0;
  const Start plain = streams ? Start::uniform : Start::rest;
  // In an empty tunnel, the uniform stream is a potential flow already.
  const bool obstructed =
      (streams && (geometry().wall_cells() > 0 || has_moving_bodies(*scene_))) ||
      (!scene_->openings.empty() && inlets().fluid_cells > inlets().sealed_cells);
  const Start usual = scene_->second_fluid ? Start::rest : (obstructed ? Start::potential : plain);
  // Open air cannot wait for a far inlet to set it moving, so its stream starts at once.
  const bool impulsive = scene_->has_far_edge() && scene_->run.start == Start::rest;
  if (!start_as(impulsive ? usual : scene_->run.start.value_or(usual), streams)) {
    if (scene_->run.start) {
      throw InputError(fmt::format("there is not enough memory on {} to solve for a potential "
                                   "start; set run.start to \"uniform\", or use fewer cells",
                                   device_->name()));
    }
    start_as(plain, streams);
  }
  if (!scene_->second_fluid) {
    paint(scene_->regions);
  }
  finish_start();
}

void Simulation::finish_start() {
  if (is_buoyant(*scene_)) {
    levels_->ripple(starting_ripple(*scene_));
  }
  fields_->markers() = {};
  set_markers(Markers().prepared(*device_, *scene_, drag_.release));
  status_.divergence.reset();
  status_.last_good_time.reset();
  check();
  status_.divergence.reset(); // The user may try even a start that looks too fast.
  status_.mass_drift = 0;
  progress_->starting_mass = 1 + mean_excess_density();
  progress_->seen.vorticity = std::sqrt(status_.totals.peak_vorticity_squared) / units().time();
  set_progress(*progress_);
  save_snapshot();
}

void Simulation::start_from(const GivenFlow& flow) {
  const double fastest = check_given_flow(*scene_, flow);
  reset();
  if (!flow.velocity.empty()) {
    Governor governor(*scene_, *progress_);
    const double before = progress_->time_step;
    governor.start(true);
    governor.expect_speed(fastest);
    levels_->configure(level_settings(*scene_, *progress_, drag_), progress_->time_step / before);
  }
  write_given_flow(*scene_, units(), flow, *device_, *levels_);
  if (!flow.velocity.empty() && flow.pressure.empty()) {
    project(kStartTolerance);
  }
  paint({});
  finish_start();
}

void Simulation::start_fluids() {
  (*levels_)[0].block->edit(PaintFluid{false});
  paint(starting_regions(*scene_));
  const Levels::SettingsOf usual = level_settings(*scene_, *progress_, drag_);
  for (const Preparation& preparation : preparations_for(*scene_, *progress_)) {
    const auto changed = [&](const auto&... level) {
      BlockSettings settings = usual(level...);
      prepare_with(preparation, settings);
      return settings;
    };
    levels_->configure(changed, 1);
    levels_->advance(0, preparation.steps, Scheme::tiled);
  }
  set_progress(*progress_);
}

/// Returns false if a potential flow is asked for, and there is no room to solve for it.
bool Simulation::start_as(Start start, bool streams) {
  Governor(*scene_, *progress_)
      .start(start == Start::potential || (start == Start::uniform && streams));
  progress_->seepage.clear();
  set_progress(*progress_);
  Drag at_start{starting_speeds(*scene_, progress_->time_step)};
  if (!has_moving_bodies(*scene_) || (start != Start::potential && at_start.bodies.empty())) {
    return fill_with(start, streams);
  }
  // A projection knows only fixed bodies. So these are held, with their surfaces in motion.
  const Scene moving = *scene_;
  const auto swap_in = [&](const Scene& scene) {
    std::swap(drag_, at_start);
    replace_scene(scene, *progress_);
    unprojected_ = false;
  };
  bool started = false;
  try {
    swap_in(posed(moving, starting_poses(moving)));
    started = fill_with(start, streams);
  } catch (const std::exception&) {
    swap_in(moving);
    throw;
  }
  swap_in(moving);
  return started;
}

bool Simulation::fill_with(Start start, bool streams) {
  InitialFlow flow = initial_flow(*scene_, start, units());
  flow.inlet = streams ? flow.inlet : -1;
  if (scene_->second_fluid) {
    start_fluids();
  }
  levels_->start(flow);
  if (start != Start::potential && !scene_->second_fluid &&
      (is_pulsed(*scene_) || !drag_.bodies.empty())) {
    project(kStartTolerance); // Such a flow has no ramp, so it needs its pressure from the start.
  }
  return start != Start::potential || project(kStartTolerance) != Projection::no_room;
}

} // namespace eddyline
