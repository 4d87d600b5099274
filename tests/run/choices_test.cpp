// What the program chooses where a scene says nothing, and what it warns of where the scene does.
#include "app/cli/options.hpp"
#include "sim/formats/checkpoint/checkpoint.hpp"
#include "sim/run/choices/grid_choice.hpp"
#include "sim/scene/resolution.hpp"
#include "tests/support/program.hpp"
#include "tests/support/runs.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace eddyline::test {
namespace {

using Choices = OnEachDevice;
using Kind = Warning::Kind;
INSTANTIATE_TEST_SUITE_P(On, Choices, each_device(), device_name);

constexpr std::string_view kFibres = R"(
  domain = {size = [0.001, 0.001], cells = [64, 64]}
  fluid = {viscosity = 1e-6, density = 1000, acceleration = [0.01, 0]}
  edges = {left = "periodic", bottom = "periodic"}
  body = [{shape = "circle", center = [0.0005, 0.0005], radius = 0.0004720349}])";

constexpr std::string_view kTunnel = R"(
  domain = {size = [20, 12], cells = [100, 60]}
  fluid.viscosity = 0.05
  edges = {left = {type = "inlet", speed = 1}, bottom = "slip", top = "slip"}
  body = [{name = "c", shape = "circle", center = [7, 6], radius = 0.5}])";

TEST(GridChoice, CellsFitBothSidesOfAnyDomainEitherWayUp) {
  Dice dice(3);
  for (int i = 0; i < 300; ++i) {
    Scene wide;
    wide.domain.size = {std::exp(dice.between(0, 5.5)), 1};
    Scene tall;
    tall.domain.size = {1, wide.domain.size.x};
    const double size = 1 / dice.between(24, 100);
    set_cell_size(wide, size);
    set_cell_size(tall, size);
    EXPECT_NEAR(wide.domain.ny * wide.cell_size(), 1, 0.01) << i;
    EXPECT_LE(wide.cell_size(), 1.01 * size);
    EXPECT_EQ(std::pair(wide.domain.nx, wide.domain.ny), std::pair(tall.domain.ny, tall.domain.nx));
  }
}

TEST(GridChoice, GivesAHoleItsWidthInWholeCells) {
  Dice dice(5);
  for (int i = 0; i < 20; ++i) {
    const double from = dice.between(0.01, 0.12);
    const double width = dice.between(0.02, 0.06);
    const Scene scene =
        parse_scene("domain.size = [0.2, 0.3]\nfluid.viscosity = 0.01\n"
                    "edges.top = {type = 'pressure', pressure = 1}",
                    "tank",
                    Words{fmt::format("opening=[{{from=[{},0],to=[{},0],type='outlet'}}]", from,
                                      from + width)});
    const EdgeMap edges(scene);
    int cells = 0;
    for (int x = 0; x < scene.domain.nx; ++x) {
      cells += edges.type(kBottom, {x, 0}) == EdgeType::outlet ? 1 : 0;
    }
    EXPECT_NEAR(cells * scene.cell_size() / width, 1, 0.005) << i;
  }
}

TEST(GridChoice, FollowsTheShortSideTheBodiesTheGapsAndTheReynoldsNumber) {
  const Scene channel = parse_scene("domain.size = [0.2, 0.001]\nedges.left = 'periodic'\n"
                                    "fluid = {viscosity = 1e-6, acceleration = [0.1, 0]}",
                                    "test");
  EXPECT_EQ(std::pair(channel.domain.nx, channel.domain.ny), std::pair(4800, 24));

  const auto cells_across = [](double length, const Words& overrides) {
    return length / finest_cell_size(built_in("cylinder", overrides));
  };
  EXPECT_NEAR(cells_across(0.1, {"fluid.reynolds=20"}), 24, 1);
  EXPECT_NEAR(cells_across(0.06, {"fluid.reynolds=20", "body.cylinder.radius=0.03"}), 24, 1);
  EXPECT_NEAR(cells_across(0.1, {"fluid.reynolds=400", "domain.surroundings=closed"}), 40, 2);
  EXPECT_NEAR(cells_across(0.1, {"fluid.reynolds=100"}), 48, 1);
  // Two gaps of 0.1 m.
  EXPECT_GT(cells_across(0.1, {"fluid.reynolds=1", "body.cylinder.radius=0.5",
                               "body.cylinder.center=[1,0.55]", "domain.surroundings=closed"}),
            23);
}

