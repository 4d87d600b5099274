// Bodies that move, against exact answers and their own laws.
#include "sim/run/profiles.hpp"
#include "sim/scene/bulk.hpp"
#include "tests/support/program.hpp"
#include "tests/support/runs.hpp"
#include "tests/support/saved.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace eddyline::test {
namespace {

using Moving = OnEachDevice;
INSTANTIATE_TEST_SUITE_P(On, Moving, each_device(), device_name);

using std::numbers::pi;

constexpr std::string_view kTank = R"(
domain = { size = [6, 6], cells = [96, 96] }
edges = {}
fluid.viscosity = 0.05
reference = { length = 1, speed = 1 }
run.until = 6
body = [{ name = "disc", shape = "circle", center = [3, 3], radius = 0.5, free = ["x", "y", "angle"] }]
)";

double last(const Answer& answer, FigureIn<kLoadFigures> figure, std::size_t body = 0) {
  return answer.body(body)[figure].last();
}

TEST_P(Moving, ADiscStartsToFallOrRiseAgainstItsAddedMass) {
  for (const double density : {0.5, 1.0, 1.5, 100.0}) {
    const Answer tank(device(), kTank,
                      {fmt::format("body.disc.density={}", density), "fluid.gravity=[0,-0.05]",
                       "fluid.viscosity=1e-3", "domain.cells=[192,192]", "run.until=3"});
    // That of potential flow in this box, and the history of the viscous layer (Basset).
    const double added = 1.04 + (16.0 / 3 * std::sqrt(3e-3 / pi) / 0.5);
    const double speed = -0.15 * (density - 1) / (density + added);
    EXPECT_NEAR(last(tank, "vy"), speed, (0.06 * std::abs(speed)) + 1e-9) << density;
    EXPECT_NEAR(last(tank, "x"), 0, 1e-4);
  }
}

TEST_P(Moving, ALightThinPlateIsStable) {
  const Answer tank(device(), kTank,
                    {"body=[{shape='rectangle',center=[3,2],size=[2,0.02],angle=30,density=0.5,"
                     "free=['x','y','angle']}]",
                     "fluid.gravity=[0,-20]", "fluid.viscosity=0.005"});
  ASSERT_FALSE(tank.simulation.divergence());
  EXPECT_GT(last(tank, "y"), 0.5);
  EXPECT_LT(tank.monitor.statistics(tank.body()["vy"]).max, 1);
  EXPECT_GT(tank.monitor.statistics(tank.body()["vy"]).min, 0);
}

TEST_P(Moving, ADiscInShearTurnsWithTheFluid) {
  const Answer shear(device(), kTank,
                     {"edges={left='periodic',bottom={type='wall',speed=-0.3},top={type='wall',"
                      "speed=0.3}}",
                      "fluid.viscosity=1", "run.until=20"});
  EXPECT_NEAR(last(shear, "omega"), -0.05, 0.0015);
  EXPECT_NEAR(last(shear, "power"), 0, 1e-5);
}

TEST_P(Moving, AHeavyBodySwingsAtTheFrequencyOfItsSpringOrItsPendulum) {
  const Words common{"fluid.viscosity=0.002", "run.until=50", "domain.depth=0.5"};
  const auto frequency = [&](Words settings) {
    settings.insert(settings.end(), common.begin(), common.end());
    const Answer tank(device(), kTank, settings);
    return tank.monitor.frequency(tank.body()).value_or(0);
  };
  EXPECT_NEAR(frequency({"body.disc.free='y'", "body.disc.mass=500", "body.disc.spring.y=2000",
                         "fluid.gravity=[0,-1]"}),
              1 / pi, 1e-3);
  // Its arm is 1 m, and it starts 0.1 rad from the vertical.
  EXPECT_NEAR(frequency({"body.disc.free='angle'", "body.disc.density=1000",
                         "body.disc.pivot=[3.09983,3.995]", "fluid.gravity=[0,-4.5]"}),
              1 / pi, 1.5e-3);
}

