// Real units, pivots, groups, the parts of the drag, and the forces on walls.
#include "sim/scene/outline.hpp"
#include "tests/support/program.hpp"
#include "tests/support/runs.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace eddyline::test {
namespace {

class Forces : public OnEachDevice {};
INSTANTIATE_TEST_SUITE_P(On, Forces, each_device(), device_name);

constexpr std::string_view kPair = R"(
domain = { size = [3, 2], cells = [96, 64], surroundings = "closed" }
fluid.reynolds = 20
reference.length = 0.5
run.until = 1
body = [
  { name = "plate", shape = "rectangle", center = [1, 1], size = [0.5, 0.125], group = "pair" },
  { name = "disc", shape = "circle", center = [1.5, 1], radius = 0.125, group = "pair" },
]
)";

TEST(Materials, SupplyWhatTheFileLeavesOut) {
  const auto scene_with = [](std::string_view keys) {
    Scene scene = parse_scene(
        fmt::format("reference = {{ length = 0.02, speed = 0.005 }}\n[fluid]\n{}", keys), "a");
    EXPECT_EQ(parse_scene(format_scene(scene), "saved"), scene) << keys;
    return scene;
  };
  EXPECT_NEAR(scene_with("material = 'Water'").reynolds(), 99.6, 0.05);
  EXPECT_EQ(scene_with("material = 'water'").fluid.density, 998.2);
  EXPECT_EQ(scene_with("material = 'air'\ndensity = 1").fluid.density, 1);
  EXPECT_EQ(scene_with("material = 'air'\nviscosity = 1e-5").viscosity(), 1e-5);
  EXPECT_EQ(scene_with("material = 'air'\nreynolds = 100").reynolds(), 100);
  EXPECT_EQ(scene_with("material = 'air'\nreynolds = 100").fluid.density, 1.204);
  // A saved scene does not freeze the material's values.
  EXPECT_EQ(
      parse_scene(format_scene(scene_with("material = 'air'")), "a", Words{"fluid.material=water"})
          .fluid,
      scene_with("material = 'water'").fluid);
}

TEST_P(Forces, AreInNewtonsForTheDepth) {
  const Answer thin(device(), kPair, {"fluid.density=800", "domain.depth=0.25"});
  const Answer plain(device(), kPair);
  const LoadHistory& plate = thin.body();
  const double scale = 0.5 * 800 * 0.5 * 0.25;
  EXPECT_NEAR(plate["cd"].last(), plain.body()["cd"].last(), 1e-9);
  EXPECT_NEAR(plate["fx"].last(), plate["cd"].last() * scale, 1e-9);
  EXPECT_NEAR(plate["fy"].last(), plate["cl"].last() * scale, 1e-9);
  EXPECT_NEAR(plate["cd_pressure"].last() + plate["cd_friction"].last(), plate["cd"].last(), 1e-12);
  EXPECT_NEAR(thin.total("mass"), 800 * plain.total("mass"), 1e-6);
}

TEST_P(Forces, MomentsFollowThePivots) {
  const Words turned{"group.pair.attack=20", "group.pair.pivot=[1,1]"};
  const Answer usual(device(), kPair, turned);
  const Answer moved(device(), kPair, {turned[0], turned[1], "body.plate.pivot=[0.75,1]"});
  const auto force = [](const LoadHistory& loads) {
    return Vec2{loads["fx"].last(), loads["fy"].last()};
  };
  const LoadHistory& plate = usual.body(0);
  const LoadHistory& disc = usual.body(1);
  ASSERT_GT(force(plate).y, 0.1);
  EXPECT_EQ(force(moved.body()), force(plate));
  EXPECT_NEAR(moved.body()["moment"].last(),
              plate["moment"].last() + cross(rotated({0.25, 0}, -20), force(plate)), 1e-6);
  EXPECT_NEAR(plate["cm"].last(), -plate["moment"].last() / (0.5 * 0.5 * 0.5), 1e-12);
  for (const Answer* answer : {&usual, &moved}) {
    const LoadHistory& pair = answer->monitor.record().groups.at(0);
    EXPECT_NEAR(length(force(pair) - force(plate) - force(disc)), 0, 1e-12);
    EXPECT_NEAR(pair["moment"].last(),
                plate["moment"].last() + disc["moment"].last() +
                    cross(rotated({0.5, 0}, -20), force(disc)),
                1e-6);
  }
}

