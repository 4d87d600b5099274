#include "app/panels/state/plots.hpp"
#include "sim/run/profiles.hpp"
#include "sim/scene/driving.hpp"
#include "sim/scene/outline.hpp"

namespace eddyline {
namespace {

/// From the nose to the tail.
std::pair<Vec2, Vec2> chord_of(const Simulation& simulation, std::span<const Body* const> bodies) {
  const Poses poses = simulation.poses();
  const auto as_it_is = [&](const Body* body) {
    return is_moving(*body) ? moved(*body, poses.at(body->name)) : *body;
  };
  const Body first = as_it_is(bodies.front());
  Vec2 way = runs_along_y(simulation.scene()) ? Vec2{0, 1} : Vec2{1, 0};
  if (const auto* airfoil = std::get_if<Airfoil>(&first.shape)) {
    const auto [nose, tail] = chord_line_of(*airfoil);
    way = rotated(tail - nose, deflection_of(first).degrees + first.group_turn.degrees) /
          length(tail - nose);
  }
  Box span;
  for (const Body* body : bodies) {
    const Outline outline = outline_of(as_it_is(body));
    for (const Ring& ring : outline.rings) {
      std::ranges::for_each(ring, [&](Vec2 point) { span.include(Vec2{dot(point, way), 0}); });
    }
    for (const Capsule& capsule : outline.capsules) {
      span.include({dot(capsule.b, way), 0}, capsule.radius);
    }
  }
  return {way * span.low.x, way * span.high.x};
}

// In the order of OnSurface.
constexpr std::array kSurfaceTitles{"Surface pressure", "Wall shear", "Local Nusselt number"};
constexpr std::array kSurfaceAxes{"cp", "cf", "Nu"};

double coefficient_of(const Coefficients& coefficients, OnSurface figure, const PointFlow& flow) {
  return std::array{coefficients.cp(flow), coefficients.cf(flow),
                    coefficients.nusselt(flow)}[int(figure)];
}

} // namespace

Plot wall_plot(const Simulation& simulation, int side, OnSurface figure) {
  const bool friction = figure == OnSurface::friction;
  const Coefficients coefficients(simulation);
  Plot plot{kSurfaceTitles[int(figure)],
            {is_upright(side) ? "y" : "x", "m"},
            {kSurfaceAxes[int(figure)]},
            {{kSurfaceAxes[int(figure)]}}};
  for (const PathSample& sample : sample_wall(simulation, side)) {
    plot.traces[0].add(sample.distance, coefficient_of(coefficients, figure, sample.flow));
  }
  for (const Separation& point :
       friction ? separations_on(simulation, side) : std::vector<Separation>{}) {
    plot.marks.push_back({point.distance, 0});
  }
  return plot;
}

Plot surface_plot(const Simulation& simulation, std::span<const Body* const> bodies,
                  OnSurface figure) {
  const bool friction = figure == OnSurface::friction;
  const Scene& scene = simulation.scene();
  const Coefficients coefficients(simulation);
  const auto [nose, tail] = chord_of(simulation, bodies);
  const Vec2 chord = tail - nose;
  const bool piped = is_pipe_wall(scene, *bodies.front()); // A pipe has no chord.
  const auto along = [&](const PathSample& sample) {
    return piped ? dot(sample.at, chord) / length(chord)
                 : dot(sample.at - nose, chord) / dot(chord, chord);
  };
  const bool upright = std::abs(chord.y) > std::abs(chord.x);
  Plot plot{kSurfaceTitles[int(figure)],
            piped ? Axis{upright ? "y" : "x", "m"} : Axis{"x/c"},
            {kSurfaceAxes[int(figure)], "", figure == OnSurface::pressure},
            {{upright ? "left side" : "upper side"}, {upright ? "right side" : "lower side"}}};
  for (const Body* body : bodies) {
    for (const std::vector<PathSample>& ring : sample_rings(simulation, *body)) {
      const auto count = std::ssize(ring);
      if (count < 2) {
        continue;
      }
      const auto [front, back] = std::ranges::minmax_element(ring, {}, along);
      Ring points(ring.size());
      std::ranges::transform(ring, points.begin(), &PathSample::at);
      // From the nose, a counter-clockwise ring runs along the lower side first.
      for (const int step : {1, -1}) {
        Trace& side = plot.traces[(area_of(points) > 0) == (step > 0) ? 1 : 0];
        for (auto i = front - ring.begin();; i = (i + step + count) % count) {
          // The shear is positive towards the tail.
          side.add(along(ring[i]),
                   (friction ? step : 1) * coefficient_of(coefficients, figure, ring[i].flow));
          if (i == back - ring.begin()) {
            break;
          }
        }
        side.add(side.x.back(), kNoValue);
      }
    }
    for (const Separation& point :
         friction ? separations_on(simulation, *body) : std::vector<Separation>{}) {
      plot.marks.push_back({along({0, point.at, {}}), 0});
    }
  }
  return plot;
}

} // namespace eddyline