TEST_P(Moving, ARotorGainsTheMomentOfTheFluidLessThatOfItsDamper) {
  const Answer rotor(device(),
                     built_in("savonius", {"domain.cells=[208,104]", "group.rotor.inertia=0.35"}));
  const LoadHistory& group = rotor.monitor.record().groups.at(0);
  const Samples omega = group["omega"].between(rotor.monitor.window_start());
  const double gain = 0.35 * (omega.values.back() - omega.values.front()) / omega.duration();
  EXPECT_LT(omega.statistics().max, -0.5);
  EXPECT_NEAR(rotor.mean(group["moment"]) / (gain + (0.004 * omega.statistics().mean)), 1, 0.05);
  EXPECT_GT(rotor.mean(group["power"]), 0);
  EXPECT_EQ(last(rotor, "angle", 1), group["angle"].last());
  EXPECT_GT(std::abs(group["angle"].last()), 720);
}

TEST_P(Moving, BodiesComeToRestOnWallsAndOnEachOther) {
  const Answer heap(device(), kTank,
                    {"body=[{shape='rectangle',center=[3,1.2],size=[4,0.6],angle=8,density=3,"
                     "free=['x','y','angle']},"
                     "{shape='circle',center=[3,3],radius=0.5,density=30,free='y'},"
                     "{shape='circle',center=[3,5],radius=0.5,density=3,free='y'},"
                     "{shape='rectangle',center=[3,0],size=[5,1]}]",
                     "fluid.gravity=[0,-0.3]", "fluid.viscosity=0.02", "run.until=25"});
  constexpr double kCell = 1.0 / 16; // Each contact keeps about a cell of fluid.
  EXPECT_NEAR(1.2 + last(heap, "y", 0), 0.8 + kCell, kCell);
  EXPECT_NEAR(last(heap, "angle", 0), -8, 1);
  EXPECT_NEAR(3 + last(heap, "y", 1), 1.6 + (2 * kCell), 2 * kCell);
  EXPECT_NEAR(2 + last(heap, "y", 2) - last(heap, "y", 1), 1 + kCell, kCell);
  EXPECT_NEAR(last(heap, "vy", 2), 0, 0.01);
}

TEST_P(Moving, ADrivenBodyPushesAFreeOne) {
  const Answer tank(device(), kTank,
                    {"body=[{shape='circle',center=[1,3],radius=0.5,move.x='0.5 * t'},"
                     "{shape='circle',center=[2.5,3],radius=0.5,density=50,free='x'}]",
                     "run.until=4"});
  EXPECT_NEAR(last(tank, "x", 0), 2, 1e-3);
  EXPECT_GT(last(tank, "x", 1), 1.5);
}

TEST_P(Moving, ABodyWrapsRoundAPeriodicEdgeAndIsReportedWhenItLeaves) {
  const Answer ring(device(), kTank,
                    {"edges.left=periodic", "run.start=uniform", "run.until=9", "edges.top=slip",
                     "edges.bottom=slip", "body.disc.density=1"});
  EXPECT_GT(last(ring, "x"), 7);
  EXPECT_NEAR(last(ring, "vx"), 0.93, 0.05); // It starts at rest, and the stream has slowed.
  EXPECT_NEAR(ring.simulation.poses().at("disc").shift.x, last(ring, "x") - 6, 1e-9);
  EXPECT_TRUE(warned_of(ring.simulation, Warning::Kind::body_left).empty());

  const Answer swept(device(), kTank, {"edges.left=inlet", "run.until=12"});
  EXPECT_FALSE(swept.simulation.divergence());
  EXPECT_EQ(warned_of(swept.simulation, Warning::Kind::body_left), Words{"disc"});
  const auto area = [](const Answer& answer) { // The mass, less what the fluid is compressed by.
    return answer.monitor.total("mass").last() -
           (answer.simulation.status().totals.density / (16 * 16));
  };
  EXPECT_NEAR(area(ring), 36 - (pi / 4), 1e-3);
  EXPECT_NEAR(area(swept), 36, 1e-3);
}

