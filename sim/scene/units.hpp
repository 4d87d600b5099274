// The only place where SI and lattice units meet.
#pragma once

#include "sim/scene/scene.hpp"

namespace eddyline {

/// Each function gives the size of one lattice unit of its quantity, in SI units.
class Units {
public:
  Units(const Scene& scene, double time_step)
      : cell_(scene.cell_size()), step_(time_step), density_(scene.heaviest_density()) {}

  /// The units of a level whose cell and time step are both halved `depth` times.
  [[nodiscard]] Units at_depth(int depth) const {
    Units scaled = *this;
    scaled.cell_ = std::ldexp(cell_, -depth);
    scaled.step_ = std::ldexp(step_, -depth);
    return scaled;
  }

  [[nodiscard]] double length() const { return cell_; }
  [[nodiscard]] double time() const { return step_; }
  [[nodiscard]] double speed() const { return cell_ / step_; }
  [[nodiscard]] double acceleration() const { return speed() / step_; }
  [[nodiscard]] double viscosity() const { return speed() * cell_; }
  /// Pascals for one unit of excess lattice density.
  [[nodiscard]] double pressure() const { return density_ * speed() * speed() / 3; }
  /// Per metre of span, as are forces and energies.
  [[nodiscard]] double mass() const { return density_ * cell_ * cell_; }
  [[nodiscard]] double force() const { return mass() * acceleration(); }
  [[nodiscard]] double of(Dimension dimension) const {
    const std::array units{speed(), 1 / time(), pressure(), speed() * length(), 1.0, 1.0, 1.0};
    return units.at(static_cast<std::size_t>(dimension));
  }

  /// The relaxation time for a kinematic viscosity in m^2/s.
  [[nodiscard]] double tau(double kinematic) const { return 0.5 + (3 * kinematic / viscosity()); }

private:
  double cell_, step_, density_;
};

/// Lattice coordinates, in which cell (x, y) has its centre at exactly (x, y).
inline Vec2 to_cells(Vec2 metres, double cell_size) {
  return (metres / cell_size) - Vec2{0.5, 0.5};
}
inline Vec2 to_metres(Vec2 cells, double cell_size) { return (cells + Vec2{0.5, 0.5}) * cell_size; }

/// Counts steps and simulated seconds. The time step can change during a run.
struct StepClock {
  std::int64_t steps = 0;
  std::int64_t epoch_step = 0; ///< The step at which the time step last changed.
  double epoch_time = 0, time_step = 1;

  [[nodiscard]] double time() const {
    return epoch_time + (static_cast<double>(steps - epoch_step) * time_step);
  }
  /// The steps from now to the step that is nearest to a time. Negative if that has passed.
  [[nodiscard]] std::int64_t steps_until(double moment) const {
    return epoch_step + std::llround(std::min((moment - epoch_time) / time_step, 1e18)) - steps;
  }
  /// The steps from now to the next step number that is a multiple of `interval`.
  [[nodiscard]] std::int64_t steps_to_multiple(std::int64_t interval) const {
    return interval - (steps % interval);
  }
};

} // namespace eddyline
