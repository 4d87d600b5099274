// The calls of Simulation that fill its lattice at the time 0.
#include "sim/run/motion.hpp"
#include "sim/run/simulation.hpp"
#include "sim/run/two_fluid_settings.hpp"

namespace eddyline {
namespace {

/// The projection at the start is tight, so that a symmetric scene starts symmetric.
constexpr double kStartTolerance = 1e-6;

} // namespace

void Simulation::start_fluids() {
  (*levels_)[0].block->edit(PaintFluid{false});
  paint(scene_->regions);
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
