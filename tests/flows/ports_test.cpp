// Openings, flow rates and wall shear, against exact flows.
#include "sim/bodies/mouths.hpp"
#include "sim/run/profiles.hpp"
#include "tests/support/program.hpp"
#include "tests/support/runs.hpp"

#include <nlohmann/json.hpp>

namespace eddyline::test {
namespace {

using Ports = OnEachDevice;
INSTANTIATE_TEST_SUITE_P(On, Ports, each_device(), device_name);

constexpr std::string_view kTee =
    R"(domain = { size = [0.006, 0.002], cells = [48, 16], depth = 0.01 }
fluid.material = "water"
edges.left = "wall"
opening = [
  { name = "feed", from = [0.00253, 0], to = [0.00347, 0], flow_rate = 2e-8, profile = "parabolic" },
  { name = "a", from = [0, 0.0005], to = [0, 0.0015], type = "outlet" },
  { name = "b", from = [0.006, 0.0005], to = [0.006, 0.0015], type = "outlet" },
]
line = [{ name = "cut", from = [0.005, 0], to = [0.005, 0.002] }]
)";

double flow_of(const Answer& answer, std::size_t opening) {
  return answer.mean(answer.monitor.record().openings.at(opening)["flow_rate"]);
}

TEST_P(Ports, AFlowRateIsExactAndLeavesByThePorts) {
  const Answer tee(device(), kTee);
  EXPECT_NEAR(tee.simulation.scene().reference.length, 0.00094, 1e-9);
  EXPECT_NEAR(flow_of(tee, 0) / 2e-8, 1, 1e-4);
  EXPECT_NEAR(flow_of(tee, 1) / 1e-8, -1, 1e-3);
  EXPECT_NEAR(flow_of(tee, 2) / 1e-8, -1, 1e-3);
  EXPECT_NEAR(tee.mean(tee.monitor.record().lines.at(0)["flow_rate"]) / 1e-8, 1, 0.01);
}

/// Its pressure gives fluid at rest a speed of 1 m/s.
constexpr std::string_view kBox = R"(domain = { size = [0.2, 0.2], cells = [80, 80] }
fluid = { density = 1000, viscosity = 1e-4 }
edges.left = { type = "pressure", pressure = 500 }
run = { until = 2, average_from = 1.5 }
)";
constexpr double kHole = 0.03;

TEST_P(Ports, AHoleHoldsItsPressureAtAnyTimeStep) {
  const std::string hole = "opening=[{name='hole',from=[0.2,0.085],to=[0.2,0.115],type='outlet'}]";
  for (const char* change : {"opening.hole.type=outlet", "opening.hole.type=pressure",
                             "lattice.speed=0.025", "second_fluid.material=air"}) {
    const Answer box(device(), kBox, {hole, change});
    // In potential flow with one pressure across a slot, the mean speed through it is π/4.
    EXPECT_NEAR(-flow_of(box, 0) / kHole, std::numbers::pi / 4, 0.05) << change;
    EXPECT_NEAR(box.mean(box.monitor.record().openings[0]["pressure"]), 0, 5) << change;
  }
}

TEST_P(Ports, ANozzleThatEndsAtAnEdgeGivesBernoullisSpeed) {
  const Answer nozzle(device(), kBox,
                      {"edges.right=pressure", "probe=[{at=[0.1985,0.1]}]",
                       "body=[{shape='polygon',inverted=true,points=[[-0.1,0],[0.03,0],[0.21,0.09],"
                       "[0.21,0.11],[0.03,0.2],[-0.1,0.2]]}]"});
  EXPECT_NEAR(nozzle.mean(nozzle.probe()["ux"]), 1, 0.05);
}

TEST_P(Ports, APressureBlowsAJetThroughAHoleAtBernoullisSpeed) {
  Words fed{"edges={right='outlet'}",
            "opening=[{from=[0,0.085],to=[0,0.115],type='pressure',pressure=500}]"};
  const Answer jet(device(), kBox, fed);
  EXPECT_NEAR(flow_of(jet, 0) / kHole, 1, 0.03);
  EXPECT_TRUE(warned_of(jet.simulation, Warning::Kind::runaway_jet).empty());

  fed.insert(fed.end(),
             {"run={until=0.5}", "body=[{shape='rectangle',center=[0.02,0.0425],size=[0.04,0.085]},"
                                 "{shape='rectangle',center=[0.02,0.1575],size=[0.04,0.085]}]"});
  const Answer from_pipe(device(), kBox, fed);
  EXPECT_EQ(warned_of(from_pipe.simulation, Warning::Kind::runaway_jet).size(), 1U);
}

