// Every shape is reduced to two primitives, capsules and rings, for the rasteriser and renderer.
#pragma once

#include "sim/scene/scene.hpp"

namespace eddyline {

/// All points within `radius` of the segment from `a` to `b`. A disc has a == b.
struct Capsule {
  Vec2 a, b;
  double radius = 0;
  bool operator==(const Capsule&) const = default;
};

/// The union of the capsules and of what the rings enclose.
struct Outline {
  std::vector<Capsule> capsules;
  Rings rings;
};

/// One capsule for each point of a round brush's path.
std::vector<Capsule> capsules_along(const std::vector<Vec2>& points, double radius);

/// A shape as it is drawn, without its deflection.
Outline outline_of(const Shape& shape);
/// A body as it lies in the flow: deflected, and turned with its group.
Outline outline_of(const Body& body);
/// What is taken out of a body as it lies in the flow. With `periods`, each cut has its copies.
std::vector<Capsule> cuts_of(const Body& body, Vec2 periods = {});
/// Where a point of the flow lies on a body as it is drawn.
Vec2 as_drawn(const Body& body, Vec2 point);
Box bounds_of(const Body& body);
Box bounds_of(const Capsule& capsule);
Box bounds_of(const Outline& outline);
Box bounds_of(const Ring& ring);
/// Positive if the ring runs counter-clockwise.
double area_of(const Ring& ring);
/// Whether the point is inside the rings, by the even-odd rule.
bool encloses(const Rings& rings, Vec2 point);
Vec2 nearest_on_segment(Vec2 point, Vec2 a, Vec2 b);
double distance_to_segment(Vec2 point, Vec2 a, Vec2 b);

/// Whether a body touches the domain's border, or lies partly or wholly beyond it.
bool reaches_border(const Scene& scene, const Body& body, int side);

/// The domain's size along each periodic axis, and zero along any other.
Vec2 periods_of(const Scene& scene);
/// Whether a shape of this size wraps across periodic edges. One longer than the period does not.
constexpr bool wraps(double size, double period) {
  return period > 0 && size <= period * (1 + 1e-9);
}
/// The copies of an outline that periodic edges bring into the domain, whose corner is the origin.
Outline copies_of(const Outline& outline, Vec2 periods);
void append(Outline& outline, const Outline& more);
/// Replaces each point with `place(point)`.
template <class Place> void move_points(Rings& rings, const Place& place) {
  for (Ring& ring : rings) {
    std::ranges::transform(ring, ring.begin(), place);
  }
}

/// From an airfoil's nose to its tail, as it is drawn. An element has its own.
std::pair<Vec2, Vec2> chord_line_of(const Airfoil& airfoil);
/// The default pivot of a shape as it is drawn.
Vec2 pivot_of(const Shape& shape);
/// The point in the flow that a body spins about, and that its moment is taken about.
Vec2 pivot_of(const Body& body);
/// The turn that an airfoil's deflection makes. It comes before the group's turn.
Turn deflection_of(const Body& body);
/// How far a body extends from a point, or from its pivot.
double reach_of(const Body& body, Vec2 pivot);
inline double reach_of(const Body& body) { return reach_of(body, pivot_of(body)); }
/// The length that a shape's coefficients are usually based on: a chord, or its size across the
/// stream.
double natural_length(const Shape& shape, bool stream_along_y);

} // namespace eddyline
