#include "sim/scene/surface.hpp"

namespace eddyline {
namespace {

/// Out along one flank of a chain of capsules and back along the other, with an arc at each joint.
std::vector<Vec2> polygon_round(const std::vector<Capsule>& capsules) {
  std::vector<Vec2> path;
  for (const Capsule& capsule : capsules) {
    if (path.empty() || capsule.b != path.back()) {
      path.push_back(capsule.b);
    }
  }
  for (std::size_t i = path.size() - 1; i > 1; --i) {
    path.push_back(path[i - 1]);
  }
  std::vector<Vec2> corners;
  for (std::size_t i = 0; i < path.size(); ++i) {
    const Vec2 in = path[i] - path[(i + path.size() - 1) % path.size()];
    const Vec2 out = path[(i + 1) % path.size()] - path[i];
    const bool end = in == out * -1;
    const double turn = end ? std::numbers::pi * (path.size() == 1 ? 2 : 1)
                            : std::atan2(cross(in, out), dot(in, out));
    const double start = path.size() == 1 ? 0 : std::atan2(-in.x, in.y);
    const int pieces = std::max(1, static_cast<int>(std::ceil(std::abs(turn) / 0.01)));
    for (int k = 0; k <= pieces; ++k) {
      const double angle = start + (turn * k / pieces);
      corners.push_back(path[i] +
                        (Vec2{std::cos(angle), std::sin(angle)} * capsules.front().radius));
    }
  }
  return corners;
}

} // namespace

Rings surface_of(const Body& body) {
  Outline outline = outline_of(body);
  return outline.rings.empty() ? Rings{polygon_round(outline.capsules)} : std::move(outline.rings);
}

bool has_fluid_on_right(const Body& body, const Rings& surface, const Ring& ring) {
  bool solid_on_right = area_of(ring) < 0;
  if (surface.size() > 1) { // The ring may be a hole. The middle of its longest side tells.
    Vec2 from;
    Vec2 side;
    for (std::size_t i = 0; i < ring.size(); ++i) {
      if (const Vec2 next = ring[(i + 1) % ring.size()] - ring[i];
          dot(next, next) > dot(side, side)) {
        from = ring[i];
        side = next;
      }
    }
    solid_on_right = encloses(surface, from + (side / 2) + (Vec2{side.y, -side.x} * 1e-6));
  }
  return solid_on_right == (body.inverted || is_eraser(body));
}

SurfacePoint nearest_on(const Rings& surface, Vec2 point) {
  SurfacePoint best;
  double least = Box::kFar; // The distance, squared.
  for (std::size_t ring = 0; ring < surface.size(); ++ring) {
    const Ring& corners = surface[ring];
    for (std::size_t i = 0; i < corners.size(); ++i) {
      const Vec2 at = nearest_on_segment(point, corners[i], corners[(i + 1) % corners.size()]);
      if (const double squared = dot(at - point, at - point); squared < least) {
        least = squared;
        best = {at, std::sqrt(squared), ring, i};
      }
    }
  }
  return best;
}

std::vector<Vec2> shorter_way(const Ring& ring, const SurfacePoint& one,
                              const SurfacePoint& other) {
  const auto way = [&](const SurfacePoint& from, const SurfacePoint& to) {
    std::size_t corners = (to.corner + ring.size() - from.corner) % ring.size();
    if (corners == 0 && length(to.at - ring[to.corner]) < length(from.at - ring[to.corner])) {
      corners = ring.size();
    }
    std::vector<Vec2> path{from.at};
    for (std::size_t i = 1; i <= corners; ++i) {
      path.push_back(ring[(from.corner + i) % ring.size()]);
    }
    path.push_back(to.at);
    path.erase(std::ranges::unique(path).begin(), path.end());
    return path;
  };
  return std::ranges::min({way(one, other), way(other, one)}, {}, length_of_path);
}

double length_of_path(const std::vector<Vec2>& path) {
  double sum = 0;
  for (std::size_t i = 1; i < path.size(); ++i) {
    const Vec2 piece = path[i] - path[i - 1];
    sum += std::sqrt(dot(piece, piece));
  }
  return sum;
}

} // namespace eddyline
