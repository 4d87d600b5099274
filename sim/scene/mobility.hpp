// How a body or a group moves.
#pragma once

#include "sim/core/names.hpp"
#include "sim/scene/signal.hpp"

namespace eddyline {

/// A rigid body moves along x and y, and turns about its pivot.
inline constexpr int kAxes = 3, kAngle = 2;
inline constexpr auto kAxisNames = words("x", "y", "angle");

/// `Key` keeps two tables with the same type of value apart.
template <class T, int Key> struct ByAxis {
  std::optional<T> x{}, y{}, angle{};
  bool operator==(const ByAxis&) const = default;

  [[nodiscard]] bool any() const { return x || y || angle; }
  std::optional<T>& operator[](int axis) { return axis == 0 ? x : (axis == 1 ? y : angle); }
  const std::optional<T>& operator[](int axis) const {
    return axis == 0 ? x : (axis == 1 ? y : angle);
  }
};
using SetPath = ByAxis<Signal, 0>; ///< In metres and degrees, from where the body is drawn.
using Springs = ByAxis<double, 1>;
using Dampers = ByAxis<double, 2>;

struct Mobility {
  SetPath move{};
  std::array<bool, kAxes> free{};
  /// The mass is for `domain.depth`, and the inertia is about the centroid.
  std::optional<double> density{}, mass{}, inertia{};
  Springs spring{};
  Dampers damping{};
  bool operator==(const Mobility&) const = default;

  [[nodiscard]] bool is_free() const { return free[0] || free[1] || free[kAngle]; }
  [[nodiscard]] bool moves() const { return is_free() || move.any(); }
};

/// The integrals over a shape's area.
struct Bulk {
  double area = 0;
  Vec2 centroid{};
  double polar = 0; ///< The second moment about the centroid.

  void add(const Bulk& other) {
    if (const double sum = area + other.area; other.area > 0) {
      const Vec2 apart = other.centroid - centroid;
      *this = {sum, centroid + (apart * (other.area / sum)),
               polar + other.polar + (dot(apart, apart) * area * other.area / sum)};
    }
  }
};

} // namespace eddyline