TEST(GridChoice, RefinesASmallBodyUnlessTheCellsAreGiven) {
  const Words post{"fluid.reynolds=20", "body.cylinder.radius=0.011"};
  const Scene chosen = built_in("cylinder", post);
  EXPECT_EQ(chosen.bodies[0].refine, 2);
  EXPECT_NEAR(0.022 / finest_cell_size(chosen), 24, 1);
  EXPECT_EQ(built_in("cylinder", {post[0], post[1], "body.cylinder.refine=3"}).domain,
            chosen.domain);
  EXPECT_EQ(most_refinement(built_in("cylinder", {post[0], post[1], "domain.cells=[200,100]"})), 0);

  // A live edit keeps the choice, and a body that is added later is not refined.
  Simulation simulation(chosen, open_cpu());
  Scene next = built_in("cylinder", {post[0], "body.cylinder.radius=0.005"});
  next.bodies.push_back({"later", Circle{{1, 0.5}, 0.004}});
  simulation.apply(next);
  EXPECT_EQ(simulation.scene().domain, chosen.domain);
  EXPECT_EQ(simulation.scene().bodies[0].refine, 2);
  EXPECT_FALSE(simulation.scene().bodies[1].refine);
}

TEST(GridChoice, LeavesRoomForABoxOfFinerCellsInOpenAir) {
  const Scene scene =
      parse_scene("refine = [{from = [1, 0.3], to = [1.6, 0.7], levels = 2}]", "test");
  EXPECT_EQ(depth_over(lay_out_levels(scene), scene, {{1, 0.3}, {1.6, 0.7}}), 2);
}

TEST(GridChoice, PastItsBudgetItSaysWhichGridWouldDo) {
  const Simulation simulation(
      built_in("cylinder",
               {"fluid.reynolds=20", "body.cylinder.radius=0.012", "body.cylinder.refine=0"}),
      open_cpu());
  EXPECT_NEAR(double(simulation.geometry().grid().cells()), kCpuBudget.most,
              0.02 * kCpuBudget.most);
  const std::string text = flow_warnings(simulation).at(0).text();
  EXPECT_TRUE(has(text, "domain.cells = [2200, 1100] would do"));
  EXPECT_TRUE(has(text, "times as long"));
}

TEST_P(Choices, TheTimeStepAllowsForThePressureDrop) {
  const Answer answer(device(), R"(
    domain = {size = [0.1, 0.001], cells = [1200, 12]}
    fluid = {viscosity = 1e-6, density = 1000}
    edges.left = {type = "inlet", speed = 0.01, profile = "parabolic"}
    probe = [{at = [0.025, 0.0005]}])");
  EXPECT_NEAR(answer.mean(answer.probe()["p"]), 9, 0.09);
  EXPECT_LT(answer.total("max_density"), 1060);
}

TEST_P(Choices, CreepingFlowIsProportionalToItsDriveAndRightInGapsOfEightCells) {
  const Answer strong(device(), kFibres, {"fluid.acceleration=[1,0]"});
  const Answer weak(device(), kFibres, {"fluid.acceleration=[1e-9,0]"});
  const Answer slow(device(), kFibres, {"lattice.speed=1e-5"}); // Another tau.
  EXPECT_NEAR(strong.mean_speed() / weak.mean_speed(), 1e9, 5e6);
  EXPECT_NEAR(slow.mean_speed() / weak.mean_speed(), 1e7, 5e4);
  EXPECT_NEAR(weak.simulation.scene().reference.speed / weak.total("max_speed"), 1, 0.2);
  ASSERT_EQ(warned_of(weak.simulation, Kind::narrow_gap).size(), 1U);
  EXPECT_TRUE(has(flow_warnings(weak.simulation)[0].text(), "[146, 146]"));

  const Answer fine(device(), kFibres, {"domain.cells=[144,144]"});
  EXPECT_NEAR(fine.mean_speed() * 13520 / 0.01, 1, 0.02); // Sangani and Acrivos (1982).
  EXPECT_TRUE(flow_warnings(fine.simulation).empty());
}

TEST_P(Choices, AFlatGapOfEightCellsIsRightWhereverItsWallsCutTheCells) {
  for (const double shift : {0.02, 0.25, 0.5, 0.75, 0.98}) {
    const double gap = std::round(8 - (2 * shift)) + (2 * shift);
    Scene scene = box(2, 14, 0.01);
    scene.edges[kLeft] = scene.edges[kRight] = {EdgeType::periodic};
    scene.fluid.acceleration = {1, 0};
    scene.bodies = {{"pipe", Rectangle{{1, 2.5 - shift + (gap / 2)}, {9, gap}}, 0, true}};
    EXPECT_NEAR(Answer(device(), scene).mean_speed() * 14 * 12 * scene.viscosity() /
                    std::pow(gap, 3),
                1, 0.02)
        << shift;
  }
}