TEST_P(Moving, APaddleKeepsTheDyeAndATowedHotBodyGivesTheHeatOfAHeldOne) {
  const Answer tank(device(), built_in("paddle", {"domain.cells=[150,90]", "run.until=3"}));
  const Statistics dye = tank.monitor.total("dye").all().statistics();
  EXPECT_NEAR(dye.min / dye.max, 1, 1e-3);

  const auto heat_flow = [&](Words settings) {
    settings.insert(settings.end(),
                    {"edges.left=periodic", "edges.top.temperature=20", "body.disc.free=[]",
                     "body.disc.temperature=30", "run.until=40"});
    const Answer channel(device(), kTank, settings);
    return channel.mean(channel.body()["heat_flow"]);
  };
  EXPECT_NEAR(heat_flow({"body.disc.move.x='-t'"}) /
                  heat_flow({"edges.top.speed=1", "edges.bottom.speed=1", "run.start=uniform"}),
              1, 0.03);
}

TEST_P(Moving, ThePoissonSolveGivesThePressureOfTheLattice) {
  for (const Words& motion : {Words{"body.disc.move.x='0.5 * (1 - cos(t))'"},
                              {"body=[{shape='stroke',points=[[2.65,3],[3.35,3]],radius=0.2,move."
                               "angle='60 * (1 - cos(t))'}]"},
                              {"body.disc.move.y='0.5 * (1 - cos(t))'", "body.disc.refine=1",
                               "edges.left=inlet", "edges.right=outlet", "edges.top=slip",
                               "edges.bottom=slip", "domain.surroundings=open"}}) {
    Words settings{"body.disc.free=[]",  "poisson.pressure=true",
                   "run.until=6.3",      "domain.cells=[144,144]",
                   "lattice.speed=0.03", "probe=[{at=[2.3,3.3]},{at=[3.9,2.75]},{at=[3.2,2.2]}]"};
    settings.insert(settings.end(), motion.begin(), motion.end());
    Answer tank(device(), kTank, settings);
    tank.monitor.sample_now();
    const auto drop = [&](FigureIn<kPointFigures> figure, int probe) {
      return tank.monitor.probes()[0][figure].last() - tank.monitor.probes()[probe][figure].last();
    };
    const double size = std::max(std::abs(drop("p", 1)), std::abs(drop("p", 2)));
    EXPECT_GT(size, 0.02);
    for (const int probe : {1, 2}) {
      EXPECT_NEAR(drop("p_poisson", probe), drop("p", probe), 0.12 * size)
          << motion[0]; // The lattice's has sound in it.
    }
  }
}

TEST_P(Moving, ATowedBodyHasTheSurfaceOfAHeldOneAndKeepsItsPlaceIfItIsRenamed) {
  const Words common{"edges.left=periodic", "body.disc.free=[]", "run.until=6.1",
                     "domain.cells=[144,144]"};
  const auto with = [&](Words settings) {
    settings.insert(settings.begin(), common.begin(), common.end());
    return settings;
  };
  const Answer held(device(), kTank,
                    with({"edges.top.speed='t / 6'", "edges.bottom.speed='t / 6'",
                          "fluid.acceleration=[0.1666667,0]"}));
  Answer towed(device(), kTank, with({"body.disc.move.x='-t * t / 12'"}));
  const auto surface = [](const Answer& answer) {
    return sample_surface(answer.simulation, answer.simulation.scene().bodies[0]);
  };
  const std::vector<PathSample> expected = surface(held);
  const std::vector<PathSample> found = surface(towed);
  ASSERT_EQ(found.size(), expected.size());
  double largest = 0;
  double worst = 0;
  for (std::size_t i = 0; i < found.size(); ++i) {
    keep_largest(largest, std::abs(expected[i].flow.shear));
    keep_largest(worst, std::abs(found[i].flow.shear - expected[i].flow.shear));
  }
  EXPECT_LT(worst, 0.15 * largest);

  Scene renamed = parse_scene(kTank, "test", with({"body.disc.free='x'"}));
  towed.simulation.apply(renamed);
  const Vec2 shift = towed.simulation.poses().at("disc").shift;
  renamed.bodies[0].name = "puck";
  towed.simulation.apply(renamed);
  EXPECT_EQ(towed.simulation.poses().at("puck").shift, shift);
}

