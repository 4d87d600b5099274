// Seeded random scenes, and the changes to them that must leave their flow as it is.
#include "sim/scene/outline.hpp"
#include "tests/support/flows.hpp"

#include <functional>

namespace eddyline::test {
namespace {

using Symmetry = OnEachDevice;
INSTANTIATE_TEST_SUITE_P(On, Symmetry, each_device(), device_name);

constexpr int kNx = 26, kNy = 19;

/// A cell is one metre. The time step, the collision and the start are left to the program.
Scene random_scene(unsigned seed) {
  Dice dice(seed);
  Scene scene = box(kNx, kNy, std::exp(dice.between(-2, 4.5)));
  scene.reference = {6, 1};
  scene.lattice.precision = Precision::fp64;
  dice.edges(scene);
  for (int i = dice.below(4); i > 0; --i) {
    Body body = dice.body(scene, std::to_string(i));
    if (const Outline outline = outline_of(body.shape); !outline.rings.empty()) {
      body.shape = Polygon{outline.rings[0]};
    }
    if (dice.below(4) == 0 && !is_eraser(body)) {
      body.solid_fraction = dice.between(0.05, 0.6);
      body.grain = dice.between(1, 5);
    }
    scene.bodies.push_back(body);
  }
  const auto push = [&](int side) {
    return scene.edges[side].type == EdgeType::periodic ? dice.between(-0.01, 0.01) : 0;
  };
  scene.fluid.acceleration = {push(kLeft), push(kBottom)};
  return scene;
}

void move_bodies(Scene& scene, const std::function<Vec2(Vec2)>& move, double scale = 1) {
  for (Body& body : scene.bodies) {
    if (auto* circle = std::get_if<Circle>(&body.shape)) {
      *circle = {move(circle->center), circle->radius * scale};
    } else if (auto* stroke = std::get_if<Stroke>(&body.shape)) {
      std::ranges::transform(stroke->points, stroke->points.begin(), move);
      stroke->radius *= scale;
    } else {
      std::vector<Vec2>& points = std::get<Polygon>(body.shape).points;
      std::ranges::transform(points, points.begin(), move);
    }
  }
}

/// A changed scene, and how to read the first scene's flow from it.
struct Changed {
  Scene scene;
  std::function<Cell(Cell)> cell = [](Cell same) { return same; };
  std::function<Vec2(Vec2)> velocity = [](Vec2 same) { return same; };
};

/// `change` may decline a scene. At least a quarter of them must be tried.
void expect_same_flow(const std::shared_ptr<Device>& device, double tolerance,
                      const std::function<std::optional<Changed>(const Scene&)>& change) {
  constexpr unsigned kSeeds = 100;
  unsigned tried = 0;
  for (unsigned seed = 0; seed < kSeeds; ++seed) {
    const Scene scene = random_scene(seed);
    const std::optional<Changed> changed = change(scene);
    if (!changed) {
      continue;
    }
    ++tried;
    Simulation first(scene, device);
    Simulation second(changed->scene, device);
    Schedule(first).advance(200);
    Schedule(second).advance(200);
    ASSERT_FALSE(first.divergence()) << "seed " << seed;
    const std::vector<Moments<double>> wanted = all_cells(first);
    const std::vector<Moments<double>> found = all_cells(second);
    double worst = 0;
    for (int i = 0; i < kNx * kNy; ++i) {
      const Cell there = changed->cell({i % kNx, i / kNx});
      const Moments<double>& m = found[(there.y * changed->scene.domain.nx) + there.x];
      keep_largest(worst, length(changed->velocity(Vec2{m.ux, m.uy} * second.units().speed()) -
                                 (Vec2{wanted[i].ux, wanted[i].uy} * first.units().speed())));
    }
    EXPECT_LT(worst, tolerance) << "seed " << seed << "\n" << format_scene(scene);
  }
  EXPECT_GE(tried, kSeeds / 4);
}

/// A start round bodies comes from an iterative solve, whose error has no symmetry.
constexpr double kOfTheStart = 2e-5;

TEST_P(Symmetry, TurnedByARightAngle) {
  expect_same_flow(device(), kOfTheStart, [](Scene scene) {
    const auto edges = scene.edges;
    scene.domain = {{kNy, kNx}, kNy, kNx};
    scene.edges = {edges[kTop], edges[kBottom], edges[kLeft], edges[kRight]};
    for (const int side : {kBottom, kTop}) { // A wall that slid along +y now slides along -x.
      scene.edges[side].speed =
          scene.edges[side].speed * (scene.edges[side].type == EdgeType::wall ? -1 : 1);
    }
    scene.fluid.acceleration = {scene.fluid.acceleration.y * -1, scene.fluid.acceleration.x};
    move_bodies(scene, [](Vec2 p) { return Vec2{kNy - p.y, p.x}; });
    return Changed{scene, [](Cell c) { return Cell{kNy - 1 - c.y, c.x}; },
                   [](Vec2 u) { return Vec2{u.y, -u.x}; }};
  });
}

TEST_P(Symmetry, Mirrored) {
  expect_same_flow(device(), kOfTheStart, [](Scene scene) {
    std::swap(scene.edges[kLeft], scene.edges[kRight]);
    for (const int side : {kBottom, kTop}) {
      scene.edges[side].speed =
          scene.edges[side].speed * (scene.edges[side].type == EdgeType::wall ? -1 : 1);
    }
    scene.fluid.acceleration.x = scene.fluid.acceleration.x * -1;
    for (Body& body : scene.bodies) {
      body.spin = body.spin * -1;
    }
    move_bodies(scene, [](Vec2 p) { return Vec2{kNx - p.x, p.y}; });
    return Changed{scene, [](Cell c) { return Cell{kNx - 1 - c.x, c.y}; },
                   [](Vec2 u) { return Vec2{-u.x, u.y}; }};
  });
}

TEST_P(Symmetry, ShiftedAcrossAPeriodicEdge) {
  expect_same_flow(device(), kOfTheStart, [](Scene scene) -> std::optional<Changed> {
    const bool along_x = scene.edges[kLeft].type == EdgeType::periodic;
    // A parabola that spans its edge stays where it is.
    if ((!along_x && scene.edges[kBottom].type != EdgeType::periodic) ||
        std::ranges::count(scene.edges, Profile::parabolic, &Edge::profile) > 0) {
      return std::nullopt;
    }
    const Cell by = along_x ? Cell{11, 0} : Cell{0, 8};
    move_bodies(scene, [&](Vec2 p) { return p + Vec2{double(by.x), double(by.y)}; });
    return Changed{scene, [by](Cell c) { return Cell{(c.x + by.x) % kNx, (c.y + by.y) % kNy}; }};
  });
}

TEST_P(Symmetry, GivenInOtherUnits) {
  constexpr double kLength = 3.7e-5, kSpeed = 0.013, kDensity = 998;
  expect_same_flow(device(), 1e-6, [&](Scene scene) {
    scene.domain.size = scene.domain.size * kLength;
    scene.reference = {scene.reference.length * kLength, scene.reference.speed * kSpeed};
    scene.fluid.density *= kDensity;
    scene.fluid.acceleration = scene.fluid.acceleration.at(0) * (kSpeed * kSpeed / kLength);
    for (Edge& edge : scene.edges) {
      edge.speed = edge.speed * kSpeed;
      edge.pressure = edge.pressure * (kDensity * kSpeed * kSpeed);
    }
    for (Body& body : scene.bodies) {
      body.spin = body.spin * (kSpeed / kLength);
      body.grain = body.grain.value_or(1) * kLength;
    }
    move_bodies(scene, [&](Vec2 p) { return p * kLength; }, kLength);
    Changed changed{scene};
    changed.velocity = [&](Vec2 u) { return u / kSpeed; };
    return changed;
  });
}

/// Adds to what each open edge holds at its middle. An outlet cannot be given a pressure.
std::optional<Changed> with_more_pressure(Scene scene, const std::function<double(Vec2)>& more) {
  constexpr std::array<Vec2, kSides> kMiddles{
      {{0, kNy / 2.0}, {kNx, kNy / 2.0}, {kNx / 2.0, 0}, {kNx / 2.0, kNy}}};
  for (int side = 0; side < kSides; ++side) {
    Edge& edge = scene.edges[side];
    if (edge.type == EdgeType::outlet && more(kMiddles[side]) != 0) {
      return std::nullopt;
    }
    edge.pressure =
        edge.pressure.at(0) + (edge.type == EdgeType::pressure ? more(kMiddles[side]) : 0);
  }
  return Changed{scene};
}

TEST_P(Symmetry, GivenAnotherLevelOfPressure) {
  expect_same_flow(device(), 1e-6, [](const Scene& scene) {
    return with_more_pressure(scene, [](Vec2 /*place*/) { return 101325; });
  });
}

TEST_P(Symmetry, PutUnderGravityAlongAClosedAxis) {
  expect_same_flow(device(), 1e-6, [](Scene scene) -> std::optional<Changed> {
    if (scene.edges[kBottom].type == EdgeType::periodic) {
      return std::nullopt;
    }
    scene.fluid.acceleration.y = -9.81;
    return with_more_pressure(scene, [](Vec2 place) { return -9.81 * (place.y - (kNy / 2.0)); });
  });
}

TEST_P(Symmetry, SavedAndOpenedAgain) {
  expect_same_flow(device(), 1e-300, [](const Scene& scene) {
    return Changed{parse_scene(format_scene(scene), "saved")};
  });
}

} // namespace
} // namespace eddyline::test