TEST_P(Forces, ATurnedGroupIsItsBodiesDrawnTurned) {
  const Answer grouped(device(), kPair, {"group.pair.attack=30", "group.pair.pivot=[1,1]"});
  const Answer drawn(
      device(), kPair,
      {"body.plate.angle=-30", fmt::format("body.disc.center=[{},0.75]", 1 + std::sqrt(0.1875))});
  for (const std::size_t i : {0U, 1U}) {
    EXPECT_NEAR(grouped.body(i)["cd"].last(), drawn.body(i)["cd"].last(), 1e-4);
    EXPECT_NEAR(grouped.body(i)["cm"].last(), drawn.body(i)["cm"].last(), 1e-4);
  }
}

TEST(Groups, AMisspeltOneIsRefused) {
  EXPECT_TRUE(
      has(message_of([] { parse_scene(kPair, "a", Words{"group=[{name='piar',attack=5}]"}); }),
          "\"piar\", but no body has that"));
}

TEST(Elements, AFlapLiesWhereItsFilePutsItAndTurnsAboutItsHinge) {
  const Folder folder;
  folder.write("wing.dat", "30 0\n15 3\n0 0\n15 -3\n30 0\n");
  folder.write("flap.dat", "40 -2\n34 0\n28 -2\n34 -4\n40 -2\n"); // It overlaps the wing's tail.
  const auto flap = [&](const Words& overrides) {
    const Scene scene = parse_scene(
        R"(body = [{ name = "flap", shape = "airfoil", file = ["wing.dat", "flap.dat"], element = 2, chord = 0.4, leading_edge = [0.5, 0.5] }])",
        "a", overrides, folder.path());
    EXPECT_EQ(parse_scene(format_scene(scene), "saved"), scene);
    EXPECT_EQ(scene.reference.length, 0.4);
    return scene.bodies.at(0);
  };
  const Ring plain = outline_of(flap({})).rings.at(0);
  EXPECT_NEAR(length(plain.at(0) - Vec2{0.9, 0.48}), 0, 1e-12);
  EXPECT_NEAR(length(pivot_of(flap({})) - Vec2{0.81, 0.48}), 0, 1e-12);
  const Ring down =
      outline_of(flap({"body.flap.pivot=[0.78,0.48]", "body.flap.deflection=90"})).rings.at(0);
  EXPECT_NEAR(length(down.at(0) - Vec2{0.78, 0.36}), 0, 1e-12);
  EXPECT_TRUE(
      has(message_of([&] { flap({"body.flap.element=3"}); }), "element must be from 1 to 2"));
}

// By Rayleigh's method, the two parts are equal up to the fourth power of the solid fraction.
TEST_P(Forces, InCreepingFlowACylinderHasAsMuchFrictionAsPressure) {
  const Answer answer(device(), R"(
domain = { size = [1, 1], cells = [72, 72] }
fluid = { viscosity = 1, acceleration = [1, 0] }
edges = { left = "periodic", bottom = "periodic" }
body = [{ shape = "circle", center = [0.503, 0.507], radius = 0.15 }]
)");
  const double half =
      (1 - (std::numbers::pi * 0.15 * 0.15)) / 2 / answer.simulation.scene().force_scale();
  EXPECT_NEAR(answer.body()["cd_pressure"].last() / half, 1, 0.02);
  EXPECT_NEAR(answer.body()["cd_friction"].last() / half, 1, 0.02);
}

constexpr std::string_view kDuct = R"(
domain = { size = [2, 1], cells = [64, 32], depth = 3 }
fluid.viscosity = 0.1
edges = { left = { type = "pressure", pressure = 101.6 }, right = { type = "pressure", pressure = 100 } }
)";

TEST_P(Forces, TheWallsOfADuctTakeItsPressureDrop) {
  for (const std::string refine : {"refine=[]", "refine=[{from=[0.7,0],to=[1.3,0.4]}]"}) {
    const Answer answer(device(), kDuct, {refine});
    ASSERT_EQ(answer.monitor.record().walls.size(), 2U);
    for (const LoadHistory& wall : answer.monitor.record().walls) {
      const double outwards = wall.name == "top" ? 1 : -1;
      EXPECT_NEAR(wall["fx"].last(), 0.8 * 3, 0.02) << refine;
      EXPECT_NEAR(wall["fy"].last(), outwards * 1.6 * 3, 0.03) << refine;
      EXPECT_NEAR(wall["moment"].last(), -outwards * 1.6 / 3 * 3, 0.02) << refine;
      EXPECT_EQ(wall["cd_pressure"].last(), 0);
    }
  }
}

