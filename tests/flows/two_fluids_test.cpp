// Two fluids, against exact answers and their own laws.
#include "sim/run/choices/starting_fluids.hpp"
#include "sim/run/profiles.hpp"
#include "sim/scene/heat.hpp"
#include "sim/scene/two_fluids.hpp"
#include "tests/support/program.hpp"
#include "tests/support/runs.hpp"
#include "tests/support/saved.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace eddyline::test {
namespace {

using TwoFluid = OnEachDevice;
INSTANTIATE_TEST_SUITE_P(On, TwoFluid, each_device(), device_name);

constexpr double kWater = 998.2, kAir = 1.204, kGravity = 9.81;

constexpr std::string_view kPool = R"(
domain = { size = [0.8, 0.6], cells = [64, 48] }
fluid.gravity = [0, -9.81]
second_fluid = {}
run.until = 0.5
region = [{ name = "pool", shape = "rectangle", center = [0.4, 0.15], size = [0.8, 0.3], second_fluid = true }]
probe = [{ at = [0.1, 0.1] }, { at = [0.1, 0.5] }]
)";

double of_second(const Answer& answer, FigureIn<kFluidFigures> figure) {
  return answer.monitor.record().second_fluid[figure].last();
}

TEST_P(TwoFluid, APoolStaysAtRestUnderItsOwnWeight) {
  const std::vector<Words> surroundings{
      {},
      {"edges={left='outlet',right='outlet',top='outlet'}"},
      {"edges={left='pressure',right='pressure',top='pressure'}"},
      {"edges.left=periodic"},
      {"edges.top=outlet", "opening=[{from=[0,0.4],to=[0,0.5],type='outlet'}]"}};
  for (const Words& edges : surroundings) {
    const Answer pool(device(), kPool, edges);
    SCOPED_TRACE(edges.empty() ? "walls" : edges[0]);
    EXPECT_LT(pool.total("max_speed"), 0.01); // Waves in it run at 1.7 m/s.
    EXPECT_NEAR(of_second(pool, "area"), 0.24, 2e-4);
    EXPECT_NEAR(of_second(pool, "perimeter"), 0.8, 1e-3);
    EXPECT_NEAR(pool.mean(pool.probe(0)["p"]) - pool.mean(pool.probe(1)["p"]),
                0.2 * kGravity * (kWater + kAir), 5);
    EXPECT_EQ(pool.probe(0)["phase"].last(), 1);
    EXPECT_NEAR(pool.probe(1)["phase"].last(), 0, 1e-4);
    EXPECT_NEAR(pool.total("mass"), 0.24 * (kWater + kAir), 0.2);
  }
}

TEST_P(TwoFluid, EitherFluidMayBeTheHeavier) {
  const Answer pool(device(), kPool,
                    {"second_fluid.material=air", "region.pool.center=[0.4,0.45]"});
  EXPECT_NEAR(pool.mean(pool.probe(0)["p"]) - pool.mean(pool.probe(1)["p"]),
              0.2 * kGravity * (kWater + kAir), 5);
  EXPECT_EQ(pool.probe(0)["phase"].last(), 0);
  EXPECT_NEAR(of_second(pool, "y"), 0.45, 1e-3);
}

TEST_P(TwoFluid, BodiesAndWallsBearTheWeightOfTheWater) {
  const Answer pool(device(), kPool,
                    {"body=[{shape='circle',center=[0.41,0.14],radius=0.08}]", "edges.top=outlet"});
  EXPECT_NEAR(pool.mean(pool.body()["fy"]) / (kWater * kGravity * std::numbers::pi * 0.0064), 1,
              0.01);
  EXPECT_LT(pool.total("max_speed"), 0.01);
  const std::vector<LoadHistory>& walls = pool.monitor.record().walls;
  EXPECT_NEAR(pool.mean(walls[kRight]["fx"]) / (kWater * kGravity * 0.3 * 0.3 / 2), 1, 0.02);
  EXPECT_NEAR(pool.mean(walls[kBottom]["fy"]) / (kWater * kGravity * 0.24), -1, 0.01);
}

TEST_P(TwoFluid, ADropFallsFreelyThroughAir) {
  const Answer drop(
      device(), kPool,
      {"domain={size=[0.02,0.04],cells=[48,96]}", "probe=[]", "run.until=0.06",
       "region=[{shape='circle',center=[0.01,0.032],radius=0.004,second_fluid=true}]"});
  EXPECT_NEAR(of_second(drop, "uy") / (kGravity * 0.06), -1, 0.02);
  EXPECT_NEAR((0.032 - of_second(drop, "y")) / (kGravity * 0.0018), 1, 0.02);
}

