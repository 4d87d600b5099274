// What the real program does to its inputs and to earlier results.
#include "app/api/eddyline.hpp"
#include "tests/support/program.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <csignal>
#include <map>
#include <sstream>

namespace eddyline::test {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kFoil = "1,0\n0.5,0.2\n0,0\n0.5,-0.2\n1,0\n";
constexpr std::string_view kScene = R"(domain = { size = [3, 1], cells = [36, 12] }
fluid.reynolds = 10
view.pace = 1
[[body]]
name = "foil"
shape = "airfoil"
file = "foil.csv"
chord = 0.6
leading_edge = [0.8, 0.45]
)";

class KeptFiles : public testing::Test {
protected:
  void SetUp() override {
    folder.write("a.toml", kScene);
    folder.write("foil.csv", kFoil);
  }

  /// The words are set apart by spaces.
  [[nodiscard]] Outcome go(const std::string& line, Words words = {}) const {
    words.push_back(program());
    std::istringstream stream(line);
    std::copy(std::istream_iterator<std::string>(stream), {}, std::back_inserter(words));
    return run(words, folder.path());
  }
  [[nodiscard]] testing::AssertionResult succeeds(const std::string& line) const {
    const Outcome outcome = go(line);
    return testing::AssertionResult(outcome.status == 0) << line << "\n" << outcome.err;
  }

  /// What each visible file in a folder holds, by its name.
  [[nodiscard]] std::map<std::string, std::string> files(const std::string& ending = "",
                                                         const std::string& inside = ".") const {
    std::map<std::string, std::string> found;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder / inside)) {
      const std::string name = entry.path().filename();
      if (entry.is_regular_file() && name.ends_with(ending) && !name.starts_with('.')) {
        found[name] = contents(entry.path());
      }
    }
    return found;
  }

  /// The times in a .pvd, and that it lists just the numbered .vti files that are there.
  [[nodiscard]] std::vector<double> listed_times(const std::string& pvd) const {
    const std::string text = contents(folder / pvd);
    std::vector<double> times;
    for (std::size_t at = 0; (at = text.find("timestep=\"", at)) != std::string::npos;) {
      times.push_back(std::stod(text.substr(at += 10)));
      const std::size_t name = text.find("file=\"", at) + 6;
      EXPECT_TRUE(has(contents(folder / text.substr(name, text.find('"', name) - name)),
                      fmt::format(">{}</DataArray>", times.back())));
    }
    EXPECT_EQ(times.size() + 1, files(".vti").size());
    EXPECT_EQ(std::ranges::adjacent_find(times, std::greater_equal()), times.end());
    return times;
  }

  /// By the kernel's count, which a shell inherits from its children.
  [[nodiscard]] double bytes_written(const std::string& line) const {
    const Outcome outcome =
        go(line, {"sh", "-c", R"("$@" >/dev/null 2>&1 && grep wchar /proc/$$/io)", "sh"});
    EXPECT_EQ(outcome.status, 0) << line;
    return std::stod(outcome.out.substr(outcome.out.find(' ')));
  }

  Folder folder;
};

class KeptPictures : public KeptFiles {
protected:
  void SetUp() override {
    KeptFiles::SetUp();
    if (const std::string why = lacks_opengl() + lacks_ffmpeg(); !why.empty()) {
      GTEST_SKIP() << why;
    }
  }
};

