// Heat and dye, against exact answers and their own laws.
#include "sim/formats/export/exports.hpp"
#include "sim/run/profiles.hpp"
#include "tests/support/program.hpp"
#include "tests/support/runs.hpp"
#include "tests/support/saved.hpp"

#include <nlohmann/json.hpp>

namespace eddyline::test {
namespace {

using Scalars = OnEachDevice;
INSTANTIATE_TEST_SUITE_P(On, Scalars, each_device(), device_name);

constexpr double kPi = std::numbers::pi;

/// The least and the largest value in the fluid.
std::pair<double, double> extremes(const Simulation& simulation, double CellSample::* scalar) {
  const Grid& grid = simulation.geometry().grid();
  std::vector<LevelCell> cells;
  for (int i = 0; i < grid.cells(); ++i) {
    if (!simulation.geometry().solid(i % grid.nx, i / grid.nx)) {
      cells.push_back({{i % grid.nx, i / grid.nx}});
    }
  }
  const auto [least, most] = std::ranges::minmax(simulation.fields().at_cells(cells), {}, scalar);
  return {least.*scalar, most.*scalar};
}

/// A disc in a cool box of still fluid, which has a conductivity of 1.
constexpr std::string_view kDiscInABox = R"(
domain = { size = [4, 4], cells = [48, 48], depth = 0.5 }
fluid.viscosity = 1
heat = { diffusivity = 1, conductivity = 1 }
edges = { left.temperature = 20, right.temperature = 20, bottom.temperature = 20, top.temperature = 20 }
body = [{ name = "disc", shape = "circle", center = [2.02, 1.97], radius = 0.7 }]
probe = [{ at = [2.02, 1.97] }]
)";

double wall_heat(const Answer& answer) {
  double sum = 0;
  for (const LoadHistory& wall : answer.monitor.record().walls) {
    sum += wall["heat_flow"].last();
  }
  return sum;
}

TEST_P(Scalars, AFluxGivesTheHeatOfTheTrueArea) {
  const Answer disc(device(), kDiscInABox, {"body.disc.heat_flux=3"});
  EXPECT_NEAR(disc.body()["heat_flow"].last(), 3 * 2 * kPi * 0.7 * 0.5, 1e-3);
  EXPECT_NEAR(wall_heat(disc) / disc.body()["heat_flow"].last(), -1, 2e-3);
  // Its sides are no whole number of cells, and one of them lies on the floor.
  const Answer block(device(), kDiscInABox,
                     {"body=[{shape='rectangle',center=[2,0.255],size=[1.03,0.51],heat_flux=2}]"});
  EXPECT_NEAR(block.body()["heat_flow"].last(), 2 * (1.03 + 1.02) * 0.5, 1e-3);
  const Answer stroke(device(), kDiscInABox,
                      {"body=[{shape='stroke',points=[[1,1],[3,2]],radius=0.3,heat_flux=1}]"});
  EXPECT_NEAR(stroke.body()["heat_flow"].last() / (0.5 * ((2 * std::sqrt(5.0)) + (0.6 * kPi))), 1,
              0.01);
}

TEST_P(Scalars, CopperInAirGivesOffItsPowerAtTheTemperatureOfAHeldBody) {
  const Answer copper(device(), kDiscInABox,
                      {"body.disc.conductivity=15000", "body.disc.heat_power=5"});
  EXPECT_EQ(copper.monitor.settling(), Settling::steady);
  EXPECT_NEAR(copper.body()["heat_flow"].last(), 5, 0.005);
  const double reached = copper.body()["temperature"].last();
  EXPECT_NEAR(copper.probe()["temperature"].last(), reached, 1e-3);
  const Answer held(device(), kDiscInABox, {"body.disc.temperature=" + std::to_string(reached)});
  EXPECT_NEAR(held.body()["heat_flow"].last(), 5, 0.02);
}

TEST_P(Scalars, APoorConductorIsHottestInItsMiddle) {
  const Answer answer(device(), kDiscInABox,
                      {"body.disc.conductivity=0.25", "body.disc.heat_power=5"});
  // A parabola: its mean is half way between its rim and its middle.
  EXPECT_NEAR(answer.probe()["temperature"].last() - answer.body()["temperature"].last(),
              5 / 0.5 / (8 * kPi * 0.25), 0.04);
}

TEST_P(Scalars, AHeatCapacitySetsTheRateOfWarming) {
  const Answer answer(device(), kDiscInABox,
                      {"body.disc.conductivity=15000", "body.disc.heat_power=5",
                       "body.disc.heat_capacity=30000", "run.until=1", "heat.start=20"});
  EXPECT_NEAR((answer.body()["temperature"].last() - 20) / (5 / (30000 * kPi * 0.49 * 0.5)), 1,
              0.02);
}

TEST_P(Scalars, AWallThinnerThanACellStillResists) {
  const Answer answer(device(), R"(
domain = { size = [1, 0.25], cells = [16, 4] }
heat = { diffusivity = 0.01, conductivity = 1, start = 0 }
edges = { left.temperature = 1, right.temperature = 0 }
body = [{ shape = "rectangle", center = [0.5, 0], size = [0.02, 1], conductivity = 0.02 }])");
  EXPECT_NEAR(answer.monitor.record().walls[0]["heat_flow"].last(), 0.25 / (0.98 + 1), 2e-4);
}

TEST_P(Scalars, CelsiusAndKelvinGiveTheSameFlow) {
  const auto heat_flow = [&](double start) {
    Scene scene = parse_scene(
        kDiscInABox, "test", std::array<std::string, 2>{"fluid.gravity=[0,-3e4]", "run.until=0.3"});
    scene.heat = Heat{.diffusivity = 1, .start = start};
    scene.edges.fill({.temperature = start});
    scene.bodies[0].temperature = start + 1;
    return Answer(device(), scene).body()["heat_flow"].last();
  };
  EXPECT_NEAR(heat_flow(293.15) / heat_flow(20), 1, 1e-9);
}

TEST_P(Scalars, AnEvenTemperatureStaysEvenRoundAnyBody) {
  Scene scene = tunnel(90, 41, 60);
  scene.bodies = {{"disc", Circle{{25.3, 20.1}, 7.2}, 0.1},
                  {"bed", Rectangle{{60, 20}, {9, 30}, 20}}};
  scene.bodies[1].solid_fraction = 0.3;
  scene.edges[kLeft].temperature = 60;
  scene.regions = {{"all", Rectangle{{45, 20}, {200, 200}}, 60}};
  scene.heat = Heat{.prandtl = 100};
  Simulation simulation = start(scene);
  Schedule(simulation).advance(1500);
  EXPECT_EQ(extremes(simulation, &CellSample::temperature), std::pair(40.0, 40.0));
}

TEST_P(Scalars, DyeInAStirredBoxKeepsItsAmountAndItsBounds) {
  const Scene scene = parse_scene(R"(
domain = { size = [1, 1], cells = [40, 40] }
dye.diffusivity = 1e-9
edges.top.speed = 1
body = [{ shape = "circle", center = [0.3, 0.3], radius = 0.12, spin = 5 }]
region = [{ shape = "circle", center = [0.6, 0.7], radius = 0.2, dye = 1 }])",
                                  "test");
  Simulation simulation = start(scene);
  Monitor monitor(simulation);
  const double amount = monitor.total("dye").last();
  EXPECT_NEAR(amount, kPi * 0.04, 5e-4);
  for (int round = 0; round < 40; ++round) {
    Schedule(monitor).advance(512);
    EXPECT_NEAR(monitor.total("dye").last() / amount, 1, 1e-6);
    const auto [least, most] = extremes(simulation, &CellSample::dye);
    EXPECT_GT(least, -2e-3);
    EXPECT_LT(most, 1.02);
  }
  EXPECT_EQ(warned_of(simulation, Warning::Kind::grid_mixing).size(), 1U);
}

