// When a run ends, and what its statistics cover.
#include "sim/run/profiles.hpp"
#include "tests/support/program.hpp"
#include "tests/support/runs.hpp"

#include <nlohmann/json.hpp>

namespace eddyline::test {
namespace {

using Ending = OnEachDevice;
INSTANTIATE_TEST_SUITE_P(On, Ending, each_device(), device_name);

/// Poiseuille's flow with a peak of 1 m/s, at Re 1000.
constexpr std::string_view kChannel = R"(
  domain = {size = [0.125, 1], cells = [2, 16]}
  fluid = {viscosity = 0.001, acceleration = [0.008, 0]}
  edges.left = "periodic"
  line = [{from = [0.06, 0], to = [0.06, 1]}])";

constexpr std::string_view kCylinder = R"(
  domain = {size = [8, 4], cells = [80, 40]}
  fluid.reynolds = 10
  edges = {left = "inlet", bottom = "slip", top = "slip"}
  body = [{name = "c", shape = "circle", center = [3, 2], radius = 0.5}])";

TEST(Goal, OnlyARunThatNothingTimesWaitsUntilItHasSettled) {
  const auto goal = [](const Words& overrides, std::optional<std::int64_t> step = {},
                       bool recorded = false) {
    const Goal found = goal_of_run(parse_scene(kCylinder, "test", overrides), step, recorded);
    return std::pair{found.time.value_or(-1), found.or_settled};
  };
  EXPECT_EQ(goal({}), std::pair(-1.0, true));
  EXPECT_EQ(goal({"run.stop_when_settled=true"}), std::pair(-1.0, true));
  EXPECT_EQ(goal({"run.until=7"}), std::pair(7.0, false));
  EXPECT_EQ(goal({"run.until=7", "run.stop_when_settled=true"}), std::pair(7.0, true));
  EXPECT_EQ(goal({"run.stop_when_settled=false"}), std::pair(100.0, false));
  EXPECT_EQ(goal({}, 5), std::pair(100.0, false));
  EXPECT_EQ(goal({}, {}, true), std::pair(100.0, false));
  EXPECT_EQ(goal({"edges.left.speed=0"}), std::pair(100.0, false));
}

TEST_P(Ending, OnlyARunWithAFixedEndKnowsItsShare) {
  const auto share_after_64_steps = [&](std::optional<std::int64_t> last) {
    Simulation simulation(parse_scene(kCylinder, "test"), device());
    Monitor monitor(simulation);
    RunToGoal run(monitor, goal_of_run(simulation.scene(), last));
    run.go([&] { return 64 - simulation.steps(); });
    return run.share();
  };
  EXPECT_EQ(share_after_64_steps(256), 0.25);
  EXPECT_EQ(share_after_64_steps({}), 0);
  EXPECT_EQ(Answer(device(), kCylinder).run.share(), 1);
}

TEST_P(Ending, ASlowViscousFlowIsGivenTheTimeThatItNeeds) {
  const Answer answer(device(), kChannel);
  EXPECT_TRUE(answer.run.settled());
  EXPECT_GT(answer.simulation.time(), 1000); // The limit for a flow that oscillates.
  EXPECT_NEAR(flow_at(answer.simulation, {0.06, 0.5}).ux, 1, 0.005);
}

TEST_P(Ending, ACreepingFlowStopsLongBeforeOneConvectiveTime) {
  const Answer answer(device(), kCylinder, {"fluid.reynolds=0.001"});
  EXPECT_TRUE(answer.run.settled());
  EXPECT_LT(answer.simulation.time(), 0.1);
  EXPECT_NEAR(answer.total("flux_right"), 4, 0.004);
}

TEST_P(Ending, ItWaitsForTheMoments) {
  const Answer answer(device(), R"(
    domain = {size = [0.042, 0.042], cells = [48, 48]}
    fluid = {viscosity = 1e-6, density = 1000}
    reference = {length = 0.02, speed = 0.02}
    edges.left = "wall"
    body = [{shape = "circle", center = [0.021, 0.021], radius = 0.02, inverted = true},
            {shape = "circle", center = [0.021, 0.021], radius = 0.01, spin = 2}])");
  EXPECT_TRUE(answer.run.settled());
  EXPECT_NEAR(answer.mean(answer.body(0)["cm"]), -0.0419, 0.001);
  EXPECT_NEAR(answer.mean(answer.body(1)["cm"]), 0.0419, 0.001);
}

TEST_P(Ending, AFastSpinHasTheRightTorque) {
  const Answer answer(device(), R"(
    domain = {size = [5.8, 5.8], cells = [93, 93]}
    fluid = {viscosity = 0.004, density = 1}
    reference = {length = 1, speed = 1}
    edges.left = "wall"
    body = [{shape = "circle", center = [2.9, 2.9], radius = 2.8, inverted = true},
            {shape = "circle", center = [2.9, 2.9], radius = 1.8, spin = 0.5556}])");
  const double exact = 8 * std::numbers::pi * 0.004 * 0.5556 * std::pow(1.8 * 2.8, 2) / 4.6;
  EXPECT_NEAR(answer.mean(answer.body(1)["cm"]) / exact, 1, 0.01);
}