TEST_F(KeptFiles, NoCommandWritesOverAnInputUnderAnyName) {
  save_png({8, 8, std::vector<std::uint8_t>(std::size_t{8} * 8 * 3, 0)}, folder / "logo-00003.png");
  folder.write("m.mtx", "2 2 2\n1 1 1\n2 2 1\n");
  folder.write("b.txt", "1\n2\n");
  folder.write("x.txt", "0\n0\n");
  create_directory(folder / "sub");
  create_directory_symlink(folder.path(), folder / "here");
  create_symlink("foil.csv", folder / "link.csv");
  create_symlink("foil.csv", folder / "f-00007.npz");
  create_symlink("a.toml", folder / "list.pvd");
  create_hard_link(folder / "a.toml", folder / "hard.ckpt");
  ASSERT_TRUE(succeeds("run a.toml --steps 8 --save a.ckpt"));
  create_symlink("a.ckpt", folder / "state.npz");
  const std::string logo =
      " --set body=[{shape='image',file='logo-00003.png',center=[1,0.5],width=0.3}]";
  const auto before = files();
  for (const std::string& line : Words{
           "run a.toml --save foil.csv", "run a.toml --save sub/../foil.csv",
           "run a.toml --save here/foil.csv", "run a.toml --save link.csv",
           "run a.toml --save hard.ckpt", "run a.toml --save f.npz --every 1",
           "run a.toml --save list.vti --every 1", "run a.ckpt --save state.npz",
           "run a.ckpt --save foil.csv", "run a.toml --save logo-00003.png" + logo,
           "run a.toml --frames here/logo" + logo, "run a.toml --save logo.png --every 1" + logo,
           "sweep a.toml --vary fluid.reynolds=5 --save foil.csv",
           "sweep cylinder --vary fluid.reynolds=5 --save logo-00003.png" + logo,
           "bench sizes --save logo-00003.png" + logo, "solve m.mtx --save here/m.mtx",
           "solve m.mtx --rhs b.txt --save ./b.txt", "solve m.mtx --initial x.txt --save x.txt"}) {
    const Outcome outcome = go(line);
    EXPECT_EQ(outcome.status, 2) << line;
    EXPECT_TRUE(has(outcome.err, "would replace the input")) << line;
  }
  const Tunnel tunnel(folder / "a.toml", {}, Processor::cpu);
  for (const char* name : {"a.toml", "link.csv"}) {
    EXPECT_TRUE(has(message_of([&] { tunnel.save_checkpoint(folder / name); }), "the input"));
  }
  EXPECT_TRUE(files() == before);
  EXPECT_TRUE(succeeds("run a.ckpt --steps 16 --save here/a.ckpt"));
  Tunnel(folder / "a.ckpt", {}, Processor::cpu).save_checkpoint(folder / "a.ckpt");
  EXPECT_EQ(go("run a.ckpt --steps 0 --json").json()["steps"], 16);
}

TEST_F(KeptFiles, TwoOutputsCannotShareAName) {
  for (const char* saves : {"--save f.png --every 1 --frames f.png", "--save a.mp4 --save ./a.mp4",
                            "--save f.npz --save f-00001.npz --every 1"}) {
    EXPECT_TRUE(has(go(std::string("run a.toml ") + saves).err, "two outputs have that name"));
  }
}

TEST_F(KeptFiles, ASecondSweepMovesTheFirstOnesFilesAside) {
  ASSERT_TRUE(succeeds("sweep a.toml --vary fluid.reynolds=5,6 --steps 8"));
  const auto first = files();
  const Outcome outcome = go("sweep a.toml --vary fluid.reynolds=7 --steps 8");
  EXPECT_TRUE(has(outcome.err, "a-sweep.csv is now a-sweep-001.csv"));
  EXPECT_EQ(contents(folder / "a-sweep-001.csv"), first.at("a-sweep.csv"));
  EXPECT_TRUE(contents(folder / "a-sweep-001.png") == first.at("a-sweep.png"));

  // Stopped in its first case, twice: the second time, the files that are there are its own.
  const std::string second = contents(folder / "a-sweep.csv");
  for (int attempt = 0; attempt < 2; ++attempt) {
    Process sweep({program(), "sweep", "a.toml", "--vary=domain.cells=[900,300]"}, folder.path());
    ASSERT_TRUE(eventually([&] { return has(sweep.err(), "sweeping"); }));
    sweep.signal(SIGINT);
    EXPECT_EQ(bool(has(sweep.wait().err, "is now a-sweep-002.csv")), attempt == 0);
    EXPECT_EQ(contents(folder / "a-sweep-002.csv"), second);
  }
  EXPECT_FALSE(exists(folder / "a-sweep-003.csv"));
}

TEST_F(KeptFiles, ASweepOfAnAngleKeepsTheLengthAndEveryTableShowsIt) {
  folder.write("plate.toml", R"(domain = { size = [4, 3], cells = [48, 36] }
fluid.viscosity = 0.1
edges = { left = "inlet", bottom = "slip", top = "slip" }
body = [{ name = "plate", shape = "rectangle", center = [1.5, 1.5], size = [1, 0.125] }]
)");
  const std::string sweep = "sweep plate.toml --vary body.plate.";
  const nlohmann::json cases = go(sweep + "angle=-5,-10,-20 --json").json()["cases"];
  double drag = 0;
  for (const nlohmann::json& each : cases) {
    EXPECT_EQ(each["reference_length"], 0.125);
    EXPECT_GT(each["bodies"]["plate"]["cd"]["last"], drag);
    drag = each["bodies"]["plate"]["cd"]["last"];
  }
  const std::string table = contents(folder / "plate-sweep.csv");
  EXPECT_TRUE(has(table, ",error,reference_length,"));
  EXPECT_TRUE(has(table.substr(table.rfind("\n-20,")), ",,0.125,"));
  const std::string text = go(sweep + "size=[1,0.25],[1,0.5]").out;
  EXPECT_TRUE(has(text, "ref. length\n") && has(text, " 0.25\n") && has(text, " 0.5\n")) << text;
}

