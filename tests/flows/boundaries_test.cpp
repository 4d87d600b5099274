// Gravity, pressure levels, porous beds, periodic edges, inlets and outlets, on default settings.
#include "sim/formats/export/exports.hpp"
#include "sim/run/profiles.hpp"
#include "tests/support/runs.hpp"

#include <fmt/format.h>

namespace eddyline::test {
namespace {

using Defaults = OnEachDevice;
INSTANTIATE_TEST_SUITE_P(On, Defaults, each_device(), device_name);

TEST_P(Defaults, GravityAlongAClosedAxisAddsOnlyAHydrostaticPressure) {
  const std::string_view cavity = R"(
    domain = {size = [0.01, 0.01], cells = [32, 32]}
    fluid = {viscosity = 1e-6, density = 1000}
    edges.top = {type = "wall", speed = 0.01}
    probe = [{at = [0.005, 0.005]}, {at = [0.005, 0.002]}])";
  const Answer light(device(), cavity);
  const Answer heavy(device(), cavity, {"fluid.acceleration=[0,-9.81]"});
  EXPECT_NEAR(heavy.mean(heavy.probe()["ux"]), -0.002094, 1e-5);
  EXPECT_NEAR(heavy.mean(heavy.probe(1)["p"]) - light.mean(light.probe(1)["p"]), 9810 * 0.003,
              1e-4);

  const Answer tunnel(device(), R"(
    domain = {size = [2, 1], cells = [64, 32]}
    fluid.acceleration = [0, -9.81]
    edges = {left = {type = "inlet", speed = 3}, bottom = "slip", top = "slip"}
    probe = [{at = [1.8, 0.9]}])");
  EXPECT_NEAR(tunnel.mean(tunnel.probe()["ux"]), 3, 1e-5);
  EXPECT_NEAR(tunnel.mean(tunnel.probe()["p"]), -9.81 * 0.4,
              1e-4); // Zero at the outlet's middle.
}

TEST_P(Defaults, BodiesInStillFluidFeelTheirBuoyancyAndTheWeightAboveThem) {
  Scene scene = box(80, 60);
  scene.fluid.acceleration = {0, -2};
  scene.edges[kTop] = {EdgeType::pressure, 0, Profile::uniform, 101325};
  scene.bodies = {{"disc", Circle{{15.3, 40.2}, 8.1}},
                  {"block", Rectangle{{50.2, 40.4}, {17.3, 12.6}}},
                  {"on the floor", Rectangle{{40.1, 0}, {20.7, 20.6}}},
                  {"bed", Rectangle{{69.9, 20}, {10.4, 10.4}}, 0, false, 0.5}};
  Simulation simulation = start(scene);
  Monitor monitor(simulation);
  Schedule(monitor).advance(128);
  const auto lift = [&](int body) { return monitor.bodies()[body]["cl"].last() * 5; };
  EXPECT_NEAR(lift(0) / (2 * std::numbers::pi * 8.1 * 8.1), 1, 0.005);
  EXPECT_NEAR(lift(1) / (2 * 17.3 * 12.6), 1, 0.005);
  EXPECT_NEAR(lift(2) / (-2 * 20.7 * (60 - 10.3)), 1, 0.005);
  EXPECT_NEAR(lift(3) / (2 * 0.5 * 10.4 * 10.4), 1, 0.02);
  EXPECT_EQ(monitor.total("max_speed").last(), 0);
}

TEST_P(Defaults, OnlyDifferencesOfPressureMatterAndTheLevelIsReported) {
  const Answer answer(device(), R"(
    domain = {size = [2, 1], cells = [64, 32]}
    fluid = {viscosity = 0.1, density = 1.2}
    edges.left = {type = "pressure", pressure = 101326}
    edges.right = {type = "pressure", pressure = 101325}
    probe = [{at = [1, 0.5]}])");
  EXPECT_NEAR(answer.mean(answer.probe()["ux"]), 1 / 1.92, 1e-3);
  const double pressure = answer.mean(answer.probe()["p"]);
  EXPECT_NEAR(pressure, 101325.5, 1e-3);
  const Scene& scene = answer.simulation.scene();
  EXPECT_NEAR(Coefficients(answer.simulation).cp({0, 0, pressure, 0}), 1 / scene.pressure_scale(),
              0.01);
  std::vector<float> row;
  for (const FieldArray& array : field_arrays(answer.monitor)) {
    if (array.name.ends_with("pressure")) {
      array.read(16, row);
    }
  }
  ASSERT_EQ(row.size(), 128U); // `pressure`, then `excess_pressure`.
  EXPECT_NEAR(row[0], 101326, 0.02);
  EXPECT_NEAR(row[64], 1 - (0.5 / 64), 1e-3);
}

TEST_P(Defaults, SandOfAnyFinenessObeysDarcysLaw) {
  for (const double grain : {5e-3, 2e-4, 5e-5}) {
    const Answer answer(device(), fmt::format(R"(
      domain = {{size = [0.04, 0.005], cells = [32, 4]}}
      fluid = {{viscosity = 1e-6, density = 1000}}
      edges = {{left = {{type = "pressure", pressure = 0.001}}, right = "pressure", top = "slip", bottom = "slip"}}
      body = [{{shape = "rectangle", center = [0.02, 0], size = [0.0103, 1], solid_fraction = 0.6, grain = {}}}]
      probe = [{{at = [0.005, 0.0025]}}, {{at = [0.02, 0.0025]}}])",
                                              grain));
    const double darcy = grain * grain * 0.064 / (180 * 0.36) / 0.0103;
    EXPECT_NEAR(answer.mean(answer.probe(0)["ux"]) / darcy, 1, 0.005) << grain;
    EXPECT_NEAR(answer.mean(answer.probe(1)["ux"]) / darcy, 1, 0.005) << grain;
  }
}

