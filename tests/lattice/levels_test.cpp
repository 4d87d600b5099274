// Nested levels: where they lie, and what crosses their seams.
#include "sim/formats/checkpoint/checkpoint.hpp"
#include "sim/run/profiles.hpp"
#include "sim/scene/outline.hpp"
#include "tests/support/runs.hpp"

#include <fmt/format.h>

namespace eddyline::test {
namespace {

using Nested = OnEachDevice;
INSTANTIATE_TEST_SUITE_P(On, Nested, each_device(), device_name);

/// Any edges, in open air or not, with boxes and refined bodies anywhere.
Scene random_levels(Dice& dice, int most_cells) {
  Scene scene =
      box(4 + dice.below(most_cells), 4 + dice.below(most_cells), dice.below(2) == 0 ? 20 : 6);
  dice.edges(scene);
  if (dice.below(2) == 0) {
    scene.domain.surroundings = Surroundings::open;
    for (int side = 0; side < kSides; ++side) {
      Edge& edge = scene.edges[side];
      if (edge.type == EdgeType::inlet) {
        scene.edges[opposite_side(side)] = {EdgeType::outlet};
      }
      edge.profile = Profile::uniform;
      edge.far = !can_be_far(edge.type) || dice.below(5) > 0;
    }
  }
  for (int i = dice.below(4); i > 0; --i) {
    Body& body = scene.bodies.emplace_back(dice.body(scene, "body" + std::to_string(i)));
    body.refine =
        bounds_of(outline_of(body.shape)).overlaps({{}, scene.domain.size}) ? dice.below(2) : 0;
    body.solid_fraction = dice.below(5) == 0 ? 0.3 : 1;
  }
  const auto point = [&] {
    return Vec2{dice.between(0, scene.domain.size.x), dice.between(0, scene.domain.size.y)};
  };
  for (int i = dice.below(3); i > 0; --i) {
    scene.refinements.push_back({"box" + std::to_string(i), point(), point(), 1 + dice.below(2)});
  }
  scene.lattice = {0.03, static_cast<Collision>(dice.below(3)), dice.below(3) == 0 ? 0.15 : 0.0,
                   dice.below(3) == 0 ? Precision::fp64 : Precision::fp32};
  if (dice.below(3) == 0) { // The collision of each level may then change as the flow runs.
    scene.lattice = {};
  }
  scene.fluid.acceleration = dice.below(2) == 0 ? Vec2{1e-3, -2e-3} : Vec2{};
  scene.run.disturbance = 0.3;
  scene.probes = {{"probe", point()}};
  return scene;
}

TEST(Layout, EveryLevelLiesWellInsideItsParent) {
  for (unsigned seed = 0; seed < 400; ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    Scene scene = random_levels(dice, 900);
    for (int i = 0; seed % 4 == 0 && i < 30; ++i) {
      const Vec2 at{dice.between(0, scene.domain.size.x), dice.between(0, scene.domain.size.y)};
      scene.bodies.push_back(
          {.name = std::to_string(i), .shape = Circle{at, 1}, .refine = 1 + dice.below(4)});
    }
    const Layout layout = lay_out_levels(scene);
    for (int i = 0; i < std::ssize(layout); ++i) {
      const LevelLayout& level = layout[i];
      ASSERT_LE(std::ranges::count(layout, level.depth, &LevelLayout::depth), kMostBoxes);
      const int parent = parent_of(layout, i);
      ASSERT_EQ(parent < 0, level.depth == std::ranges::min(layout, {}, &LevelLayout::depth).depth);
      if (parent >= 0) {
        const Cell offset = level.offset_in(layout[parent]);
        ASSERT_EQ(level.corner - (layout[parent].corner * 2),
                  (Vec2{double(offset.x), double(offset.y)}));
        const CellRange needed = level.inset(level.all(), -4).shifted(offset.x, offset.y);
        const CellRange core = layout[parent].core;
        ASSERT_EQ(needed.within({2 * core.x0, 2 * core.y0, 2 * core.x1, 2 * core.y1}), needed);
      }
    }
  }
}

TEST(Layout, StaysAsCheckpointsHoldIt) {
  const Scene scene = built_in("cylinder", {"domain.cells=[264,132]", "body.cylinder.refine=2",
                                            "edges.bottom=wall", "domain.surroundings=open"});
  std::string sizes;
  for (const LevelLayout& level : lay_out_levels(scene)) {
    sizes += fmt::format("{}x{}@{},{} ", level.nx, level.ny, level.corner.x, level.corner.y);
  }
  EXPECT_EQ(sizes, "296x148@-16,0 160x104@40,80 176x128@128,200 212x106@-40,0 170x85@-52,0 "
                   "149x75@-58,0 139x70@-61.5,0 134x67@-63.25,0 131x66@-63.625,0 130x65@-64.3125,0 "
                   "129x65@-64.15625,0 129x65@-64.578125,0 129x65@-64.7890625,0 ");
}

TEST(Band, NumbersEachCellOnce) {
  for (const CellRange& hole :
       {CellRange{}, {4, 5, 7, 8}, {0, 5, 7, 20}, {0, 4, 20, 6}, {0, 0, 20, 20}}) {
    const CellRange outer{2, 3, 11, 10};
    const Band band(outer, hole);
    int count = 0;
    for (int i = 0; i < 400; ++i) {
      if (const Cell cell{i % 20, i / 20};
          outer.contains(cell.x, cell.y) && !hole.contains(cell.x, cell.y)) {
        ASSERT_EQ(band.index(cell.x, cell.y), count);
        ASSERT_EQ(band.at(count).x, cell.x);
        ASSERT_EQ(band.at(count++).y, cell.y);
      }
    }
    EXPECT_EQ(band.count(), count);
  }
}

TEST_P(Nested, SchemesAndCheckpointsGiveTheSameBits) {
  const Folder folder;
  for (unsigned seed = 0; seed < 24; ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    const Scene scene = random_levels(dice, 110);
    const int pause = 1 + dice.below(40);
    const auto hash_of = [&](Simulation& simulation, Scheme scheme) {
      simulation.set_scheme(scheme);
      Schedule(simulation).advance(75 - simulation.steps());
      simulation.check();
      EXPECT_FALSE(simulation.divergence());
      return simulation.fields().state_hash();
    };
    Simulation plain = start(scene);
    const std::string expected = hash_of(plain, Scheme::split);

    Simulation paused = start(scene);
    Monitor monitor(paused);
    Schedule(monitor).advance(pause);
    save_checkpoint(monitor, folder / "a.ckpt");
    EXPECT_EQ(hash_of(paused, Scheme::tiled), expected);

    Checkpoint checkpoint(folder / "a.ckpt");
    Simulation resumed = start(checkpoint.scene());
    Monitor resumed_monitor(resumed);
    checkpoint.restore(resumed, resumed_monitor, checkpoint.scene());
    EXPECT_EQ(hash_of(resumed, Scheme::fused), expected);
  }
}

TEST_P(Nested, AUniformStreamStaysUniformToRounding) {
  for (const Collision collision : {Collision::regularized, Collision::bgk}) {
    Scene scene = tunnel(101, 77, 100);
    scene.domain.surroundings = Surroundings::open;
    scene.lattice.collision = collision;
    scene.refinements = {{"box", {35, 30}, {60, 45}, 2}};
    Simulation simulation = start(scene);
    Schedule(simulation).advance(600);
    double worst = 0;
    for (const Moments<double>& cell : all_cells(simulation)) {
      keep_largest(worst, std::abs(cell.ux - 0.05) + std::abs(cell.uy) + std::abs(cell.density));
    }
    EXPECT_LT(worst, 2e-6) << name_of(collision);
  }
}

TEST_P(Nested, AVortexCrossesSeamsAsItWouldAUniformGrid) {
  Scene scene = box(192, 96, 300);
  scene.edges.fill({EdgeType::periodic});
  scene.reference.length = 16;
  scene.run.start = Start::uniform;
  scene.run.disturbance = 0.4; // It starts at the centre, and goes once round.
  Scene refined = scene;
  refined.refinements = {{"box", {20, 32}, {60, 52}, 1}};
  const auto flow_of = [&](const Scene& which) {
    Simulation simulation = start(which);
    Schedule(simulation).advance_to(192);
    return all_cells(simulation);
  };
  const auto plain = flow_of(scene);
  const auto crossed = flow_of(refined);
  double swirl = 0;
  double worst = 0;
  for (std::size_t i = 0; i < plain.size(); ++i) {
    keep_largest(swirl, std::abs(plain[i].uy));
    keep_largest(worst, std::hypot(plain[i].ux - crossed[i].ux, plain[i].uy - crossed[i].uy));
  }
  EXPECT_GT(swirl, 0.005);
  EXPECT_LT(worst, 0.02 * swirl);
}

TEST_P(Nested, PoiseuilleFlowIsRightWithABoxAtAWallOrAnEdge) {
  for (const std::string_view box :
       {"from = [0.8, 0], to = [1.2, 0.3]", "from = [0, 0.4], to = [0.3, 0.6]",
        "from = [1.7, 0.4], to = [2, 0.6]"}) {
    for (const std::string name : {"duct", "channel"}) {
      const Answer answer(device(),
                          built_in(name, {"refine=[{" + std::string(box) + "}]", "run.until=15"}));
      ASSERT_EQ(answer.simulation.levels().count(), 2);
      for (const Vec2 at : {Vec2{1, 0.1}, {1, 0.5}, {0.1, 0.5}, {1.9, 0.45}}) {
        EXPECT_NEAR(flow_at(answer.simulation, at).ux, 4 * at.y * (1 - at.y), 0.006)
            << name << ", " << box;
      }
    }
  }
}

TEST_P(Nested, AThinStrokeAcrossASeamDoesNotLeak) {
  Scene scene = tunnel(140, 90, 30);
  scene.refinements = {{"box", {50, 30}, {70, 60}, 1}};
  Simulation simulation = start(scene);
  Schedule(simulation).advance(200);
  // A closed cup with one half in the box.
  scene.bodies = {
      {"cup", Stroke{{{58.2, 38.3}, {92.6, 33.1}, {90.4, 55.7}, {61.3, 52.2}, {58.2, 38.3}}, 0.1}}};
  simulation.apply(scene);
  Schedule(simulation).advance(6000);
  ASSERT_FALSE(simulation.divergence());
  EXPECT_GT(flow_at(simulation, {75, 75}).ux, 1);
  for (int x = 64; x < 88; x += 2) {
    const PointFlow flow = flow_at(simulation, {double(x), 45});
    EXPECT_LT(std::hypot(flow.ux, flow.uy), 2e-3) << x;
    EXPECT_LT(std::abs(flow.pressure), 0.01) << x;
  }
}

TEST_P(Nested, ABodyAcrossASeamHasTheForcesOfAUniformGrid) {
  Scene scene = tunnel(200, 100, 20);
  scene.bodies = {{"plate", Rectangle{{70, 50}, {40, 10}, 15}}};
  scene.run.until = 400;
  const Answer uniform(device(), scene);
  scene.refinements = {{"nose", {40, 30}, {70, 70}, 1}};
  const Answer refined(device(), scene);
  for (const std::size_t figure : {0, 1, 2}) {
    const double expected = uniform.mean(uniform.body().series.at(figure));
    EXPECT_NEAR(refined.mean(refined.body().series.at(figure)), expected,
                0.025 * std::abs(expected));
  }
}

TEST_P(Nested, ARunningFlowIsRefinedMovedAndRewoundWithoutAJolt) {
  Scene scene = tunnel(160, 90, 20);
  scene.reference.length = 16;
  scene.bodies = {{"post", Circle{{50, 45}, 8}}};
  Simulation simulation = start(scene);
  simulation.keep_last_good_state();
  Monitor monitor(simulation);
  Schedule(monitor).advance(4003);
  const double drag = monitor.bodies()[0]["cd"].last();
  const auto go_on = [&](int levels) {
    simulation.apply(scene);
    ASSERT_EQ(simulation.levels().count(), levels);
    const double from = simulation.time();
    Schedule(monitor).advance(200);
    const Statistics after = monitor.bodies()[0]["cd"].statistics(from + 1, simulation.time());
    EXPECT_NEAR(after.min, drag, 0.04 * drag);
    EXPECT_NEAR(after.max, drag, 0.04 * drag);
  };
  scene.bodies[0].refine = 1;
  go_on(2);
  scene.refinements = {{"wake", {60, 30}, {110, 60}, 1}};
  go_on(2);
  scene.bodies[0].refine = 2;
  go_on(3);
  scene.bodies[0].refine = 0;
  simulation.apply(scene);
  simulation.rewind();
  EXPECT_LT(simulation.steps(), 4603);
  go_on(2);
}

TEST_P(Nested, ARefinementThatCannotBeHadIsRefusedAndTheFlowGoesOn) {
  Scene scene = tunnel(4000, 40);
  Simulation simulation = start(scene);
  Schedule(simulation).advance(20);
  const std::string before = simulation.fields().state_hash();
  scene.refinements = {{"all", {0, 0}, {4000, 40}, 8}};
  EXPECT_TRUE(
      has(message_of([&] { simulation.apply(scene); }), "with 8 levels of refinement needs"));
  scene.refinements = {{"deep", {0, 0}, {4, 5}, 8}};
  if (GetParam() == DeviceKind::cpu) {
    EXPECT_TRUE(has(message_of([&] { simulation.apply(scene); }), "cell updates for each step"));
  }
  scene.refinements = {{"outside", {10, 10}, {20, 41}, 1}};
  EXPECT_TRUE(
      has(message_of([&] { simulation.apply(scene); }), "refine[0].to must be inside the domain"));
  EXPECT_EQ(simulation.fields().state_hash(), before);
}

TEST_P(Nested, ASmallPostGetsTheDragOfALargeOne) {
  const auto drag_with = [&](const std::string& size, const std::string& center) {
    const Answer answer(
        device(), "fluid.reynolds = 20\nrun.until = 16\ndomain.size = " + size +
                      "\nbody = [{ shape = 'circle', radius = 0.5, center = " + center + " }]");
    EXPECT_TRUE(flow_warnings(answer.simulation).empty());
    return answer.body()["cd"].last();
  };
  const double large = drag_with("[9, 6]", "[3, 3]");
  EXPECT_NEAR(drag_with("[60, 50]", "[20, 25]"), large, 0.005 * large);
}

} // namespace
} // namespace eddyline::test
