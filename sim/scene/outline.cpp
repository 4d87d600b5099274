#include "sim/scene/outline.hpp"

namespace eddyline {
namespace {

/// A NACA four-digit section of unit chord with a closed trailing edge, from the trailing edge
/// over the top and back underneath.
std::vector<Vec2> naca_section(const std::string& code) {
  constexpr int kPerSide = 160;
  const double camber = (code[0] - '0') / 100.0;
  const double crest = (code[1] - '0') / 10.0;
  const double thickness = std::stoi(code.substr(2)) / 100.0;
  std::vector<Vec2> points;
  for (int i = -kPerSide; i < kPerSide; ++i) {
    const double x = (1 - std::cos(std::numbers::pi * i / kPerSide)) / 2;
    const double half = 5 * thickness *
                        ((0.2969 * std::sqrt(x)) +
                         (x * (-0.1260 + (x * (-0.3516 + (x * (0.2843 - (0.1036 * x))))))));
    const double arm = x < crest ? crest : 1 - crest;
    const double offset = (x - crest) / arm;
    const double bow = crest > 0 ? camber : 0;
    const Vec2 normal{2 * bow * offset / arm, 1};
    points.push_back(Vec2{x, bow * (1 - (offset * offset))} +
                     (normal * ((i < 0 ? half : -half) / length(normal))));
  }
  return points;
}

Outline trace(const Circle& circle) {
  return {{{circle.center, circle.center, circle.radius}}, {}};
}

Outline trace(const Rectangle& rectangle) {
  Outline outline{{}, Rings(1)};
  const Vec2 half = rectangle.size / 2;
  for (const Vec2 corner : {half, Vec2{-half.x, half.y}, half * -1, Vec2{half.x, -half.y}}) {
    outline.rings[0].push_back(rectangle.center + rotated(corner, rectangle.angle));
  }
  return outline;
}

Outline trace(const Polygon& polygon) { return {{}, {polygon.points}}; }

Outline trace(const Stroke& stroke) { return {capsules_along(stroke.points, stroke.radius), {}}; }

template <class Place> Outline placed(Rings rings, const Place& place) {
  move_points(rings, place);
  return {{}, std::move(rings)};
}

Outline trace(const Airfoil& airfoil) {
  if (airfoil.element) { // The section is already scaled to the chord of all its elements.
    return placed({airfoil.section.rings().at(*airfoil.element - 1)}, [&](Vec2 point) {
      return airfoil.leading_edge + rotated(point * airfoil.chord, -airfoil.attack);
    });
  }
  const Outline section{
      {}, airfoil.section.empty() ? Rings{naca_section(airfoil.naca)} : airfoil.section.rings()};
  const Box box = bounds_of(section);
  return placed(section.rings, [&](Vec2 point) {
    const Vec2 scaled = (point - Vec2{box.low.x, 0}) * (airfoil.chord / box.size().x);
    return airfoil.leading_edge + rotated(scaled, -airfoil.attack);
  });
}

Outline placed(const Imported& imported, Vec2 center, double size, double degrees) {
  const Vec2 across = rotated({size, 0}, degrees);
  return placed(imported.rings(), [&](Vec2 point) {
    return center + (across * point.x) + (Vec2{-across.y, across.x} * point.y);
  });
}

Outline trace(const Picture& picture) {
  return placed(picture.silhouette, picture.center, picture.width, picture.angle);
}

Outline trace(const Drawing& drawing) {
  return placed(drawing.outlines, drawing.offset, drawing.scale, drawing.angle);
}

Outline trace(const Text& text) {
  return placed(text.letters, text.center, text.height, text.angle);
}

Outline in_the_flow(const Body& body, Outline outline) {
  for (const Turn& turn : {deflection_of(body), body.group_turn}) {
    if (turn.degrees != 0) {
      move_points(outline.rings, [&](Vec2 point) { return turn.apply(point); });
      for (Capsule& capsule : outline.capsules) {
        capsule = {turn.apply(capsule.a), turn.apply(capsule.b), capsule.radius};
      }
    }
  }
  return outline;
}

} // namespace

std::vector<Capsule> capsules_along(const std::vector<Vec2>& points, double radius) {
  std::vector<Capsule> capsules(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    capsules[i] = {points[i == 0 ? 0 : i - 1], points[i], radius};
  }
  return capsules;
}

Outline outline_of(const Shape& shape) {
  return std::visit([](const auto& each) { return trace(each); }, shape);
}

Outline outline_of(const Body& body) { return in_the_flow(body, outline_of(body.shape)); }

std::vector<Capsule> cuts_of(const Body& body, Vec2 periods) {
  std::vector<Capsule> all;
  for (const Cut& cut : body.cuts) {
    for (const Capsule& capsule :
         in_the_flow(body, {capsules_along(cut.points, cut.radius), {}}).capsules) {
      all.push_back(capsule);
      if (periods != Vec2{}) {
        std::ranges::copy(copies_of({{capsule}, {}}, periods).capsules, std::back_inserter(all));
      }
    }
  }
  return all;
}

Vec2 as_drawn(const Body& body, Vec2 point) {
  return deflection_of(body).inverse().apply(body.group_turn.inverse().apply(point));
}

Box bounds_of(const Body& body) { return bounds_of(outline_of(body)); }

Box bounds_of(const Capsule& capsule) {
  Box box;
  box.include(capsule.a, capsule.radius);
  box.include(capsule.b, capsule.radius);
  return box;
}

Box bounds_of(const Outline& outline) {
  Box box;
  for (const Capsule& capsule : outline.capsules) {
    box.include(capsule.a, capsule.radius);
    box.include(capsule.b, capsule.radius);
  }
  for (const Ring& ring : outline.rings) {
    box.include(bounds_of(ring));
  }
  return box;
}

Box bounds_of(const Ring& ring) {
  Box box;
  for (const Vec2 point : ring) {
    box.include(point);
  }
  return box;
}

double area_of(const Ring& ring) {
  double twice = 0;
  for (std::size_t i = 1; i + 1 < ring.size(); ++i) {
    twice += cross(ring[i] - ring[0], ring[i + 1] - ring[0]);
  }
  return twice / 2;
}

bool encloses(const Rings& rings, Vec2 point) {
  bool inside = false;
  for (const Ring& ring : rings) {
    for (std::size_t i = 0; i < ring.size(); ++i) {
      const Vec2 a = ring[i] - point;
      const Vec2 b = ring[(i + 1) % ring.size()] - point;
      inside = inside != ((a.y < 0) != (b.y < 0) && (cross(a, b) > 0) == (a.y < 0));
    }
  }
  return inside;
}

Vec2 nearest_on_segment(Vec2 point, Vec2 a, Vec2 b) {
  const Vec2 along = b - a;
  const double squared = dot(along, along);
  const double t = squared > 0 ? std::clamp(dot(point - a, along) / squared, 0.0, 1.0) : 0;
  return a + (along * t);
}

double distance_to_segment(Vec2 point, Vec2 a, Vec2 b) {
  return length(point - nearest_on_segment(point, a, b));
}

bool reaches_border(const Scene& scene, const Body& body, int side) {
  const Box box = bounds_of(body);
  const Vec2 size = scene.domain.size;
  const std::array gaps{box.low.x, size.x - box.high.x, box.low.y, size.y - box.high.y};
  return !is_eraser(body) && (body.inverted || gaps.at(side) <= 1e-9 * std::max(size.x, size.y));
}

Vec2 periods_of(const Scene& scene) {
  const auto period = [&](int side, int cells) {
    return scene.edges[side].type == EdgeType::periodic ? cells * scene.cell_size() : 0;
  };
  return {period(kLeft, scene.domain.nx), period(kBottom, scene.domain.ny)};
}

Outline copies_of(const Outline& outline, Vec2 periods) {
  const auto shifts = [](double low, double high, double period) {
    if (!wraps(high - low, period)) {
      return std::vector{0.0};
    }
    const double first = -std::floor(low / period) * period;
    return high + first > period ? std::vector{first, first - period} : std::vector{first};
  };
  const Box box = bounds_of(outline);
  Outline copies;
  for (const double y : shifts(box.low.y, box.high.y, periods.y)) {
    for (const double x : shifts(box.low.x, box.high.x, periods.x)) {
      if (const Vec2 shift{x, y}; shift != Vec2{}) {
        append(copies, placed(outline.rings, [&](Vec2 point) { return point + shift; }));
        for (const Capsule& capsule : outline.capsules) {
          copies.capsules.push_back({capsule.a + shift, capsule.b + shift, capsule.radius});
        }
      }
    }
  }
  return copies;
}

void append(Outline& outline, const Outline& more) {
  outline.capsules.insert(outline.capsules.end(), more.capsules.begin(), more.capsules.end());
  outline.rings.insert(outline.rings.end(), more.rings.begin(), more.rings.end());
}

std::pair<Vec2, Vec2> chord_line_of(const Airfoil& airfoil) {
  Vec2 nose;
  Vec2 tail{1, 0};
  if (airfoil.element) {
    const Ring& ring = airfoil.section.rings().at(*airfoil.element - 1);
    nose = std::ranges::min(ring, {}, &Vec2::x);
    tail = std::ranges::max(ring, {}, [&](Vec2 point) { return length(point - nose); });
  }
  return {airfoil.leading_edge + rotated(nose * airfoil.chord, -airfoil.attack),
          airfoil.leading_edge + rotated(tail * airfoil.chord, -airfoil.attack)};
}

Vec2 pivot_of(const Shape& shape) {
  if (const auto* airfoil = std::get_if<Airfoil>(&shape)) {
    const auto [nose, tail] = chord_line_of(*airfoil);
    return nose + (airfoil->element ? (tail - nose) / 4
                                    : rotated({airfoil->chord / 4, 0}, -airfoil->attack));
  }
  if (const auto* picture = std::get_if<Picture>(&shape)) {
    return picture->center;
  }
  if (const auto* text = std::get_if<Text>(&shape)) {
    return text->center;
  }
  return bounds_of(outline_of(shape)).center();
}

Vec2 pivot_of(const Body& body) {
  return body.group_turn.apply(body.pivot ? *body.pivot : pivot_of(body.shape));
}

Turn deflection_of(const Body& body) {
  const auto* airfoil = std::get_if<Airfoil>(&body.shape);
  return airfoil != nullptr && airfoil->deflection != 0
             ? Turn{body.pivot.value_or(pivot_of(body.shape)), -airfoil->deflection}
             : Turn{};
}

double reach_of(const Body& body, Vec2 pivot) {
  const Outline outline = outline_of(body);
  double reach = 0;
  for (const Capsule& capsule : outline.capsules) {
    reach = std::max(reach, std::max(length(capsule.a - pivot), length(capsule.b - pivot)) +
                                capsule.radius);
  }
  for (const Ring& ring : outline.rings) {
    for (const Vec2 point : ring) {
      reach = std::max(reach, length(point - pivot));
    }
  }
  return reach;
}

double natural_length(const Shape& shape, bool stream_along_y) {
  if (const auto* airfoil = std::get_if<Airfoil>(&shape)) {
    return airfoil->chord;
  }
  const Vec2 size = bounds_of(outline_of(shape)).size();
  return stream_along_y ? size.x : size.y;
}

} // namespace eddyline
