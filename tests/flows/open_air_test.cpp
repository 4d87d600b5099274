// Which scenes are in open air, and what the far edges, the walls and the border then do.
#include "sim/run/profiles.hpp"
#include "tests/support/runs.hpp"

namespace eddyline::test {
namespace {

using OpenAir = OnEachDevice;
INSTANTIATE_TEST_SUITE_P(On, OpenAir, each_device(), device_name);

Scene open_tunnel(int nx, int ny, double reynolds = 20) {
  Scene scene = tunnel(nx, ny, reynolds);
  scene.domain.surroundings = Surroundings::open;
  return scene;
}

TEST(Surroundings, AreOpenOnlyWhereTheSceneSaysNothingOfWhatBoundsIt) {
  const std::string post =
      "body = [{ name = 'post', shape = 'circle', center = [0.5, 0.5], radius = 0.1 }]\n";
  const auto is_open = [&](const std::string& more,
                           const std::vector<std::string>& overrides = {}) {
    const Scene scene = parse_scene(post + more, "scene", overrides);
    EXPECT_EQ(parse_scene(format_scene(scene), "saved"), scene);
    return scene.in_open_air();
  };
  EXPECT_TRUE(is_open(""));
  EXPECT_TRUE(is_open("", {"edges.left.speed=3"}));
  EXPECT_FALSE(is_open("", {"edges.bottom.type=wall"}));
  EXPECT_FALSE(is_open("", {"edges.left.profile=parabolic"}));
  EXPECT_FALSE(is_open("", {"body.post.center=[0.5,0.1]"}));
  EXPECT_FALSE(is_open("", {"body.post.inverted=true"}));
  EXPECT_FALSE(is_open("", {"edges.left=pressure"}));
  EXPECT_FALSE(is_open("", {"edges.right=wall"}));
  EXPECT_TRUE(
      has(message_of([&] { is_open("domain.surroundings = 'open'", {"edges.right=wall"}); }),
          "edges.right must be an outlet"));
  EXPECT_FALSE(is_open("domain.surroundings = 'closed'"));
  EXPECT_FALSE(is_open("edges = { left = 'inlet', bottom = 'slip', top = 'slip' }"));
  EXPECT_TRUE(is_open("domain.surroundings = 'open'\nedges = { left = 'inlet', top = { type = "
                      "'slip', far = false } }"));

  const Scene ground = parse_scene(
      "domain.surroundings = 'open'\nedges = { left = 'inlet', bottom = 'wall' }", "scene");
  EXPECT_EQ(ground.edges[kTop].type, EdgeType::slip);
  EXPECT_EQ(ground.edges[kRight].type, EdgeType::outlet);
  for (const char* name : {"cylinder", "wing", "car", "magnus", "empty", "stall", "vortex-street",
                           "porous-bed", "naca0012", "open-cylinder"}) {
    EXPECT_TRUE(built_in(name).in_open_air()) << name;
  }
}

TEST_P(OpenAir, DragDependsNeitherOnTheDomainNorOnTheAxisNorOnAMirrorPlane) {
  const auto force = [&](Scene scene, Vec2 center, FigureIn<kLoadFigures> figure) {
    scene.bodies = {{"post", Circle{center, 5}}};
    scene.run.until = 200;
    const Answer answer(device(), scene);
    return answer.body()[figure].last();
  };
  const double drag = force(open_tunnel(160, 120), {60, 60}, "cd");
  EXPECT_NEAR(force(open_tunnel(61, 41), {22, 21}, "cd"), drag, 0.004 * drag);

  Scene falling = open_tunnel(50, 70);
  falling.edges = {edge_of(EdgeType::slip), edge_of(EdgeType::slip), edge_of(EdgeType::outlet),
                   edge_of(EdgeType::inlet)};
  EXPECT_NEAR(force(falling, {25, 45}, "cl"), -drag, 0.004 * drag);

  Scene half = open_tunnel(70, 31);
  half.edges[kTop].far = false;
  EXPECT_NEAR(2 * force(half, {25, 31}, "cd"), drag, 0.015 * drag);
}

TEST_P(OpenAir, AGroundGrowsItsLayerFromTheDomainsBorder) {
  Scene scene = open_tunnel(160, 60, 100); // The viscosity is 0.1.
  scene.edges[kBottom] = {EdgeType::wall};
  scene.run.until = 500;
  const Answer answer(device(), scene);
  // Blasius: the speed is 0.63 of the stream's at a height of 2 sqrt(nu x / U).
  EXPECT_NEAR(flow_at(answer.simulation, {122.5, 7}).ux, 0.63, 0.03);
  EXPECT_GT(flow_at(answer.simulation, {2, 4}).ux, 0.85);
}

TEST_P(OpenAir, StaysFiniteAtAnyReynoldsNumberWithABodyAcrossTheBorder) {
  for (const double reynolds : {1.0, 1e3, 1e6}) {
    Scene scene = open_tunnel(96, 64, reynolds);
    scene.edges[kBottom] = {EdgeType::wall};
    scene.bodies = {{"mast", Rectangle{{70, 55}, {4, 40}, 20}},
                    {.name = "post", .shape = Circle{{30, 12}, 5}, .refine = 1}};
    Simulation simulation = start(scene);
    Schedule(simulation).advance(6000);
    EXPECT_FALSE(simulation.divergence()) << reynolds;
    EXPECT_LT(simulation.status().totals.peak_speed() * simulation.status().units.speed(), 5)
        << reynolds;
    EXPECT_EQ(warned_of(simulation, Warning::Kind::cut_body), std::vector<std::string>{"mast"});
  }
}

TEST_P(OpenAir, TheFluidPassesRoundAWallThatSpansTheDomain) {
  Scene scene = open_tunnel(80, 40, 5);
  scene.bodies = {{"dam", Rectangle{{30, 20}, {4, 400}}}};
  Simulation simulation = start(scene);
  Monitor monitor(simulation);
  Schedule(monitor).advance(4096);
  EXPECT_EQ(simulation.status().sealed_inlet_cells, 0);
  // A plate 40 m high at Re 20 has a drag coefficient of about 2.1 on its own height.
  EXPECT_NEAR(monitor.bodies()[0]["cd"].last() / 4, 2.5, 0.5);
  double net = 0;
  for (const Total edge :
       {Total("flux_left"), Total("flux_right"), Total("flux_bottom"), Total("flux_top")}) {
    net += monitor.total(edge).last();
  }
  EXPECT_LT(monitor.total("flux_left").last(), -10);
  EXPECT_NEAR(net, 0, -0.01 * monitor.total("flux_left").last());
}

TEST_P(OpenAir, ANewSpeedReachesTheDomainAtOnce) {
  Scene scene = open_tunnel(80, 50);
  Simulation simulation = start(scene);
  Schedule(simulation).advance(37);
  for (const double speed : {3.0, 0.0, -1.0}) {
    scene.edges[kLeft].speed = speed;
    simulation.apply(scene);
    for (int i = 0; i < 3; ++i) {
      const PointFlow flow = flow_at(simulation, {40, 25});
      EXPECT_NEAR(flow.ux, speed, 1e-3);
      EXPECT_NEAR(flow.pressure, 0, 0.02);
      Schedule(simulation).advance(300);
    }
  }
  EXPECT_GT(simulation.steps(), 2700);
}

TEST_P(OpenAir, AFasterStreamDoesNotMultiplyTheSwirlOfASpinningBody) {
  Scene scene = open_tunnel(80, 50);
  scene.edges[kLeft].speed = 0.05;
  scene.bodies = {{"rotor", Circle{{30, 25}, 5}, 0.4}};
  Simulation simulation = start(scene);
  Schedule(simulation).advance(2000);
  scene.edges[kLeft].speed = 1;
  simulation.apply(scene);
  Schedule(simulation).advance(256);
  ASSERT_FALSE(simulation.divergence());
  EXPECT_LT(simulation.status().totals.peak_speed() * simulation.status().units.speed(), 3.5);
}

TEST_P(OpenAir, TwoInletsMakeAnObliqueStream) {
  Scene scene = open_tunnel(70, 60);
  scene.edges[kBottom] = {EdgeType::inlet, 0.3};
  scene.edges[kTop] = {EdgeType::outlet};
  scene.bodies = {{"post", Circle{{25, 25}, 5}}};
  scene.run.until = 100;
  const Answer answer(device(), scene);
  EXPECT_NEAR(answer.body()["cl"].last() / answer.body()["cd"].last(), 0.3, 0.01);
}

TEST_P(OpenAir, AFarSideMakesNoGapButASideThatStaysBlocks) {
  Scene scene = open_tunnel(96, 48);
  scene.bodies = {{"drum", Circle{{40, 24}, 22.8}}};
  const Simulation open = start(scene);
  EXPECT_TRUE(flow_warnings(open).empty());
  EXPECT_GT(open.units().time(), 0.02);
  scene.edges[kBottom].far = scene.edges[kTop].far = false;
  EXPECT_EQ(warned_of(start(scene), Warning::Kind::blockage).size(), 1U);
}

TEST_P(OpenAir, APostNearTheBorderStillGetsItsCells) {
  const Simulation simulation = start(parse_scene(
      "domain.size = [4, 2]\nbody = [{ shape = 'circle', center = [0.12, 1], radius = 0.02 }]",
      "scene"));
  EXPECT_LT(finest_cell_size(simulation.scene()), 0.04 / 39);
  EXPECT_TRUE(warned_of(simulation, Warning::Kind::too_few_cells).empty());
}

TEST_P(OpenAir, ThePoissonPressureAgreesWithTheLatticesOnTheDomainsGrid) {
  Scene scene = open_tunnel(140, 90, 20);
  scene.reference.length = 20;
  scene.bodies = {{.name = "post", .shape = Circle{{45, 45}, 10}, .refine = 1}};
  scene.probes = {{"ahead", {28, 45}}, {"beside", {50, 70}}, {"at the border", {1, 60}}};
  scene.poisson.pressure = true;
  scene.run.until = 250;
  const Answer answer(device(), scene);
  EXPECT_GT(answer.probe()["p"].last(), 0.3);
  for (const ProbeHistory& probe : answer.monitor.probes()) {
    EXPECT_NEAR(probe["p_poisson"].last(), probe["p"].last(), 0.015) << probe.name;
  }
}

TEST_P(OpenAir, SaysWhereItCannotRefine) {
  Scene scene = open_tunnel(120, 80);
  scene.refinements = {{"middle", {50, 30}, {70, 50}, 1}, {"corner", {1, 1}, {8, 8}, 1}};
  EXPECT_EQ(warned_of(start(scene), Warning::Kind::too_few_cells),
            std::vector<std::string>{"corner"});
}

TEST_P(OpenAir, WarnsBelowAReynoldsNumberOfOne) {
  Scene scene = open_tunnel(60, 40, 0.5);
  scene.bodies = {{"post", Circle{{30, 20}, 5}}};
  EXPECT_EQ(warned_of(start(scene), Warning::Kind::creeping_open_air).size(), 1U);
  EXPECT_TRUE(warned_of(start(scene), Warning::Kind::blockage).empty());
}

} // namespace
} // namespace eddyline::test
