// Tracers, smoke, porous bodies, and what the hand does to the flow.
#include "sim/formats/checkpoint/checkpoint.hpp"
#include "sim/formats/export/exports.hpp"
#include "sim/run/profiles.hpp"
#include "sim/scene/placement.hpp"
#include "sim/scene/resolution.hpp"
#include "tests/support/flows.hpp"

namespace eddyline::test {
namespace {

using Carried = OnEachDevice;
INSTANTIATE_TEST_SUITE_P(On, Carried, each_device(), device_name);

/// The living tracers, in their order in memory.
std::vector<Point> places_of(const Simulation& simulation) {
  const auto arrays = simulation.fields().markers().arrays();
  std::vector<float> x(arrays[0].size() / sizeof(float));
  std::vector<float> y(x.size());
  simulation.device().copy(x.data(), arrays[0].data(), arrays[0].size());
  simulation.device().copy(y.data(), arrays[1].data(), arrays[1].size());
  std::vector<Point> places;
  for (std::size_t i = 0; i < x.size(); ++i) {
    if (x[i] > -1) {
      places.push_back({x[i], y[i]});
    }
  }
  return places;
}

std::vector<Vec2> tracers_of(const Simulation& simulation) {
  std::vector<Vec2> places;
  for (const Point point : places_of(simulation)) {
    places.push_back(to_metres({point.x, point.y}, simulation.scene().cell_size()));
  }
  return places;
}

/// Each smoke cell's density, from 0 to 1.
std::vector<double> smoke_of(const Simulation& simulation) {
  const Grid& grid = simulation.geometry().grid();
  const int detail = simulation.fields().markers().smoke()->detail();
  const ViewWindow all{0, 0, 1, grid.nx * detail, grid.ny * detail};
  std::vector<SmokeColor> colors(all.count());
  simulation.fields().sample_smoke(all, colors.data(), Memory::host);
  std::vector<double> densities(colors.size());
  std::ranges::transform(colors, densities.begin(),
                         [](const SmokeColor& color) { return color.channels[3] / 65535.0; });
  return densities;
}

/// A lid drives the fluid at a slanted wall, which splits the box in two.
Scene split_box(double wall_radius) {
  Scene scene = box(60, 40, 100);
  scene.edges[kTop].speed = 1;
  scene.bodies = {{"wall", Stroke{{{20, -10}, {38, 50}}, wall_radius}}};
  return scene;
}
bool left_of_wall(Vec2 point) { return cross({18, 60}, point - Vec2{20, -10}) > 0; }

TEST_P(Carried, TracersNeverCrossAWallAndKeepTheirNumber) {
  for (const double radius : {0.01, 0.5}) {
    Scene scene = split_box(radius);
    scene.view.tracers = TracerRelease::rakes;
    scene.view.tracer_count = 700;
    scene.rakes = {{"rake", {3, 39}, {33, 39}}};
    Simulation simulation = start(scene);
    Schedule(simulation).advance(2000);
    for (int round = 0; round < 30; ++round) {
      Schedule(simulation).advance(96);
      const std::vector<Vec2> places = tracers_of(simulation);
      ASSERT_EQ(places.size(), 700U);
      ASSERT_TRUE(std::ranges::all_of(places, left_of_wall));
      ASSERT_TRUE(
          std::ranges::none_of(places, [&](Vec2 at) { return covers(scene.bodies[0], at, 0); }));
    }
  }
}

TEST_P(Carried, TracersThatArePaintedOverAreBornAgain) {
  Scene scene = split_box(0.5);
  scene.view.tracers = TracerRelease::everywhere;
  scene.view.tracer_count = 3000;
  Simulation simulation = start(scene);
  Schedule(simulation).advance(160);
  scene.bodies.push_back({"blot", Circle{{14, 20}, 11}});
  simulation.apply(scene);
  Schedule(simulation).advance(8);
  const std::vector<Vec2> places = tracers_of(simulation);
  EXPECT_EQ(places.size(), 3000U);
  EXPECT_TRUE(
      std::ranges::none_of(places, [](Vec2 at) { return length(at - Vec2{14, 20}) < 10.95; }));
}

TEST_P(Carried, TracersRideTheStreamFromTheInletAndTheCursor) {
  Scene scene = tunnel(100, 20);
  scene.view.tracers = TracerRelease::inlet;
  Simulation simulation = start(scene);
  EXPECT_TRUE(tracers_of(simulation).empty());
  Schedule(simulation).advance(800);
  EXPECT_NEAR(std::ranges::max(tracers_of(simulation), {}, &Vec2::x).x, 40, 0.5);
  simulation.set_drag({.release = Vec2{70, 10}});
  Schedule(simulation).advance(200);
  EXPECT_NEAR(std::ranges::max(tracers_of(simulation), {}, &Vec2::x).x, 80, 0.7);
}

TEST_P(Carried, ReorderingSortsByCellWithTheDeadLastAndLosesNone) {
  Scene scene = tunnel(301, 203);
  scene.view.tracers = TracerRelease::everywhere;
  scene.view.tracer_count = 20011;
  Simulation simulation = start(scene);
  Schedule(simulation).advance(200);
  // A run reorders them only straight after a move, where their earlier order cannot be seen.
  auto& tracers = const_cast<Tracers&>(*simulation.fields().markers().tracers());
  std::vector<Point> expected = places_of(simulation);
  ASSERT_LT(expected.size(), 20011U);
  const std::size_t bytes = tracers.bytes();
  tracers.reorder();
  std::ranges::stable_sort(expected, {}, [](Point p) {
    return std::pair(std::floor((p.y + 0.5F) / 4), std::floor((p.x + 0.5F) / 4));
  });
  std::vector<float> x(20011);
  device()->copy(x.data(), tracers.state()[0].data(), tracers.state()[0].size());
  EXPECT_TRUE(std::ranges::equal(std::span(x).first(expected.size()), expected, {}, {}, &Point::x));
  EXPECT_TRUE(std::ranges::equal(places_of(simulation), expected, {}, &Point::y, &Point::y));
  EXPECT_EQ(tracers.bytes(), bytes);
}

TEST_P(Carried, SmokeDoesNotLeakThroughAThinWall) {
  Scene scene = split_box(0.01);
  scene.view.smoke = SmokeRelease::painted;
  scene.smoke = {{"source", {{10, 38}}, 3, 0.1, true}};
  for (const int detail : {1, 3}) {
    scene.view.smoke_detail = detail;
    Simulation simulation = start(scene);
    Schedule(simulation).advance(8010);
    const std::vector<double> smoke = smoke_of(simulation);
    std::array<double, 2> sums{};
    for (int i = 0; i < std::ssize(smoke); ++i) {
      const Cell cell{i % (60 * detail) / detail, i / (60 * detail) / detail};
      sums[left_of_wall({cell.x + 0.5, cell.y + 0.5}) ? 0 : 1] += smoke[i];
    }
    EXPECT_GT(sums[0], 100 * detail * detail);
    EXPECT_EQ(sums[1], 0);
  }
}

TEST_P(Carried, SmokeStaysCrispOverTwoLaps) {
  Scene scene = box(100, 30);
  scene.edges.fill({EdgeType::periodic});
  scene.run.start = Start::uniform;
  scene.view.smoke = SmokeRelease::painted;
  scene.smoke = {{"puff", {{50, 15}}, 10}};
  Simulation simulation = start(scene);
  Schedule(simulation).advance(4000);
  const std::vector<double> smoke = smoke_of(simulation);
  const auto row = std::span(smoke).subspan(1500, 100);
  EXPECT_GT(row[50], 0.98);
  EXPECT_NEAR((row[39] + row[40]) / 2, 0.5, 0.1);
  // Linear interpolation would spread each edge over 14 cells.
  EXPECT_LE(std::ranges::count_if(row, [](double d) { return d > 0.1 && d < 0.9; }), 2 * 5);
}

TEST_P(Carried, FinerSmokeIsCrisperGlidesBetweenMovesAndOutlivesAChangeOfDetail) {
  Scene scene = box(100, 30);
  scene.edges.fill({EdgeType::periodic});
  scene.run.start = Start::uniform;
  scene.view.smoke = SmokeRelease::painted;
  scene.view.picture = {400, 120};
  scene.smoke = {{"puff", {{50, 15}}, 10}};
  Simulation simulation = start(scene);
  const auto row = [&](int detail) {
    const std::vector<double> smoke = smoke_of(simulation);
    return std::vector(smoke.begin() + (1500L * detail * detail),
                       smoke.begin() + (1500L * detail * detail) + (100L * detail));
  };
  const auto middle = [&](int detail) {
    Vec2 sums;
    for (double x = 0.5 / detail; const double density : row(detail)) {
      sums = sums + Vec2{density * std::exchange(x, x + (1.0 / detail)), density};
    }
    return sums.x / sums.y;
  };
  Schedule(simulation).advance(4000);
  ASSERT_EQ(simulation.fields().markers().smoke()->detail(), 4);
  // Each edge is under one and a half lattice cells wide.
  EXPECT_LE(std::ranges::count_if(row(4), [](double d) { return d > 0.1 && d < 0.9; }), 2 * 6);
  const double before = middle(4);
  Schedule(simulation).advance(20);
  EXPECT_NEAR(middle(4) - before, 20 / simulation.units().speed(), 0.05);
  scene.view.smoke_detail = 2;
  const double fine = middle(4);
  simulation.apply(scene);
  EXPECT_NEAR(middle(2), fine, 0.2);
}

TEST_P(Carried, SmokeEntersByAnInletThatIsSlowOnTheLattice) {
  Scene scene = tunnel(24, 60);
  scene.lattice.speed = 0.004;
  scene.view.smoke = SmokeRelease::inlet;
  Simulation simulation = start(scene);
  Schedule(simulation).advance(1024);
  EXPECT_GT(std::ranges::max(smoke_of(simulation)), 0.5);
}

TEST_P(Carried, MarkersResumeExactlyAndLeavesTheFlowAlone) {
  const Folder folder;
  Scene scene = tunnel(70, 33);
  scene.bodies = {{"disc", Circle{{20, 15}, 4}}};
  Simulation plain = start(scene);
  scene.view.tracers = TracerRelease::inlet;
  scene.view.smoke = SmokeRelease::inlet;
  scene.view.picture = {140, 66}; // So the smoke is finer than the lattice.
  Simulation simulation = start(scene);
  Schedule(simulation).advance(501);
  save_checkpoint(Monitor(simulation), folder / "a.ckpt");
  for (const auto& other : {device(), open_cpu()}) {
    Checkpoint checkpoint(folder / "a.ckpt");
    Simulation resumed(checkpoint.scene(), other);
    Monitor monitor(resumed);
    checkpoint.restore(resumed, monitor, checkpoint.scene());
    Simulation unbroken = start(scene);
    resumed.set_scheme(Scheme::fused);
    Schedule(resumed).advance(other == device() ? 499 : 0);
    Schedule(unbroken).advance(resumed.steps());
    EXPECT_TRUE(tracers_of(resumed) == tracers_of(unbroken));
    // A picture moves the smoke on by some steps, in which the two kinds of device may round apart.
    EXPECT_TRUE(std::ranges::equal(smoke_of(resumed), smoke_of(unbroken), [&](double a, double b) {
      return std::abs(a - b) <= (other == device() ? 0 : 1e-4);
    }));
  }
  Schedule(plain).advance(501);
  EXPECT_EQ(plain.fields().state_hash(), simulation.fields().state_hash());
  scene.view = {};
  simulation.apply(scene);
  EXPECT_EQ(simulation.fields().markers().bytes(), 0U);
}

TEST_P(Carried, APorousBedObeysErgunsLawOnAnyGrid) {
  for (const auto& [columns, fraction] : {std::pair{60, 0.3}, {120, 0.3}, {60, 0.55}}) {
    Scene scene = tunnel(60, 4, 2);
    scene.fluid.density = 2;
    scene.lattice.speed = 0.005;
    scene.bodies = {{"bed", Rectangle{{30, 2}, {20, 10}}, 0, false, fraction, 40.0}};
    scene.probes = {{"before", {10, 2}}, {"inside", {30, 2}}, {"after", {50, 2}}};
    scene.poisson.pressure = true;
    set_columns(scene, columns);
    Simulation simulation = start(scene);
    Monitor monitor(simulation);
    Schedule(monitor).advance(simulation.progress().steps_until(80));
    monitor.sample_now();
    const double packing = fraction / 40;
    const double drop =
        2 * 20 * packing * ((180 * scene.viscosity() * packing) + 1.8) / std::pow(1 - fraction, 3);
    const std::vector<ProbeHistory>& probes = monitor.probes();
    EXPECT_NEAR((probes[0]["p"].last() - probes[2]["p"].last()) / drop, 1, 0.01) << columns;
    EXPECT_NEAR((probes[0]["p_poisson"].last() - probes[2]["p_poisson"].last()) / drop, 1, 0.02);
    EXPECT_NEAR(probes[1]["ux"].last(), 1, 0.005);
    EXPECT_NEAR(monitor.bodies()[0]["cd"].last() * 10 / (4 * drop), 1, 0.005);
  }
}

TEST_P(Carried, VorticityInABedIsTheCurlOfItsVelocity) {
  Scene scene = tunnel(60, 30, 2);
  scene.bodies = {{"bed", Circle{{30, 15}, 10}, 0, false, 0.5, 5.0}};
  Simulation simulation = start(scene);
  Schedule(simulation).advance(400);
  const auto at = [&](double dx, double dy) { return flow_at(simulation, {27.5 + dx, 22.5 + dy}); };
  const double curl = (at(1, 0).uy - at(-1, 0).uy - at(0, 1).ux + at(0, -1).ux) / 2;
  const Monitor monitor(simulation);
  std::vector<float> row;
  const std::vector<FieldArray> arrays = field_arrays(monitor);
  std::ranges::find(arrays, "vorticity", &FieldArray::name)->read(22, row);
  EXPECT_NEAR(row.at(27) / curl, 1, 1e-3);
}

TEST_P(Carried, GravityDrivesDarcysFlowThroughABedOnEveryScheme) {
  Scene scene = box(40, 35, 2);
  scene.edges.fill({EdgeType::periodic});
  scene.fluid.acceleration = {5e-5, -2.5e-5}; // Too slow for any inertial drag.
  scene.bodies = {{"bed", Circle{{20, 20}, 100}, 0, false, 0.4, 40.0}};
  Simulation simulation = start(scene);
  Schedule(simulation).advance(1000);
  const double mobility = 1e-4 * 40 * 40 * std::pow(0.6, 3) / (180 * 0.4 * 0.4) / scene.viscosity();
  EXPECT_NEAR(flow_at(simulation, {7, 9}).ux / mobility, 0.5, 1e-4);
  EXPECT_NEAR(flow_at(simulation, {7, 9}).uy / mobility, -0.25, 1e-4);

  scene.fluid.acceleration = {0.5, -0.25};
  scene.bodies = {{"bed", Circle{{20, 20}, 13}, 0.01, false, 0.4, 40.0},
                  {"stone", Circle{{10, 17}, 4}}};
  std::vector<std::string> hashes;
  for (const Scheme scheme : {Scheme::split, Scheme::fused, Scheme::tiled}) {
    Simulation each = start(scene);
    each.set_scheme(scheme);
    Schedule(each).advance(101);
    hashes.push_back(each.fields().state_hash());
    EXPECT_EQ(hashes.back(), hashes.front());
  }
}

TEST_P(Carried, ADraggedBodyPushesTheFluidAsAMovingOneWould) {
  Scene scene = box(160, 100, 20);
  scene.bodies = {{"disc", Circle{{50, 50}, 8}}};
  Simulation simulation = start(scene);
  simulation.set_drag({.bodies = {{"disc", WallSpeed{{1, 0}}}}});
  for (int frame = 0; frame < 30; ++frame) {
    scene.bodies[0].shape = moved(scene.bodies[0].shape, {{}, {1, 0}});
    simulation.apply(scene);
    Schedule(simulation).advance(20);
  }
  EXPECT_NEAR(flow_at(simulation, {89, 50}).ux, 0.95, 0.1);
  EXPECT_GT(flow_at(simulation, {66, 50}).ux, 0.7);
  EXPECT_LT(flow_at(simulation, {80, 68}).ux, -0.1);
  EXPECT_LT(Monitor(simulation).bodies()[0]["cd"].last(), -1);
}

TEST_P(Carried, StirringMovesTheFluidAndMakesLittleSound) {
  Simulation simulation = start(box(100, 100, 200));
  simulation.stir({50, 50}, 6, {0, 1});
  EXPECT_NEAR(flow_at(simulation, {50, 50}).uy, 0.5, 0.02);
  EXPECT_LT(flow_at(simulation, {58, 50}).uy, -0.1);
  Schedule(simulation).advance(50);
  EXPECT_LT(std::abs(flow_at(simulation, {50, 82}).pressure), 0.03); // A blow would give about 1.
}

TEST_P(Carried, EveryBuiltInSceneRuns) {
  const bool gpu = GetParam() == DeviceKind::cuda;
  for (const BuiltInScene& each : built_in_scenes()) {
    Scene scene = built_in(each.name);
    EXPECT_EQ(parse_scene(format_scene(scene), "saved"), scene) << each.name;
    set_cell_count(scene, gpu ? 131072 : 20000);
    Simulation simulation = start(scene);
    Schedule(simulation).advance(gpu ? 100000 : 1500);
    EXPECT_FALSE(simulation.divergence()) << each.name;
    EXPECT_EQ(simulation.status().sealed_inlet_cells, 0) << each.name;
  }
}

} // namespace
} // namespace eddyline::test
