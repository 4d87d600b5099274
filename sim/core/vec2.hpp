#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace eddyline {

struct Vec2 {
  double x = 0, y = 0;

  friend constexpr Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
  friend constexpr Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
  friend constexpr Vec2 operator*(Vec2 a, double s) { return {a.x * s, a.y * s}; }
  friend constexpr Vec2 operator/(Vec2 a, double s) { return {a.x / s, a.y / s}; }
  bool operator==(const Vec2&) const = default;
};

constexpr double dot(Vec2 a, Vec2 b) { return (a.x * b.x) + (a.y * b.y); }
constexpr double cross(Vec2 a, Vec2 b) { return (a.x * b.y) - (a.y * b.x); }
inline double length(Vec2 a) { return std::hypot(a.x, a.y); }

constexpr double to_radians(double degrees) { return degrees * std::numbers::pi / 180; }
constexpr double to_degrees(double radians) { return radians * 180 / std::numbers::pi; }

/// Rotates counter-clockwise.
inline Vec2 rotated(Vec2 v, double degrees) {
  const double angle = to_radians(degrees);
  return {(v.x * std::cos(angle)) - (v.y * std::sin(angle)),
          (v.x * std::sin(angle)) + (v.y * std::cos(angle))};
}

/// An axis-aligned rectangle. It starts empty.
struct Box {
  static constexpr double kFar = std::numeric_limits<double>::infinity();
  Vec2 low{kFar, kFar}, high{-kFar, -kFar};

  void include(Vec2 point, double margin = 0) {
    low = {std::min(low.x, point.x - margin), std::min(low.y, point.y - margin)};
    high = {std::max(high.x, point.x + margin), std::max(high.y, point.y + margin)};
  }
  void include(const Box& other) {
    low = {std::min(low.x, other.low.x), std::min(low.y, other.low.y)};
    high = {std::max(high.x, other.high.x), std::max(high.y, other.high.y)};
  }
  [[nodiscard]] bool overlaps(const Box& other) const {
    return low.x <= other.high.x && other.low.x <= high.x && low.y <= other.high.y &&
           other.low.y <= high.y;
  }
  [[nodiscard]] Vec2 nearest(Vec2 point) const {
    return {std::clamp(point.x, low.x, high.x), std::clamp(point.y, low.y, high.y)};
  }
  [[nodiscard]] Vec2 size() const { return high - low; }
  [[nodiscard]] Vec2 center() const { return (low + high) / 2; }
};

} // namespace eddyline
