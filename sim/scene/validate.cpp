#include "sim/scene/validate.hpp"

#include "sim/scene/names.hpp"
#include "sim/scene/outline.hpp"

#include <fmt/format.h>

#include <set>

namespace eddyline {
namespace {

/// Larger magnitudes would overflow once they are squared or turned into lattice units.
constexpr double kHuge = 1e15;

void require(bool holds, const std::string& key, const std::string& problem) {
  if (!holds) {
    throw SceneError(key, problem);
  }
}

void finite(double value, const std::string& key) {
  if (!(std::abs(value) <= kHuge)) {
    throw SceneError(key, fmt::format("must be a number within ±{:g}, not {}", kHuge, value));
  }
}

void positive(double value, const std::string& key) {
  if (!(value >= 1 / kHuge && value <= kHuge)) {
    throw SceneError(
        key, value > 0 ? fmt::format("must be from {:g} to {:g}, not {}", 1 / kHuge, kHuge, value)
                       : fmt::format("must be greater than zero, not {}", value));
  }
}

void not_negative(double value, const std::string& key) {
  finite(value, key);
  require(value >= 0, key, "must not be negative");
}

void finite(Vec2 point, const std::string& key) {
  finite(point.x, key);
  finite(point.y, key);
}

void check_points(const std::vector<Vec2>& points, std::size_t least, const std::string& key) {
  if (points.size() < least) {
    throw SceneError(key, fmt::format("needs at least {} point{}", least, least > 1 ? "s" : ""));
  }
  for (const Vec2 point : points) {
    finite(point, key);
  }
}

void check(const Circle& circle, const std::string& at) {
  finite(circle.center, at + "center");
  positive(circle.radius, at + "radius");
}

void check(const Rectangle& rectangle, const std::string& at) {
  finite(rectangle.center, at + "center");
  positive(rectangle.size.x, at + "size");
  positive(rectangle.size.y, at + "size");
  finite(rectangle.angle, at + "angle");
}

void check(const Polygon& polygon, const std::string& at) {
  check_points(polygon.points, 3, at + "points");
}

void check(const Stroke& stroke, const std::string& at) {
  check_points(stroke.points, 1, at + "points");
  positive(stroke.radius, at + "radius");
}

void share(double value, const std::string& key) {
  require(value >= 0 && value <= 1, key, "must be from 0 to 1");
}

void check(const Imported& imported, const std::string& at) {
  require(!imported.empty(), at + "file", "has no outline");
  std::size_t points = 0;
  for (const Ring& ring : imported.rings()) {
    check_points(ring, 3, at + "outline");
    points += ring.size();
  }
  require(points <= kMostOutlinePoints, at + "file",
          fmt::format("may have at most {} points", kMostOutlinePoints));
  require(bounds_of(Outline{{}, imported.rings()}).size().x > 1e-9, at + "outline", "has no width");
}

void check(const Picture& picture, const std::string& at) {
  check(picture.silhouette, at);
  finite(picture.center, at + "center");
  positive(picture.width, at + "width");
  finite(picture.angle, at + "angle");
  share(picture.threshold, at + "threshold");
}

void check(const Airfoil& airfoil, const std::string& at) {
  if (!airfoil.files.empty()) {
    check(airfoil.section, at);
  }
  const std::string& code = airfoil.naca;
  require(code.size() == 4 && code.find_first_not_of("0123456789") == std::string::npos &&
              !code.ends_with("00"),
          at + "naca", "must be four digits, such as \"2412\", of which the last two are not 00");
  positive(airfoil.chord, at + "chord");
  finite(airfoil.leading_edge, at + "leading_edge");
  finite(airfoil.attack, at + "attack");
}

void check_domain(const Scene& scene) {
  const Scene::Domain& domain = scene.domain;
  positive(domain.size.x, "domain.size");
  positive(domain.size.y, "domain.size");
  require(std::min(domain.nx, domain.ny) >= 1 &&
              std::max(domain.nx, domain.ny) <= kMostCellsPerSide,
          "domain.cells", fmt::format("must be from 1 to {} a side", kMostCellsPerSide));
  const double rows = domain.size.y / scene.cell_size();
  require(
      std::abs(rows - domain.ny) <= 0.5001 || (domain.ny == 1 && rows < 1), "domain.cells",
      fmt::format("must be square: {} columns in a domain {} m by {} m need {:.0f} rows, not {}",
                  domain.nx, domain.size.x, domain.size.y, std::max(rows, 1.0), domain.ny));
}

void check_edges(const Scene& scene) {
  for (int side = 0; side < kSides; ++side) {
    const Edge& edge = scene.edges[side];
    const std::string key = fmt::format("edges.{}", kSideNames[side]);
    finite(edge.speed, key + ".speed");
    finite(edge.pressure, key + ".pressure");
    require(edge.type != EdgeType::periodic || scene.edges[opposite_side(side)].type == edge.type,
            key,
            fmt::format("is periodic, so edges.{} must be too", kSideNames[opposite_side(side)]));
  }
}

void check_poisson(const Scene::Poisson& poisson) {
  const auto from = [](int value, int least, int most, const std::string& key) {
    require(value >= least && value <= most, key,
            fmt::format("must be from {} to {}", least, most));
  };
  positive(poisson.tolerance, "poisson.tolerance");
  from(poisson.max_iterations, 1, kMostIterations, "poisson.max_iterations");
  from(poisson.sweeps, 1, kMostSweeps, "poisson.sweeps");
  from(poisson.smoothing, 0, kMostSweeps, "poisson.smoothing");
  not_negative(poisson.interval.value_or(0), "poisson.interval");
}

/// Checks a list's length and names, and calls `each(item, "list[i].")`.
template <class Item, class Each>
void check_list(const std::vector<Item>& items, const std::string& list, std::size_t most,
                Each each) {
  require(items.size() <= most, list, fmt::format("may appear at most {} times", most));
  std::set<std::string_view> names;
  for (std::size_t i = 0; i < items.size(); ++i) {
    const std::string at = fmt::format("{}[{}].", list, i);
    if (items[i].name.empty() || !names.insert(items[i].name).second) {
      throw SceneError(at + "name", items[i].name.empty()
                                        ? "must not be empty"
                                        : fmt::format("\"{}\" is used twice", items[i].name));
    }
    each(items[i], at);
  }
}

} // namespace

void validate(const Scene& scene) {
  check_domain(scene);
  positive(scene.fluid.density, "fluid.density");
  finite(scene.fluid.acceleration, "fluid.acceleration");
  positive(scene.fluid.viscosity.value_or(scene.fluid.reynolds),
           scene.fluid.viscosity ? "fluid.viscosity" : "fluid.reynolds");
  positive(scene.lattice.speed.value_or(1), "lattice.speed");
  not_negative(scene.lattice.smagorinsky.value_or(0), "lattice.smagorinsky");
  check_edges(scene);

  check_list(scene.bodies, "body", kMostBodies, [](const Body& body, const std::string& at) {
    std::visit([&](const auto& shape) { check(shape, at); }, body.shape);
    finite(body.spin, at + "spin");
    share(body.solid_fraction, at + "solid_fraction");
    positive(body.grain.value_or(1), at + "grain");
  });
  positive(scene.reference.length, "reference.length");
  positive(scene.reference.speed, "reference.speed");

  const auto inside = [&](Vec2 point, const std::string& key) {
    const Vec2 size = scene.domain.size;
    require(point.x >= 0 && point.y >= 0 && point.x <= size.x && point.y <= size.y, key,
            fmt::format("must be inside the domain, which is {} m by {} m", size.x, size.y));
  };
  check_list(scene.probes, "probe", kMostProbes,
             [&](const Probe& probe, const std::string& at) { inside(probe.at, at + "at"); });
  check_list(scene.lines, "line", kMostProbes, [&](const LineProbe& line, const std::string& at) {
    inside(line.from, at + "from");
    inside(line.to, at + "to");
    require(line.samples >= 2 && line.samples <= kMostLineSamples, at + "samples",
            fmt::format("must be from 2 to {}", kMostLineSamples));
  });

  check_list(scene.rakes, "rake", kMostProbes, [&](const Rake& rake, const std::string& at) {
    inside(rake.from, at + "from");
    inside(rake.to, at + "to");
  });
  check_list(scene.smoke, "smoke", kMostProbes,
             [](const SmokeStroke& stroke, const std::string& at) {
               check(Stroke{stroke.points, stroke.radius}, at);
               share(stroke.hue, at + "hue");
             });

  check_poisson(scene.poisson);
  not_negative(scene.run.until.value_or(0), "run.until");
  not_negative(scene.run.average_from.value_or(0), "run.average_from");
  finite(scene.run.disturbance, "run.disturbance");
  positive(scene.view.range.value_or(1), "view.range");
  positive(scene.view.pace.value_or(1), "view.pace");
  const int tracers = scene.view.tracer_count.value_or(1);
  require(tracers >= 1 && tracers <= kMostTracers, "view.tracer_count",
          fmt::format("must be from 1 to {}", kMostTracers));
  not_negative(scene.view.trail.value_or(0), "view.trail");
  require(scene.view.caption.size() <= 500, "view.caption", "may have at most 500 bytes");
}

} // namespace eddyline