TEST_P(Scalars, APuffSpreadsAtItsOwnDiffusivityInADiagonalStream) {
  Scene scene = box(96, 96);
  scene.edges.fill(edge_of(EdgeType::periodic));
  scene.dye = Dye{.diffusivity = 0.8};
  scene.regions = {{"puff", Circle{{30, 30}, 12}, {}, 1}};
  Simulation simulation = start(scene);
  simulation.levels()[0].block->edit(Stir{{}, 1e30, Vec2{1, 1} / simulation.units().speed()});
  Schedule(simulation).advance_to(40);
  // The middle of a disc of radius a has 1 - exp(-a^2 / 4 D t).
  const double time = simulation.time();
  EXPECT_NEAR(flow_at(simulation, {30 + time, 30 + time}).dye, 1 - std::exp(-144 / (3.2 * time)),
              0.012);
}

TEST_P(Scalars, TwoStreamsLeaveAtTheirMeanAndTheHeatAddsUp) {
  const Answer answer(device(), R"(
domain = { size = [6, 1], cells = [120, 20] }
fluid.viscosity = 0.05
heat = { diffusivity = 0.02, conductivity = 0.02 }
dye.diffusivity = 1e-4
edges = { left = { type = "inlet", speed = 1, temperature = 30 } }
opening = [{ from = [0, 0], to = [0, 0.5], speed = 1, temperature = 30, dye = 1 },
           { from = [2, 0], to = [2.43, 0], type = "wall", heat_flux = 2 },
           { from = [4.2, 0.4], to = [4.2, 0.6], flow_rate = 0.1, temperature = 52 }]
body = [{ shape = "rectangle", center = [4, 0.5], size = [0.4, 0.2] }]
line = [{ from = [0.1, 0], to = [0.1, 1] }, { from = [5.8, 0], to = [5.8, 1] }])");
  const Record& record = answer.monitor.record();
  EXPECT_NEAR(record.openings[1]["heat_flow"].last(), 0.86, 1e-4);
  EXPECT_NEAR(record.openings[2]["heat_flow"].last(), 3.2, 1e-3);
  EXPECT_NEAR(record.edges[1]["heat_flow"].last(), -14.06, 0.07);
  EXPECT_NEAR(record.lines[1]["bulk_temperature"].last(), 20 + (14.06 / 1.1), 0.07);
  EXPECT_LT(record.lines[0]["mixing"].last(), 0.03);
  EXPECT_GT(record.lines[1]["mixing"].last(), record.lines[0]["mixing"].last());
}

