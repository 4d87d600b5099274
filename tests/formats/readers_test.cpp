// The field files, as the programs that they are meant for read them.
#include "sim/formats/export/exports.hpp"
#include "sim/run/profiles.hpp"
#include "tests/support/program.hpp"

#include <nlohmann/json.hpp>

#include <cstdlib>

namespace eddyline::test {
namespace {

class Readers : public testing::Test {
protected:
  void SetUp() override {
    const char* variable = secure_getenv("EDDYLINE_TEST_PYTHON");
    python = variable != nullptr ? variable : "";
    if (const std::string why = lacks(!python.empty() && exists(script),
                                      "a Python with VTK and NumPy, in EDDYLINE_TEST_PYTHON");
        !why.empty()) {
      GTEST_SKIP() << why;
    }
  }

  std::string python;
  std::filesystem::path script = source_folder() / "scripts/read_fields.py";
};

TEST_F(Readers, VtkFindsEveryLevelWhereItIs) {
  const Scene scene = built_in("cylinder", {"domain.cells=[176,88]", "body.cylinder.refine=1"});
  Simulation simulation(scene, open_cpu());
  Monitor monitor(simulation);
  Schedule(monitor).advance(48);
  const Folder folder;
  const std::filesystem::path file = folder / "a <&\"> b.vtm";
  save_vtm(monitor, file);
  const Outcome outcome = run({python, script, file});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const nlohmann::json blocks = outcome.json().at("vtm");
  Layout layout = simulation.levels().layout();
  std::ranges::sort(layout, {}, &LevelLayout::depth);
  ASSERT_EQ(blocks.size(), layout.size());
  for (std::size_t i = 0; i < layout.size(); ++i) {
    const auto [low, high] = layout[i].box(scene);
    const nlohmann::json& bounds = blocks[i]["bounds"];
    EXPECT_NEAR(length(Vec2{bounds[0], bounds[2]} - low) +
                    length(Vec2{bounds[1], bounds[3]} - high),
                0, 1e-9);
    EXPECT_NEAR(blocks[i]["velocity"][0], 1, 0.1);
    EXPECT_NEAR(blocks[i]["mean_speed"], 1, 0.3);
  }
  EXPECT_NEAR(blocks.back()["solid"], std::numbers::pi * 8 * 8, 8);
}

TEST_F(Readers, VtkAndNumpyFindTheFlowWhereItIs) {
  constexpr int kColumns = 37;
  constexpr int kRows = 19;
  const Scene scene = parse_scene(R"(domain = { size = [0.74, 0.38], cells = [37, 19] }
fluid = { reynolds = 10, density = 3 }
edges.left = { type = "inlet", speed = 2, profile = "parabolic" }
run.average_fields = true
poisson = { pressure = true, stream_function = true }
body = [{ shape = "rectangle", center = [0.2, 0.12], size = [0.08, 0.08] }]
)",
                                  "scene");
  Simulation simulation(scene, open_cpu());
  Monitor monitor(simulation);
  Schedule(monitor).advance(400);
  monitor.sample_now();
  const Folder folder;
  save_vti(monitor, folder / "a.vti");
  save_npz(monitor, folder / "a.npz");
  const Outcome outcome = run({python, script, folder / "a.vti", folder / "a.npz"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.err, "");
  const nlohmann::json read = outcome.json();
  const nlohmann::json& vti = read.at("vti");
  const nlohmann::json& npz = read.at("npz");
  EXPECT_EQ(vti.at("time"), simulation.time());
  EXPECT_EQ(npz.at("time"), simulation.time());
  ASSERT_EQ(vti.at("centers").size(), std::size_t{kColumns} * kRows);
  ASSERT_EQ(vti.at("arrays").size(), 11U);
  ASSERT_EQ(npz.size(), 14U);

  for (int cell = 0; cell < kColumns * kRows; ++cell) {
    const int column = cell % kColumns;
    const int row = cell / kColumns;
    const auto numpy = [&](const std::string& name) { return npz.at(name).at(row).at(column); };
    const Vec2 at{npz.at("x").at(column), npz.at("y").at(row)};
    ASSERT_NEAR(length(at - (Vec2{column + 0.5, row + 0.5} * 0.02)), 0, 1e-12);
    ASSERT_NEAR(length(at - Vec2{vti["centers"][cell][0], vti["centers"][cell][1]}), 0, 1e-12);
    const bool solid = std::max(std::abs(at.x - 0.2), std::abs(at.y - 0.12)) < 0.04;
    ASSERT_EQ(numpy("solid"), solid);
    for (const auto& [name, values] : vti.at("arrays").items()) {
      nlohmann::json same = name == "solid" ? nlohmann::json(solid ? 1 : 0) : numpy(name);
      if (same.is_array()) {
        same.push_back(0); // VTK's vectors have a z.
      }
      ASSERT_EQ(values.at(cell), same) << name;
    }
    // Away from the walls and edges, a probe at a cell's centre reads that cell alone.
    if (column > 14 && column < kColumns - 2 && row > 1 && row < kRows - 2) {
      const PointFlow flow = flow_at(simulation, at);
      ASSERT_NEAR(numpy("velocity")[0], flow.ux, 1e-5);
      ASSERT_NEAR(numpy("velocity")[1], flow.uy, 1e-5);
      ASSERT_NEAR(numpy("pressure"), flow.pressure, 1e-4);
    }
  }
}

} // namespace
} // namespace eddyline::test
