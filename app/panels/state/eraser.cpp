#include "app/panels/state/eraser.hpp"

#include "app/panels/state/motion_edits.hpp"
#include "sim/bodies/geometry.hpp"
#include "sim/scene/keys.hpp"

namespace eddyline {
namespace {

/// Whether the grid would hold nothing of a body, even if it were the only one.
bool is_gone(const Scene& scene, const Body& body) {
  Scene alone;
  alone.domain = scene.domain;
  alone.domain.nx <<= body.refine.value_or(0);
  alone.domain.ny <<= body.refine.value_or(0);
  alone.edges = scene.edges;
  alone.bodies = {body};
  alone = posed(std::move(alone), {});
  Geometry geometry(grid_of(alone), alone.cell_size());
  geometry.update(alone);
  return geometry.solid_cells() == 0 && geometry.wall_cells() == 0;
}

} // namespace

Eraser::Eraser(const Scene& scene, Vec2 start, double radius) : start_(start), radius_(radius) {
  for (const Body& body : scene.bodies) {
    if (!is_eraser(body)) {
      Outline outline = outline_of(body);
      append(outline, copies_of(outline, periods_of(scene)));
      const Box bounds = bounds_of(outline);
      Box reach;
      reach.include(bounds.low, body.inverted ? kLargestNumber : 1.1 * radius);
      reach.include(bounds.high, 1.1 * radius);
      solids_.push_back({body.name, std::move(outline), reach, body.inverted});
    }
  }
}

bool Eraser::touches(const Solid& solid, Vec2 from, Vec2 to) const {
  // Discs that are half a radius apart, and a little wider than the eraser, cover its path.
  const double steps = std::clamp(std::ceil(2 * length(to - from) / radius_), 1.0, 1e4);
  for (int i = 0; i <= steps; ++i) {
    const Vec2 point = from + ((to - from) * (i / steps));
    if (solid.reach.overlaps({point, point}) &&
        covers(solid.outline, solid.inverted, point, 1.04 * radius_)) {
      return true;
    }
  }
  return false;
}

Edit Eraser::move_to(Vec2 pointer, const Poses& poses) {
  std::map<std::string, std::pair<Vec2, Vec2>> paths;
  for (Solid& solid : solids_) {
    const auto on_body = [&](Vec2 at) { return on_drawn_body(solid.name, at, poses); };
    const Vec2 from = solid.last.value_or(on_body(start_));
    if (const Vec2 to = solid.last.emplace(on_body(pointer)); touches(solid, from, to)) {
      paths[solid.name] = {from, to};
      touched_.insert(solid.name);
    }
  }
  return [paths, radius = radius_](Scene& next) {
    for (Body& body : next.bodies) {
      if (!paths.contains(body.name)) {
        continue;
      }
      const auto [from, point] = paths.at(body.name);
      const Vec2 start = rounded(as_drawn(body, from), radius);
      if (body.cuts.empty() || body.cuts.back().points.back() != start ||
          body.cuts.back().radius != radius) {
        body.cuts.push_back({{start}, radius});
      }
      if (point != from) {
        body.cuts.back().points.push_back(rounded(as_drawn(body, point), radius));
      }
    }
  };
}

Edit Eraser::finish() const {
  return [names = touched_](Scene& next) {
    Selection gone;
    for (const Body& body : next.bodies) {
      if (names.contains(body.name) && is_gone(next, body)) {
        gone.insert({ItemKind::body, body.name});
      }
    }
    remove(next, gone);
  };
}

} // namespace eddyline
