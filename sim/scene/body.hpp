// The bodies of a scene, and their groups.
#pragma once

#include "sim/scene/derived.hpp"
#include "sim/scene/mobility.hpp"
#include "sim/scene/shape.hpp"

namespace eddyline {

/// The path of an eraser through one body.
struct Cut {
  std::vector<Vec2> points;
  double radius = 0;
  bool operator==(const Cut&) const = default;
};

/// A rotation about a point.
struct Turn {
  Vec2 pivot;
  double degrees = 0; ///< Counter-clockwise.
  bool operator==(const Turn&) const = default;

  [[nodiscard]] Vec2 apply(Vec2 point) const {
    return degrees == 0 ? point : pivot + rotated(point - pivot, degrees);
  }
  [[nodiscard]] Turn inverse() const { return {pivot, -degrees}; }
};

/// The length of a body's outline that touches the fluid, where it is needed and easy to find.
struct Wetted {
  std::optional<double> length{};
};

struct Body {
  std::string name;
  Shape shape;
  Signal spin{};                 ///< rad/s, counter-clockwise. The surface moves; the shape stays.
  bool inverted = false;         ///< Solid outside the shape.
  double solid_fraction = 1;     ///< Below 1, the body is a porous bed of grains.
  std::optional<double> grain{}; ///< Their diameter.
  std::optional<int> refine{};   ///< The number of finer levels round the body.
  bool refine_chosen = false;    ///< The program chose `refine`, with an automatic grid.
  std::optional<Vec2> pivot{};   ///< Like the shape, it is given before the group's turn.
  std::string group{};
  Turn group_turn{};       ///< Follows from the group. `update_groups` sets it.
  std::vector<Cut> cuts{}; ///< Like the shape, they are given before any deflection or turn.
  // With none of the next three, the body is insulated.
  std::optional<Signal> temperature{}, heat_flux{};
  std::optional<double> conductivity{};
  std::optional<double> heat_capacity{}; ///< Without it, a body that conducts settles quickly.
  Signal heat_power{};
  Derived<Wetted> wetted{};
  std::optional<double> contact_angle{};
  Mobility mobility{};
  bool carried = false; ///< Its group moves. `update_groups` sets it.
  Derived<Bulk> bulk{}; ///< Only if it moves.
  bool operator==(const Body&) const = default;
};

/// Bodies that turn as one, and whose forces are summed.
struct Group {
  std::string name;
  std::optional<Vec2> pivot{};
  double attack = 0; ///< Degrees, nose up.
  Mobility mobility{};
  bool operator==(const Group&) const = default;
};

inline bool is_eraser(const Body& body) {
  const auto* stroke = std::get_if<Stroke>(&body.shape);
  return stroke != nullptr && stroke->erase;
}

inline bool is_porous(const Body& body) { return body.solid_fraction < 1; }

inline bool is_moving(const Body& body) { return body.carried || body.mobility.moves(); }

inline bool conducts(const Body& body) { return body.conductivity.has_value(); }

} // namespace eddyline