TEST_P(Moving, GoesOnFromACheckpointOrAMomentWithTheSameBitsAndResets) {
  const Folder folder;
  Simulation simulation =
      start(built_in("spring-cylinder", {"domain.cells=[128,64]", "body.cylinder.refine=1"}));
  Monitor monitor(simulation);
  Schedule(monitor).advance(137);
  save_checkpoint(monitor, folder / "a.ckpt");
  Moment moment;
  simulation.capture(moment, false);
  const double then = simulation.poses().at("cylinder").shift.y;
  Resumed resumed(Checkpoint(folder / "a.ckpt"), device());
  Schedule(monitor).advance(200);
  Schedule(resumed.monitor).advance(200);
  const std::string hash = simulation.fields().state_hash();
  EXPECT_EQ(resumed.simulation.fields().state_hash(), hash);
  EXPECT_NE(simulation.poses().at("cylinder").shift.y, then);

  simulation.return_to(moment);
  EXPECT_EQ(simulation.poses().at("cylinder").shift.y, then);
  Schedule(simulation).advance(200);
  EXPECT_EQ(simulation.fields().state_hash(), hash);
  simulation.reset();
  EXPECT_EQ(simulation.poses().at("cylinder").shift, Vec2{});
}

TEST_P(Moving, ThePointerPullsAFreeBodyAndAnEditLeavesItWhereItIs) {
  Simulation simulation = start(parse_scene(kTank, "test"));
  simulation.set_drag({.hold = Pull{"disc", {3, 3}, {4.5, 2}}});
  Schedule(simulation).advance_to(5);
  simulation.set_drag({});
  Scene scene = simulation.scene();
  scene.bodies.insert(scene.bodies.begin(), {"post", Circle{{1, 1}, 0.3}});
  scene.lattice.speed = 0.02;
  simulation.apply(scene);
  Schedule(simulation).advance(50);
  EXPECT_LT(length(simulation.poses().at("disc").shift - Vec2{1.5, -1}), 0.05);
}

TEST_P(Moving, ARotorWhoseRateIsEditedDoesNotUnwindItsTurns) {
  const auto turning = [](const std::string& rate) {
    return parse_scene(kTank, "test",
                       Words{"body.disc.free=[]", "body.disc.move.angle='" + rate + " * t'"});
  };
  Simulation simulation(turning("180"), device());
  Schedule(simulation).advance(std::llround(4 / simulation.units().time()));
  const double before = simulation.time();
  simulation.apply(turning("90"));
  Schedule(simulation).advance(std::llround(0.5 / simulation.units().time()));
  EXPECT_NEAR(before, 4, 0.1);
  EXPECT_NEAR(simulation.poses().at("disc").degrees, (90 * simulation.time()) - 360, 0.1);
}

TEST_P(Moving, AStiffSpringSetsTheTimeStep) {
  const Answer rod(device(), R"(
domain = { size = [0.06, 0.06], cells = [48, 48], depth = 0.1 }
fluid = { material = "air", gravity = [0, -9.81] }
edges.top = "wall"
run.until = 0.2
body = [{ shape = "circle", center = [0.03, 0.03], radius = 0.01, free = ["y"], mass = 0.25, spring.y = 25000 }]
)");
  EXPECT_NEAR(rod.monitor.frequency(rod.body()).value_or(0), std::sqrt(1e5) / (2 * pi), 0.5);
  EXPECT_NEAR(rod.monitor.statistics(rod.body()["y"]).min, -2 * 9.81e-5, 4e-6);
}