TEST_P(Forces, AFloorThatIsABodyHasOnlyFriction) {
  const Answer answer(device(), kDuct, {"body=[{shape='rectangle',center=[1,0],size=[3,0.27]}]"});
  EXPECT_NEAR(answer.body()["cd_friction"].last() / answer.body()["cd"].last(), 1, 0.002);
  EXPECT_EQ(answer.monitor.record().walls.at(0)["fx"].last(), 0); // It is covered.
}

TEST_P(Forces, ASlidingWallIsHeldBackAndATankBearsItsWater) {
  const Answer couette(device(), R"(
domain = { size = [1, 2], cells = [16, 32] }
fluid = { viscosity = 0.5, density = 3 }
edges = { bottom = "periodic", right = { type = "wall", speed = 2 } }
)");
  EXPECT_NEAR(couette.monitor.record().walls.at(0)["fy"].last(), 6, 0.02);
  EXPECT_NEAR(couette.monitor.record().walls.at(1)["fy"].last(), -6, 0.02);
  const Answer tank(device(), R"(
domain = { size = [2, 1], cells = [32, 16] }
fluid = { material = "water", acceleration = [0, -10] }
edges = { top = "pressure" }
run.until = 0.1
)");
  EXPECT_NEAR(tank.monitor.record().walls.at(0)["fx"].last(), -9982.0 / 2, 1);
  EXPECT_NEAR(tank.monitor.record().walls.at(2)["fy"].last(), -9982.0 * 2, 1);
}

TEST(ForceOutputs, NewColumnsFollowTheReleasedOnes) {
  const Folder folder;
  folder.write("a.toml", std::string(kPair) + "probe = [{ at = [2, 1] }]\nedges.left = 'inlet'\n");
  const nlohmann::json json =
      eddyline({"run", "a.toml", "--json", "--save=a.csv"}, folder.path()).json();
  EXPECT_GT(json["groups"]["pair"]["fx"]["mean"], json["bodies"]["disc"]["fx"]["mean"]);
  EXPECT_GT(json["walls"]["bottom"]["cd_friction"]["mean"], 0);
  EXPECT_TRUE(contents(folder / "a.csv")
                  .starts_with("time,body.plate.cd,body.plate.cl,body.plate.cm,body.disc.cd,body."
                               "disc.cl,body.disc.cm,"
                               "probe.probe1.ux,probe.probe1.uy,probe.probe1.p,body.plate.fx,"));
  eddyline({"sweep", "a.toml", "--vary=group.pair.attack=0,10", "--steps=64", "--save=b.csv",
            "--save=b.svg"},
           folder.path());
  EXPECT_TRUE(
      has(contents(folder / "b.csv"), "probe.probe1.p,error,reference_length,body.plate.fx,"));
  EXPECT_TRUE(has(contents(folder / "b.csv"), ",group.pair.cl,"));
  EXPECT_TRUE(has(contents(folder / "b.svg"), "<svg"));
}

TEST_P(Forces, ADeletedBodyLeavesNoGhostInAPausedFlow) {
  Scene scene = parse_scene(
      kPair, "a", Words{"body=[{shape='circle',center=[1,1],radius=0.25}]", "fluid.reynolds=100"});
  Simulation simulation = start(scene);
  simulation.step(128);
  const Geometry before = simulation.geometry();
  scene.bodies.clear();
  simulation.apply(scene, Simulation::Finish::later);
  simulation.smooth_over_uncovered(before);
  simulation.finish_edits();
  const std::vector<Moments<double>> cells = all_cells(simulation);
  double largest_step = 0;
  for (int y = 16; y < 48; ++y) { // Across the middle of the body. Its boundary layer gave 0.5.
    keep_largest(largest_step, std::abs(cells[((y + 1) * 96) + 30].ux - cells[(y * 96) + 30].ux) *
                                   simulation.units().speed());
  }
  EXPECT_LT(largest_step, 0.06);
}

} // namespace
} // namespace eddyline::test
