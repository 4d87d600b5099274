// Selecting, moving, rotating and scaling shapes.
#pragma once

#include "sim/scene/scene.hpp"

namespace eddyline {

/// A rotation and a scaling about a pivot, followed by a translation.
struct Motion {
  Vec2 pivot, shift{};
  double degrees = 0; ///< Counter-clockwise.
  double scale = 1;
};

Shape moved(Shape shape, const Motion& motion);

/// Whether a point is in a body, or within `margin` of its outline.
bool covers(const Body& body, Vec2 point, double margin);

} // namespace eddyline