TEST_P(Ending, ItWaitsForTheWakeToReachAFarProbe) {
  Scene scene = parse_scene(kCylinder, "test",
                            Words{"domain.size=[48,8]", "domain.cells=[192,32]",
                                  "body.c.center=[4,4]", "fluid.reynolds=20"});
  scene.probes = {{"far", {44, 4}}};
  Answer answer(device(), scene);
  const double reported = answer.mean(answer.probe()["ux"]);
  Schedule(answer.monitor).advance(answer.simulation.steps());
  EXPECT_LT(reported, 0.97);
  EXPECT_NEAR(reported, answer.probe()["ux"].last(), 1e-3);
}

TEST_P(Ending, ASymmetricWakeThatIsUnstableEndsShedding) {
  const Answer answer(
      device(), kCylinder,
      {"domain.size=[14,8]", "domain.cells=[112,64]", "body.c.center=[4,4]", "fluid.reynolds=70"});
  EXPECT_TRUE(answer.run.settled());
  EXPECT_NEAR(answer.monitor.strouhal(answer.body()).value_or(0), 0.17, 0.015);
  EXPECT_GT(answer.monitor.statistics(answer.body()["cl"]).max, 0.1);
}

TEST_P(Ending, AGrowingOscillationIsNotSettledHoweverSmall) {
  Simulation simulation =
      start(parse_scene(kCylinder, "test",
                        Words{"domain.size=[14,8]", "domain.cells=[112,64]", "body.c.center=[4,4]",
                              "fluid.reynolds=70", "run.disturbance=1e-5"}));
  Monitor monitor(simulation);
  for (int time = 20; monitor.statistics(monitor.bodies()[0]["cl"]).max < 0.05; time += 5) {
    Schedule(monitor).advance(simulation.progress().steps_until(time));
    ASSERT_EQ(monitor.settling(), Settling::unsettled) << time;
  }
}

TEST_P(Ending, MeanFieldsLeaveOutTheStartWhetherOrNotTheEndIsKnown) {
  const Words settings{"fluid.viscosity=0.01", "fluid.acceleration=[0.08,0]",
                       "run.average_fields=true"};
  const auto check = [](const Simulation& simulation) {
    const auto field = [&](Field shown) {
      ViewSample sample{};
      simulation.fields().sample(entry_of(shown).formula, {0, 8, 1, 1, 1}, &sample, Memory::host);
      return sample.value * simulation.units().speed();
    };
    EXPECT_NEAR(field(field_named("mean-speed")), field(field_named("speed")), 1e-3);
    EXPECT_LT(field(field_named("rms-speed")), 1e-3);
  };
  Scene scene = parse_scene(kChannel, "test", settings);
  Simulation endless = start(scene);
  Monitor watching(endless);
  Schedule(watching).advance_to(150);
  check(endless);
  scene.run.until = 150;
  const Answer timed(device(), scene);
  check(timed.simulation);
  EXPECT_NEAR(timed.monitor.record().fields_from, 75, 0.5);
}

TEST(Resuming, NoFigureFromBeforeAnEditIsReportedAfterIt) {
  const Folder folder;
  folder.write("a.toml", kCylinder);
  const auto run = [&](Words words) {
    words.insert(words.begin(), {"run", "--json", "--backend", "cpu"});
    return eddyline(words, folder.path()).json();
  };
  const double before =
      run({"a.toml", "--set", "run.until=10", "--save", "a.ckpt"})["bodies"]["c"]["cd"]["mean"];
  const nlohmann::json late = run({"--resume", "a.ckpt", "--set", "fluid.reynolds=20"});
  EXPECT_TRUE(late["bodies"]["c"]["cd"]["mean"].is_null());
  EXPECT_TRUE(has(late["warnings"].dump(), "run.until (10 s) has passed"));

  const nlohmann::json on = run({"a.toml", "--resume", "a.ckpt", "--set", "fluid.reynolds=20"});
  EXPECT_EQ(on["status"], "converged");
  EXPECT_LT(on["bodies"]["c"]["cd"]["mean"], 0.8 * before);
}

TEST(Series, TheWindowDoesNotShrinkWhenSamplesAreForgotten) {
  Series series;
  for (int i = 0; i <= 100000; ++i) {
    series.add(i, i + (i == 60000 ? 1e5 : 0), false, 128);
  }
  EXPECT_LE(series.all().times.size(), 128U);
  EXPECT_LE(series.past().summaries.size(), 70U);
  const Statistics window = series.statistics(50000, 100000);
  EXPECT_NEAR(window.mean, 75000, 100);
  EXPECT_NEAR(window.min, 50000, 3200);
  EXPECT_EQ(window.max, 160000);
}

TEST(Series, TheStandardErrorIsThatOfTheMean) {
  Dice dice(1);
  double squares = 0;
  double claimed = 0;
  for (int trial = 0; trial < 200; ++trial) {
    Series series;
    double value = 0;
    for (int i = 0; i < 2000; ++i) { // It remembers about ten samples.
      value = (0.9 * value) + dice.between(-1, 1);
      series.add(i, value, false, 4000);
    }
    squares += std::pow(series.statistics(0, 2000).mean, 2);
    claimed += std::pow(series.standard_error(0, 2000), 2);
  }
  EXPECT_NEAR(std::sqrt(claimed / squares), 1, 0.15);
}

} // namespace
} // namespace eddyline::test