TEST_P(Ports, AFastJetDoesNotRunAwayInTheFluidThatItDrawsIn) {
  for (const char* edges :
       {"edges={right='pressure'}", "edges={right='pressure',top='pressure',bottom='pressure'}"}) {
    const Answer jet(device(), kBox,
                     {edges, "fluid.viscosity=1e-5", "run={until=6}",
                      "opening=[{from=[0,0.09],to=[0,0.115],speed=1}]"});
    EXPECT_FALSE(jet.simulation.divergence()) << edges;
    EXPECT_LT(jet.simulation.status().totals.peak_speed() * jet.simulation.units().speed(), 3)
        << edges;
  }
}

TEST_P(Ports, AWarmPipeInStillAirHasTheKnownNusseltNumber) {
  const Answer pipe(device(), R"(domain = { size = [0.12, 0.16], cells = [72, 96] }
    fluid = { material = "air", gravity = [0, -9.81] }
    edges = { left = "pressure", right = "pressure", bottom = "pressure", top = "pressure" }
    body = [{ shape = "circle", center = [0.06, 0.05], radius = 0.0085, temperature = 40 }]
    run.until = 30)");
  // The usual correlation is 0.48 Ra^¼, and Ra is 10⁴ here.
  EXPECT_NEAR(pipe.mean(pipe.body()["nusselt"]) / 4.8, 1, 0.05);
}

TEST(Mouths, AreStraightAtTheEndsOfPipesAtAnyAngle) {
  const auto mouth = [](const Words& changes, int port) {
    return mouths_of(parse_scene(kBox, "box", changes)).at(port);
  };
  EXPECT_TRUE(mouth({}, kLeft).straight);
  const std::string slanted =
      "body=[{shape='rectangle',center=[0.1,0.1],size=[1,0.05],angle=20,inverted=true}]";
  EXPECT_TRUE(mouth({slanted}, kLeft).straight);
  EXPECT_TRUE(mouth({"body=[{shape='circle',center=[0.03,0.1],radius=0.02}]"}, kLeft).straight);
  EXPECT_FALSE(mouth({"body=[{shape='circle',center=[0.01,0.1],radius=0.02}]"}, kLeft).straight);
  const Mouth half = mouth({"opening=[{from=[0,0],to=[0,0.1],type='wall'}]"}, kLeft);
  EXPECT_FALSE(half.straight);
  EXPECT_NEAR(half.share, 0.5, 1e-6);
}

TEST_P(Ports, ABodyBlowsOrSucksItsFlowRate) {
  for (const double rate : {0.05, -0.05}) {
    const Answer answer(device(), R"(domain = { size = [2, 1], cells = [64, 32] }
      fluid.viscosity = 0.02
      edges.right = "pressure"
      body = [{ shape = "circle", center = [0.7, 0.5], radius = 0.2 }]
      opening = [{ name = "slot", from = [0.9, 0.5], to = [0.7, 0.7] }])",
                        {"opening.slot.flow_rate=" + std::to_string(rate)});
    EXPECT_NEAR(flow_of(answer, 0) / rate, 1, 2e-3);
    EXPECT_NEAR(answer.mean((*answer.monitor.flow_through(kRight))["flow_rate"]) / rate, -1, 2e-3);
  }
}

TEST_P(Ports, AForceAndASpinFollowTheirFormulas) {
  const Answer pushed(device(), R"(domain = { size = [1, 1], cells = [8, 8] }
    edges = { left = "periodic", bottom = "periodic" }
    fluid = { viscosity = 0.01, acceleration = ["2 * t", 0] }
    run.until = 1)");
  EXPECT_NEAR(flow_at(pushed.simulation, {0.5, 0.5}).ux, std::pow(pushed.simulation.time(), 2),
              2e-3);
  const Answer spun(device(), R"(domain = { size = [1, 1], cells = [48, 48] }
    edges.left = "wall"
    fluid.viscosity = 0.1
    body = [{ shape = "circle", center = [0.5, 0.5], radius = 0.25, spin = "t < 1 ? 4 : -2" }]
    run.until = 2)");
  EXPECT_NEAR(flow_at(spun.simulation, {0.75, 0.5}).uy, -0.5, 0.01);
}

TEST_P(Ports, APulsingFlowSettlesCycleByCycle) {
  const Answer tee(device(), kTee, {"opening.feed.flow_rate='2e-8 * (1 + sin(t))'"});
  EXPECT_EQ(tee.monitor.settling(), Settling::periodic);
  EXPECT_NEAR(flow_of(tee, 0) / 2e-8, 1, 1e-3);
  EXPECT_NEAR((flow_of(tee, 1) + flow_of(tee, 2)) / flow_of(tee, 0), -1, 1e-3);
}