TEST_F(KeptFiles, BookkeepingGrowsInProportion) {
  for (const char* line :
       {"sweep a.toml --steps 0 --save t.csv --vary fluid.reynolds=1:{}:1",
        "run a.toml --every-steps 16 --save h.csv --set domain.cells=[12,4] --steps {}00",
        "run a.toml --every-steps 10 --save f.vti --set domain.cells=[6,2] --steps {}0"}) {
    const double few = bytes_written(fmt::format(fmt::runtime(line), 40));
    EXPECT_LT(bytes_written(fmt::format(fmt::runtime(line), 160)), 4.4 * few) << line;
  }
}

TEST_F(KeptFiles, AResumedSeriesKeepsEveryPartWhateverItsInterval) {
  const std::string saves = " --save f.vti --save f.npz --save f.lines.csv --save a.ckpt";
  ASSERT_TRUE(succeeds("run a.toml --steps 40 --every-steps 10" + saves));
  copy_file(folder / "a.ckpt", folder / "early.ckpt");
  const auto first = files();
  ASSERT_TRUE(succeeds("run a.ckpt --steps 100 --every-steps 20 --set fluid.reynolds=9" + saves));
  ASSERT_TRUE(succeeds("run a.ckpt --steps 110 --every-steps 5" + saves));
  for (const auto& [name, bytes] : first) {
    EXPECT_TRUE(!name.starts_with("f-") || contents(folder / name) == bytes) << name;
  }
  EXPECT_EQ(listed_times("f.pvd").size(), 5U + 3 + 2);
  EXPECT_EQ(files(".npz").size(), 11U);
  EXPECT_TRUE(exists(folder / "f-00022.npz"));

  // From an earlier checkpoint, what came after it belongs to another run.
  const std::string later = contents(folder / "f-00022.vti");
  ASSERT_TRUE(succeeds("run early.ckpt --steps 50 --every-steps 10" + saves));
  EXPECT_EQ(listed_times("f.pvd").size(), 6U);
  EXPECT_TRUE(contents(folder / "f-vti-001/f-00022.vti") == later);

  // So does all of it, for the checkpoint of another scene.
  ASSERT_TRUE(succeeds("run a.toml --steps 60 --set fluid.reynolds=3 --save other.ckpt"));
  ASSERT_TRUE(succeeds("run other.ckpt --steps 70 --every-steps 10 --save f.vti"));
  EXPECT_EQ(listed_times("f.pvd").size(), 2U);
}

TEST_F(KeptFiles, AShorterSeriesMovesTheOlderOneAside) {
  ASSERT_TRUE(succeeds("run a.toml --steps 50 --every-steps 10 --save f.vti"));
  auto older = files("vti");
  older.erase("f.vti");
  older["f.pvd"] = contents(folder / "f.pvd");
  EXPECT_TRUE(has(go("run a.toml --steps 20 --every-steps 10 --save f.vti").err, "in f-vti-001"));
  EXPECT_EQ(listed_times("f.pvd").size(), 3U);
  EXPECT_TRUE(files("", "f-vti-001") == older);
}

TEST_F(KeptPictures, AResumedRecordingKeepsItsFirstPart) {
  const std::string saves = " --size 48x16 --fps 10 --frames f.png --save v.mp4 --save a.ckpt";
  ASSERT_TRUE(succeeds("run a.toml --set run.until=0.5" + saves));
  const auto first = files();
  EXPECT_TRUE(has(go("run a.ckpt --set run.until=1.02" + saves).err, "v.mp4 is now v-001.mp4"));
  EXPECT_TRUE(contents(folder / "v-001.mp4") == first.at("v.mp4"));
  EXPECT_GE(decode(folder / "v.mp4").size(), 5U);
  EXPECT_TRUE(contents(folder / "f-00001.png") == first.at("f-00001.png"));
  EXPECT_EQ(files(".png").size(), 11U);

  // A new run replaces the video that it names, and its frames stand alone.
  ASSERT_TRUE(succeeds("run a.toml --set run.until=0.22" + saves));
  EXPECT_EQ(files(".mp4").size(), 2U);
  EXPECT_EQ(files(".png").size(), 3U);
  EXPECT_EQ(files(".png", "f-png-001").size(), 11U);
}