TEST_P(Defaults, AFastFlowThroughABedObeysErgunsLaw) {
  const Answer answer(device(), R"(
    domain = {size = [4, 1], cells = [80, 20]}
    fluid.reynolds = 60
    reference.length = 1
    edges = {left = {type = "inlet", speed = 1}, top = "periodic"}
    body = [{shape = "rectangle", center = [2, 0.5], size = [1.2, 1.2], solid_fraction = 0.12, grain = 0.2}]
    probe = [{at = [0.5, 0.5]}])");
  EXPECT_NEAR(answer.mean(answer.probe()["p"]), 3.80, 0.01);
  EXPECT_NEAR(answer.mean(answer.body()["cd"]), 7.61, 0.02);
}

TEST_P(Defaults, EachSealedPocketKeepsItsOwnMass) {
  // A bearing in a tunnel, whose stream passes round it, and a second pocket that is still.
  Scene scene = tunnel(110, 80, 5);
  scene.bodies = {{"block", Rectangle{{55, 40}, {80, 50}}},
                  {"housing", Stroke{{{40, 40}}, 20, true}},
                  {"cave", Stroke{{{80, 40}}, 8, true}},
                  {"rotor", Circle{{43, 40.4}, 10}, 0.1}};
  Simulation simulation = start(scene);
  Schedule(simulation).advance(6400);
  const double early = flow_at(simulation, {26, 40}).pressure;
  Schedule(simulation).advance(12800);
  EXPECT_NEAR(flow_at(simulation, {26, 40}).pressure, early, 1e-3);
  EXPECT_LT(std::abs(early), 0.2);
  EXPECT_NEAR(flow_at(simulation, {80, 40}).pressure, 0, 1e-9);
}

TEST_P(Defaults, BodiesWrapRoundPeriodicEdges) {
  const auto run = [&](std::vector<Body> bodies) {
    Scene scene = box(32, 32, 4);
    scene.edges.fill({EdgeType::periodic});
    scene.fluid.acceleration = {0.02, 0};
    scene.bodies = std::move(bodies);
    scene.run.until = 200;
    const Answer answer(device(), scene);
    return std::array{answer.mean_speed(), answer.mean(answer.body()["cd"]),
                      answer.mean(answer.body()["cm"])};
  };
  const auto expect_alike = [](std::array<double, 3> found, std::array<double, 3> wanted) {
    for (int i = 0; i < 3; ++i) {
      EXPECT_NEAR(found[i], wanted[i], 1e-4 * std::abs(wanted[i])) << i;
    }
  };
  const auto middle = run({{"disc", Circle{{16, 16}, 6.4}, 0.05}});
  expect_alike(run({{"disc", Circle{{0, 0}, 6.4}, 0.05}}), middle);
  expect_alike(run({{"disc", Circle{{96, -32}, 6.4}, 0.05}}), middle);
  // Its wall is within a link of the seam, and its cells are on the other side.
  expect_alike(run({{"disc", Circle{{6, 16}, 6.2}, 0.05}}),
               run({{"disc", Circle{{16, 16}, 6.2}, 0.05}}));
  expect_alike(run({{"cup", Circle{{0, 0}, 12}, 0.05, true}}),
               run({{"cup", Circle{{16, 16}, 12}, 0.05, true}}));

  // Each half that a scene draws itself keeps its own force.
  const auto whole = run({{"disc", Circle{{16, 16}, 6.4}}});
  const auto half = run({{"top", Circle{{16, 32}, 6.4}}, {"bottom", Circle{{16, 0}, 6.4}}});
  EXPECT_NEAR(half[0] / whole[0], 1, 1e-4);
  EXPECT_NEAR(half[1] / whole[1], 0.5, 1e-3);
}

