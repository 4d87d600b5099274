#include "app/window/stirrer.hpp"

namespace eddyline {

void Stirrer::update(Simulation& simulation, const std::optional<Grip>& grip, double brush_radius) {
  const double seconds = simulation.time() - last_time_;
  if (!grip || !last_ || seconds < 0) {
    drag_ = {};
  } else if (seconds == 0) {
    return; // The flow is paused, or has not stepped since the last frame.
  } else if (grip->tool == Tool::tracers) {
    drag_.release = grip->at;
  } else {
    // Mouse motion is jerky, so the velocity is averaged with the previous one.
    const Vec2 velocity = (drag_.velocity + ((grip->at - last_->at) / seconds)) / 2;
    const double turned =
        std::remainder(grip->degrees - last_->degrees, 360) * std::numbers::pi / 180;
    const double turn = (drag_.turn + (turned / seconds)) / 2;
    const Scene& scene = simulation.scene();
    drag_ = {grip->body, length(velocity) > 0.01 * scene.reference.speed ? velocity : Vec2{},
             std::abs(turn) > 0.001 / scene.convective_time() ? turn : 0};
    if (grip->tool == Tool::stir && grip->at != last_->at) {
      simulation.stir(grip->at, 2 * brush_radius, drag_.velocity);
    }
  }
  simulation.set_drag(grip && grip->tool == Tool::stir ? Drag{} : drag_);
  last_ = grip;
  last_time_ = simulation.time();
}

} // namespace eddyline