/// In the plane, the second mode has a frequency squared of 6 tension / (density R³).
TEST_P(TwoFluid, ADropRingsAtRayleighsFrequency) {
  std::string points;
  for (int i = 0; i < 90; ++i) {
    const Vec2 point =
        Vec2{5e-3, 5e-3} +
        rotated({3e-3 * (1 + (0.08 * std::cos(i * std::numbers::pi / 22.5))), 0}, 4 * i);
    points += fmt::format("[{},{}],", point.x, point.y);
  }
  const Answer drop(device(), kPool,
                    {"domain={size=[0.01,0.01],cells=[64,64]}", "probe=[]", "fluid.gravity=[0,0]",
                     "run.until=0.06",
                     "region=[{shape='polygon',second_fluid=true,points=[" + points + "]}]"});
  const Samples length = drop.monitor.record().second_fluid["perimeter"].between(0.04);
  const double period =
      length.times[std::ranges::max_element(length.values) - length.values.begin()];
  EXPECT_NEAR(period * std::sqrt(6 * 0.0728 / (kWater * 27e-9)) / (2 * std::numbers::pi), 1, 0.04);
}

TEST_P(TwoFluid, AThinPaintedWallHoldsWaterBack) {
  const Answer dam(device(), kPool,
                   {"body=[{shape='stroke',radius=1e-3,points=[[0.4,-0.1],[0.4,0.5]]}]",
                    "region.pool.center=[0,0.15]", "probe=[{at=[0.42,0.02]}]"});
  EXPECT_NEAR(dam.probe()["phase"].last(), 0, 1e-3);
  EXPECT_NEAR(dam.mean(dam.body()["fx"]) / (kWater * kGravity * 0.3 * 0.3 / 2), 1, 0.02);
}

TEST_P(TwoFluid, AnInletBringsItsFluidAtItsRate) {
  const Words tap{"region=[]", "edges.top=outlet",
                  "opening=[{from=[0,0],to=[0,0.15],speed='min(10*t,1)',second_fluid=true}]"};
  const Answer filled(device(), kPool, tap);
  EXPECT_NEAR(of_second(filled, "area") / (0.15 * 0.45), 1, 0.01);
  EXPECT_NEAR(filled.monitor.record().openings[0]["flow_rate"].last(), 0.15, 1e-4);
}

TEST_P(TwoFluid, TwoLayersInAChannelHaveTheExactProfile) {
  // The dynamic viscosities are 1 and 4, and the force on both is 1 N/m³.
  const Answer layers(device(), R"(
    domain = { size = [0.125, 2], cells = [4, 64] }
    fluid = { density = 1, viscosity = 1, acceleration = [1, 0] }
    second_fluid = { density = 1, viscosity = 4 }
    edges.left = "periodic"
    run.until = 2
    region = [{ shape = "rectangle", center = [0.0625, 0], size = [0.125, 2], second_fluid = true }]
    probe = [{ at = [0.06, 1.5] }, { at = [0.06, 0.5] }])");
  EXPECT_NEAR(layers.probe(0)["ux"].last(), 0.225, 0.008);
  EXPECT_NEAR(layers.probe(1)["ux"].last(), 0.13125, 0.003);
}

TEST_P(TwoFluid, ABubbleUnderOpenWaterKeepsItsSize) {
  const Answer bubble(device(), R"(
    domain = { size = [0.03, 0.04], cells = [36, 48] }
    fluid = { material = "water", viscosity = 1e-4, gravity = [0, -9.81] }
    second_fluid.material = "air"
    edges.top = "outlet"
    run.until = 0.08
    region = [{ shape = "circle", center = [0.015, 0.012], radius = 0.007, second_fluid = true }])");
  const Statistics area = bubble.monitor.record().second_fluid["area"].all().statistics();
  EXPECT_NEAR(area.min / (std::numbers::pi * 49e-6), 1, 0.04);
  EXPECT_NEAR(area.max / (std::numbers::pi * 49e-6), 1, 0.04);
  EXPECT_GT(of_second(bubble, "y"), 0.015);
}

TEST_P(TwoFluid, ASplashKeepsItsWaterAndMakesNoBubblesInStillWater) {
  const Answer splash(device(), kPool,
                      {"region.pool.size=[0.3,0.9]", "region.pool.center=[0,0]", "run.until=3"});
  const Statistics area = splash.monitor.record().second_fluid["area"].all().statistics();
  EXPECT_LT(area.max / area.min, 1 + 1e-4);
  EXPECT_FALSE(warned_of(splash.simulation, Warning::Kind::eddy_viscosity).empty());

  Simulation lifted = start(parse_scene(kPool, "test"));
  Scene weightless = lifted.scene();
  weightless.fluid.gravity = {};
  lifted.apply(weightless);
  Schedule(lifted).advance(2000);
  for (const PathSample& sample : sample_line(lifted, {"", {0, 0.05}, {0.8, 0.15}})) {
    EXPECT_GT(sample.flow.phase, 0.9999);
  }
}