TEST(Periodic, AShapeLongerThanThePeriodDoesNotWrap) {
  Geometry geometry({32, 32, true, true}, 1);
  Scene ramp;
  ramp.bodies = {{"ramp", Polygon{{{-10, 4}, {40, 4}, {40, 14}}}}};
  geometry.update(ramp);
  EXPECT_FALSE(geometry.solid(2, 10));
  EXPECT_TRUE(geometry.solid(30, 10));
}

TEST_P(Defaults, EachOpenStretchOfAnInletHasItsOwnProfileAndTheStatedMean) {
  for (const Profile profile : {Profile::parabolic, Profile::uniform}) {
    Scene scene = box(30, 60, 5);
    scene.edges[kLeft] = {EdgeType::inlet, 1, profile};
    scene.edges[kRight] = {EdgeType::outlet};
    // Ports 12.3 and 20.4 wide. The wall between them leans where it meets the inlet.
    scene.bodies = {{"wall", Polygon{{{-1, 11.8}, {3, 13.8}, {40, 13.8}, {40, 39.6}, {-1, 39.6}}}}};
    const Answer answer(device(), scene);
    EXPECT_NEAR(answer.total("flux_left"), -32.7, 1e-3);
    EXPECT_NEAR(flow_at(answer.simulation, {0.5, 49.8}).ux, profile == Profile::parabolic ? 1.5 : 1,
                0.02);
  }
}

TEST_P(Defaults, SuctionDrawsFluidInThroughAnyOpenEdge) {
  for (const EdgeType open : {EdgeType::pressure, EdgeType::outlet}) {
    for (const double reynolds : {20.0, 200.0, 2000.0, 1e6}) {
      for (const int side : {kRight, kBottom}) {
        Scene scene = is_upright(side) ? box(48, 24, reynolds) : box(24, 48, reynolds);
        scene.reference.length = 24;
        scene.edges[side] = {EdgeType::inlet, -1};
        scene.edges[opposite_side(side)] = {open};
        scene.run.until = 60 * 24;
        const Answer answer(device(), scene);
        SCOPED_TRACE(fmt::format("{}, Re {}, side {}", name_of(open), reynolds, side));
        EXPECT_NEAR(answer.total(side == kRight ? Total("flux_left") : "flux_top"), -24, 0.05);
        EXPECT_LT(answer.monitor.statistics(answer.monitor.total("max_speed")).max, 1.6);
      }
    }
  }
}

TEST_P(Defaults, DevelopedFlowLeavesByAnOutletUndisturbed) {
  const Answer answer(device(), R"(
    domain = {size = [0.2, 0.01], cells = [400, 20]}
    fluid = {viscosity = 1e-6, density = 1000}
    edges.left = {type = "inlet", speed = 0.01, profile = "parabolic"}
    run = {until = 100, start = "rest"})");
  for (const PathSample& sample :
       sample_line(answer.simulation, {"", {0.19, 0.005}, {0.2, 0.005}, 11})) {
    EXPECT_NEAR(sample.flow.ux, 0.015, 1.5e-4) << sample.at.x;
    EXPECT_NEAR(sample.flow.pressure, 1.2 * (0.2 - sample.at.x), 2e-4) << sample.at.x;
  }
}

TEST_P(Defaults, AFloorThatIsDrawnTakesItsShareOfTheDriveWhereverItCutsTheCells) {
  for (const double floor : {4.1, 4.4, 4.6, 4.9}) {
    for (const bool by_force : {false, true}) {
      Scene scene = box(20, 24, 1);
      scene.edges[kLeft] =
          scene.edges[kRight] = {by_force ? EdgeType::periodic : EdgeType::pressure};
      scene.edges[kLeft].pressure = by_force ? 0 : 2;
      scene.fluid.acceleration.x = by_force ? 0.1 : 0;
      scene.bodies = {{"floor", Rectangle{{10, 0}, {30, 2 * floor}}}};
      const Answer answer(device(), scene);
      EXPECT_NEAR(answer.mean(answer.body()["cd"]) * 5 / (24 - floor), 1, 0.005)
          << floor << " " << by_force;
      EXPECT_NEAR(answer.mean(answer.body()["cl"]) * 5, by_force ? 0 : -20, 0.1);
    }
  }
}

} // namespace
} // namespace eddyline::test
