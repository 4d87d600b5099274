// The projection at a start and after an edit.
#include "sim/run/profiles.hpp"
#include "tests/support/flows.hpp"

namespace eddyline::test {
namespace {

class PoissonProjection : public OnEachDevice {
protected:
  /// A stream with a new slalom of thin walls in it, which is neither surveyed nor projected yet.
  [[nodiscard]] Simulation painted() const {
    Scene scene = tunnel(200, 120);
    scene.lattice.speed = 0.01;
    Simulation simulation = start(scene);
    for (int i = 0; i < 8; ++i) {
      const double x = 30 + (19.3 * i);
      const double shift = i % 2 == 0 ? 50 : -50;
      scene.bodies.push_back({std::to_string(i), Stroke{{{x, shift}, {x + 6, 120 + shift}}, 0.1}});
    }
    simulation.apply(scene, Simulation::Finish::later);
    return simulation;
  }

  /// The largest difference in density or velocity.
  static double difference(const Simulation& one, const Simulation& other) {
    const std::vector<Moments<double>> ours = all_cells(one);
    const std::vector<Moments<double>> theirs = all_cells(other);
    double largest = 0;
    for (std::size_t i = 0; i < ours.size(); ++i) {
      keep_largest(largest, std::abs(ours[i].density - theirs[i].density));
      keep_largest(largest, std::hypot(ours[i].ux - theirs[i].ux, ours[i].uy - theirs[i].uy));
    }
    return largest;
  }
};
INSTANTIATE_TEST_SUITE_P(On, PoissonProjection, each_device(), device_name);

TEST_P(PoissonProjection, APotentialStartIsTheFlowRoundACylinder) {
  Scene scene = tunnel(400, 400, 1e4);
  scene.bodies = {{"disc", Circle{{200, 200}, 16}}};
  const Simulation simulation = start(scene);
  const double far = flow_at(simulation, {2, 200}).pressure;
  for (const Vec2 offset : {Vec2{0, 20}, {-20, 0}, {17, 17}, {30, -10}}) {
    const double ratio = 16 * 16 / dot(offset, offset);
    const double angle = 2 * std::atan2(offset.y, offset.x);
    const Vec2 exact{1 - (ratio * std::cos(angle)), -ratio * std::sin(angle)};
    const PointFlow flow = flow_at(simulation, Vec2{200, 200} + offset);
    EXPECT_NEAR(flow.ux, exact.x, 0.04);
    EXPECT_NEAR(flow.uy, exact.y, 0.04);
    EXPECT_NEAR(flow.pressure - far, (1 - dot(exact, exact)) / 2, 0.07);
  }
}

TEST_P(PoissonProjection, ProjectionQuietensTheStartAndANewObstacle) {
  const Body disc{"disc", Circle{{80, 52}, 10}};
  for (const bool painted : {false, true}) {
    const auto sound = [&](bool projected) {
      Scene scene = tunnel(240, 100, 50);
      scene.probes = {{"ahead", {20, 80}}};
      scene.poisson.projection = projected;
      scene.run.start = projected ? Start::potential : Start::uniform;
      scene.bodies.assign(painted ? 0 : 1, disc);
      Simulation simulation = start(scene);
      scene.bodies = {disc};
      simulation.apply(scene);
      Monitor monitor(simulation);
      Schedule(monitor).advance(1500);
      const Statistics pressure = monitor.probes()[0]["p"].all().statistics();
      return pressure.max - pressure.min;
    };
    EXPECT_LT(sound(true), sound(false) / 4) << painted;
  }
}

TEST_P(PoissonProjection, InSlicesItTakesTheSameWayAsAtOnce) {
  Simulation whole = painted();
  Simulation sliced = painted();
  ASSERT_TRUE(whole.finish_edits());
  EXPECT_GT(difference(whole, sliced), 1e-2);
  int slices = 1;
  for (; !sliced.finish_edits(0); ++slices) {
    ASSERT_TRUE(sliced.has_unfinished_edits());
    ASSERT_LT(slices, 100);
  }
  EXPECT_GT(slices, 10); // One for each iteration.
  EXPECT_FALSE(sliced.has_unfinished_edits());
  EXPECT_LT(difference(whole, sliced), 1e-6);
  EXPECT_EQ(sliced.fields().poisson().bytes(), 0);
}

TEST_P(PoissonProjection, ItStartsAgainAfterAStepAnEditOrAnotherSolve) {
  const std::array<std::function<void(Simulation&)>, 3> interruptions{
      [](Simulation& simulation) { Schedule(simulation).advance(1); },
      [](Simulation& simulation) {
        Scene scene = simulation.scene();
        scene.bodies.pop_back();
        simulation.apply(scene, Simulation::Finish::later);
      },
      [](Simulation& simulation) { simulation.fields().update_poisson(); }};
  for (std::size_t i = 0; i < interruptions.size(); ++i) {
    const auto flow_after = [&](int slices) {
      Simulation simulation = painted();
      Scene scene = simulation.scene();
      scene.poisson.pressure = true;
      simulation.apply(scene, Simulation::Finish::later);
      for (int slice = 0; slice < slices; ++slice) {
        EXPECT_FALSE(simulation.finish_edits(0));
      }
      interruptions[i](simulation);
      EXPECT_TRUE(simulation.finish_edits());
      return simulation.fields().state_hash();
    };
    // The first slice only sets the solver up. The third ends within the first solve.
    EXPECT_EQ(flow_after(3), flow_after(1)) << i;
  }
}

TEST_P(PoissonProjection, GroundworkGivesTheSameBitsAndIsDroppedAfterAnEdit) {
  for (const bool edited : {false, true}) {
    Simulation plain = painted();
    Simulation helped = painted();
    Groundwork work = helped.groundwork().value();
    if (edited) {
      Scene scene = plain.scene();
      scene.bodies.pop_back();
      plain.apply(scene, Simulation::Finish::later);
      helped.apply(scene, Simulation::Finish::later);
    }
    work.run();
    helped.take(std::move(work));
    EXPECT_EQ(helped.groundwork().has_value(), edited);
    EXPECT_TRUE(plain.finish_edits());
    EXPECT_TRUE(helped.finish_edits());
    EXPECT_EQ(helped.fields().state_hash(), plain.fields().state_hash());
    EXPECT_EQ(helped.progress().passage.gap, plain.progress().passage.gap);
    EXPECT_FALSE(helped.groundwork());
  }
}

} // namespace
} // namespace eddyline::test
