// An edit either happens or changes nothing, whichever of its allocations fails.
#include "sim/device/cpu/device.hpp"
#include "sim/scene/resolution.hpp"
#include "tests/support/flows.hpp"

#include <cstdlib>
#include <utility>

namespace {

/// When this counts down to zero, the allocation fails. It does not count if it is negative.
thread_local long allocations_left = -1;

void count_allocation() {
  const bool fails = allocations_left == 0;
  allocations_left = std::max(allocations_left - 1, -1L);
  if (fails) {
    throw std::bad_alloc();
  }
}

} // namespace

void* operator new(std::size_t bytes) {
  count_allocation();
  void* data = std::malloc(std::max<std::size_t>(bytes, 1));
  return data != nullptr ? data : throw std::bad_alloc();
}
void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  return std::malloc(std::max<std::size_t>(bytes, 1));
}
void operator delete(void* data) noexcept { std::free(data); }
void operator delete(void* data, std::size_t /*bytes*/) noexcept { std::free(data); }

namespace eddyline::test {
namespace {

/// Its allocations count down with those of the host.
class FailingCpu final : public CpuDevice {
public:
  FailingCpu() : CpuDevice(Communicator::alone(), 1) {}
  [[nodiscard]] std::size_t free_bytes() const override { return std::size_t{1} << 30; }
  [[nodiscard]] void* allocate(std::size_t bytes) const override {
    count_allocation();
    return CpuDevice::allocate(bytes);
  }
};

/// On a GPU, only the host's allocations fail. The code that allocates is the same on both devices.
class Edits : public OnEachDevice {
protected:
  [[nodiscard]] Simulation counting(const Scene& scene) const {
    return {scene, GetParam() == DeviceKind::cpu ? std::make_shared<FailingCpu>() : device()};
  }

  [[nodiscard]] static Scene drawing() {
    Scene scene = tunnel(40, 24);
    scene.bodies = {{"disc", Circle{{12, 11}, 3}, 0.05}};
    scene.view.tracers = TracerRelease::inlet;
    scene.view.tracer_count = 50;
    return scene;
  }

  /// What a user could tell a simulation by.
  static std::string state_of(const Simulation& simulation) {
    std::string state = simulation.fields().state_hash() + format_scene(simulation.scene()) +
                        std::to_string(simulation.time()) + "/" +
                        std::to_string(simulation.status().revision) + "/" +
                        std::to_string(simulation.geometry().solid_cells());
    for (const auto array : simulation.fields().markers().arrays()) {
      std::string bytes(array.size(), ' ');
      simulation.device().copy(bytes.data(), array.data(), array.size());
      state += bytes;
    }
    return state;
  }

  /// Fails the first allocation of an edit, then the second, and so on until the edit succeeds.
  /// The flow steps on in between, beside a twin that is not edited.
  void fail_each_allocation(const Scene& next, Simulation::Finish finish,
                            const Scene& first = drawing()) const {
    Simulation edited = counting(first);
    Simulation twin = counting(first);
    long failed = 0;
    for (;; ++failed) {
      Scene copy = next;
      try {
        allocations_left = failed;
        edited.apply(std::move(copy), finish);
        allocations_left = -1;
        break;
      } catch (const std::exception&) {
        ASSERT_EQ(allocations_left, -1) << "it failed for another reason";
      }
      Schedule(edited).advance(failed % 16 == 0 ? 8 : 0);
      Schedule(twin).advance(failed % 16 == 0 ? 8 : 0);
      ASSERT_TRUE(state_of(edited) == state_of(twin)) << "after allocation " << failed;
    }
    EXPECT_GT(failed, 5);
    EXPECT_EQ(edited.scene().bodies, next.bodies);
    Schedule(edited).advance(64);
    EXPECT_FALSE(edited.divergence());
    if (finish == Simulation::Finish::later && edited.steps() > 64) {
      twin.apply(next, finish);
      Schedule(twin).advance(64);
      EXPECT_TRUE(state_of(edited) == state_of(twin));
    }
  }
};
INSTANTIATE_TEST_SUITE_P(On, Edits, each_device(), device_name);

TEST_P(Edits, OfBodiesEdgesAndMarkersAtOnceAreAllOrNothing) {
  Scene next = drawing();
  next.bodies.push_back({"bed", Rectangle{{26, 12}, {20, 30}}, 0, false, 0.1});
  next.bodies[0].spin = -0.1;
  next.edges[kLeft].speed = 3; // It shortens the time step.
  next.edges[kTop].type = next.edges[kBottom].type = EdgeType::periodic;
  next.view.tracer_count = 70;
  next.view.smoke = SmokeRelease::painted;
  next.smoke = {{"puff", {{5, 5}}, 1, 0.3, true}};
  fail_each_allocation(next, Simulation::Finish::later);
  fail_each_allocation(next, Simulation::Finish::now);
}

TEST_P(Edits, OfTheLevelsAreAllOrNothing) {
  Scene first = drawing();
  first.refinements = {{"box", {12, 0}, {20, 4}, 1}};
  Scene next = first;
  next.refinements = {{"box", {16, 0}, {24, 4}, 2}};
  next.bodies[0].shape = Circle{{14, 10}, 3};
  fail_each_allocation(next, Simulation::Finish::later, first);
}

TEST_P(Edits, OfTheGridAreAllOrNothing) {
  Scene next = drawing();
  set_columns(next, 20);
  fail_each_allocation(next, Simulation::Finish::now);
}

TEST_P(Edits, StandIfOnlyTheirProjectionFails) {
  Scene next = drawing();
  next.bodies[0].shape = Circle{{14, 12}, 4};
  for (long failed = 0;; failed += 1 + (failed / 20)) {
    Simulation simulation = counting(drawing());
    simulation.apply(next, Simulation::Finish::later);
    allocations_left = failed;
    message_of<std::bad_alloc>([&] { simulation.finish_edits(); });
    if (std::exchange(allocations_left, -1) >= 0) {
      break;
    }
    Schedule(simulation).advance(128);
    ASSERT_FALSE(simulation.divergence()) << failed;
    ASSERT_EQ(simulation.scene().bodies, next.bodies);
  }
}

} // namespace
} // namespace eddyline::test
