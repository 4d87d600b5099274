#include "sim/bodies/sites.hpp"

#include "sim/bodies/line_scan.hpp"
#include "sim/bodies/wetted.hpp"
#include "sim/scene/bulk.hpp"
#include "sim/scene/groups.hpp"
#include "sim/scene/placement.hpp"
#include "sim/scene/surface.hpp"
#include "sim/scene/validate.hpp"

#include <fmt/format.h>

#include <deque>

namespace eddyline {
namespace {

/// A segment is scanned as a row of this many cells.
constexpr int kScanCells = 1024;
/// A shorter share of a segment counts as nothing.
constexpr double kSliver = 1e-7;

/// What is left of a stretch without the `covered` ones.
std::vector<Stretch> without(Stretch whole, std::vector<Stretch> covered) {
  const double least = kSliver * (whole.to - whole.from);
  std::erase_if(covered, [&](const Stretch& each) { return each.to - each.from < least; });
  std::ranges::sort(covered, {}, &Stretch::from);
  covered.push_back({whole.to, whole.to});
  std::vector<Stretch> left;
  for (const Stretch& each : covered) {
    if (const double to = std::min(each.from, whole.to); to > whole.from + least) {
      left.push_back({whole.from, to});
    }
    whole.from = std::max(whole.from, each.to);
  }
  return left;
}

/// Whether two paths share more than their ends.
bool run_together(const std::vector<Vec2>& one, const std::vector<Vec2>& other) {
  const double near = 1e-4 * std::min(length_of_path(one), length_of_path(other));
  const auto enters = [near](const std::vector<Vec2>& path, const std::vector<Vec2>& host) {
    const auto inside_end = [&](Vec2 end, Vec2 next) {
      return end + ((next - end) * std::min(20 * near / length(next - end), 1.0));
    };
    for (const Vec2 point :
         {inside_end(path.front(), path[1]), inside_end(path.back(), path[path.size() - 2])}) {
      for (std::size_t i = 1; i < host.size(); ++i) {
        if (distance_to_segment(point, host[i - 1], host[i]) < near) {
          return true;
        }
      }
    }
    return false;
  };
  return enters(one, other) || enters(other, one);
}

Site site_of_opening(const Scene& scene, int port) {
  const Opening& opening = scene.openings[port - kSides];
  const std::string key = fmt::format("opening[{}]", port - kSides);
  Site site;
  if (const int side = side_of(scene, port); side >= 0) {
    const auto [from, to] = range_of_port(scene, port);
    if (scene.edges[side].type == EdgeType::periodic || !(from < to)) {
      throw SceneError(key, fmt::format("({:?}) lies {}", opening.name,
                                        from < to ? "on a periodic edge, which can have no opening"
                                                  : "past the end of the domain's edge"));
    }
    const Vec2 start = ends_of_edge(scene, side).first;
    const Vec2 along = is_upright(side) ? Vec2{0, 1} : Vec2{1, 0};
    site.path = {start + (along * from), start + (along * to)};
    return site;
  }
  auto found = body_under(scene, opening);
  if (!found) {
    throw SceneError(key,
                     fmt::format("({:?}) lies on nothing: both its ends must be on one edge of "
                                 "the domain, or on the outline of one solid body",
                                 opening.name));
  }
  site.body = scene.bodies[found->first].name;
  if (opening.rule.type != EdgeType::inlet) {
    throw SceneError(key + ".type",
                     fmt::format("must be \"inlet\", because it lies on the body {:?}; a negative "
                                 "speed or flow rate sucks",
                                 site.body));
  }
  site.path = std::move(found->second);
  site.span = rounded(length_of_path(site.path), length_of_path(site.path));
  return site;
}

} // namespace

double length_of(std::span<const Stretch> stretches) {
  double sum = 0;
  for (const Stretch& stretch : stretches) {
    sum += stretch.to - stretch.from;
  }
  return sum;
}

Solids::Solids(const Scene& scene) : scene_(&scene) {
  const Vec2 periods = periods_of(scene);
  for (const Body& body : scene.bodies) {
    Outline& outline = outlines_.emplace_back(outline_of(body));
    append(outline, copies_of(outline, periods));
    bounds_.push_back(bounds_of(outline));
  }
}

std::vector<Stretch> Solids::wet_stretches(Vec2 from, Vec2 to) const {
  const double whole = length(to - from);
  if (!(whole > 0)) {
    return {};
  }
  const Vec2 size = scene_->domain.size;
  const auto off_border = [&](Vec2 point) {
    const double inset = kSliver * whole;
    const auto within = [&](double at, double end) {
      return std::max(std::min(at, end - inset), inset);
    };
    return Vec2{from.x == to.x ? within(point.x, size.x) : point.x,
                from.y == to.y ? within(point.y, size.y) : point.y};
  };
  const Vec2 origin = off_border(from);
  const double per_metre = kScanCells / whole;
  const Vec2 along = (to - from) * (per_metre / whole);
  const auto on_row = [&](Vec2 point) {
    return Vec2{dot(point - origin, along) - 0.5, cross(along, point - origin)};
  };
  Box near;
  near.include(origin);
  near.include(off_border(to));

  std::deque<PlacedBody> placed;
  std::vector<NearBody> bodies;
  for (std::size_t i = 0; i < outlines_.size(); ++i) {
    const Body& body = scene_->bodies[i];
    if (!body.inverted && !bounds_[i].overlaps(near)) {
      continue;
    }
    PlacedBody& own = placed.emplace_back();
    NearBody& listed = bodies.emplace_back(&own);
    const auto take = [&](const std::vector<Capsule>& capsules, std::vector<Capsule>& taken,
                          std::vector<int>& indices) {
      for (const Capsule& capsule : capsules) {
        if (bounds_of(capsule).overlaps(near)) {
          indices.push_back(static_cast<int>(taken.size()));
          taken.push_back({on_row(capsule.a), on_row(capsule.b), capsule.radius * per_metre});
        }
      }
    };
    take(outlines_[i].capsules, own.outline.capsules, listed.capsules);
    take(cuts_of(body, periods_of(*scene_)), own.cuts, listed.cuts);
    for (const Ring& ring : outlines_[i].rings) {
      if (bounds_of(ring).overlaps(near)) {
        Ring& moved = own.outline.rings.emplace_back(ring.size());
        std::ranges::transform(ring, moved.begin(), on_row);
        own.ring_bounds.push_back(bounds_of(moved));
      }
    }
    own.own_capsules = own.outline.capsules.size();
    own.own_rings = own.outline.rings.size();
    own.erase = is_eraser(body);
    own.inverted = body.inverted;
    own.porous = is_porous(body);
  }
  const LineScan scan(kE, {kScanCells, 1}, {0, 0, kScanCells, 1}, bodies);
  std::vector<Stretch> covered;
  for (const SolidSpan& span : scan.through(0, 0)) {
    if (!span.porous) {
      covered.push_back({(span.from + 0.5) / per_metre, (span.to + 0.5) / per_metre});
    }
  }
  return without({0, whole}, std::move(covered));
}

std::vector<Stretch> Solids::wet_stretches(int port) const {
  const int side = side_of(*scene_, port);
  const auto [from, to] = range_of_port(*scene_, port);
  std::vector<Stretch> covered;
  for (int other = kSides; port < kSides && other < port_count(*scene_); ++other) {
    if (side_of(*scene_, other) == side) {
      const auto [low, high] = range_of_port(*scene_, other);
      covered.push_back({low, high});
    }
  }
  const Vec2 start = ends_of_edge(*scene_, side).first;
  const Vec2 along = is_upright(side) ? Vec2{0, 1} : Vec2{1, 0};
  double dry_from = from;
  for (const Stretch& wet : wet_stretches(start + (along * from), start + (along * to))) {
    covered.push_back({dry_from, from + wet.from});
    dry_from = from + wet.to;
  }
  covered.push_back({dry_from, to});
  return without({from, to}, std::move(covered));
}

std::optional<std::pair<std::size_t, std::vector<Vec2>>> body_under(const Scene& scene,
                                                                    const Opening& opening) {
  const double tolerance = tolerance_of(opening, scene.domain.size);
  Box near;
  near.include(opening.from, tolerance);
  for (std::size_t i = scene.bodies.size(); i-- > 0;) {
    const Body& body = scene.bodies[i];
    if (is_porous(body) || is_eraser(body) || !bounds_of(body).overlaps(near)) {
      continue;
    }
    const Rings surface = surface_of(body);
    const SurfacePoint from = nearest_on(surface, opening.from);
    const SurfacePoint to = nearest_on(surface, opening.to);
    if (std::max(from.off, to.off) <= tolerance && from.ring == to.ring && from.at != to.at) {
      std::vector<Vec2> path = shorter_way(surface[from.ring], from, to);
      if (!has_fluid_on_right(body, surface, surface[from.ring])) {
        std::ranges::reverse(path);
      }
      return std::pair{i, std::move(path)};
    }
  }
  return std::nullopt;
}

bool has_measured_ports(const Scene& scene) {
  const auto has_flow_rate = [](const Edge& edge) { return edge.flow_rate.has_value(); };
  const auto may_be_pipe = [](const Body& body) {
    return body.inverted || std::holds_alternative<Drawing>(body.shape);
  };
  return !scene.openings.empty() || std::ranges::any_of(scene.edges, has_flow_rate) ||
         std::ranges::any_of(scene.bodies, may_be_pipe);
}

void update_derived(Scene& scene, const Scene* before) {
  update_groups(scene);
  update_wetted(scene);
  update_bulks(scene);
  const bool unmoved = before != nullptr && before->domain.size == scene.domain.size &&
                       before->bodies == scene.bodies &&
                       std::ranges::equal(before->openings, scene.openings, same_place);
  for (int port = 0; port < port_count(scene); ++port) {
    if (unmoved && !rule_of(*before, port).site.body.empty()) {
      rule_of(scene, port).site = rule_of(*before, port).site;
    } else {
      rule_of(scene, port).site = {port < kSides ? Site{} : site_of_opening(scene, port)};
    }
  }
  for (std::size_t i = 0; i < scene.openings.size(); ++i) {
    if (const auto body =
            std::ranges::find(scene.bodies, scene.openings[i].rule.site.body, &Body::name);
        body != scene.bodies.end() && is_moving(*body)) {
      throw SceneError(fmt::format("opening[{}]", i),
                       fmt::format("is refused: it lies on {:?}, which moves", body->name));
    }
    for (std::size_t j = 0; j < i; ++j) {
      const Site& one = scene.openings[i].rule.site;
      const Site& other = scene.openings[j].rule.site;
      if (one.body == other.body && run_together(one.path, other.path)) {
        throw SceneError(fmt::format("opening[{}]", i),
                         fmt::format("({:?}) overlaps the opening {:?}", scene.openings[i].name,
                                     scene.openings[j].name));
      }
    }
  }
  if (!has_measured_ports(scene)) {
    return;
  }
  const Solids solids(scene);
  for (int port = 0; port < port_count(scene); ++port) {
    if (side_of(scene, port) >= 0 && !(port < kSides && scene.is_far(port))) {
      const double span = length_of(solids.wet_stretches(port));
      // An opening that is typed a little shorter than its pipe leaves a sliver of the edge.
      const bool sliver = port < kSides && span < 1e-3 * span_of(scene, port);
      rule_of(scene, port).site.span = span > 0 && !sliver ? rounded(span, span) : 0;
    }
  }
}

} // namespace eddyline