TEST_P(Ports, TheShearRoundACylinderAddsUpToItsFrictionAndShowsItsSeparation) {
  const Answer answer(device(), R"(domain = { size = [2.2, 0.41], cells = [330, 62] }
    fluid.viscosity = 0.001
    edges.left = { type = "inlet", speed = 0.2, profile = "parabolic" }
    body = [{ shape = "circle", center = [0.2, 0.2], radius = 0.05, refine = 1 }])");
  const Body& body = answer.simulation.scene().bodies[0];
  const std::vector<PathSample> ring = sample_surface(answer.simulation, body);
  double friction = 0;
  for (std::size_t i = 0; i < ring.size(); ++i) {
    const Vec2 step = ring[(i + 1) % ring.size()].at - ring[(i + ring.size() - 1) % ring.size()].at;
    friction += Coefficients(answer.simulation).cf(ring[i].flow) * step.x / 2 / 0.1;
  }
  EXPECT_NEAR(friction / answer.mean(answer.body()["cd_friction"]), 1, 0.02);
  // The nose, the tail, and the two points between them.
  EXPECT_EQ(separations_on(answer.simulation, body).size(), 4U);
}

TEST(Openings, ThatOverlapOrLieOnNothingAreRefused) {
  const auto refusal = [](const std::vector<std::string>& overrides) {
    return message_of([&] { parse_scene(kTee, "tee", overrides); });
  };
  EXPECT_TRUE(has(refusal({"opening.b.from=[0,0.001]", "opening.b.to=[0,0.002]"}), "overlaps"));
  EXPECT_TRUE(has(refusal({"opening.b.from=[0.003,0.001]"}), "lies on nothing"));
  EXPECT_TRUE(has(refusal({"opening.b.type=periodic"}), "periodic"));
  const Simulation shut(
      parse_scene(kTee, "tee",
                  std::vector<std::string>{"opening.a.type=wall", "opening.b.type=wall"}),
      open_cpu());
  EXPECT_EQ(warned_of(shut, Warning::Kind::sealed_inlet).size(), 1U);
}

TEST(Openings, KeepTheirSideInAVeryLongChannel) {
  const Scene scene =
      parse_scene("domain = { size = [500, 1], cells = [2000, 4] }\nedges.left = 'inlet'\n"
                  "opening = [{ from = [100, 1], to = [200, 1], type = 'slip' }]",
                  "long");
  EXPECT_EQ(side_under(scene.openings.at(0), scene.domain.size), kTop);
}

TEST(InternalFlow, APipeThatIsCutFromASolidIsMeasuredByItsWidth) {
  for (const std::string drive :
       {"edges.left = 'inlet'", "edges.left = 'periodic'\nfluid.acceleration = [1e-3, 0]"}) {
    const Scene scene = parse_scene(
        "domain.size = [4, 1]\nfluid.viscosity = 0.01\n"
        "body = [{ shape = 'rectangle', center = [2, 0.5], size = [9, 0.4], inverted = true }]\n" +
            drive,
        "pipe");
    EXPECT_NEAR(scene.reference.length, 0.4, 1e-3) << drive;
  }
}

TEST(InternalFlow, IsReportedAndSweptByItsFlowRates) {
  const Folder folder;
  folder.write("tee.toml", kTee);
  const Outcome summary = eddyline({"run", "tee.toml", "--save", "tee.surface.csv"}, folder.path());
  EXPECT_TRUE(has(summary.out, "50.00 % of the flow leaves here"));
  EXPECT_TRUE(has(contents(folder / "tee.surface.csv"), "\nwall.top,"));

  const Outcome sweep = eddyline(
      {"sweep", "tee.toml", "--json", "--vary", "opening.feed.flow_rate=1e-9,2e-9", "--vary",
       "domain.depth=0.01,0.02", "--each", "flow.npz", "--plot", "opening.feed.pressure"},
      folder.path());
  ASSERT_EQ(sweep.status, 0) << sweep.err;
  const nlohmann::json cases = sweep.json()["cases"];
  ASSERT_EQ(cases.size(), 4U);
  const auto drop = [&](int i) { return cases[i]["pressure_drop"]["mean"].get<double>(); };
  EXPECT_NEAR(drop(0) / drop(1), 2, 0.02);
  EXPECT_NEAR(drop(0) / drop(3), 1, 1e-3);
  EXPECT_EQ(
      std::ranges::count_if(std::filesystem::directory_iterator(folder.path()),
                            [](const auto& file) { return file.path().extension() == ".npz"; }),
      4);
}

} // namespace
} // namespace eddyline::test
