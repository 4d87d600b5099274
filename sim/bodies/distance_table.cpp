#include "sim/bodies/distance_table.hpp"

#include "sim/core/error.hpp"
#include "sim/scene/bulk.hpp"

namespace eddyline {

DistanceTable::DistanceTable(const Outline& outline, std::span<const Capsule> cuts) {
  constexpr double kFineArea = 1 << 18, kLargestArea = 1 << 25;
  const Box box = bounds_of(outline);
  middle = box.center();
  half_size = (box.size() / 2) + Vec2{kThinnest, kThinnest};
  const Vec2 size = (half_size + Vec2{kBand, kBand}) * 2;
  if (!(size.x * size.y <= kLargestArea)) {
    throw InputError("the bounds of a moving body may cover at most 2^25 cells");
  }
  spacing = size.x * size.y <= kFineArea ? 0.5 : 1;
  nx = (2 * static_cast<int>(std::ceil(size.x / (2 * spacing)))) + 1;
  ny = (2 * static_cast<int>(std::ceil(size.y / (2 * spacing)))) + 1;
  nodes.assign(std::size_t(nx) * ny, kBand);

  draw_rings(outline.rings);
  for (Capsule capsule : outline.capsules) {
    capsule.radius = std::max(capsule.radius, kThinnest);
    for_nodes_near(capsule, [](float& node, float distance) { node = std::min(node, distance); });
  }
  for (const Capsule& cut : cuts) {
    for_nodes_near(cut, [](float& node, float distance) { node = std::max(node, -distance); });
  }
  measure();
}

Vec2 DistanceTable::place_of(int x, int y) const {
  return middle + (Vec2{x - ((nx - 1) / 2.0), y - ((ny - 1) / 2.0)} * spacing);
}

/// Calls `visit(node, distance)`. A long capsule is taken in pieces, so its slant costs nothing.
template <class Visit>
void DistanceTable::for_nodes_near(const Capsule& capsule, const Visit& visit) {
  const Vec2 way = capsule.b - capsule.a;
  const double reach = capsule.radius + double(kBand);
  const int pieces = 1 + static_cast<int>(std::min(length(way) / (2 * reach), 1e6));
  const Vec2 corner = place_of(0, 0);
  const auto node_at = [&](double from_corner, int count) {
    return static_cast<int>(std::clamp(std::ceil(from_corner / spacing), 0.0, double(count)));
  };
  for (int piece = 0; piece < pieces; ++piece) {
    Box near;
    near.include(capsule.a + (way * piece / pieces) - corner, reach);
    near.include(capsule.a + (way * (piece + 1) / pieces) - corner, reach);
    for (int y = node_at(near.low.y, ny); y < node_at(near.high.y, ny); ++y) {
      for (int x = node_at(near.low.x, nx); x < node_at(near.high.x, nx); ++x) {
        const double distance =
            distance_to_segment(place_of(x, y), capsule.a, capsule.b) - capsule.radius;
        visit(nodes[(std::size_t(y) * nx) + x], std::clamp(float(distance), -kBand, kBand));
      }
    }
  }
}

void DistanceTable::draw_rings(const Rings& rings) {
  if (rings.empty()) {
    return;
  }
  for (const Ring& ring : rings) {
    for (std::size_t i = 0; i < ring.size(); ++i) {
      for_nodes_near({ring[i], ring[(i + 1) % ring.size()]},
                     [](float& node, float distance) { node = std::min(node, distance); });
    }
  }
  for (int y = 0; y < ny; ++y) {
    const std::vector<double> crossings = crossings_at(rings, place_of(0, y).y);
    std::size_t passed = 0;
    for (int x = 0; x < nx; ++x) {
      while (passed < crossings.size() && crossings[passed] < place_of(x, y).x) {
        ++passed;
      }
      nodes[(std::size_t(y) * nx) + x] *= passed % 2 == 0 ? 1 : -1;
    }
  }
  const float lacking =
      std::clamp(float(kThinnest) + std::ranges::min(nodes), 0.F, float(kThinnest));
  for (float& node : nodes) {
    node -= lacking;
  }
}

void DistanceTable::measure() {
  for (int y = 0; y < ny; ++y) {
    for (int x = 0; x < nx; ++x) {
      const double distance = nodes[(std::size_t(y) * nx) + x];
      const Vec2 arm = place_of(x, y) - middle;
      const double rim = std::max(spacing - std::abs(distance), 0.0);
      perimeter += rim;
      rim_polar += rim * dot(arm, arm);
      radius = distance < spacing ? std::max(radius, length(arm) + spacing) : radius;
    }
  }
}

} // namespace eddyline