TEST(MovingScene, PartsThatOverlapCountOnce) {
  const Scene cross = parse_scene(R"(
group = [{ name = "g", free = ["y"], density = 3 }]
body = [{ group = "g", shape = "rectangle", center = [1, 0.5], size = [0.4, 0.2] },
        { group = "g", shape = "rectangle", center = [1, 0.5], size = [0.2, 0.4] }]
)",
                                  "a");
  const MovingUnit unit = moving_units(cross).at(0);
  EXPECT_NEAR(unit.mass, 3 * 0.12, 1e-3);
  EXPECT_NEAR(unit.inertia, 3 * ((2 * 0.08 * 0.2) - (0.04 * 0.08)) / 12, 1e-4);
}

TEST(MovingScene, RefusesAMotionThatContradictsItself) {
  for (const auto& [settings, message] : std::vector<std::pair<Words, std::string>>{
           {{"body.disc.move.y='t'"}, "body[0].move.y sets the path along an axis that is free"},
           {{"body.disc.free='x'", "body.disc.spring.y=1"},
            "spring.y acts on an axis that is not free"},
           {{"body.disc.free='x'", "body.disc.damping.angle=1"}, "damping.angle acts on an axis"},
           {{"body.disc.free=['z']"}, "must be one of x, y, angle"},
           {{"body.disc.spring.z=1"}, "unknown key"},
           {{"body.disc.mass=0"}, "must be greater than zero"},
           {{"body.disc.group=g", "group.g.free='x'"}, "already moves with its group"},
           {{"body.disc.inverted=true"}, "a body that moves cannot have it"},
           {{"body.disc.free=[]", "body.disc.move.x='1 / (t - 3)'"}, "move.x has no finite value"},
           {{"opening=[{from=[3,3.5],to=[3.5,3]}]"}, "which moves"},
           {{"second_fluid.density=5"}, "two fluids and moving bodies"}}) {
    EXPECT_TRUE(has(message_of([&] { parse_scene(kTank, "test", settings); }), message));
  }
  EXPECT_TRUE(has(message_of([] {
                    Simulation(parse_scene(kTank, "test", Words{"refine=[{from=[1,1],to=[2,2]}]"}),
                               open_cpu());
                  }),
                  "must stay within one level"));
}

TEST(MovingScene, FindsTheAreaAndTheInertiaOfAnyShape) {
  const Bulk plate = bulk_of({"", Rectangle{{1, 2}, {3, 0.001}, 40}});
  EXPECT_NEAR(plate.area, 3e-3, 3e-5);
  EXPECT_NEAR(length(plate.centroid - Vec2{1, 2}), 0, 1e-6);
  EXPECT_NEAR(plate.polar / plate.area, 0.75, 0.01);
  const Bulk ring = bulk_of({.name = "", .shape = Circle{{1, 2}, 1}, .cuts = {{{{1, 2}}, 0.5}}});
  EXPECT_NEAR(ring.area, 0.75 * pi, 1e-3);
  EXPECT_NEAR(ring.polar, pi / 2 * (1 - 0.0625), 1e-3);
  EXPECT_NEAR(bulk_of({"", Stroke{{{0, 0}, {1, 1}, {3, 3}}, 0.1}}).area,
              (0.6 * std::sqrt(2)) + (0.01 * pi), 1e-3);
}

TEST(MovingScene, ReportsItsMotionInJson) {
  const Outcome ran = eddyline({"run", "flapping-foil", "--set", "domain.cells=[120,66]", "--set",
                                "fluid.reynolds=50", "--set", "run.until=50", "--json"});
  const nlohmann::json foil = ran.json()["bodies"]["foil"];
  EXPECT_NEAR(foil["angle"]["max"].get<double>(), 76.33, 0.1);
  EXPECT_NEAR(foil["y"]["min"].get<double>(), -1, 1e-3);
  EXPECT_NEAR(foil["omega"]["max"].get<double>(), 76.33 * pi / 180 * 0.28 * pi, 1e-3);
  EXPECT_NEAR(foil["frequency"].get<double>(), 0.14, 1e-3);
  EXPECT_EQ(foil["vx"]["mean"], 0);
}

} // namespace
} // namespace eddyline::test
