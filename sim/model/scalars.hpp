// What a cell stores of heat and dye, and the rules that those meet at walls and edges.
#pragma once

#include "sim/model/collision.hpp"

namespace eddyline {

/// The value; one number for x and one for y; and what rounding has left out of the value. In fluid
/// the two numbers are its limited slopes. In a body that conducts they are the flows of heat
/// through the cell's right and top faces. The temperature counts from `heat.start`, so that 293 K
/// costs no digits.
inline constexpr int kScalarValues = 4;
template <class Real> using ScalarCell = std::array<Real, kScalarValues>;

/// Two fluids store these in place of any scalars. See two_fluids.hpp.
inline constexpr int kSurfaceValues = 5;

constexpr int values_of(ScalarSet scalars) {
  return scalars.phase ? kSurfaceValues : kScalarValues * scalars.count();
}
/// Where a scalar starts among those values.
constexpr int place_of(int scalar, ScalarSet scalars) {
  return scalar == kDye && scalars.heat ? kScalarValues : 0;
}

/// Half of the force on the fluid, for each kelvin.
template <class Real> struct Lift {
  Real x = 0, y = 0;

  [[nodiscard]] constexpr bool acts() const { return x != 0 || y != 0; }
  [[nodiscard]] EDDY_INLINE Relaxation<Real> added_to(Relaxation<Real> r, Real temperature) const {
    r.half_force_x = std::fma(x, temperature, r.half_force_x);
    r.half_force_y = std::fma(y, temperature, r.half_force_y);
    return r;
  }
};

enum class Contact : std::uint8_t { none, held, flux, conducts };

/// What a body or a port does to a scalar.
template <class Real> struct ScalarRule {
  Contact contact = Contact::none;
  /// The place in `StepValues::table` of the value that is held, of the flux or of the power.
  int column = 0;
  /// The shares of that flux or power for a unit length of wall, and for a cell inside.
  Real per_length = 0, per_cell = 0;
  Real conductivity = 0, capacity = 1; ///< Over the fluid's capacity.
};

template <class Real> struct Transport {
  std::array<Real, kScalars> diffusivity{};
  const ScalarRule<Real>* ports = nullptr;  ///< For each port, one for each scalar.
  const ScalarRule<Real>* bodies = nullptr; ///< By slot, for heat. No body lets dye in.

  [[nodiscard]] EDDY_INLINE const ScalarRule<Real>& of_port(int port, int scalar) const {
    return ports[(kScalars * port) + scalar];
  }
  /// `owner` is one more than a slot, or 0.
  [[nodiscard]] EDDY_INLINE bool conducts(int owner) const {
    return owner != 0 && bodies[owner - 1].contact == Contact::conducts;
  }
};

} // namespace eddyline
