#include "sim/scene/outline.hpp"

#include <numbers>

namespace eddyline {
namespace {

Vec2 rotated(Vec2 v, double degrees) {
  const double angle = degrees * std::numbers::pi / 180;
  return {(v.x * std::cos(angle)) - (v.y * std::sin(angle)),
          (v.x * std::sin(angle)) + (v.y * std::cos(angle))};
}

/// A NACA four-digit section of unit chord with a closed trailing edge, from the trailing edge
/// over the top and back underneath.
std::vector<Vec2> naca_section(const std::string& code) {
  constexpr int kPerSide = 160;
  const double camber = (code[0] - '0') / 100.0;
  const double crest = (code[1] - '0') / 10.0;
  const double thickness = std::stoi(code.substr(2)) / 100.0;
  std::vector<Vec2> points;
  for (int i = -kPerSide; i < kPerSide; ++i) {
    const double x = (1 - std::cos(std::numbers::pi * i / kPerSide)) / 2;
    const double half = 5 * thickness *
                        ((0.2969 * std::sqrt(x)) +
                         (x * (-0.1260 + (x * (-0.3516 + (x * (0.2843 - (0.1036 * x))))))));
    const double arm = x < crest ? crest : 1 - crest;
    const double offset = (x - crest) / arm;
    const double bow = crest > 0 ? camber : 0;
    const Vec2 normal{2 * bow * offset / arm, 1};
    points.push_back(Vec2{x, bow * (1 - (offset * offset))} +
                     (normal * ((i < 0 ? half : -half) / length(normal))));
  }
  return points;
}

Outline trace(const Circle& circle) {
  return {{{circle.center, circle.center, circle.radius}}, {}};
}

Outline trace(const Rectangle& rectangle) {
  Outline outline;
  const Vec2 half = rectangle.size / 2;
  for (const Vec2 corner : {half, Vec2{-half.x, half.y}, half * -1, Vec2{half.x, -half.y}}) {
    outline.polygon.push_back(rectangle.center + rotated(corner, rectangle.angle));
  }
  return outline;
}

Outline trace(const Polygon& polygon) { return {{}, polygon.points}; }

Outline trace(const Stroke& stroke) {
  Outline outline;
  for (std::size_t i = 0; i < stroke.points.size(); ++i) {
    outline.capsules.push_back(
        {stroke.points[i == 0 ? 0 : i - 1], stroke.points[i], stroke.radius});
  }
  return outline;
}

Outline trace(const Airfoil& airfoil) {
  Outline outline{{}, naca_section(airfoil.naca)};
  const Box box = bounds_of(outline);
  for (Vec2& point : outline.polygon) {
    const Vec2 scaled = (point - Vec2{box.low.x, 0}) * (airfoil.chord / box.size().x);
    point = airfoil.leading_edge + rotated(scaled, -airfoil.attack);
  }
  return outline;
}

} // namespace

Outline outline_of(const Shape& shape) {
  return std::visit([](const auto& each) { return trace(each); }, shape);
}

Box bounds_of(const Capsule& capsule) {
  Box box;
  box.include(capsule.a, capsule.radius);
  box.include(capsule.b, capsule.radius);
  return box;
}

Box bounds_of(const Outline& outline) {
  Box box;
  for (const Capsule& capsule : outline.capsules) {
    box.include(capsule.a, capsule.radius);
    box.include(capsule.b, capsule.radius);
  }
  for (const Vec2 point : outline.polygon) {
    box.include(point);
  }
  return box;
}

double distance_to_segment(Vec2 point, Vec2 a, Vec2 b) {
  const Vec2 along = b - a;
  const double squared = dot(along, along);
  const double t = squared > 0 ? std::clamp(dot(point - a, along) / squared, 0.0, 1.0) : 0;
  return length(point - (a + (along * t)));
}

Vec2 pivot_of(const Shape& shape) {
  if (const auto* airfoil = std::get_if<Airfoil>(&shape)) {
    return airfoil->leading_edge + rotated({airfoil->chord / 4, 0}, -airfoil->attack);
  }
  return bounds_of(outline_of(shape)).center();
}

double natural_length(const Shape& shape) {
  const auto* airfoil = std::get_if<Airfoil>(&shape);
  return airfoil != nullptr ? airfoil->chord : bounds_of(outline_of(shape)).size().y;
}

} // namespace eddyline
