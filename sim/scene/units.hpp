// The only place where SI and lattice units meet.
#pragma once

#include "sim/scene/scene.hpp"

namespace eddyline {

/// Each function gives what one lattice unit of its quantity is in SI.
class Units {
public:
  Units(const Scene& scene, double time_step)
      : cell_(scene.cell_size()), step_(time_step), density_(scene.fluid.density) {}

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
  [[nodiscard]] double of(Quantity quantity) const;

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

std::string_view unit_of(Quantity quantity);

} // namespace eddyline
