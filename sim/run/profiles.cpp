#include "sim/run/profiles.hpp"

#include "sim/bodies/sites.hpp"
#include "sim/scene/surface.hpp"

namespace eddyline {
namespace {

constexpr double kMostSurfacePoints = 2000;

int pieces_of(double span, double spacing) {
  return std::max(1, static_cast<int>(std::ceil(span / spacing)));
}

/// `fluid_side` is +1 if the fluid is on the right of the ring, and otherwise -1.
std::vector<SamplePoint> round_polygon(const Ring& corners, double cell, double fluid_side) {
  double perimeter = 0;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    perimeter += length(corners[(i + 1) % corners.size()] - corners[i]);
  }
  const double spacing =
      perimeter / pieces_of(perimeter, std::max(cell, perimeter / kMostSurfacePoints));
  std::vector<SamplePoint> points;
  double next = spacing / 2;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const Vec2 side = corners[(i + 1) % corners.size()] - corners[i];
    const double span = length(side);
    while (next < span) {
      points.push_back(
          {corners[i] + (side * (next / span)), Vec2{side.y, -side.x} * (fluid_side / span)});
      next += spacing;
    }
    next -= span;
  }
  return points;
}

std::vector<PathSample> sample_path(const Simulation& simulation,
                                    const std::vector<SamplePoint>& points) {
  const std::vector<PointFlow> flow = simulation.fields().at_points(points);
  std::vector<PathSample> samples;
  double distance = 0;
  for (std::size_t i = 0; i < points.size(); ++i) {
    distance += i > 0 ? length(points[i].at - points[i - 1].at) : 0;
    samples.push_back({distance, points[i].at, flow[i]});
  }
  return samples;
}

double held_temperature(const Simulation& simulation, const std::optional<Signal>& temperature) {
  return temperature ? temperature->at(simulation.time()) : kNoValue;
}

/// Only a wall that is held or that conducts has a flux that must be measured.
template <class Wall>
void take_set_flux(const Simulation& simulation, const Wall& wall, PointFlow& flow) {
  if (!wall.temperature && !std::isnan(flow.temperature)) {
    flow.heat_flux = wall.heat_flux.value_or(0).at(simulation.time());
  }
}

/// Whether a point lies on a stretch of the domain's border that fluid passes through.
bool is_on_port(const Scene& scene, Vec2 point) {
  for (int port = port_count(scene) - 1; port >= 0; --port) {
    const int side = side_of(scene, port);
    if (side < 0 || (port < kSides && scene.is_far(port))) {
      continue;
    }
    const auto [from, to] = range_of_port(scene, port);
    const Vec2 off = point - ends_of_edge(scene, side).first;
    const auto [along, across] = is_upright(side) ? Vec2{off.y, off.x} : off;
    if (across * inward_sign(side) < 1e-6 * scene.cell_size() && along >= from && along <= to) {
      const EdgeType type = rule_of(scene, port).type;
      return type == EdgeType::inlet || is_open(type);
    }
  }
  return false;
}

/// A sample with no value breaks the path. A shear that is tiny beside the rest has no sign.
void add_separations(const std::vector<PathSample>& path, bool closed,
                     std::vector<Separation>& found) {
  double least = 0;
  for (const PathSample& sample : path) {
    least = std::fmax(least, 1e-5 * std::abs(sample.flow.shear));
  }
  std::optional<PathSample> last;
  for (std::size_t i = 0; i < (closed ? 2 : 1) * path.size(); ++i) {
    PathSample next = path[i % path.size()];
    if (i >= path.size()) {
      next.distance +=
          path.back().distance - path.front().distance + length(path.front().at - path.back().at);
    }
    if (std::abs(next.flow.shear) <= least) {
      continue;
    }
    if (last && last->flow.shear * next.flow.shear < 0) {
      const double share = last->flow.shear / (last->flow.shear - next.flow.shear);
      found.push_back({std::lerp(last->distance, next.distance, share),
                       last->at + ((next.at - last->at) * share)});
    }
    if (i >= path.size()) {
      break;
    }
    last = next;
  }
}

std::vector<PathSample> with_fluid(const std::vector<std::vector<PathSample>>& paths) {
  std::vector<PathSample> samples;
  for (const std::vector<PathSample>& path : paths) {
    std::ranges::copy_if(path, std::back_inserter(samples), [](const PathSample& sample) {
      return !std::isnan(sample.flow.pressure);
    });
  }
  return samples;
}

