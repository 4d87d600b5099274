// Scenes and checkpoints that earlier releases saved must open whole, and go on.
#include "sim/core/error.hpp"
#include "sim/formats/checkpoint/checkpoint.hpp"
#include "sim/formats/export/exports.hpp"
#include "sim/run/profiles.hpp"
#include "tests/support/program.hpp"

#include <cstring>

namespace eddyline::test {
namespace {

std::filesystem::path fixture(const std::string& name) {
  return source_folder() / "tests/fixtures" / name;
}

class Released : public OnEachDevice {
protected:
  void SetUp() override {
    OnEachDevice::SetUp();
    if (const std::string why = lacks(exists(fixture("")), "the source tree"); !why.empty()) {
      GTEST_SKIP() << why;
    }
  }
};
INSTANTIATE_TEST_SUITE_P(On, Released, each_device(), device_name);

struct Opened {
  Opened(const std::string& name, const std::shared_ptr<Device>& device)
      : checkpoint(fixture(name)), simulation(checkpoint.scene(), device), monitor(simulation) {
    checkpoint.restore(simulation, monitor, checkpoint.scene());
  }
  Checkpoint checkpoint;
  Simulation simulation;
  Monitor monitor;
};

TEST_P(Released, EveryFixtureOpensAndSteps) {
  int files = 0;
  for (const auto& entry : std::filesystem::directory_iterator(fixture(""))) {
    SCOPED_TRACE(entry.path().filename());
    const auto step = [](Simulation& simulation, Monitor& monitor) {
      const double before = simulation.time();
      Schedule(monitor).advance(512);
      monitor.sample_now();
      EXPECT_FALSE(simulation.divergence());
      EXPECT_GT(simulation.time(), before);
      EXPECT_GT(monitor.total("kinetic_energy").last(), 0);
    };
    if (is_checkpoint(entry.path())) {
      Opened opened(entry.path().filename(), device());
      step(opened.simulation, opened.monitor);
    } else {
      Simulation simulation = start(load_scene(entry.path()).scene);
      Monitor monitor(simulation);
      step(simulation, monitor);
    }
    ++files;
  }
  EXPECT_GE(files, 7);
}

void expect_saved_populations(const std::string& name, const std::shared_ptr<Device>& device) {
  const Opened opened(name, device);
  const Grid& grid = opened.simulation.geometry().grid();
  const std::string file = contents(fixture(name));
  std::uint64_t header_bytes = 0;
  std::memcpy(&header_bytes, &file[16], sizeof(header_bytes));
  std::vector<float> saved(grid.cells() * kDirections);
  std::memcpy(saved.data(), &file[24 + header_bytes], std::span(saved).size_bytes());

  ASSERT_EQ(opened.simulation.fields().cell_values(), std::vector{5});
  std::vector<float> held;
  opened.simulation.fields().save(StateArray::cells, [&](std::span<const std::byte> band) {
    held.resize(held.size() + (band.size() / sizeof(float)));
    std::memcpy(std::span(held).last(band.size() / sizeof(float)).data(), band.data(), band.size());
  });
  const Vec2 force = opened.simulation.levels()[0].block->state().half_force * 2;
  const StoredCells<float> cells{
      {held.data(), grid.nx, 5, {0, grid.ny, grid.ny}},
      make_relaxation<float>(Collision::regularized, 1, {}, force.x, force.y)};
  const CellArray<float> populations{saved.data(), grid.nx, kDirections, cells.rows};
  for (int i = 0; i < grid.cells(); ++i) {
    const int x = i % grid.nx;
    const int y = i / grid.nx;
    for (int q = 0; q < kDirections && !opened.simulation.geometry().solid(x, y); ++q) {
      ASSERT_NEAR(cells.leaving(x, y)[q], populations.at(q, x, y), 1e-8)
          << name << ": " << x << ", " << y;
    }
  }
}

TEST_P(Released, NinePopulationsOpenAsTheFiveMomentsThatSendThem) {
  expect_saved_populations("version-2.ckpt", device());
  expect_saved_populations("version-2-everything.ckpt", device());
}

// The figures in these two tests are those that the release which saved the files gave.
TEST_P(Released, ACheckpointWithEveryFeatureOnGoesOnAsItDid) {
  Opened opened("version-2-everything.ckpt", device());

  EXPECT_EQ(opened.simulation.fields().markers().state().tracer_count, 64);
  Schedule(opened.monitor).advance(200);
  opened.monitor.sample_now();
  EXPECT_NEAR(opened.monitor.bodies().at(0)["cd"].last(), 5.244, 0.05);
  EXPECT_NEAR(opened.monitor.bodies().at(1)["cl"].last(), 4.198, 0.05);
  EXPECT_NEAR(opened.monitor.probes().at(0)["ux"].last(), 0.8116, 0.01);
  EXPECT_NEAR(opened.monitor.record().fields_from, 0, 1e-9); // They have not started again.
}

TEST_P(Released, ACheckpointWithGravityAndARaisedPressureGoesOnWithoutAJolt) {
  Opened opened("version-2-gravity.ckpt", device());
  const auto probe = [](const Simulation& simulation) { return flow_at(simulation, {0.5, 1.5}); };
  const PointFlow saved = probe(opened.simulation);
  EXPECT_NEAR(saved.uy, 0.512079, 1e-5);
  EXPECT_NEAR(saved.pressure, 36.04914, 1e-3);
  // Left in the cells, the still pressure would change the speed by 0.2 m/s in these steps.
  Schedule(opened.monitor).advance(8);
  EXPECT_NEAR(probe(opened.simulation).uy, saved.uy, 1e-5);

  // The release let gravity disturb the flow at the post. That error now leaves, and nothing more.
  Simulation fresh = start(opened.simulation.scene());
  Schedule(fresh).advance_to(30);
  const double right = probe(fresh).uy;
  EXPECT_NEAR(right, saved.uy, 0.005);
  for (int i = 0; i < 400; ++i) {
    Schedule(opened.monitor).advance(8);
    const PointFlow flow = probe(opened.simulation);
    ASSERT_LT(std::abs(flow.uy - right), right - saved.uy) << i;
    ASSERT_NEAR(flow.pressure, saved.pressure, 0.02) << i;
  }
  EXPECT_NEAR(probe(opened.simulation).uy, right, 1e-4);
  std::vector<float> row;
  for (const FieldArray& array : field_arrays(opened.monitor)) {
    if (array.name == "pressure" || array.name == "mean_pressure") {
      array.read(30, row);
    }
  }
  EXPECT_NEAR(row.at(10), row.at(30), 0.01);
}

TEST(Checkpoint, AHeaderThatIsNestedTooDeeplyIsRefusedWithTheLimit) {
  const Folder folder;
  // An array, a map with a text key, a text of unknown length and a tag, each inside itself.
  for (const std::string level : {"\x81", "\xa1\x61k", "\x7f", "\xc6"}) {
    std::string header;
    for (int i = 0; i < 200000; ++i) {
      header += level;
    }
    const std::array<std::uint64_t, 2> numbers{2, header.size()};
    folder.write("deep.ckpt", "EDDYCKPT" +
                                  std::string(reinterpret_cast<const char*>(numbers.data()), 16) +
                                  header);
    const Outcome outcome = eddyline({"run", "--resume", "deep.ckpt"}, folder.path());
    EXPECT_EQ(outcome.status, 2);
    EXPECT_TRUE(has(outcome.err, "limit of 16 nested levels"));
  }
}

} // namespace
} // namespace eddyline::test
