// The shape of a moving body, as the distance to its outline.
#pragma once

#include "sim/scene/outline.hpp"

#include <span>

namespace eddyline {

/// All values are in cells. The distance is negative inside.
struct DistanceTable {
  static constexpr float kBand = 5; ///< No distance is larger than this.
  /// A body is made at least twice as thick, so that a cell's centre lies in it on every link.
  static constexpr double kThinnest = 0.75;

  /// Throws InputError if the shape is too large.
  DistanceTable(const Outline& outline, std::span<const Capsule> cuts);

  Vec2 middle; ///< Of the shape's bounds, and of the nodes.
  Vec2 half_size;
  double radius = 0; ///< How far the shape extends from its middle.
  double spacing;
  int nx, ny;
  std::vector<float> nodes; ///< Row by row.
  double perimeter = 0;
  double rim_polar = 0; ///< The outline's second moment about the middle.

private:
  [[nodiscard]] Vec2 place_of(int x, int y) const;
  template <class Visit> void for_nodes_near(const Capsule& capsule, const Visit& visit);
  void draw_rings(const Rings& rings);
  void measure();
};

} // namespace eddyline