TEST_P(TwoFluid, StaysFiniteWhateverIsPaintedAndHoweverGravityTurns) {
  Dice dice(1);
  Simulation simulation = start(parse_scene(kPool, "test", Words{"edges.top=outlet"}));
  for (int round = 0; round < 40; ++round) {
    Scene scene = simulation.scene();
    const Stroke stroke{{{dice.between(0, 0.8), dice.between(0, 0.6)},
                         {dice.between(0, 0.8), dice.between(0, 0.6)}},
                        dice.between(0.003, 0.07)};
    if (const int kind = dice.below(5); kind < 2) {
      scene.regions.push_back(
          {.name = std::to_string(round), .shape = stroke, .second_fluid = kind == 0});
    } else if (kind == 2) {
      scene.bodies.push_back({std::to_string(round), stroke});
    } else if (kind == 3) {
      scene.bodies.clear();
    } else {
      scene.fluid.gravity = rotated({0, -dice.between(0, 20)}, dice.between(-180, 180));
    }
    simulation.apply(scene);
    Schedule(simulation).advance(250);
    ASSERT_FALSE(simulation.divergence()) << "round " << round;
  }
}

TEST_P(TwoFluid, GoesOnFromACheckpointWithTheSameBits) {
  const Folder folder;
  Simulation simulation = start(parse_scene(kPool, "test", Words{"fluid.gravity=[3,-9]"}));
  Monitor monitor(simulation);
  Schedule(monitor).advance(137);
  save_checkpoint(monitor, folder / "a.ckpt");
  Resumed resumed(Checkpoint(folder / "a.ckpt"), device());
  Schedule(monitor).advance(200);
  Schedule(resumed.monitor).advance(200);
  EXPECT_EQ(resumed.simulation.fields().state_hash(), simulation.fields().state_hash());
  EXPECT_EQ(resumed.monitor.record().second_fluid["x"].all().times.size(),
            monitor.record().second_fluid["x"].all().times.size());
}

TEST(TwoFluidScene, RefusesByNameWhatDoesNotGoWithIt) {
  for (const auto& [setting, name] :
       {std::pair{"heat.start=20", "heat"},
        {"dye.schmidt=1", "dye"},
        {"domain.surroundings=open", "open air"},
        {"refine=[{from=[0.2,0.2],to=[0.4,0.4]}]", "refinement"},
        {"body=[{shape='circle',center=[0,0],radius=1,solid_fraction=0.5}]", "porous bodies"},
        {"lattice.precision=fp64", "FP64"},
        {"lattice.collision=trt", "the BGK and TRT"},
        {"view.field=stream-function", "the Poisson solves"},
        {"run.start=potential", "a potential start"}}) {
    EXPECT_TRUE(has(message_of([&] { parse_scene(kPool, "test", Words{setting}); }),
                    std::string("two fluids and ") + name));
  }
  EXPECT_TRUE(has(
      message_of([] { parse_scene("edges.left = {type = 'inlet', second_fluid = true}", "test"); }),
      "edges.left.second_fluid needs a second fluid"));
}

TEST_P(TwoFluid, AStreamStartsQuietlyAndHasTheDragOfOneFluid) {
  constexpr std::string_view kTunnel = R"(
domain = { size = [4, 2], cells = [96, 48], surroundings = "closed" }
fluid.viscosity = 0.01
run = { until = 8, average_from = 4 }
body = [{ shape = "circle", center = [1, 1], radius = 0.25 }]
)";
  const Answer one(device(), kTunnel);
  const Answer two(device(), kTunnel,
                   {"second_fluid={density=2,viscosity=0.01,surface_tension=0.001}"});
  const Statistics cd = two.monitor.statistics(two.body()["cd"]);
  EXPECT_NEAR(cd.mean / one.mean(one.body()["cd"]), 1, 0.02);
  EXPECT_LT((cd.max - cd.min) / cd.mean, 0.2);
}