/// One path for each piece of wall on an edge, in order along it.
std::vector<std::vector<PathSample>> sample_wall_pieces(const Simulation& simulation, int side) {
  const Scene& scene = simulation.scene();
  const Solids solids(scene);
  const Vec2 along = is_upright(side) ? Vec2{0, 1} : Vec2{1, 0};
  const Vec2 inward = Vec2{along.y, along.x} * inward_sign(side);
  const Vec2 start = Vec2{side == kRight ? double(scene.domain.nx) : 0,
                          side == kTop ? double(scene.domain.ny) : 0} *
                     scene.cell_size();
  const double spacing =
      std::max(scene.cell_size(), dot(along, scene.domain.size) / kMostSurfacePoints);
  std::vector<std::vector<PathSample>> paths;
  for (int port = 0; port < port_count(scene); ++port) {
    const Edge& rule = rule_of(scene, port);
    if (side_of(scene, port) != side || rule.type != EdgeType::wall) {
      continue;
    }
    for (const auto [from, to] : solids.wet_stretches(port)) {
      std::vector<SamplePoint> points(pieces_of((to - from) * (1 - 1e-6), spacing));
      for (std::size_t i = 0; i < points.size(); ++i) {
        points[i] = {start +
                         (along * std::lerp(from, to, (double(i) + 0.5) / double(points.size()))),
                     inward, along * rule.speed.at(simulation.time()), 0,
                     held_temperature(simulation, rule.temperature)};
      }
      for (PathSample& sample : paths.emplace_back(sample_path(simulation, points))) {
        sample.distance = dot(sample.at, along);
        sample.flow.shear *= cross(inward, along);
        take_set_flux(simulation, rule, sample.flow);
      }
    }
  }
  std::ranges::sort(paths, {},
                    [](const std::vector<PathSample>& path) { return path[0].distance; });
  return paths;
}

} // namespace

PointFlow flow_at(const Simulation& simulation, Vec2 point) {
  return sample_path(simulation, {{point, {}}}).front().flow;
}

std::vector<PathSample> sample_line(const Simulation& simulation, const LineProbe& line) {
  std::vector<SamplePoint> points(line.samples);
  for (int i = 0; i < line.samples; ++i) {
    points[i].at = line.from + ((line.to - line.from) * (double(i) / (line.samples - 1)));
  }
  return sample_path(simulation, points);
}

std::vector<std::vector<PathSample>> sample_rings(const Simulation& simulation, const Body& drawn) {
  const Scene& scene = simulation.scene();
  const Units units = simulation.units();
  const BodiesNow now = is_moving(drawn) ? simulation.moving_bodies() : BodiesNow{};
  const Body body = is_moving(drawn) ? moved(drawn, now.poses.at(drawn.name)) : drawn;
  const BodyRates rates = is_moving(drawn) ? now.rates.at(drawn.name) : BodyRates{};
  const Rings rings = surface_of(body);
  const double cell = std::ldexp(scene.cell_size(), -body.refine.value_or(0));
  const double spin = body.spin.at(simulation.time()) + (rates.velocity.turn / units.time());
  const Vec2 pivot = is_moving(drawn) ? to_metres(rates.pivot, units.length()) : pivot_of(body);
  std::vector<SamplePoint> points;
  std::vector<std::ptrdiff_t> counts;
  std::vector<double> senses; // By point: +1 if the fluid is on the right of its ring.
  for (const Ring& ring : rings) {
    const double sense = has_fluid_on_right(body, rings, ring) ? 1 : -1;
    const std::vector<SamplePoint> own = round_polygon(ring, cell, sense);
    counts.push_back(std::ssize(own));
    for (const SamplePoint& point : own) {
      const Vec2 arm = point.at - pivot;
      points.push_back({point.at, point.outward,
                        (Vec2{-arm.y, arm.x} * spin) + (rates.velocity.linear() * units.speed()),
                        spin, held_temperature(simulation, body.temperature)});
    }
    senses.resize(points.size(), sense);
    if (double(points.size()) > 10 * kMostSurfacePoints) {
      break;
    }
  }
  std::vector<PathSample> all = sample_path(simulation, points);
  const std::vector<Capsule> cuts = cuts_of(body, periods_of(simulation.scene()));
  for (std::size_t i = 0; i < all.size(); ++i) {
    PathSample& sample = all[i];
    sample.flow.shear *= is_porous(body) ? kNoValue : senses[i];
    if (!conducts(body)) {
      take_set_flux(simulation, body, sample.flow);
    }
    // What has been cut away has no surface, nor has the mouth of a pipe.
    if (is_on_port(scene, sample.at) || std::ranges::any_of(cuts, [&](const Capsule& cut) {
          return distance_to_segment(sample.at, cut.a, cut.b) < cut.radius;
        })) {
      sample.flow = {};
    }
  }
  std::vector<std::vector<PathSample>> samples;
  for (auto next = all.begin(); const std::ptrdiff_t count : counts) {
    samples.emplace_back(next, next + count);
    next += count;
  }
  return samples;
}

std::vector<PathSample> sample_surface(const Simulation& simulation, const Body& body) {
  return with_fluid(sample_rings(simulation, body));
}

std::vector<PathSample> sample_wall(const Simulation& simulation, int side) {
  return with_fluid(sample_wall_pieces(simulation, side));
}

std::vector<Separation> separations_on(const Simulation& simulation, const Body& body) {
  std::vector<Separation> found;
  for (const std::vector<PathSample>& ring : sample_rings(simulation, body)) {
    add_separations(ring, true, found);
  }
  return found;
}

std::vector<Separation> separations_on(const Simulation& simulation, int side) {
  std::vector<Separation> found;
  for (const std::vector<PathSample>& piece : sample_wall_pieces(simulation, side)) {
    add_separations(piece, false, found);
  }
  return found;
}

} // namespace eddyline
