// The real program on real ranks, started by mpirun, against itself in one process.
#include "sim/system/communicator.hpp"
#include "sim/system/control_group.hpp"
#include "tests/support/program.hpp"

#include <nlohmann/json.hpp>
#include <sched.h>

#include <csignal>

namespace eddyline::test {
namespace {

Words operator+(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

int occurrences(std::string_view text, std::string_view part) {
  int count = 0;
  for (std::size_t at = text.find(part); at != std::string_view::npos;
       at = text.find(part, at + 1)) {
    ++count;
  }
  return count;
}

/// Every number under `one` is in `many` too, within a tolerance.
void expect_near(const nlohmann::json& many, const nlohmann::json& one, double tolerance) {
  const nlohmann::json flat = one.flatten();
  for (const auto& [path, value] : flat.items()) {
    const nlohmann::json& other = many.at(nlohmann::json::json_pointer(path));
    if (value.is_number() && other.is_number()) {
      EXPECT_NEAR(other.get<double>(), value.get<double>(),
                  tolerance * (1 + std::abs(value.get<double>())))
          << path;
    } else {
      EXPECT_EQ(other.is_number(), value.is_number()) << path;
    }
  }
}

class Ranks : public OnEachDevice {
protected:
  void SetUp() override {
    OnEachDevice::SetUp();
    if (const std::string why = lacks(*EDDYLINE_MPIRUN != '\0', "a build with MPI"); !why.empty()) {
      GTEST_SKIP() << why;
    }
  }

  /// Through shared memory alone, so that no network is needed.
  static Words launcher() {
    return {"OMPI_ALLOW_RUN_AS_ROOT=1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1",
            "OMPI_MCA_pml=ob1",         "OMPI_MCA_btl=^tcp,ofi,uct",
            "MPIEXEC_TIMEOUT=240",      EDDYLINE_MPIRUN,
            "--oversubscribe"};
  }
  static Words command(const Words& arguments) {
    return Words{program()} + arguments + Words{"--backend", std::string(name_of(GetParam()))};
  }
  static Words on(int ranks, const Words& arguments) {
    return (ranks > 1 ? launcher() + Words{"-n", std::to_string(ranks)} : Words{}) +
           command(arguments);
  }
  [[nodiscard]] Outcome attempt(int ranks, const Words& arguments) const {
    return run(on(ranks, arguments), folder.path());
  }
  [[nodiscard]] nlohmann::json report(int ranks, const Words& arguments) const {
    const Outcome outcome = attempt(ranks, Words{"run", "--json"} + arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    nlohmann::json result = outcome.json();
    EXPECT_EQ(result["ranks"], ranks);
    return result;
  }
  [[nodiscard]] std::string save(const Scene& scene) const {
    return folder.write("scene.toml", format_scene(scene));
  }

  void expect_same(const Scene& scene, std::initializer_list<int> counts, const Words& more) const {
    const nlohmann::json one = report(1, Words{save(scene)} + more);
    for (const int ranks : counts) {
      SCOPED_TRACE(std::to_string(ranks) + " ranks");
      const nlohmann::json many = report(ranks, Words{save(scene)} + more);
      for (const char* key : {"state_hash", "solid_cells", "mass_drift", "max_speed", "bodies",
                              "probes", "lines", "warnings"}) {
        EXPECT_EQ(many[key], one[key]) << key;
      }
      for (const char* key : {"totals", "openings", "edges"}) {
        expect_near(many[key], one[key], 1e-10);
      }
    }
  }

  static void expect_one_error(const Outcome& outcome, int status, std::string_view cause) {
    EXPECT_EQ(outcome.status, status) << outcome.err;
    EXPECT_EQ(occurrences(outcome.err, "eddyline: error"), 1) << outcome.err;
    EXPECT_TRUE(has(outcome.err, cause));
  }

  Folder folder;
};
INSTANTIATE_TEST_SUITE_P(On, Ranks, each_device(), device_name);

/// Bodies and probes on the seams of 2, 3 and 7 slabs.
Scene crossed(Scene scene) {
  scene.run.start = Start::uniform;
  scene.bodies = {{"disc", Circle{{30, 33}, 12.3}, 0.03},
                  {"plate", Rectangle{{62, 45}, {24, 0.3}, 70}},
                  {"on the ends", Circle{{80, 66}, 4.2}},
                  {"bed", Rectangle{{75, 20}, {9, 14}, 10}}};
  scene.bodies.back().solid_fraction = 0.4;
  scene.probes = {{"seam", {50, 33}}, {"wall", {17.7, 33}}, {"top", {20, 66.9}}};
  scene.lines = {{"across", {55, 0}, {56, 67}, 40}};
  return scene;
}

Scene periodic(Scene scene) {
  scene.edges.fill({EdgeType::periodic});
  return scene;
}

TEST(Slabs, NothingLiesWithinTheInsideOfAThinGrid) {
  EXPECT_TRUE((CellRange{0, 0, 1, 9}).within(CellRange{0, 0, 1, 9}.grown(-1)).empty());
  EXPECT_EQ((Rows{0, 1}).within({1, 0}).count(), 0);
}

TEST(Slabs, CoverTheGridEvenlyAndHoldTheirHalos) {
  for (const int ny : {16, 17, 31, 67, 200, 1000, 8192, 70001}) {
    for (int ranks = 1; ranks <= std::min(most_ranks(ny), 70); ++ranks) {
      const Grid grid{40, ny};
      int next = 0;
      for (int rank = 0; rank < ranks; ++rank) {
        const Slab slab = Slab::of(ny, rank, ranks);
        ASSERT_EQ(slab.own.y0, std::exchange(next, slab.own.y1));
        ASSERT_GE(slab.own.count(), kHaloRows);
        ASSERT_LE(slab.own.count(), (1.04 * ny / ranks) + 1);
        for (const int y : {slab.own.y0 - slab.halo(), slab.own.y1 + slab.halo() - 1}) {
          ASSERT_TRUE(slab.rows().holds(wrap(y, ny)));
          ASSERT_TRUE(slab.tiles(grid).holds(grid.tile_at(39, wrap(y, ny))));
        }
      }
      ASSERT_EQ(next, ny);
    }
  }
}

TEST_P(Ranks, GiveTheSameBitsInOpenAirWithFinerLevels) {
  Scene scene = crossed(tunnel(100, 130));
  scene.domain.surroundings = Surroundings::open;
  scene.bodies[0].refine = 1;
  scene.refinements = {{"small", {60, 100}, {66, 104}, 2}};
  expect_same(scene, {2, 3}, {"--steps", "300"});

  scene.edges[kBottom] = {EdgeType::wall};
  const std::string whole = report(1, {save(scene), "--steps", "100"})["state_hash"];
  std::ignore = report(3, {save(scene), "--steps", "43", "--save", "a.ckpt", "--save", "a.vtm"});
  EXPECT_EQ(report(2, {"--resume", "a.ckpt", "--steps", "100"})["state_hash"], whole);
}

TEST_P(Ranks, ATunnelHasTheSameBitsOnAnyNumber) {
  Scene scene = crossed(tunnel(101, 67));
  scene.edges[kLeft].profile = Profile::parabolic;
  expect_same(scene, {2, 3, 4, 7}, {"--steps", "333", "--surface"});
}

TEST_P(Ranks, APeriodicBoxHasTheSameBitsOnAnyNumber) {
  Scene scene = crossed(periodic(box(101, 67)));
  scene.fluid.acceleration = {0.002, 0.003};
  scene.lattice.precision = Precision::fp64; // Its lost mass is given back, from a sum over all.
  expect_same(scene, {2, 3, 7}, {"--steps", "333"});
}

TEST_P(Ranks, AnyEdgesDrawingAndSchemeHaveTheSameBits) {
  unsigned seed = 0;
  for (const auto& [nx, ny, ranks] :
       {std::tuple{40, 16, 2}, {33, 27, 2}, {50, 24, 3}, {64, 150, 4}, {9, 41, 5}, {700, 520, 3}}) {
    SCOPED_TRACE(++seed);
    Dice dice(seed);
    Scene scene = box(nx, ny, 5);
    scene.run.start = Start::rest;
    dice.edges(scene);
    for (int i = 0; i < 6; ++i) {
      scene.bodies.push_back(dice.body(scene, std::to_string(i)));
    }
    dice.ports(scene, ny < 50); // A pulse starts with a projection, which larger grids share out.

    expect_same(scene, {ranks},
                {"--steps", "141", "--scheme", std::string(kNames<Scheme>[seed % 3])});
  }
}

TEST_P(Ranks, HeatAndDyeHaveTheSameBits) {
  for (unsigned seed = 1; seed <= 4; ++seed) {
    SCOPED_TRACE(seed);
    Scene scene = crossed(seed % 2 == 0 ? tunnel(101, 67) : periodic(box(101, 67)));
    Dice(seed).scalars(scene);
    scene.bodies[0] = {.name = "disc", .shape = Circle{{30, 33}, 12.3}, .conductivity = 5};
    scene.bodies[0].heat_power = 1;
    scene.heat = scene.heat.value_or(Heat{});
    expect_same(scene, {2, 3},
                {"--steps", "141", "--scheme", std::string(kNames<Scheme>[seed % 3])});
  }
}

TEST_P(Ranks, AnInletIsSealedOnlyIfNoSlabLetsItOut) {
  for (const double top : {64.0, 68.0}) {
    Scene scene = tunnel(101, 67);
    scene.run.start = Start::rest;
    scene.bodies = {{"dam", Stroke{{{40, -1}, {44, top}}, 0.1}}};
    expect_same(scene, {3}, {"--steps", "64"});
  }
}

TEST_P(Ranks, PoissonSolvesAgreeAndTakeAsFewIterations) {
  Scene walled = tunnel(403, 301);
  Dice dice(5);
  for (int i = 0; i < 30; ++i) {
    walled.bodies.push_back(dice.body(walled, std::to_string(i)));
  }
  walled.probes = {{"seam", {50, 150}}, {"low", {300, 20}}};
  Scene vortices = periodic(box(101, 67));
  vortices.probes = crossed(vortices).probes;
  vortices.run.start = Start::taylor_green;
  for (Scene scene : {walled, vortices, crossed(periodic(box(101, 67)))}) {
    scene.run.start = scene.run.start.value_or(Start::uniform);
    scene.poisson.pressure = scene.poisson.stream_function = true;
    scene.poisson.tolerance = 1e-9;
    for (const Method method : {Method::multigrid, Method::cg_jacobi}) {
      scene.poisson.method = method;
      const bool quick = method == Method::multigrid;
      if (!quick && scene.domain.nx > 200) {
        continue;
      }
      const nlohmann::json one = report(1, {save(scene), "--steps", "40"});
      for (const int ranks : quick ? std::vector{2, 3, 7} : std::vector{2}) {
        SCOPED_TRACE(std::to_string(ranks) + " ranks");
        const nlohmann::json many = report(ranks, {save(scene), "--steps", "40"});
        EXPECT_LE(many["poisson"]["iterations"].get<double>(),
                  1.25 * one["poisson"]["iterations"].get<double>());
        expect_near(many["probes"], one["probes"], 1e-6);
      }
    }
  }
}

TEST_P(Ranks, AProjectedStartAgreesToTheSolversTolerance) {
  Scene scene = crossed(tunnel(101, 67));
  scene.run.start = Start::potential;
  const nlohmann::json one = report(1, {save(scene), "--steps", "16"});
  const nlohmann::json many = report(3, {save(scene), "--steps", "16"});
  expect_near(many["lines"], one["lines"], 1e-4);
  expect_near(many["bodies"], one["bodies"], 1e-4);
}

TEST_P(Ranks, EveryFileIsTheOneThatASingleProcessWrites) {
  Scene scene = crossed(tunnel(101, 67));
  scene.run.average_fields = true;
  scene.view.arrows = scene.view.texture = scene.view.forces = true;
  scene.view.pace = 30;
  Words endings{"vti", "npz", "csv", "lines.csv", "surface.csv"};
  if (lacks_opengl().empty() && lacks_ffmpeg().empty()) {
    endings = endings + Words{"png", "gif"};
  }
  for (const int ranks : {1, 3}) {
    Words words{save(scene), "--steps", "100", "--size", "202x134"};
    for (const std::string& ending : endings) {
      words = words + Words{"--save", std::to_string(ranks) + "." + ending};
    }
    EXPECT_EQ(report(ranks, words)["status"], "finished");
  }
  for (const std::string& ending : endings) {
    EXPECT_GT(contents(folder / ("1." + ending)).size(), 100) << ending;
    EXPECT_TRUE(contents(folder / ("3." + ending)) == contents(folder / ("1." + ending))) << ending;
  }
}

TEST_P(Ranks, ACheckpointResumesOnAnotherNumber) {
  Scene scene = crossed(tunnel(101, 67));
  scene.run.average_fields = true;
  scene.run.average_from = 0; // Otherwise each part would average over its own later half.
  scene.view.smoke = SmokeRelease::inlet;
  const nlohmann::json unbroken =
      report(1, {save(scene), "--steps", "512", "--save", "unbroken.npz"});
  std::ignore = report(1, {save(scene), "--steps", "128", "--save", "a.ckpt"});
  const nlohmann::json onwards = report(3, {"a.ckpt", "--steps", "256", "--save", "a.ckpt"});
  EXPECT_TRUE(has(onwards["warnings"].dump(), "smoke and streamlines cannot run across ranks"));
  std::ignore = report(7, {"a.ckpt", "--steps", "384", "--save", "a.ckpt"});
  const nlohmann::json last = report(1, {"a.ckpt", "--steps", "512", "--save", "resumed.npz"});
  EXPECT_EQ(last["state_hash"], unbroken["state_hash"]);
  expect_near(last["totals"]["change"]["last"], unbroken["totals"]["change"]["last"], 1e-10);
  EXPECT_TRUE(contents(folder / "resumed.npz") == contents(folder / "unbroken.npz"));
}

TEST_P(Ranks, ABlowUpEndsThemAllAndKeepsTheLastGoodState) {
  const Outcome outcome = attempt(3, {"run", "cylinder", "--set", "domain.cells=[128,64]", "--set",
                                      "lattice.collision=bgk", "--set", "lattice.smagorinsky=0",
                                      "--set", "fluid.reynolds=1e5", "--save", "a.ckpt", "--json"});
  expect_one_error(outcome, 1, "The flow diverged");
  EXPECT_EQ(outcome.json()["status"], "diverged");
  EXPECT_EQ(attempt(1, {"run", "a.ckpt", "--steps", "0"}).status, 0);
}

TEST_P(Ranks, AFailedWriteEndsThemAllAndTheOtherFilesAreSaved) {
  std::filesystem::create_symlink("/dev/full", folder / "full.csv");
  const Outcome outcome =
      attempt(3, {"run", save(crossed(tunnel(101, 67))), "--steps", "1000000000", "--every-steps",
                  "64", "--save", "full.csv", "--save", "a.ckpt"});
  expect_one_error(outcome, 1, "cannot write full.csv");
  EXPECT_TRUE(exists(folder / "a.ckpt"));
}

TEST_P(Ranks, AMemoryLimitOnOneEndsThemAll) {
  if (GetParam() == DeviceKind::cuda) {
    GTEST_SKIP() << "the driver does not start under a limit on address space";
  }
  const Words large = command({"run", "cylinder", "--set", "domain.cells=[4096,4096]"});
  expect_one_error(run(launcher() + Words{"-n", "1"} + large +
                       Words{":", "-n", "1", "prlimit", "--as=700000000"} + large),
                   2, "is free on 2 ranks");
}

TEST_P(Ranks, AFailureOnOneEndsThemAll) {
  expect_one_error(run(launcher() + Words{"-n", "1"} + command({"run", "cavity"}) +
                       Words{":", "-n", "1"} + command({"run", "missing.toml"})),
                   2, "rank 1: ");
}

TEST_P(Ranks, ShareOutTheCoresThatTheyMayRunOn) {
  if (GetParam() == DeviceKind::cuda) {
    GTEST_SKIP() << "it is about the CPU's threads";
  }
  cpu_set_t allowed{};
  sched_getaffinity(0, sizeof(allowed), &allowed);
  const int cores = std::min(CPU_COUNT(&allowed), core_quota().value_or(CPU_SETSIZE));
  for (const int ranks : {1, 2}) {
    const Outcome outcome = run(Words{"--unset=OMP_NUM_THREADS"} + launcher() +
                                Words{"--bind-to", "none", "-n", std::to_string(ranks)} +
                                command({"run", "cavity", "--steps", "8", "--json"}));
    EXPECT_TRUE(has(outcome.json()["device"].get<std::string>(),
                    ", " + std::to_string(std::max(cores / ranks, 1)) + " thread"));
  }
}

TEST(Slurm, SeveralTasksWithoutMpiAreRefusedButABatchScriptRuns) {
  const Words cavity{program(), "run", "cavity", "--steps", "8"};
  const Outcome outcome = run(Words{"SLURM_STEP_NUM_TASKS=4"} + cavity);
  EXPECT_EQ(outcome.status, 2);
  EXPECT_TRUE(has(outcome.err, "srun --mpi=pmix"));
  EXPECT_EQ(run(Words{"SLURM_NTASKS=4", "SLURM_PROCID=0"} + cavity).status, 0);
  EXPECT_EQ(run(Words{"SLURM_STEP_NUM_TASKS=4", "SLURM_PTY_PORT=4000"} + cavity).status, 0);
}

TEST_P(Ranks, WhatCannotRunIsRefusedOnceAtTheStart) {
  expect_one_error(attempt(4, {"run", "cylinder", "--set", "domain.cells=[60,30]"}), 2,
                   "at most 3 of these 4 ranks");
  expect_one_error(attempt(2, {"run", "missing.toml"}), 2, "missing.toml");
  expect_one_error(attempt(2, {"validate"}), 2, "can run across ranks");
}

TEST_P(Ranks, ASignalEndsTheRunWithItsFilesWritten) {
  Process job(on(2, {"run", save(crossed(tunnel(101, 67))), "--steps", "1000000000", "--json",
                     "--save", "a.ckpt"}),
              folder.path());
  ASSERT_TRUE(eventually([&] { return has(job.err(), "running ["); }));
  job.signal(SIGUSR1);
  EXPECT_EQ(job.wait().json()["status"], "interrupted");
  EXPECT_TRUE(exists(folder / "a.ckpt"));
}

TEST_P(Ranks, BenchTimesThemBesideOneProcess) {
  const Outcome outcome =
      attempt(2, {"bench", "--set", "domain.cells=[512,256]", "--seconds", "0.01", "--json"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  for (const std::string name :
       {"pass", "exchange", "slab", "slab_without_exchange", "one_process"}) {
    EXPECT_GT(outcome.json()["ranks"].at(name + "_milliseconds").get<double>(), 0) << name;
  }
}

} // namespace
} // namespace eddyline::test