/// Corners that lie between the cells' faces leak the most mass.
TEST_P(Scalars, TheHeatOfAHotAndAColdBaffleAddsUpAtTheOutlet) {
  const Answer answer(device(), R"(
domain = { size = [6, 2], cells = [141, 47] }
fluid.viscosity = 0.05
heat = { diffusivity = 0.05, conductivity = 0.05 }
edges = { left = { type = "inlet", speed = 1 } }
body = [{ shape = "rectangle", center = [1.5, 0.2], size = [0.71, 1.2], temperature = 60 },
        { shape = "rectangle", center = [3.4, 1.8], size = [0.52, 0.9], temperature = 0 }])");
  const double hot = answer.body(0)["heat_flow"].last();
  double sum = hot + answer.body(1)["heat_flow"].last();
  for (const auto& edge : answer.monitor.record().edges) {
    sum += edge["heat_flow"].last();
  }
  EXPECT_GT(hot, 1);
  EXPECT_NEAR(sum / hot, 0, 0.005);
}

TEST_P(Scalars, AFarInletGivesItsTemperatureAtOnce) {
  const Answer answer(device(),
                      "domain.cells = [64, 32]\nprobe = [{ at = [1, 0.5] }]\nrun.until = 4",
                      {"edges.left.temperature='30 + t'", "fluid.reynolds=1000"});
  ASSERT_TRUE(answer.simulation.scene().in_open_air());
  EXPECT_NEAR(answer.probe()["temperature"].last(), 33, 0.06);
}

TEST_P(Scalars, FinerLevelsGiveTheFineGridsHeatFlow) {
  const auto flow_of = [&](const std::vector<std::string>& grid) {
    std::vector<std::string> settings{"body.disc.radius=0.2", "body.disc.temperature=21"};
    std::ranges::copy(grid, std::back_inserter(settings));
    const Answer answer(device(), kDiscInABox, settings);
    EXPECT_NEAR(wall_heat(answer) / answer.body()["heat_flow"].last(), -1, 5e-3);
    return answer.body()["heat_flow"].last();
  };
  EXPECT_NEAR(flow_of({"body.disc.refine=1"}) / flow_of({"domain.cells=[96,96]"}), 1, 3e-3);
}

TEST_P(Scalars, ALayerThatIsHeatedFromBelowTurnsOverAndOneHeatedFromAboveRests) {
  constexpr std::string_view kLayer = R"(
domain = { size = [2, 1], cells = [40, 20] }
fluid.viscosity = 0.71
heat = { diffusivity = 1, conductivity = 1, expansion = 0.01, start = 0.5 }
edges = { left = "periodic", bottom.temperature = 1, top.temperature = 0 })";
  const auto nusselt = [&](const char* gravity) {
    const Answer answer(device(), kLayer, {gravity});
    EXPECT_EQ(answer.monitor.settling(), Settling::steady);
    return answer.monitor.record().walls[0]["heat_flow"].last() / 2;
  };
  EXPECT_NEAR(nusselt("fluid.gravity=[0,-177500]"), 1.475, 0.02); // Clever and Busse, at Ra 2,500.
  EXPECT_NEAR(nusselt("fluid.gravity=[0,177500]"), 1, 1e-3);
}

