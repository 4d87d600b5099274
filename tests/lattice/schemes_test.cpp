// The fast paths against the plain one.
#include "sim/lattice/tile_plan.hpp"
#include "tests/support/flows.hpp"

namespace eddyline::test {
namespace {

using Schemes = OnEachDevice;
INSTANTIATE_TEST_SUITE_P(On, Schemes, each_device(), device_name);

Scene random_scene(Dice& dice, int nx, int ny) {
  Scene scene = box(nx, ny);
  dice.edges(scene);
  for (int i = dice.below(6); i > 0; --i) {
    scene.bodies.push_back(dice.body(scene, "body" + std::to_string(i)));
  }
  if (!scene.bodies.empty() && dice.below(3) == 0) {
    scene.bodies.front().solid_fraction = 0.3;
  }
  scene.edges[kRight].speed =
      scene.edges[kRight].speed * (dice.below(2) == 0 ? -1 : 1); // An inlet becomes suction.
  scene.fluid.reynolds = dice.below(2) == 0 ? 20 : 4; // With TRT, each has its own wall rule.
  scene.lattice = {0.05, static_cast<Collision>(dice.below(3)), dice.below(3) == 0 ? 0.15 : 0.0,
                   dice.below(3) == 0 ? Precision::fp64 : Precision::fp32};
  scene.fluid.acceleration = dice.below(2) == 0 ? Vec2{1e-3, -2e-3} : Vec2{};
  scene.run.start = Start::taylor_green; // No two cells alike.
  scene.reference.speed = std::min(1.0, double(nx) / ny);
  scene.lattice.speed = 0.05 * scene.reference.speed;
  if (dice.below(2) == 0) {
    dice.ports(scene);
  }
  return scene;
}

std::string step_and_hash(Simulation& simulation, Scheme scheme, int steps) {
  simulation.set_scheme(scheme);
  Schedule(simulation).advance(steps);
  simulation.check();
  EXPECT_FALSE(simulation.divergence());
  return simulation.fields().state_hash();
}

std::string hash_after(Simulation simulation, Scheme scheme, int steps) {
  return step_and_hash(simulation, scheme, steps);
}

/// Two fluids take thousands of steps to start, so all runs of a scene share one start.
class SharedStart {
public:
  explicit SharedStart(Simulation simulation) : simulation_(std::move(simulation)) {
    simulation_.capture(first_, false);
  }
  std::string hash_after(Scheme scheme, int steps) {
    simulation_.return_to(first_);
    return step_and_hash(simulation_, scheme, steps);
  }

private:
  Simulation simulation_;
  Moment first_;
};

TEST_P(Schemes, GiveTheSameBitsOnRandomScenes) {
  for (unsigned seed = 0; seed < 120; ++seed) {
    Dice dice(seed);
    const int limit = seed % 3 == 0 ? 12 : 90;
    const Scene scene = random_scene(dice, 1 + dice.below(limit), 1 + dice.below(limit));
    const int steps = 8 + dice.below(30);
    const std::string plain = hash_after(start(scene), Scheme::split, steps);
    EXPECT_EQ(hash_after(start(scene), Scheme::fused, steps), plain) << "seed " << seed;
    EXPECT_EQ(hash_after(start(scene), Scheme::tiled, steps), plain) << "seed " << seed;
  }
}

TEST_P(Schemes, GiveTheSameBitsWithHeatAndDye) {
  for (unsigned seed = 0; seed < 120; ++seed) {
    Dice dice(3000 + seed);
    const int limit = seed % 3 == 0 ? 12 : 90;
    Scene scene =
        random_scene(dice, 1 + dice.below(seed % 10 == 1 ? 600 : limit), 1 + dice.below(limit));
    if (seed % 8 == 2) { // Levels inwards and outwards.
      scene = tunnel(96, 80);
      scene.domain.surroundings = Surroundings::open;
      scene.bodies = {dice.body(scene, "any"),
                      {.name = "disc", .shape = Circle{{45, 40}, 4}, .refine = 1}};
    }
    dice.scalars(scene);
    const int steps = 8 + dice.below(60);
    const std::string plain = hash_after(start(scene), Scheme::split, steps);
    EXPECT_EQ(hash_after(start(scene), Scheme::fused, steps), plain) << "seed " << seed;
    EXPECT_EQ(hash_after(start(scene), Scheme::tiled, steps), plain) << "seed " << seed;
  }
}

TEST_P(Schemes, GiveTheSameBitsWithMovingBodies) {
  for (unsigned seed = 0; seed < 60; ++seed) {
    Dice dice(7000 + seed);
    const int limit = seed % 3 == 0 ? 12 : 70;
    const bool wide = seed % 6 == 1; // Only a grid with much room takes tiled passes on a CPU.
    Scene scene =
        random_scene(dice, wide ? 260 : 1 + dice.below(limit), wide ? 150 : 1 + dice.below(limit));
    if (seed % 4 == 1) {
      dice.scalars(scene);
    }
    scene.openings.clear();
    dice.motion(scene);
    const int steps = 16 + dice.below(30);
    const std::string plain = hash_after(start(scene), Scheme::split, steps);
    EXPECT_EQ(hash_after(start(scene), Scheme::fused, steps), plain) << "seed " << seed;
    EXPECT_EQ(hash_after(start(scene), Scheme::tiled, steps), plain) << "seed " << seed;
  }
}

TEST_P(Schemes, GiveTheSameBitsWithTwoFluids) {
  for (unsigned seed = 0; seed < 50; ++seed) {
    Dice dice(5000 + seed);
    const int limit = seed % 3 == 0 ? 12 : 50;
    const bool wide = seed % 25 == 1;
    Scene scene =
        random_scene(dice, wide ? 400 : 1 + dice.below(limit), wide ? 90 : 1 + dice.below(limit));
    dice.fluids(scene);
    const int steps = 8 + dice.below(60);
    SCOPED_TRACE(seed);
    SharedStart flow(start(scene));
    const std::string plain = flow.hash_after(Scheme::split, steps);
    EXPECT_EQ(flow.hash_after(Scheme::fused, steps), plain);
    EXPECT_EQ(flow.hash_after(Scheme::tiled, steps), plain);
  }
}

/// Each model has strips of its own, with buoyancy and without. A tiled pass skips the block,
/// unless that conducts.
TEST_P(Schemes, GiveTheSameBitsWithHeatAndDyeInStripsAndLargeBodies) {
  for (int seed = 0; seed < 18; ++seed) {
    Dice dice(4000 + seed);
    Scene scene = tunnel(901, 403);
    scene.bodies = {{"block", Rectangle{{700, 300}, {70, 70}}}};
    scene.poisson.projection = false;
    scene.run.start = Start::taylor_green;
    scene.lattice = {0.02, seed % 3 > 0 ? Collision::regularized : static_cast<Collision>(seed % 2),
                     seed % 4 == 0 ? 0.15 : 0.0, seed % 5 == 0 ? Precision::fp64 : Precision::fp32};
    dice.scalars(scene);
    const auto hash = [&](Scheme scheme) {
      Simulation simulation = start(scene);
      simulation.set_scheme(scheme);
      Schedule(simulation).advance(17);
      Scene edited = scene;
      edited.bodies.push_back({"painted", Circle{{400, 200}, 45}});
      simulation.apply(edited);
      Schedule(simulation).advance(8);
      edited.bodies.back().conductivity = scene.heat ? std::optional(50.0) : std::nullopt;
      simulation.apply(edited);
      return hash_after(std::move(simulation), scheme, 15);
    };
    EXPECT_EQ(hash(Scheme::tiled), hash(Scheme::fused)) << "seed " << seed;
  }
}

TEST_P(Schemes, GiveTheSameBitsWithBothScalarsWhenBuoyancyComesAndGoes) {
  Scene scene = tunnel(2101, 1103);
  scene.run.start = Start::taylor_green;
  scene.heat = Heat{.prandtl = 0.7, .conductivity = 1};
  scene.dye.emplace();
  scene.regions = {{"spot", Circle{{700, 500}, 300}, 25, 1}};
  const auto hash = [&](Scheme scheme) {
    Simulation simulation = start(scene);
    simulation.set_scheme(scheme);
    for (const double gravity : {-0.01, 0.0}) {
      Schedule(simulation).advance(8);
      Scene edited = scene;
      edited.fluid.gravity = {0, gravity};
      simulation.apply(edited);
    }
    return hash_after(std::move(simulation), scheme, 8);
  };
  EXPECT_EQ(hash(Scheme::tiled), hash(Scheme::fused));
}

TEST_P(Schemes, GiveTheSameBitsOnLargeAndLopsidedGrids) {
  const std::array<Cell, 7> sizes{
      {{31, 33}, {257, 129}, {1001, 7}, {8, 70001}, {703, 611}, {300, 1500}, {2051, 230}}};
  // On a GPU the larger ones reach the wavefront, which has a kernel for each collision.
  const int rounds = GetParam() == DeviceKind::cuda ? 12 : 1;
  for (unsigned seed = 0; seed < rounds * sizes.size(); ++seed) {
    Dice dice(1000 + seed);
    const Scene scene =
        random_scene(dice, sizes[seed % sizes.size()].x, sizes[seed % sizes.size()].y);
    const std::string plain = hash_after(start(scene), Scheme::split, 19);
    EXPECT_EQ(hash_after(start(scene), Scheme::fused, 19), plain) << "seed " << seed;
    EXPECT_EQ(hash_after(start(scene), Scheme::tiled, 19), plain) << "seed " << seed;
  }
}

/// Sets a variable of the environment while it lives. No other thread reads the environment then.
class Variable : Immovable {
public:
  Variable(const char* name, int value) : name_(name) {
    setenv(name, std::to_string(value).c_str(), 1); // NOLINT(concurrency-mt-unsafe)
  }
  ~Variable() { unsetenv(name_); } // NOLINT(concurrency-mt-unsafe)

private:
  const char* name_;
};

/// Walls so close together that nearly every cell has a cut link.
void add_thicket(Scene& scene) {
  for (int i = 0; i < 60; ++i) {
    const double x = 20.3 + (1.9 * i);
    scene.bodies.push_back({"stem" + std::to_string(i), Stroke{{{x, -1}, {x + 9, 150}}, 0.2}});
  }
}

struct Card {
  const char* name;
  int shared_kb, launch_updates, capability; ///< 0 leaves the present card's limit.
};

class Tiling : public testing::TestWithParam<Card> {
protected:
  void SetUp() override {
    if (!gpu()) {
      GTEST_SKIP() << "no GPU";
    }
  }

private:
  Variable shared_{"EDDYLINE_SHARED_KB", GetParam().shared_kb};
  Variable launch_{"EDDYLINE_LAUNCH_UPDATES", GetParam().launch_updates};
  Variable capability_{"EDDYLINE_CAPABILITY", GetParam().capability};
};
INSTANTIATE_TEST_SUITE_P(On, Tiling,
                         testing::Values(Card{"this_cuda", 0, 0, 0},
                                         Card{"rtx20_cuda", 64, 1 << 18, 75},
                                         Card{"rtx40_cuda", 100, 1 << 19, 89},
                                         Card{"rtx50_cuda", 100, 1 << 18, 0}),
                         [](const auto& test) { return std::string(test.param.name); });

TEST_P(Tiling, EveryWayThatCanBeForcedGivesTheBitsOfSplit) {
  const std::shared_ptr<Device> card = open_cuda();
  // Seven shapes of patch, with strips and without. Fewer come round again.
  constexpr int kWays = 14;
  for (unsigned seed = 0; seed < 16; ++seed) {
    Dice dice(2000 + seed + GetParam().capability);
    Scene scene = random_scene(dice, 300 + dice.below(400), 200 + dice.below(300));
    if (seed % 3 == 0) {
      add_thicket(scene);
    }
    if (seed >= 10) {
      scene.lattice.precision = Precision::fp32;
      dice.scalars(scene);
    }
    const std::string plain = hash_after({scene, card}, Scheme::split, 19);
    for (int way = 0; way < kWays; ++way) {
      const Variable forced("EDDYLINE_TILING", way);
      EXPECT_EQ(hash_after({scene, card}, Scheme::tiled, 19), plain)
          << "seed " << seed << ", way " << way;
    }
  }
}

/// The smaller cards here take one piece in each launch, so a large grid would start slowly.
TEST_P(Tiling, EveryDepthOfTwoFluidsGivesTheBitsOfSplit) {
  const std::shared_ptr<Device> card = open_cuda();
  for (unsigned seed = 0; seed < 2; ++seed) {
    Dice dice(2016 + seed + GetParam().capability);
    Scene scene = random_scene(dice, 280 + dice.below(60), 80 + dice.below(40));
    dice.fluids(scene);
    SharedStart flow({scene, card});
    const std::string plain = flow.hash_after(Scheme::split, 19);
    for (int way = 0; way < 4; ++way) {
      const Variable forced("EDDYLINE_TILING", way);
      EXPECT_EQ(flow.hash_after(Scheme::tiled, 19), plain) << "seed " << seed << ", way " << way;
    }
  }
}

/// On a GPU a pass may start while the forces of the step before it are still being summed.
TEST_P(Schemes, GiveTheSameForcesWhenTheyAreSampledBetweenPasses) {
  Scene scene = GetParam() == DeviceKind::cuda ? tunnel(900, 500, 50) : tunnel(120, 60);
  scene.bodies = {{"disc", Circle{{40, 31}, 3}}, {"other", Circle{{80, 22}, 3}}};
  scene.probes = {{"wake", {60, 30}}};
  const auto history = [&](Scheme scheme) {
    Simulation simulation = start(scene);
    simulation.set_scheme(scheme);
    Monitor monitor(simulation);
    Schedule(monitor).advance(600);
    const auto copy = [](const Series& series) {
      return std::vector(series.all().values.begin(), series.all().values.end());
    };
    return std::tuple{copy(monitor.bodies().at(1)["cd"]), copy(monitor.probes().at(0)["ux"]),
                      simulation.fields().state_hash()};
  };
  const auto plain = history(Scheme::split);
  EXPECT_GT(std::get<0>(plain).size(), 30U);
  EXPECT_EQ(history(Scheme::tiled), plain);
}

TEST_P(Schemes, GiveTheSameBitsInWideStripsOfPlainFluid) {
  for (const Precision precision : {Precision::fp32, Precision::fp64}) {
    for (const Collision collision : {Collision::bgk, Collision::trt, Collision::regularized}) {
      Scene scene = tunnel(1501, 293);
      scene.bodies = {{"disc", Circle{{1400.5, 60}, 9}}};
      scene.run.start = Start::taylor_green;
      scene.lattice = {0.005, collision, collision == Collision::trt ? 0.15 : 0.0, precision};
      EXPECT_EQ(hash_after(start(scene), Scheme::tiled, 16),
                hash_after(start(scene), Scheme::fused, 16));
    }
  }
}

TEST_P(Schemes, CanBeSwitchedAmongEdits) {
  Dice dice(7);
  Scene scene = GetParam() == DeviceKind::cuda ? tunnel(700, 400) : tunnel(150, 70);
  Simulation plain = start(scene);
  Simulation mixed = start(scene);
  plain.set_scheme(Scheme::split);
  for (int round = 0; round < 60; ++round) {
    if (const int kind = dice.below(8); kind < 4) {
      scene.bodies.push_back(dice.body(scene, "body" + std::to_string(round)));
    } else if (kind < 6 && !scene.bodies.empty()) {
      scene.bodies.erase(scene.bodies.begin() + dice.below(static_cast<int>(scene.bodies.size())));
    } else if (kind == 6) {
      dice.edges(scene);
    } else {
      scene.fluid.reynolds = dice.between(1, 50);
      scene.lattice.collision = static_cast<Collision>(round % 3);
    }
    plain.apply(scene);
    mixed.apply(scene);
    const int steps = dice.below(30);
    const int first = dice.below(steps + 1);
    Schedule(plain).advance(steps);
    mixed.set_scheme(static_cast<Scheme>(dice.below(3)));
    Schedule(mixed).advance(first);
    mixed.set_scheme(Scheme::tiled);
    Schedule(mixed).advance(steps - first);
    ASSERT_EQ(mixed.fields().state_hash(), plain.fields().state_hash()) << "round " << round;
  }
  EXPECT_FALSE(plain.divergence());
}

TEST_P(Schemes, HashSeesOneStep) {
  const Scene scene = built_in("cylinder", {"domain.cells=[64,32]"});
  EXPECT_NE(hash_after(start(scene), Scheme::tiled, 16),
            hash_after(start(scene), Scheme::tiled, 17));
}

TEST(TilePlan, CoversEachFluidCellOnceAndKeepsStripsClearOfWalls) {
  constexpr int kDepth = 8;
  Dice dice(11);
  Scene scene = box(431, 377);
  for (int i = 0; i < 8; ++i) {
    scene.bodies.push_back(dice.body(scene, std::to_string(i)));
  }
  Geometry geometry(grid_of(scene), 1);
  geometry.update(scene);
  const TilePlan plan =
      plan_tiles(geometry, kDepth, Part::inside, {48, [](int) { return 320; }, 40},
                 {32, [](int width) { return 512 / width; }});
  const auto each_cell = [](const CellRange& range, const auto& visit) {
    for (int i = 0; i < range.width() * range.height(); ++i) {
      visit(range.x0 + (i % range.width()), range.y0 + (i / range.width()));
    }
  };
  std::vector<int> covered(std::size_t{431} * 377);
  const auto cover = [&](int x, int y) { ++covered[(y * 431) + x]; };
  ASSERT_GT(plan.strips.size(), 20U);
  for (const CellRange& strip : plan.strips) {
    each_cell(strip, cover);
    each_cell(strip.grown(kDepth - 1), [&](int x, int y) {
      ASSERT_TRUE(x > 0 && y > 0 && x < 430 && y < 376 && !geometry.solid(x, y) &&
                  geometry.wall_at(x, y) == nullptr);
    });
  }
  for (const CellRange& tile : plan.general) {
    each_cell(tile, cover);
  }
  each_cell({0, 0, 431, 377}, [&](int x, int y) {
    const int count = covered[(y * 431) + x];
    ASSERT_TRUE(count == 1 || (count == 0 && geometry.solid(x, y))) << x << ", " << y;
  });
}

} // namespace
} // namespace eddyline::test