TEST_P(Choices, ATiltedSlotGetsItsOwnSpeedAndWidth) {
  std::string text = R"(
    domain = {size = [0.007, 0.0035], cells = [70, 35]}
    fluid = {viscosity = 1e-6, density = 1000, acceleration = [0.186339, 0.0931695]}
    edges = {left = "periodic", bottom = "periodic"})";
  for (const double y : {-0.00175, 0.00175, 0.00525}) {
    text += fmt::format("\n[[body]]\nshape = 'rectangle'\ncenter = [0.0035, {}]\n"
                        "size = [0.021, 0.001930495]\nangle = 26.565051",
                        y);
  }
  const Answer answer(device(), text);
  EXPECT_NEAR(answer.simulation.scene().reynolds(), 45, 5); // On the peak speed.
  EXPECT_NEAR(answer.mean_speed() / 0.008571, 1, 0.01);
}

TEST_P(Choices, EddyViscosityLeavesALaminarChannelAlone) {
  const std::string_view text = R"(
    domain = {size = [4, 1], cells = [144, 36]}
    fluid.reynolds = 3000
    edges.left = {type = "inlet", speed = 1, profile = "parabolic"}
    probe = [{at = [1, 0.5]}, {at = [3, 0.5]}])";
  Answer answer(device(), text);
  const auto drop = [&] {
    return answer.mean(answer.probe(0)["p"]) - answer.mean(answer.probe(1)["p"]);
  };
  EXPECT_NEAR(drop(), 0.008, 8e-5);
  EXPECT_TRUE(flow_warnings(answer.simulation).empty());

  // An edit switches the model on, but it still acts only where the flow is steep.
  Scene edited = answer.simulation.scene();
  edited.fluid.reynolds = 3001;
  answer.simulation.apply(edited);
  ASSERT_GT(regime_of(answer.simulation.scene(), answer.simulation.progress()).eddy.constant, 0);
  Schedule(answer.monitor).advance(8000);
  EXPECT_NEAR(drop(), 0.008, 8e-5);
}

TEST_P(Choices, RoundingDoesNotStallAWeakForce) {
  const Answer channel(device(), R"(
    domain = {size = [0.04, 1], cells = [1, 25]}
    fluid = {viscosity = 3.3333333e-4, acceleration = [2.6666667e-3, 0]}
    reference.speed = 1
    edges.left = "periodic"
    run.until = 2400
    probe = [{at = [0.02, 0.5]}])");
  EXPECT_NEAR(channel.probe()["ux"].last(), 0.998, 0.002);

  Scene scene = box(4, 4);
  scene.edges.fill({EdgeType::periodic});
  scene.fluid.acceleration = {2e-6, 0};
  scene.run = {.until = 500, .average_from = {}, .start = Start::uniform, .stop_when_settled = {}};
  const Answer free(device(), scene);
  EXPECT_NEAR(free.monitor.total("max_speed").last(), 1.001, 1e-6);
  scene.lattice.precision = Precision::fp32;
  EXPECT_EQ(warned_of(start(scene), Kind::rounding).size(), 1U);
}

TEST_P(Choices, ReferenceValuesThatWereLeftOutStayLeftOut) {
  const Folder folder;
  Simulation simulation = start(parse_scene(kTunnel, "test"));
  save_scene(simulation.scene(), folder / "a.toml");
  save_checkpoint(Monitor(simulation), folder / "a.ckpt");
  const Words faster{"edges.left.speed=2", "body.c.radius=1"};
  for (const Scene& scene :
       {load_scene(folder / "a.toml", faster).scene, Checkpoint(folder / "a.ckpt").scene(faster)}) {
    EXPECT_EQ(scene.reference.speed, 2);
    EXPECT_EQ(scene.reference.length, 2);
  }
  // A live edit keeps them, so a scene that is saved after one must state them.
  Scene edited = simulation.scene();
  edited.bodies.clear();
  EXPECT_EQ(parse_scene(format_scene(edited), "saved").reference.length, 1);
}

TEST_P(Choices, AnUprightTunnelShedsAsALevelOneDoes) {
  const auto strouhal = [&](const char* rest) {
    const Answer answer(
        device(),
        fmt::format("fluid.reynolds = 100\nrun = {{until = 60, disturbance = 0.5}}\n{}", rest));
    EXPECT_EQ(answer.simulation.scene().reference.length, 1);
    return answer.monitor.strouhal(answer.body()).value_or(0);
  };
  const double level = strouhal(R"(domain = {size = [12, 8], cells = [96, 64]}
    body = [{shape = "rectangle", center = [4, 4], size = [0.5, 1]}])");
  const double upright =
      strouhal(R"(domain = {size = [8, 12], cells = [64, 96], surroundings = "open"}
    edges = {bottom = "inlet", left = "slip", right = "slip"}
    body = [{shape = "rectangle", center = [4, 4], size = [1, 0.5]}])");
  EXPECT_NEAR(level, 0.16, 0.02);
  EXPECT_NEAR(upright, level, 1e-3);
}

