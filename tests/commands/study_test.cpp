// Series, exports, sweeps and grid studies, through the real program.
#include "app/cli/study/grid_study.hpp"
#include "app/cli/study/sweep.hpp"
#include "app/panels/state/study.hpp"
#include "sim/formats/export/exports.hpp"
#include "tests/support/program.hpp"
#include "tests/support/saved.hpp"

#include <csignal>
#include <cstring>
#include <regex>

namespace eddyline::test {
namespace {

class Studies : public testing::Test {
protected:
  void SetUp() override {
    folder.write("a.toml", R"(domain = { size = [3, 1], cells = [72, 24] }
fluid.reynolds = 10
edges.left = { type = "inlet", speed = 1.0, profile = "parabolic" }
[[body]]
name = '=a,"b"<c>'
shape = "circle"
center = [1, 0.45]
radius = 0.2
[[line]]
name = "+across"
from = [2, 0]
to = [2, 1]
samples = 3
)");
  }
  [[nodiscard]] Outcome go(const std::string& command, const Words& options) const {
    Words words{command, "a.toml"};
    words.insert(words.end(), options.begin(), options.end());
    return eddyline(words, folder.path());
  }

  Folder folder;
};

TEST_F(Studies, EachFileOfASeriesHoldsItsOwnStepAndAResumedOneGoesOn) {
  const Words saves{"--save=f&g.vti", "--save=f.npz", "--save=f.ckpt"};
  const auto with = [&](Words words) {
    words.insert(words.end(), saves.begin(), saves.end());
    return go("run", words).status;
  };
  ASSERT_EQ(with({"--steps=100", "--every-steps=50"}), 0);
  ASSERT_EQ(with({"--steps=101", "--every-steps=1", "--resume=f.ckpt"}), 0);
  for (const auto& [step, number] :
       {std::pair<std::string, std::string>{"100", "002"}, {"101", "101"}}) {
    ASSERT_EQ(go("run", {"--steps", step, "--save=alone.vti", "--save=alone.npz"}).status, 0);
    EXPECT_TRUE(contents(folder / "alone.vti") == contents(folder / ("f&g-00" + number + ".vti")));
    EXPECT_TRUE(contents(folder / "alone.npz") == contents(folder / ("f-00" + number + ".npz")));
  }
  EXPECT_FALSE(contents(folder / "f-00002.npz") == contents(folder / "f-00101.npz"));
  const std::string list = contents(folder / "f&g.pvd");
  EXPECT_TRUE(has(list, R"(<DataSet timestep="0" file="f&amp;g-00000.vti"/>)"));
  EXPECT_TRUE(has(list, "f&amp;g-00101.vti"));
  EXPECT_EQ(std::ranges::count(list, '&'), 4);
}

TEST_F(Studies, ExportsAgreeWithTheJsonAndNamesStayText) {
  const nlohmann::json json =
      go("run", {"--steps=300", "--json", "--surface", "--save=a.npz", "--save=a.lines.csv",
                 "--save=a.surface.csv", "--set=line.+across.from=[2.0208333333333335,0.1875]"})
          .json();
  const std::string npz = contents(folder / "a.npz");
  EXPECT_TRUE(has(npz, "{'descr': '<f4', 'fortran_order': False, 'shape': (24, 72, 2)}"));
  const double ux = json["lines"]["+across"]["ux"][0];
  EXPECT_NEAR(npz_array(npz, "velocity", 2L * 24 * 72)[2L * ((4 * 72) + 48)], ux, 1e-6);
  EXPECT_TRUE(has(
      contents(folder / "a.lines.csv"),
      fmt::format("line,distance,x,y,ux,uy,p\nline.+across,0,2.0208333333333335,0.1875,{},", ux)));
  const std::string surface = contents(folder / "a.surface.csv");
  EXPECT_TRUE(has(surface, "body,distance,x,y,p,cp,shear,cf\n\"body.=a,\"\"b\"\"<c>\",0,"));
  // The rows of the walls follow those of the body.
  EXPECT_EQ(std::stod(surface.substr(surface.rfind(',', surface.find("\nwall.")) + 1)),
            json["bodies"].front()["surface"]["cf"].back());
  EXPECT_EQ(csv_text("=1+1"), "'=1+1");
}

TEST_F(Studies, AKilledRunLeavesACheckpointThatResumesExactly) {
  {
    const Process endless({program(), "run", "a.toml", "--set=run.until=1e9",
                           "--checkpoint-every=0.3", "--save=a.ckpt"},
                          folder.path());
    ASSERT_TRUE(eventually([&] { return exists(folder / "a.ckpt"); }));
  }
  const int saved =
      eddyline({"run", "a.ckpt", "--steps=0", "--json"}, folder.path()).json()["steps"];
  const std::string steps = "--steps=" + std::to_string(saved + 200);
  EXPECT_GT(saved, 0);
  EXPECT_EQ(
      eddyline({"run", "--resume=a.ckpt", steps, "--json"}, folder.path()).json()["state_hash"],
      go("run", {steps, "--json"}).json()["state_hash"]);
}

TEST_F(Studies, EveryVideoHasEveryFrameAndItsLabels) {
  if (const std::string why = lacks_opengl() + lacks_ffmpeg(); !why.empty()) {
    GTEST_SKIP() << why;
  }
  const Words common{"--set=run.until=1", "--set=view.pace=1", "--fps=10", "--size=641x361"};
  Words words = common;
  words.insert(words.end(), {"--save=a.webm", "--save=a.gif", "--save=a.png", "--color-bar",
                             "--clock", "--caption=50% 'off': $HOME \xFF"});
  ASSERT_EQ(go("run", words).status, 0);
  const Image still = decode(folder / "a.png").at(0);
  for (const char* name : {"a.webm", "a.gif"}) {
    const std::vector<Image> frames = decode(folder / name);
    ASSERT_EQ(frames.size(), 11U) << name;
    EXPECT_TRUE(is_body_color(pixel(frames.back(), 213, 191))) << name;
    EXPECT_NEAR(pixel(frames.back(), 130, 337)[0], pixel(still, 130, 337)[0], 40) << name;
  }
  const auto inked = [&](int x0, int y0) {
    int count = 0;
    for (int i = 0; i < 100 * 30; ++i) {
      count += pixel(still, x0 + (i % 100), y0 + (i / 100))[0] > 120 ? 1 : 0;
    }
    return count > 30;
  };
  EXPECT_TRUE(inked(0, 0) && inked(0, 330) && inked(540, 330));
  EXPECT_FALSE(inked(540, 0));
}

TEST_F(Studies, ASweepSettlesEachCaseAndOutlivesOneThatFails) {
  const Outcome outcome = go("sweep", {"--vary=fluid.reynolds=5,-1,10", "--json"});
  EXPECT_EQ(outcome.status, 1);
  const nlohmann::json cases = outcome.json()["cases"];
  ASSERT_EQ(cases.size(), 3U);
  EXPECT_TRUE(
      has(cases[1]["error"].get<std::string>(), "fluid.reynolds must be greater than zero"));
  EXPECT_EQ(cases[2]["status"], "converged");
  const double drag = cases[2]["bodies"].front()["cd"]["mean"];
  EXPECT_NEAR(drag / go("run", {"--json"}).json()["bodies"].front()["cd"]["mean"].get<double>(), 1,
              0.003);
  const std::string table = contents(folder / "a-sweep.csv");
  EXPECT_TRUE(has(table, R"(fluid.reynolds,status,time,"body.=a,""b""<c>.cd",)"));
  EXPECT_TRUE(has(table, "\n-1,failed,"));
  EXPECT_TRUE(has(table, fmt::format(",{},", drag)));
  EXPECT_TRUE(contents(folder / "a-sweep.png").starts_with("\x89PNG"));

  const nlohmann::json range =
      go("sweep", {"--vary=fluid.reynolds=0.3:0.1:-0.1", "--steps=0", "--json"}).json();
  ASSERT_EQ(range["cases"].size(), 3U);
  EXPECT_EQ(range["cases"][2]["value"], 0.1);
  for (const char* bad : {"fluid.reynolds", "fluid.reynold=1,2", "fluid.reynolds=1:2:0",
                          "fluid.reynolds=2:1:1", "fluid.reynolds=1:1e9:1"}) {
    EXPECT_EQ(go("sweep", {"--vary", bad}).status, 2) << bad;
  }
  EXPECT_EQ(go("sweep", {"--vary=fluid.reynolds=1", "--save=nowhere/a.csv"}).status, 2);
}

TEST_F(Studies, CasesSideBySideGiveTheTableOfOneAtATime) {
  const auto table_with = [&](const std::string& threads) {
    const Outcome outcome =
        run({"OMP_NUM_THREADS=" + threads, program(), "sweep", "a.toml", "--vary",
             "fluid.reynolds=20,2,10,-1,5", "--save", threads + ".csv"},
            folder.path());
    EXPECT_EQ(outcome.status, 1) << outcome.err;
    return contents(folder / (threads + ".csv"));
  };
  EXPECT_EQ(table_with("3"), table_with("1"));
}

TEST_F(Studies, FollowASecondFluidAndABodysMotion) {
  const Words bubble{"rising-bubble", "--set", "domain.cells=[24,48]", "--set", "run.until=0.3"};
  const auto of_bubble = [&](Words words) {
    words.insert(words.begin() + 1, bubble.begin(), bubble.end());
    return eddyline(words, folder.path());
  };
  EXPECT_TRUE(
      has(of_bubble({"sweep", "--vary", "second_fluid.density=100,200", "--plot", "perimeter"}).out,
          "second_fluid"));
  EXPECT_TRUE(has(contents(folder / "rising-bubble-sweep.csv"), ",second_fluid.perimeter,"));
  EXPECT_NEAR(of_bubble({"run", "--grid-study", "--json"})
                  .json()["grid_study"]["second_fluid"]["area"]["extrapolated"]
                  .get<double>(),
              0.196, 0.005);

  const Outcome swung = go(
      "sweep",
      {"--set",
       "body=[{name='b',shape='circle',center=[1,0.5],radius=0.2,move.y='0.1 * sin(2 * pi * t)'}]",
       "--set", "body.b.move.angle='25 * sin(2 * pi * t)'", "--vary", "fluid.reynolds=10", "--set",
       "run.until=8"});
  EXPECT_TRUE(has(swung.out, "amplitude, m")) << swung.out;
  EXPECT_TRUE(std::regex_search(swung.out, std::regex(R"(swing, °[^]* (25|24\.9\d*|25\.0\d*) )")))
      << swung.out;
  EXPECT_TRUE(has(contents(folder / "a-sweep.csv"), ",body.b.y.amplitude,"));
}

TEST_F(Studies, AnInterruptedSweepGoesOnWhereItStopped) {
  const Words words{program(), "sweep", "a.toml", "--vary=domain.cells=[36,12],[240,80]", "--json"};
  Process first(words, folder.path());
  ASSERT_TRUE(eventually([&] { return has(first.err(), "[36,12]: settled"); }));
  first.signal(SIGINT);
  const nlohmann::json stopped = first.wait().json();
  EXPECT_EQ(stopped["status"], "interrupted");
  const Outcome second = run(words, folder.path());
  EXPECT_EQ(second.status, 0);
  EXPECT_FALSE(has(second.err, "[36,12]: settled"));
  EXPECT_EQ(second.json()["cases"].size(), 2U);
  EXPECT_EQ(second.json()["cases"][0], stopped["cases"][0]);
  EXPECT_FALSE(exists(folder / "a-sweep.csv.resume"));
}

TEST_F(Studies, TheWindowsSweepKeepsTheLengthAndTheEarlierTable) {
  NamedScene document{tunnel(24, 12, 1), folder / "plate", {}};
  document.scene.bodies = {{"plate", Rectangle{{8, 6}, {6, 2}}}};
  document.scene.reference = {2, 1, false, true};
  folder.write("plate-sweep.csv", "earlier");
  Study study(open_cpu());
  study.start_sweep(document, {.plot = "", .vary = {"body.plate.angle=30"}});
  ASSERT_TRUE(eventually([&] { return !study.state().running; }));
  EXPECT_EQ(study.state().lengths, "2 m");
  EXPECT_TRUE(has(study.news().value_or(""), "plate-sweep-001.csv"));
  EXPECT_TRUE(has(contents(folder / "plate-sweep.csv"), ",,2,"));
  EXPECT_EQ(contents(folder / "plate-sweep-001.csv"), "earlier");
}

TEST(Sweeps, TakeValuesAndRangesInOneList) {
  const auto values = [](const std::string& text) {
    const ParameterSweep sweep(Words{"key=" + text}, [](const Words&) { return Scene{}; });
    Words all;
    std::ranges::transform(sweep.cases(), std::back_inserter(all),
                           [](const Case& each) { return each.values[0]; });
    return all;
  };
  EXPECT_EQ(values("0,4:12:4"), (Words{"0", "4", "8", "12"}));
  EXPECT_EQ(values("3:3:1"), Words{"3"});
  EXPECT_TRUE(has(message_of([&] { values("0:2:10"); }), "FROM:TO:STEP"));
}

TEST(GridStudy, FindsTheOrderAndTheLimitOfAPowerLaw) {
  const std::array<double, 3> columns{50, 100, 150};
  for (const double order : {1.0, 2.0, 3.0}) {
    std::array<double, 3> values{};
    std::ranges::transform(columns, values.begin(),
                           [&](double n) { return 4 - std::pow(20 / n, order); });
    const Extrapolation trend = extrapolate(columns, values);
    EXPECT_NEAR(trend.order.value_or(0), order, 1e-6);
    EXPECT_NEAR(trend.value, 4, 1e-6);
    EXPECT_GT(trend.uncertainty, 1.2 * (4 - values[2]));
  }
  for (const std::array<double, 3> values :
       {std::array{1.0, 1.2, 1.1}, {1.0, 1.01, 1.2}, {1.0, 1.0, 1.0}}) {
    EXPECT_FALSE(extrapolate(columns, values).order);
    EXPECT_NEAR(extrapolate(columns, values).uncertainty, values[1] == 1 ? 0 : 0.3, 1e-12);
  }
}

TEST_F(Studies, AGridStudyBracketsAFinerRun) {
  const nlohmann::json study = go("run", {"--grid-study", "--json"}).json();
  EXPECT_EQ(study["cases"][0]["cells"], nlohmann::json({48, 16}));
  EXPECT_EQ(study["cases"][2]["cells"], nlohmann::json({108, 36}));
  const nlohmann::json drag = study["grid_study"]["bodies"].front()["cd"];
  const double finer = go("run", {"--set=domain.cells=[216,72]", "--set=run.until=8", "--json"})
                           .json()["bodies"]
                           .front()["cd"]["last"];
  EXPECT_NEAR(drag["values"][2], finer, drag["uncertainty"]);
  EXPECT_LT(drag["uncertainty"], 0.05 * finer);
}

} // namespace
} // namespace eddyline::test