TEST_P(Scalars, AFineBedLetsWarmFluidRiseAtDarcysSpeed) {
  Scene scene = box(8, 8);
  scene.edges.fill(edge_of(EdgeType::periodic));
  scene.bodies = {
      {.name = "bed", .shape = Rectangle{{4, 4}, {20, 20}}, .solid_fraction = 0.5, .grain = 0.5}};
  scene.fluid.gravity = {0, -1};
  scene.heat = Heat{.expansion = 0.01};
  scene.regions = {{"all", Rectangle{{4, 4}, {20, 20}}, 21}};
  Simulation simulation = start(scene);
  Schedule(simulation).advance(400);
  const double darcy = 0.01 / (resistance_of(scene, scene.bodies[0]).viscous * scene.viscosity());
  EXPECT_NEAR(flow_at(simulation, {4, 4}).uy / darcy, 1, 0.01);
}

TEST_P(Scalars, CanBeSwitchedOnPaintedAndResumedInARunningFlow) {
  const Folder folder;
  Scene scene = tunnel(80, 48);
  scene.bodies = {{.name = "disc", .shape = Circle{{30, 22}, 6}, .refine = 1}};
  scene.probes = {{"p", {60, 10}}};
  scene.poisson.projection = false;
  Simulation simulation = start(scene);
  Monitor monitor(simulation);
  Schedule(monitor).advance(101);
  const double speed = flow_at(simulation, {60, 10}).ux;
  scene.heat.emplace();
  scene.dye.emplace();
  scene.fluid.gravity = {0, -0.1};
  scene.bodies[0].conductivity = 3;
  scene.bodies[0].heat_power = Signal::from_formula("1 + sin(t)");
  scene.regions = {{"brush", Stroke{{{10, 10}}, 3}, 40, 1}};
  simulation.apply(scene);
  EXPECT_NEAR(flow_at(simulation, {60, 10}).ux, speed, 0.01);
  Schedule(monitor).advance(300);
  std::get<Stroke>(scene.regions[0].shape).points.push_back({10, 30});
  simulation.apply(scene);
  EXPECT_NEAR(flow_at(simulation, {10, 25}).temperature, 40, 0.1);
  Schedule(monitor).advance(77);

  save_checkpoint(monitor, folder / "a.ckpt");
  Resumed resumed(Checkpoint(folder / "a.ckpt"), device());
  resumed.simulation.set_scheme(Scheme::split);
  Schedule(monitor).advance(211);
  Schedule(resumed.monitor).advance(211);
  EXPECT_EQ(resumed.simulation.fields().state_hash(), simulation.fields().state_hash());
  save_history_csv(monitor, folder / "unbroken");
  save_history_csv(resumed.monitor, folder / "resumed");
  EXPECT_TRUE(contents(folder / "resumed") == contents(folder / "unbroken"));
  EXPECT_TRUE(has(contents(folder / "resumed"), "body.disc.heat_flow,body.disc.temperature"));

  remove_scalar(scene, kHeat);
  const double dye = flow_at(simulation, {12, 20}).dye;
  simulation.apply(scene);
  EXPECT_EQ(flow_at(simulation, {12, 20}).dye, dye);
}

TEST(ScalarKeys, WhatContradictsItselfIsRefusedByName) {
  const auto refusal = [](const std::string& text) {
    return message_of([&] { parse_scene(text, "a.toml"); });
  };
  const std::string disc = "[[body]]\nshape = 'circle'\ncenter = [1, 0.5]\nradius = 0.1\n";
  EXPECT_TRUE(has(refusal(disc + "temperature = 1\nheat_flux = 1"), "a.toml:6: body[0].heat_flux"));
  EXPECT_TRUE(has(refusal(disc + "heat_power = 1"), "heat_power needs a conductivity"));
  EXPECT_TRUE(has(refusal(disc + "temperature = 1\nsolid_fraction = 0.5"), "needs a solid body"));
  EXPECT_TRUE(has(refusal(disc + "temperature = '1 / (t - 3)'"), "body[0].temperature"));
  EXPECT_TRUE(has(refusal("heat = { prandtl = 1, diffusivity = 1 }"), "give only one"));
  EXPECT_TRUE(has(refusal("edges.top.dye = 1"), "has no meaning"));
  EXPECT_TRUE(has(refusal("region = [{ shape = 'circle', center = [1, 0], radius = 1 }]"),
                  "or dye or second_fluid must be given"));
}

