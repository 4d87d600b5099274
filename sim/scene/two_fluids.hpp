// What a scene's two fluids are like, and what moves them. All values are in SI units.
#pragma once

#include "sim/scene/outline.hpp"
#include "sim/scene/ports.hpp"

namespace eddyline {

struct FluidProperties {
  double density, viscosity;

  [[nodiscard]] double dynamic_viscosity() const { return density * viscosity; }
};

struct FluidPair {
  FluidProperties first, second;
  double tension;

  [[nodiscard]] const FluidProperties& heavy() const {
    return first.density >= second.density ? first : second;
  }
  [[nodiscard]] const FluidProperties& light() const {
    return first.density >= second.density ? second : first;
  }
  [[nodiscard]] double most_dynamic_viscosity() const {
    return std::max(first.dynamic_viscosity(), second.dynamic_viscosity());
  }
};

/// What `[second_fluid]` leaves out comes from the materials.
FluidPair fluids_of(const Scene& scene);

/// The first key, if any, that speaks of a second fluid.
std::optional<std::string> key_of_second_fluid(const Scene& scene);
/// Takes out the second fluid, and every such key.
void remove_second_fluid(Scene& scene);

/// The part of a region's bounds that lies in the domain.
Box bounds_in_domain(const Scene& scene, const Region& region);
/// The size of the first region that is no stroke, across its narrower side, or 0.
double natural_length_of_regions(const Scene& scene);

/// Gravity, with the acceleration at its peak.
Vec2 peak_weight(const Scene& scene);
/// The length of the domain along that.
double height_of_domain(const Scene& scene);
/// The speed of free fall, or of rise, from a height.
double falling_speed(const Scene& scene, double height);
/// The speed at which surface tension reshapes a drop of this radius.
double capillary_speed(const Scene& scene, double radius);

/// On the reference length and speed. Each is infinite without surface tension.
struct FluidNumbers {
  double weber, bond, capillary;
};
FluidNumbers fluid_numbers(const Scene& scene);

} // namespace eddyline
