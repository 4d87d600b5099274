// Going back to an earlier moment of a flow.
#include "app/window/timeline.hpp"
#include "tests/support/flows.hpp"

namespace eddyline::test {
namespace {

class Moments : public OnEachDevice {
protected:
  static Scene scene() {
    return built_in("cylinder", {"domain.cells=[128,64]", "view.smoke=inlet", "view.tracers=inlet",
                                 "view.smoke_detail=2"});
  }
  static std::string state_of(const Simulation& simulation) {
    std::string state = simulation.fields().state_hash();
    for (const std::span<const std::byte> array : simulation.fields().markers().arrays()) {
      std::string bytes(array.size(), ' ');
      simulation.device().copy(bytes.data(), array.data(), array.size());
      state += " " + std::to_string(std::hash<std::string>{}(bytes));
    }
    return state;
  }
};

INSTANTIATE_TEST_SUITE_P(On, Moments, each_device(), device_name);

TEST_P(Moments, TheFlowGoesOnFromOneAsItDidTheFirstTime) {
  Simulation simulation = start(scene());
  Schedule(simulation).advance(301);
  Moment moment;
  simulation.capture(moment, true);
  EXPECT_EQ(moment.bytes(), simulation.moment_bytes());
  Schedule(simulation).advance(300);
  const std::string first = state_of(simulation);

  Scene other = simulation.scene();
  other.bodies.push_back({"post", Circle{{1.2, 0.5}, 0.1}});
  other.bodies.back().refine = 1;
  other.lattice.collision = Collision::trt;
  other.view = {};
  simulation.apply(other);
  Schedule(simulation).advance(50);
  simulation.return_to(moment);
  EXPECT_EQ(simulation.scene().bodies.size(), 1U);
  Schedule(simulation).advance(300);
  EXPECT_EQ(state_of(simulation), first);
}

TEST_P(Moments, AJumpBringsBackTheSceneAndIsOneUndoStep) {
  Runner runner(start(scene()));
  const Runner::Access state = runner.access(); // So only this test steps the flow.
  Simulation& simulation = state->simulation;
  Session session({scene(), "scene", {}}, [&](const Scene& next) { simulation.apply(next); });
  Timeline timeline(runner, session);
  const auto run_to_a_moment = [&] {
    Schedule(simulation).advance(40);
    for (const std::size_t count = timeline.times(simulation).size();
         count == timeline.times(simulation).size();) {
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
      timeline.follow(simulation);
      Schedule(simulation).advance(1);
    }
  };
  run_to_a_moment();
  run_to_a_moment();
  session.edit([](Scene& next) { next.bodies.push_back({"post", Circle{{1.2, 0.5}, 0.1}}); });
  session.end_gesture();
  run_to_a_moment();
  const std::vector<double> times = timeline.times(simulation);
  ASSERT_EQ(times.size(), 4U);
  const std::string present = state_of(simulation);

  timeline.go_to(times[0]);
  timeline.go_to(times[1]);
  session.end_gesture();
  EXPECT_EQ(simulation.time(), times[1]);
  EXPECT_EQ(session.scene().bodies.size(), 1U);
  EXPECT_EQ(timeline.times(simulation), times);
  session.undo();
  EXPECT_EQ(state_of(simulation), present);
  EXPECT_EQ(session.scene().bodies.size(), 2U);

  session.redo();
  EXPECT_EQ(simulation.time(), times[1]);
  Schedule(simulation).advance(1);
  timeline.follow(simulation);
  EXPECT_EQ(timeline.times(simulation).size(), 3U);
  session.undo();
  EXPECT_EQ(state_of(simulation), present);
}

} // namespace
} // namespace eddyline::test
