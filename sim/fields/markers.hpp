// The tracers and the smoke that a scene asks for. They hold memory only while they are on, and
// never act on the flow.
#pragma once

#include "sim/fields/marker_types.hpp"
#include "sim/device/device.hpp"

namespace eddyline {

/// The time that the reference speed takes to cross the domain.
inline double crossing_time(const Scene& scene) {
  return std::max(scene.domain.size.x, scene.domain.size.y) / scene.reference.speed;
}
inline double trail_seconds(const Scene& scene) {
  return scene.view.trail.value_or(crossing_time(scene) / 30);
}

/// What they take on the device.
double marker_bytes(const Scene& scene);

class Markers {
public:
  /// Steps between moves.
  static constexpr int kTracerSteps = kWholePasses, kSmokeSteps = 4 * kWholePasses;

  /// Beyond this many, tracers cover the picture without their trails.
  static constexpr int kCrowd = 250'000;

  /// With the arrays, all that decides how the markers goes on.
  struct State {
    int tracer_count = 0, trail_head = 0;
    double trail_age = 0; ///< Seconds since the trails took a new place.
  };

  /// Takes in a changed scene. `cursor` is where the user is releasing tracers, if anywhere.
  void follow(const Machine& machine, const Scene& scene, const Backend& flow,
              std::optional<Vec2> cursor);
  /// Starts afresh, at the next `follow`.
  void clear() { *this = {}; }
  /// Makes room for the arrays of a saved state.
  void resume(const Machine& machine, const Scene& scene, const Backend& flow, const State& state);

  /// 0 if nothing is carried.
  [[nodiscard]] int interval() const {
    return tracers_ ? kTracerSteps : (smoke_ ? kSmokeSteps : 0);
  }
  /// Call it after each step whose number is a multiple of the interval.
  void move(const Scene& scene, const Backend& flow, std::int64_t step, double time_step,
            double blend);

  /// Null while they are off.
  [[nodiscard]] Tracers* tracers() const { return tracers_.get(); }
  [[nodiscard]] Smoke* smoke() const { return smoke_.get(); }
  /// How many places each tracer's trail has; 0 for none.
  [[nodiscard]] int trail_length() const { return trail_length_; }
  [[nodiscard]] const State& state() const { return state_; }
  [[nodiscard]] std::vector<DeviceArray> arrays() const;
  [[nodiscard]] std::size_t bytes() const;

private:
  void follow_tracers(const Machine& machine, const Scene& scene, const Backend& flow, int count,
                      std::optional<Vec2> cursor);
  void follow_smoke(const Machine& machine, const Scene& scene);

  std::unique_ptr<Tracers> tracers_;
  TracerRelease release_ = TracerRelease::off;
  int trail_length_ = 0;
  State state_;

  std::unique_ptr<Smoke> smoke_;
  std::optional<SmokeRelease> smoke_release_;
  std::vector<SmokeStroke> strokes_;
};

} // namespace eddyline