TEST_F(KeptPictures, ABlowUpOrAFailedEncoderLeavesEveryEarlierFile) {
  const std::string saves =
      " --size 48x16 --fps 2 --save f.npz --save f.vti --save f.csv --save f.png "
      "--save f.lines.csv --save f.surface.csv --save f.gif";
  const std::string unwise = "run a.toml --set lattice.collision=bgk --set lattice.smagorinsky=0 "
                             "--set fluid.reynolds=1e7 --set lattice.speed=0.3 --json";
  ASSERT_TRUE(succeeds("run a.toml --steps 64" + saves));
  const auto good = files();
  EXPECT_EQ(go(unwise + saves).json()["status"], "diverged");
  EXPECT_EQ(go(unwise + saves + " --every-steps 16").json()["status"], "diverged");
  EXPECT_EQ(go("run a.toml --steps 8 --save f.gif", {"EDDYLINE_FFMPEG=false"}).status, 1);
  EXPECT_EQ(go("run a.toml --steps 8 --save f.gif", {"EDDYLINE_FFMPEG=/nowhere"}).status, 1);
  for (const auto& [name, bytes] : good) {
    EXPECT_TRUE(contents(folder / name) == bytes) << name;
  }
  EXPECT_TRUE(has(contents(folder / "f-001.csv"), "body.foil.cd"));

  EXPECT_TRUE(has(go(unwise + " --save new.npz --save new.csv").err, "new.npz is not written"));
  EXPECT_FALSE(exists(folder / "new.npz"));
  EXPECT_TRUE(has(contents(folder / "new.csv"), "\n0,"));
  EXPECT_TRUE(
      has(go(unwise + " --save new.npz --save new.ckpt").err, "new.npz holds the last good"));

  Tunnel tunnel("cylinder", {"domain.cells=[64,32]", "lattice.speed=0.9"}, Processor::cpu);
  EXPECT_THROW(tunnel.advance(5000), std::runtime_error);
  EXPECT_TRUE(has(message_of([&] { tunnel.save_checkpoint(folder / "new.ckpt"); }), "blown up"));
}

TEST_F(KeptFiles, ACheckpointHoldsNoPathAndResumesExactlyFromAnywhere) {
  create_directory(folder / "sent");
  ASSERT_TRUE(succeeds("run a.toml --steps 64 --save sent/a.ckpt"));
  EXPECT_FALSE(has(contents(folder / "sent/a.ckpt"), folder.path().filename().string()));
  const nlohmann::json unbroken = go("run a.toml --steps 128 --json").json();
  for (const std::string scene : {"", "a.toml"}) {
    const nlohmann::json resumed =
        go("run --resume sent/a.ckpt --steps 128 --json " + scene).json();
    EXPECT_EQ(resumed["state_hash"], unbroken["state_hash"]);
    EXPECT_EQ(resumed["average_from"], unbroken["average_from"]);
  }
}

TEST_F(KeptPictures, AGifOfAnyFrameRatePlaysAtItsPaceInABrowser) {
  ASSERT_TRUE(succeeds("run a.toml --set run.until=1.005 --size 48x16 --fps 120 --save a.gif"));
  // Browsers show a frame of under 0.02 s for 0.1 s.
  const Outcome delays = run({tool("ffprobe"), "-v", "error", "-min_delay", "0", "-show_entries",
                              "packet=duration_time", "-of", "csv=p=0", folder / "a.gif"});
  std::istringstream stream(delays.out);
  double seconds = 0;
  for (double delay = 0; stream >> delay;) {
    seconds += delay < 0.02 ? 0.1 : delay;
  }
  EXPECT_NEAR(seconds, 1, 0.03);
}

TEST_F(KeptPictures, TheBuildsOwnFfmpegComesBeforeOneOnThePath) {
  folder.write("ffmpeg", "#!/bin/sh\necho Unknown encoder libx264 >&2; exit 8\n");
  const Outcome outcome = go("run a.toml --steps 8 --size 48x16 --save a.mp4",
                             {"PATH=" + folder.path().string() + ":/usr/bin:/bin"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_TRUE(has(probe(folder / "a.mp4"), "codec_name=h264"));
}

} // namespace
} // namespace eddyline::test
