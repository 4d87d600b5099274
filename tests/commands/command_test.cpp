// The real program, from the command line.
#include "tests/support/program.hpp"

#include <nlohmann/json.hpp>

#include <csignal>
#include <thread>

namespace eddyline::test {
namespace {

Words small_run(const Words& more) {
  Words words{"run", "--set", "domain.cells=[128,64]", "cylinder"};
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

Words direct(Words arguments) {
  arguments.insert(arguments.begin(), program());
  return arguments;
}

TEST(Command, RunPrintsOneObjectWithTheFixedKeys) {
  const Outcome outcome = eddyline({"run", "schaefer-turek-2", "--set", "domain.cells=[440,82]",
                                    "--steps", "403", "--json", "--surface"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const nlohmann::json json = outcome.json();
  EXPECT_EQ(json["status"], "finished");
  EXPECT_EQ(json["steps"], 403);
  EXPECT_NEAR(json["time"].get<double>(), 403 * 0.00025, 1e-12);
  EXPECT_EQ(json["scheme"], "tiled");
  EXPECT_EQ(json["solid_cells"], 316);
  EXPECT_NEAR(json["mean_velocity"][0].get<double>(), 1, 0.05);
  for (const char* number :
       {"/mlups", "/mass_drift", "/max_speed", "/bodies/cylinder/cd/last",
        "/bodies/cylinder/cl/mean", "/bodies/cylinder/cm/min", "/bodies/cylinder/surface/cp/0",
        "/probes/front/ux/max", "/probes/back/p/last"}) {
    EXPECT_TRUE(json.at(nlohmann::json::json_pointer(number)).is_number()) << number;
  }
  EXPECT_TRUE(json["bodies"]["cylinder"]["strouhal"].is_null());
  EXPECT_TRUE(has(json["warnings"].dump(), "not settled"));
  EXPECT_TRUE(has(outcome.err, json["backend"] == "cpu" ? "using the CPU" : "using CUDA"));
  EXPECT_EQ(eddyline(small_run({"--steps", "0", "--json"})).json()["time"], 0);
}

TEST(Command, RunsTextGivesTheMassBalance) {
  const Outcome outcome =
      eddyline({"run", "empty", "--set", "domain.cells=[32,16]", "--steps", "512"});
  EXPECT_TRUE(has(outcome.out, "through the edges: 1.1 in, 1.1 out"));
}

TEST(Command, AFailureIsNeverPassedOver) {
  const Folder folder;
  const Outcome swept =
      eddyline({"sweep", "cylinder", "--vary", "poisson.max_iterations=1", "--set",
                "poisson.pressure=true", "--set", "domain.cells=[64,32]", "--steps", "8"},
               folder.path());
  EXPECT_EQ(swept.status, 1);
  EXPECT_TRUE(has(swept.err, "the Poisson solve has not converged"));
  const Outcome solved =
      eddyline({"solve", folder.write("a.mtx", "2 2 4\n1 1 1\n1 2 1e10\n2 1 1e10\n2 2 1\n"),
                "--sweeps", "100", "--save", folder / "x.txt"});
  EXPECT_TRUE(has(solved.err, "is not saved"));
  EXPECT_FALSE(exists(folder / "x.txt"));
}

TEST(Command, AnOptionThatDoesNothingIsNamed) {
  const Folder folder;
  eddyline(small_run({"--steps", "8", "--save", "a.ckpt"}), folder.path());
  for (const auto& [words, warning] : std::vector<std::pair<Words, std::string>>{
           {{"--flat-out", "info"}, "--flat-out does nothing without the window"},
           {small_run({"--grid-study", "--caption", "A", "--set", "run.until=0.05"}),
            "--caption does nothing in a grid study"},
           {{"run", "a.ckpt", "--steps", "16", "--set", "run.start=taylor-green"},
            "run.start acts only at the start"},
           {small_run({"--frames", "a.jpg", "--steps", "8"}),
            "--frames writes PNGs, not .jpg files"}}) {
    EXPECT_TRUE(has(eddyline(words, folder.path()).err, warning));
  }
}

TEST(Command, BadInputExitsWithTwoAndNamesTheCause) {
  const Folder folder;
  folder.write("typo.toml", "[fluid]\n\nreynols = 5\n");
  for (const auto& [words, cause] : std::vector<std::pair<Words, std::string>>{
           {{"run", "typo.toml", "--json"}, "typo.toml:3: fluid.reynols"},
           {{"typo.toml"}, "typo.toml:3: fluid.reynols"},
           {{"run"}, "needs a scene"},
           {{"run", "cylinder", "--set", "domain.cells=[200000,200000]"}, "fits"},
           {{"run", "--resume", "typo.toml"}, "cannot resume"},
           {{"validate", "nothing"}, "no case named"},
           {small_run({"--scheme", "fast"}), "fast"},
           {small_run({"--steps", "-1"}), "--steps"},
           {small_run({"--size", "12"}), "WIDTHxHEIGHT"},
           {small_run({"--save", "a.xyz"}), "ending"},
           {small_run({"--save", "no/folder/a.png"}), "cannot write no/folder/a.png"}}) {
    const Outcome outcome = eddyline(words, folder.path());
    EXPECT_EQ(outcome.status, 2) << cause;
    EXPECT_EQ(outcome.out, "");
    EXPECT_TRUE(has(outcome.err, cause));
  }
}

TEST(Command, DivergedRunStillReportsAndKeepsAGoodCheckpoint) {
  const Folder folder;
  const Words unwise =
      small_run({"--set", "lattice.collision=bgk", "--set", "lattice.smagorinsky=0", "--set",
                 "fluid.reynolds=1e5", "--save", "a.ckpt", "--json"});
  const Outcome outcome = eddyline(unwise, folder.path());
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.json()["status"], "diverged");
  EXPECT_TRUE(has(outcome.json()["warnings"].dump(), "likely cause"));
  EXPECT_EQ(eddyline({"run", "--resume", "a.ckpt", "--set", "fluid.reynolds=50", "--steps", "3000",
                      "--save", "a.ckpt"},
                     folder.path())
                .status,
            0);
  const std::string good = contents(folder / "a.ckpt");
  EXPECT_EQ(eddyline(unwise, folder.path()).status, 1);
  EXPECT_TRUE(contents(folder / "a.ckpt") == good);
}

TEST(Command, RunStopsByItselfOrWhenInterrupted) {
  const nlohmann::json settled = eddyline({"run", "channel", "--set", "run.stop_when_settled=true",
                                           "--set", "run.until=1000", "--json"})
                                     .json();
  EXPECT_EQ(settled["status"], "converged");
  EXPECT_NEAR(settled["lines"]["across"]["ux"][16].get<double>(), 1, 2e-3);

  Process endless(direct(small_run({"--set", "run.until=1e9", "--json"})), ".");
  ASSERT_TRUE(eventually([&] { return has(endless.err(), " left"); }));
  endless.signal(SIGTERM);
  std::this_thread::sleep_for(std::chrono::microseconds(200));
  endless.signal(SIGTERM); // As `timeout` does.
  EXPECT_EQ(endless.wait().json()["status"], "interrupted");
}

TEST(Command, ARunThatWaitsUntilItSettlesGivesNoTimeLeft) {
  Process slow(direct({"run", "cavity", "--backend", "cpu", "--set", "domain.cells=[1024,1024]"}),
               ".");
  ASSERT_TRUE(eventually([&] { return has(slow.err(), " so far"); }));
  slow.signal(SIGTERM);
  const Outcome outcome = slow.wait();
  EXPECT_TRUE(has(outcome.err, "running until the flow settles"));
  EXPECT_FALSE(has(outcome.err, " left\n"));
}

TEST(Command, WorksOrSaysWhyWithoutADisplayOrAGpu) {
  const Outcome window =
      run({"-u", "DISPLAY", "-u", "WAYLAND_DISPLAY", "-u", "XDG_RUNTIME_DIR", program()});
  EXPECT_EQ(window.status, 1);
  EXPECT_TRUE(has(window.err, "eddyline run"));
  const Outcome cuda =
      run({"CUDA_VISIBLE_DEVICES=-1", program(), "run", "cavity", "--backend", "cuda"});
  EXPECT_EQ(cuda.status, 2);
  EXPECT_TRUE(has(cuda.err, "cannot use CUDA"));
  const nlohmann::json info = run({"CUDA_VISIBLE_DEVICES=-1", program(), "info", "--json"}).json();
  EXPECT_EQ(info["backend"], "cpu");
  EXPECT_GT(info["cpu"]["largest_grid"]["fp32"][0], 100);
}

TEST(Command, BenchAndValidateReportWhatTheyMeasure) {
  const nlohmann::json bench =
      eddyline({"bench", "--set", "domain.cells=[128,64]", "--seconds", "0.01", "--json"}).json();
  EXPECT_DOUBLE_EQ(bench["roofline_mlups"].get<double>(),
                   bench["copy_gb_per_second"].get<double>() * 1000 / 73);
  EXPECT_EQ(bench["cases"].size(), 7U);
  for (const char* other : {"packed", "porous", "smoke", "fp64"}) {
    EXPECT_GT(bench["sizes"][other]["tiled"]["mlups"], 0) << other;
  }
  EXPECT_GT(bench["sizes"]["fp64"]["bytes_per_cell"],
            1.5 * bench["sizes"]["grids"][0]["bytes_per_cell"].get<double>());
  EXPECT_EQ(bench["sum"]["eddyline"]["error"], 0);
  EXPECT_EQ(eddyline({"validate", "poiseuille"}).status, 0);
  const Outcome miss = eddyline({"validate", "poiseuille-force", "--set", "domain.cells=[8,4]",
                                 "--set", "lattice.collision=bgk"});
  EXPECT_EQ(miss.status, 1);
  EXPECT_TRUE(has(miss.out, "MISS"));
}

class Saving : public testing::Test {
protected:
  void SetUp() override {
    if (const std::string why = lacks_opengl() + lacks_ffmpeg(); !why.empty()) {
      GTEST_SKIP() << why;
    }
  }
  Folder folder;
};

TEST_F(Saving, OddSizedVideoIsUprightAndHasEveryFrame) {
  const std::string name = "-a: $(touch hacked); %d.mp4";
  const Outcome outcome = eddyline(
      small_run({"--set", "body.cylinder.center=[0.4,0.9]", "--set", "run.until=1", "--size",
                 "641x361", "--save=" + name, "--save", "b.PNG", "--frames", "c.png"}),
      folder.path());
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_FALSE(exists(folder / "hacked"));
  EXPECT_TRUE(has(probe(folder / name), "pix_fmt=yuv420p"));
  const std::vector<Image> frames = decode(folder / name);
  ASSERT_EQ(frames.size(), 61U); // One second at half speed, both ends included.
  EXPECT_EQ(frames[0].width, 640);
  EXPECT_EQ(frames[0].height, 360);
  EXPECT_FALSE(frames[0].rgb == frames[60].rgb);
  for (const Image& image : {frames[0], frames[60], decode(folder / "b.PNG").at(0),
                             decode(folder / "c-00060.png").at(0)}) {
    EXPECT_TRUE(is_body_color(pixel(image, 116, 78)));
    EXPECT_FALSE(is_body_color(pixel(image, 116, 282)));
  }
  EXPECT_EQ(decode(folder / "b.PNG").at(0).width, 641);
}

TEST_F(Saving, EndlesslySlowVideoIsRefused) {
  const Outcome outcome =
      eddyline(small_run({"--set", "view.pace=1e-12", "--save", "a.mp4"}), folder.path());
  EXPECT_EQ(outcome.status, 2);
  EXPECT_TRUE(has(outcome.err, "view.pace must be at least"));
}

TEST_F(Saving, VideoPlaysAfterTheProgramIsKilled) {
  Process recording(
      direct(small_run({"--set", "run.until=1e9", "--size", "320x160", "--save", "a.mp4"})),
      folder.path());
  ASSERT_TRUE(eventually([&] { return contents(folder / "a.mp4").size() > 60000; }));
  // A copy taken now is what would be left if ffmpeg were killed too.
  folder.write("cut.mp4", contents(folder / "a.mp4"));
  recording.signal(SIGKILL);
  recording.wait();
  EXPECT_GE(decode(folder / "cut.mp4").size(), 30U);
  EXPECT_GE(decode(folder / "a.mp4").size(), 30U);
}

TEST_F(Saving, FailedVideoSparesTheRunAndTheOtherFiles) {
  Words words =
      direct(small_run({"--steps", "600", "--save", "a.mp4", "--save", "a.png", "--json"}));
  words.insert(words.begin(), "EDDYLINE_FFMPEG=false");
  const Outcome outcome = run(words, folder.path());
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.json()["steps"], 600);
  EXPECT_TRUE(has(outcome.err, "ffmpeg could not write"));
  EXPECT_TRUE(exists(folder / "a.png"));
}

} // namespace
} // namespace eddyline::test