TEST_P(TwoFluid, AJoltLeavesAChannelByItsOutlet) {
  // The drop snaps round at the start. Its own pressure is about 45 Pa.
  const Answer channel(device(), R"(
domain = { size = [6e-3, 1e-3], cells = [144, 24] }
fluid.material = "water"
second_fluid = { density = 800, viscosity = 1e-6, surface_tension = 0.02 }
edges.right = "outlet"
run = { until = 0.1, average_from = 0.05 }
region = [{ shape = "rectangle", center = [1e-3, 5e-4], size = [1.2e-3, 5e-4], second_fluid = true }]
probe = [{ at = [2e-4, 5e-4] }]
)");
  const Statistics pressure = channel.monitor.statistics(channel.probe(0)["p"]);
  EXPECT_LT(pressure.max - pressure.min, 0.05);
}

TEST_P(TwoFluid, AFullVesselDoesNotFlowFromOneOutletToAnother) {
  const Answer vessel(device(), kPool,
                      {"region.pool.size=[2,2]", "opening=[{from=[0,0.1],to=[0,0.2],type='outlet'},"
                                                 "{from=[0,0.4],to=[0,0.5],type='outlet'}]"});
  const auto flow = [&](int i) {
    return vessel.mean(vessel.monitor.record().openings[i]["flow_rate"]);
  };
  EXPECT_NEAR(flow(0), flow(1), 1e-4); // The fall between them could drive 0.1 m²/s.
}

constexpr std::string_view kOpenTank = R"(
domain = { size = [0.2, 0.3], cells = [64, 96] }
fluid.gravity = [0, -9.81]
second_fluid = {}
edges.top = "outlet"
run.until = 0.3
region = [{ name = "water", shape = "rectangle", center = [0.1, 0.1], size = [0.2, 0.2], second_fluid = true }]
)";

TEST_P(TwoFluid, ATankDrainsToTheBottomOfAHoleInItsSide) {
  const Answer tank(device(), kOpenTank,
                    {"domain.cells=[32,48]", "run.until=2.5",
                     "opening=[{from=[0,0.05],to=[0,0.1],type='outlet'}]"});
  EXPECT_NEAR(of_second(tank, "area") / 0.2, 0.055, 0.01);
}

TEST_P(TwoFluid, ATankDrainsAtTorricellisSpeed) {
  const Words hole{"opening=[{from=[0.085,0],to=[0.115,0],type='outlet'}]"};
  const Words over_air{"edges.bottom=outlet", "region.water.center=[0.1,0.18]",
                       "body=[{shape='rectangle',center=[0.0425,0.08],size=[0.085,0.003]},"
                       "{shape='rectangle',center=[0.1575,0.08],size=[0.085,0.003]}]"};
  // A jet narrows to 0.61 of a sharp slot. A hole in an edge has no room for that.
  for (const auto& [floor, share] : {std::pair{hole, std::numbers::pi / 4}, {over_air, 0.61}}) {
    const Answer tank(device(), kOpenTank, floor);
    const double depth = of_second(tank, "area") / 0.2;
    const double speed = 2 * (std::sqrt(0.2) - std::sqrt(depth)) * 0.2 / (0.03 * 0.3);
    EXPECT_NEAR(speed / std::sqrt(2 * kGravity), share, 0.06) << floor[0];
  }
}

TEST_P(TwoFluid, SlowWaterInANarrowPipeLosesNoPressureAtItsEnds) {
  for (const char* cells : {"domain.cells=[10,12]", "domain.cells=[15,18]"}) {
    const Answer pipe(device(), R"(
domain.size = [1e-3, 1.2e-3]
fluid.material = "water"
second_fluid.material = "air"
edges = { left = { type = "pressure", pressure = 0.05 }, right = "pressure" }
run.until = 0.6
body = [{ shape = "rectangle", center = [5e-4, 6e-4], size = [5e-3, 1e-3], inverted = true }]
probe = [{ at = [5e-4, 6e-4] }]
)",
                      {cells});
    const Scene& scene = pipe.simulation.scene();
    const double peak = 0.05 * 1e-3 / (8 * kWater * scene.viscosity());
    EXPECT_NEAR(pipe.probe(0)["ux"].last() / peak, 1, 0.03) << cells;
  }
}

TEST_P(TwoFluid, AnInletOfSlowWaterReadsPoiseuillesPressure) {
  const Answer pipe(device(), R"(
domain = { size = [1e-3, 1e-3], cells = [16, 16] }
fluid.material = "water"
second_fluid.material = "air"
edges = { left = { type = "inlet", speed = 0.004, profile = "parabolic" }, right = "outlet" }
run.until = 1.2
)");
  const double drop = 12 * kWater * pipe.simulation.scene().viscosity() * 0.004 / 1e-3;
  EXPECT_NEAR((*pipe.monitor.flow_through(kLeft))["pressure"].last() / drop, 1, 0.03);
}

