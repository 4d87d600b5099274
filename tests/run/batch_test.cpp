// A flow in a batch against the same flow alone.
#include "sim/run/batch.hpp"
#include "tests/support/flows.hpp"

namespace eddyline::test {
namespace {

using Lanes = OnEachDevice;
INSTANTIATE_TEST_SUITE_P(On, Lanes, each_device(), device_name);

/// The state after some steps, and every sample of the bodies' drag on the way.
std::pair<std::string, std::vector<double>> outcome_of(Simulation simulation, int steps) {
  Monitor monitor(simulation);
  Schedule(monitor).advance(steps);
  EXPECT_FALSE(simulation.divergence());
  std::vector<double> drags;
  for (const LoadHistory& body : monitor.bodies()) {
    std::ranges::copy(body["cd"].all().values, std::back_inserter(drags));
  }
  return {simulation.fields().state_hash(), drags};
}

/// On a GPU, a lane's kernels go as graphs, in which some run side by side.
TEST_P(Lanes, GiveEveryKindOfFlowTheBitsAndTheSamplesThatItHasAlone) {
  const bool on_gpu = GetParam() == DeviceKind::cuda;
  std::vector names{"schaefer-turek-3", "heat-sink", "paddle"};
  if (on_gpu) {
    names.insert(names.end(), {"cylinder", "word", "porous-bed", "spring-cylinder",
                               "settling-discs", "dam-break", "drops"});
  }
  const int steps = on_gpu ? 4099 : 131;
  const std::shared_ptr<Device> whole = on_gpu ? gpu() : open_cpu();
  const auto lanes = static_cast<int>(names.size());
  std::vector<std::pair<std::string, std::vector<double>>> in_batch(lanes);
  in_lanes(*whole, lanes, lanes, [&](std::size_t i) {
    in_batch[i] = outcome_of({built_in(names[i]), whole->sibling(lanes)}, steps);
  });
  for (int i = 0; i < lanes; ++i) {
    EXPECT_TRUE(in_batch[i] == outcome_of({built_in(names[i]), whole}, steps)) << names[i];
  }
}

} // namespace
} // namespace eddyline::test
