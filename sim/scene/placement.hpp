// Selecting, moving, rotating and scaling shapes.
#pragma once

#include "sim/scene/outline.hpp"

namespace eddyline {

/// A rotation and a scaling about a pivot, followed by a translation.
struct Motion {
  Vec2 pivot, shift{};
  double degrees = 0; ///< Counter-clockwise.
  double scale = 1;

  [[nodiscard]] Vec2 apply(Vec2 point) const {
    return pivot + shift + rotated((point - pivot) * scale, degrees);
  }
  [[nodiscard]] Vec2 undo(Vec2 point) const {
    return pivot + (rotated(point - pivot - shift, -degrees) / scale);
  }
};

Shape moved(Shape shape, const Motion& motion);
/// Moves a body, with its pivot and its cuts. The motion is one in the flow, whatever the turn of
/// its group.
Body moved(Body body, const Motion& motion);

/// Moves the cuts of a body whose shape was `before`, as far as a change of its keys has moved,
/// turned or scaled it.
void carry_cuts(const Shape& before, Body& body);

/// Rounds to six significant digits of `size`: finer than any grid, and readable in a saved scene.
double rounded(double value, double size);
inline Vec2 rounded(Vec2 point, double size) {
  return {rounded(point.x, size), rounded(point.y, size)};
}

/// Whether a point is in what an outline makes solid, or within `margin` of that.
bool covers(const Outline& outline, bool inverted, Vec2 point, double margin);
/// Whether a point is in a body, or within `margin` of its outline, and not in a cut.
bool covers(const Body& body, Vec2 point, double margin);

} // namespace eddyline