TEST(ScalarWarnings, NameACoarseLayerAndALargeChangeOfDensity) {
  const Simulation coarse(built_in("heated-cylinder", {"domain.cells=[160,80]"}), open_cpu());
  EXPECT_EQ(warned_of(coarse, Warning::Kind::thermal_layer), std::vector<std::string>{"cylinder"});
  Simulation hot(built_in("rolls", {"domain.cells=[64,16]", "edges.bottom.temperature=300"}),
                 open_cpu());
  Schedule(hot).advance(1024);
  EXPECT_EQ(warned_of(hot, Warning::Kind::boussinesq).size(), 1U);
  EXPECT_TRUE(flow_warnings(Simulation(built_in("rolls"), open_cpu())).empty());
}

TEST(ScalarWarnings, NameKelvinsBesideCelsius) {
  const auto warnings = [](const std::string& start, const std::string& body) {
    const Simulation simulation(
        built_in("heated-cylinder", {"domain.cells=[160,80]", "heat.start=" + start,
                                     "body.cylinder.temperature=" + body}),
        open_cpu());
    return warned_of(simulation, Warning::Kind::mixed_scales).size();
  };
  EXPECT_EQ(warnings("20", "333.15"), 1U);
  EXPECT_EQ(warnings("293.15", "60"), 1U);
  EXPECT_EQ(warnings("20", "180") + warnings("20", "600") + warnings("293.15", "333.15"), 0U);
}

TEST(ScalarReports, HaveEveryFigureAndField) {
  const Folder folder;
  folder.write("a.toml",
               std::string(kDiscInABox) + "line = [{ from = [0, 1], to = [4, 1] }]\n[dye]");
  const nlohmann::json json =
      eddyline({"run", "a.toml", "--set=body.disc.temperature=30", "--set=fluid.gravity=[0,-10]",
                "--steps=200", "--json", "--surface", "--save=a.npz", "--save=a.surface.csv"},
               folder.path())
          .json();
  EXPECT_EQ(json["prandtl"], 1.0);
  EXPECT_NEAR(json["rayleigh"], 10 * 3.4e-3 * 10 * std::pow(1.4, 3), 1e-9);
  const nlohmann::json& disc = json["bodies"]["disc"];
  EXPECT_NEAR(disc["nusselt"]["last"], disc["heat_flow"]["last"].get<double>() / (kPi * 0.5 * 10),
              1e-3);
  EXPECT_NEAR(disc["surface"]["nusselt"][0], disc["nusselt"]["last"], 0.1);
  EXPECT_GT(json["totals"]["heat"]["last"], 0);
  EXPECT_EQ(json["totals"]["dye"]["last"], 0);
  EXPECT_EQ(json["lines"]["line1"]["temperature"].size(), 100U);
  EXPECT_TRUE(json["probes"]["probe1"]["temperature"]["last"].is_null());
  EXPECT_NEAR(npz_array(contents(folder / "a.npz"), "temperature", 48L * 48)[0], 20, 0.01);
  EXPECT_TRUE(has(contents(folder / "a.surface.csv"), ",cf,temperature,heat_flux,nusselt\n"));
}

TEST(ScalarReports, StudiesFollowAWallsHeatFlow) {
  const Folder folder;
  folder.write("a.toml", R"(
domain = { size = [1, 1], cells = [12, 12] }
fluid.viscosity = 1
heat = { diffusivity = 1, conductivity = 2 }
edges = { left.temperature = 23, right.temperature = 20 })");
  const nlohmann::json study =
      eddyline({"run", "a.toml", "--grid-study", "--json"}, folder.path()).json();
  EXPECT_NEAR(study["grid_study"]["walls"]["left"]["heat_flow"]["extrapolated"], 6, 0.01);
  // The first case has no Nusselt number on the right.
  const Outcome sweep = eddyline(
      {"sweep", "a.toml", "--vary=edges.right.temperature=20,10", "--save=a.csv"}, folder.path());
  EXPECT_TRUE(has(sweep.out, "heat flow, W")) << sweep.out;
  EXPECT_TRUE(has(contents(folder / "a.csv"), "wall.right.nusselt"));
}

} // namespace
} // namespace eddyline::test