TEST(Warnings, BodiesBlockATunnelTogetherAndFromFurtherAwayAtALowReynoldsNumber) {
  const auto with = [](int bodies, double reynolds, double from_inlet) {
    Scene scene = tunnel(400, 600, reynolds);
    for (int i = 0; i < bodies; ++i) {
      scene.bodies.push_back(
          {std::to_string(i), Circle{{from_inlet, 600 * (i + 0.5) / bodies}, 5}});
    }
    scene.run.start = Start::uniform;
    return Simulation(scene, open_cpu());
  };
  EXPECT_TRUE(warned_of(with(1, 40, 250), Kind::blockage).empty());
  EXPECT_TRUE(warned_of(with(1, 40, 250), Kind::near_inlet).empty());
  EXPECT_EQ(warned_of(with(8, 40, 250), Kind::blockage).size(), 1U);
  EXPECT_EQ(warned_of(with(1, 1, 250), Kind::blockage).size(), 1U);
  EXPECT_EQ(warned_of(with(1, 40, 20), Kind::near_inlet), Words{"0"});
}

TEST(Warnings, OneAboutABodyDoesNotHideOneAboutAnother) {
  Scene scene = tunnel(60, 30);
  scene.bodies = {{"body1", Rectangle{{20, 0}, {10, 0.6}}}, {"body2", Circle{{90, 90}, 1}}};
  const Simulation simulation(scene, open_cpu());
  std::vector<Warning> given;
  add_new_warnings(given, flow_warnings(simulation));
  add_new_warnings(given, flow_warnings(simulation));
  ASSERT_EQ(given.size(), 2U);
  EXPECT_EQ(given[0].subject + given[1].subject, "body1body2");
}

TEST(Warnings, ASweepGivesThemBeforeItsFirstCaseHasRun) {
  const Folder folder;
  folder.write("a.toml", "domain = {size = [60, 30], cells = [60, 30]}\nreference.length = 20\n"
                         "body = [{shape = 'rectangle', center = [20, 0], size = [10, 0.6]}]");
  const std::string said =
      eddyline({"sweep", "a.toml", "--vary", "fluid.reynolds=5,6", "--steps", "8"}, folder.path())
          .err;
  EXPECT_LT(said.find("touches no fluid"), said.find("fluid.reynolds = 5"));
}

TEST(Warnings, ADoubtAboutAnImportedFileReachesTheRun) {
  const Folder folder;
  folder.write("two.dat",
               "1 0\n0.3 0.1\n0 0\n0.3 -0.1\n1 0\n\n1 0\n0.3 0.15\n0 0\n0.3 -0.05\n1 0\n");
  folder.write("a.toml", "domain.cells = [64, 32]\n"
                         "body = [{name = 'w', shape = 'airfoil', file = 'two.dat', chord = 1, "
                         "leading_edge = [0.4, 0.5]}]");
  const nlohmann::json first = eddyline({"run", "a.toml", "--steps", "1", "--json"}, folder.path())
                                   .json()["warning_details"][0];
  EXPECT_EQ(first["kind"], "doubtful-file");
  EXPECT_EQ(first["subject"], "w");
}

TEST(GridChoice, ASweepUsesItsMostDemandingCase) {
  const Folder folder;
  const nlohmann::json cases =
      eddyline({"sweep", "cylinder", "--vary", "fluid.reynolds=20,300", "--steps", "1", "--json"},
               folder.path())
          .json()["cases"];
  EXPECT_EQ(cases[0]["cells"], cases[1]["cells"]);
  EXPECT_EQ(cases[0]["cells"][0], built_in("cylinder", {"fluid.reynolds=300"}).domain.nx);
}

TEST(Warnings, AStillTankGetsNone) {
  const Simulation simulation(
      parse_scene("domain.size = [10, 10]\nedges.top = 'pressure'\n"
                  "fluid = {viscosity = 1e-6, density = 1000, acceleration = [0, -9.81]}",
                  "test"),
      open_cpu());
  EXPECT_TRUE(flow_warnings(simulation).empty());
}

} // namespace
} // namespace eddyline::test
