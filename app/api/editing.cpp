// The calls of Tunnel that change its scene or its flow.
#include "app/api/state.hpp"

#include "sim/formats/scene/scene_edits.hpp"
#include "sim/run/soundness.hpp"
#include "sim/scene/validate.hpp"

namespace eddyline {

void Tunnel::State::apply(Scene scene, std::optional<double> ramp) {
  simulation.apply(std::move(scene), Simulation::Finish::now, ramp);
  follow();
}

void Tunnel::State::follow() {
  monitor.follow();
  shortfall.reset();
  converged = false;
}

void Tunnel::set(const std::vector<std::string>& overrides, std::optional<double> ramp) {
  if (ramp && !(*ramp >= 0)) {
    throw InputError("a ramp must take 0 seconds or more");
  }
  state_->apply(with_overrides(state_->simulation.scene(), overrides), ramp);
}

void Tunnel::add_body(const std::string& keys) {
  state_->apply(with_body(state_->simulation.scene(), keys));
}

void Tunnel::remove_body(const std::string& name) {
  state_->apply(without_body(state_->simulation.scene(), name));
}

void Tunnel::reset() { start_from({}); }

void Tunnel::start_from(const Start& start) {
  state_->simulation.start_from({start.velocity, start.pressure, start.temperature, start.dye});
  state_->follow();
}

std::shared_ptr<const Tunnel::Snapshot> Tunnel::snapshot() const {
  require_sound(state_->simulation);
  auto copy = std::make_shared<Snapshot>(state_->device);
  state_->simulation.capture(copy->moment, true);
  return copy;
}

void Tunnel::restore(const Snapshot& snapshot) {
  Simulation& simulation = state_->simulation;
  if (SceneChange(simulation.scene(), snapshot.moment.scene).grid ||
      snapshot.device->ordinal() != simulation.device().ordinal()) {
    throw InputError("the snapshot is of another grid, or on another processor");
  }
  simulation.return_to(snapshot.moment);
  state_->follow();
}

} // namespace eddyline