TEST_P(TwoFluid, ASlowCapillaryIsGivenTheTimeToFill) {
  const Answer slot(device(), R"(
domain = { size = [1e-3, 3e-3], cells = [8, 24] }
fluid = { material = "oil", gravity = [0, -40] }
second_fluid = { material = "water", surface_tension = 0.02, contact_angle = 82 }
edges = { top = "pressure", bottom = "pressure" }
region = [{ shape = "rectangle", center = [5e-4, 0], size = [2e-3, 1e-3], second_fluid = true }]
)");
  const double lighter = kWater - slot.simulation.scene().fluid.density;
  const double jurin = 2 * 0.02 * std::cos(to_radians(82)) / (lighter * 40 * 1e-3);
  EXPECT_NEAR(of_second(slot, "area") / 1e-3 / jurin, 1, 0.05);
}

TEST_P(TwoFluid, APressureOrAWettingWallFillsADryChannelByWashburnsLaw) {
  constexpr std::string_view kDry = R"(
domain = { size = [6e-3, 1e-3], cells = [60, 10] }
second_fluid = { material = "oil" }
edges = { left = { type = "pressure", second_fluid = true }, right = "outlet" }
run.until = 0.4
)";
  // Each gives 32 Pa: the walls give 2 σ cos θ over the gap.
  for (const char* drive : {"edges.left.pressure=32", "second_fluid.contact_angle=60"}) {
    const Answer channel(device(), kDry, {drive});
    const double filled = std::sqrt(32 * 1e-6 * 0.4 / (6 * 915 * 9.2e-5));
    // The law leaves out the friction at the lines of contact, which is worth under one gap.
    const double lag = filled - (of_second(channel, "area") / 1e-3);
    EXPECT_GT(lag, 0) << drive;
    EXPECT_LT(lag, 1e-3) << drive;
  }
}

TEST(TwoFluidScene, AGasThatIsGivenByNumbersLeavesWaterItsTensionAndItsHeat) {
  const std::string gas = "fluid = { density = 1.2, viscosity = 1.5e-5 }\n";
  EXPECT_EQ(fluids_of(parse_scene(gas + "second_fluid.material = 'water'", "a")).tension, 0.0728);
  const std::string liquid = "fluid = { density = 998, viscosity = 1e-6 }\n";
  EXPECT_NEAR(heat_of(parse_scene(liquid + "heat = {}", "a")).conductivity, 0.6, 0.01);
}

TEST(TwoFluidScene, FindsASmallBubbleAnywhereInALongChannel) {
  for (int i = 0; i < 8; ++i) {
    const Scene scene = parse_scene(
        R"(
domain = { size = [0.01, 0.0005], cells = [1280, 64] }
edges = { left = { type = "inlet", speed = 0.01 }, right = "outlet", top = "wall", bottom = "wall" }
fluid.material = "water"
second_fluid.material = "air"
region = [{ name = "bubble", shape = "circle", center = [0, 0], radius = 5e-5, second_fluid = true }]
)",
        "test",
        Words{fmt::format("region.bubble.center=[{},2.5e-4]", (1 + (i / 96.0)) * 1.041667e-3)});
    EXPECT_NEAR(find_trapped(scene).radius, 5e-5, 5e-6) << i;
  }
}

TEST(TwoFluidScene, FillsInWaterAndAirAndSavesWhole) {
  const Scene scene = parse_scene(kPool, "test");
  EXPECT_EQ(fluids_of(scene).first.density, kAir);
  EXPECT_EQ(fluids_of(scene).second.density, kWater);
  EXPECT_EQ(fluids_of(scene).tension, 0.0728);
  EXPECT_TRUE(is_closed(scene));
  EXPECT_EQ(parse_scene(format_scene(scene), "saved"), scene);
}

TEST(TwoFluidScene, ReportsItsNumbersAndWarnsOfASmallDrop) {
  const Folder folder;
  folder.write("a.toml", kPool);
  const nlohmann::json json = eddyline({"run", "a.toml", "--steps", "40", "--json", "--save",
                                        "a.csv", "--set", "region.pool.size=[0.1,0.1]"},
                                       folder.path())
                                  .json();
  EXPECT_NEAR(json["bond"].get<double>(), (kWater - kAir) * kGravity * 0.01 / 0.0728, 1);
  EXPECT_NEAR(json["second_fluid"]["x"]["last"].get<double>(), 0.4, 1e-3);
  EXPECT_EQ(json["warning_details"][0]["kind"], "small-drop");
  EXPECT_TRUE(has(contents(folder / "a.csv"), "second_fluid.area"));
}

} // namespace
} // namespace eddyline::test
