// The part of Simulation that works with its Poisson solves.
#include "sim/run/simulation.hpp"

#include <utility>

namespace eddyline {
namespace {

/// A painter needs speed, and a closer solve would leave no less sound.
constexpr double kEditTolerance = 1e-2;

} // namespace

bool Simulation::project_edits() {
  if (unsurveyed_) {
    resurvey(scene_);
    limit_time_step(preferred_time_step(scene_, passage()));
    configure();
  }
  return std::exchange(unprojected_, false) && scene_.poisson.projection && !divergence_ &&
         project(kEditTolerance);
}

bool Simulation::project(double tolerance) {
  const Projection outcome = poisson_->project(now(), tolerance);
  if (outcome == Projection::no_room) {
    return false;
  }
  backend_->match_outflow();
  if (outcome == Projection::choked && !scene_.lattice.speed) {
    // The jet is already at the lattice's limit, and will quicken before the next glance.
    change_time_step(
        std::max(progress_.time_step / 4, preferred_time_step(scene_, passage()) / 1024));
    configure();
  }
  return true;
}

FlowNow Simulation::now() const {
  const double rise = progress_.drive.ramp.blend(progress_.steps + 1) - blend();
  return {*machine_,
          scene_,
          *geometry_,
          {backend_.get(), blend(), rise, scene_.reference.speed / units().speed()},
          time()};
}

void Simulation::update_poisson() const {
  const auto asked = communicator().ask(Question::poisson);
  if (!divergence_) {
    poisson_->update(now(), poisson_seconds_);
  }
}

} // namespace eddyline
