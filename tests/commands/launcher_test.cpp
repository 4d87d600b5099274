// The scripts' choices, in a copy of the scripts, with mock tools in place of the real ones.
#include "tests/support/program.hpp"

namespace eddyline::test {
namespace {

/// Records what it installs, and fills the environment with tools that record how they are called.
constexpr std::string_view kPackageManager = R"(#!/bin/bash
echo "install ${7##*/} for driver '$CONDA_OVERRIDE_CUDA'" >>"$LOG"
mkdir -p "$5/bin" "$5/lib/dri" "$CONDA_PKGS_DIRS/zlib/info/licenses"
[[ -e $CONDA_PKGS_DIRS/zlib.conda ]] && echo "kept the download" >>"$LOG"
touch "$CONDA_PKGS_DIRS"/{zlib.conda,zlib/info/licenses/LICENSE}
[[ -z $OFFLINE ]] || { echo "no network"; exit 1; }
for tool in cmake ninja mpirun cpack; do
  printf '#!/bin/sh\necho %s "$* " >>"$LOG"\n' $tool >"$5/bin/$tool"
done
echo 'echo "binding $PRTE_MCA_hwloc_default_binding_policy" >>"$LOG"' >>"$5/bin/mpirun"
cat >>"$5/bin/ninja" <<'END'
case $SLOW$* in
  1*" -n "*) printf 'step: Building %s.cu.o\n' a b c d ;;
  1*) echo "step: Building a.cu.o"; sleep 3; echo "a warning" ;;
esac
END
printf '#!/bin/sh\nprintf "sm_%%s\\n" 75 80 86 89 90 100 120\n' >"$5/bin/nvcc"
chmod +x "$5"/bin/*
)";

/// Like the real one before version 510, it refuses to say what it does not know.
constexpr std::string_view kNvidiaSmi = R"(#!/bin/bash
[[ -n $GPUS && ($GPUS == *,* || $* != *compute_cap*) ]] || { echo "NVIDIA-SMI has failed"; exit 9; }
echo "$GPUS"
)";

class Launcher : public testing::Test {
protected:
  void SetUp() override {
    if (const std::string why = lacks(exists(source_folder() / "scripts"), "the source tree");
        !why.empty()) {
      GTEST_SKIP() << why;
    }
    for (const char* name : {"eddyline", "environment.yml", "scripts"}) {
      copy(source_folder() / name, folder / name, std::filesystem::copy_options::recursive);
    }
    create_directory(folder / "bin");
    create_directory(folder / "build");
    folder.write("bin/micromamba", kPackageManager);
    folder.write("bin/nvidia-smi", kNvidiaSmi);
    folder.write("build/eddyline", "#!/bin/sh\necho ran \"$@\"\n");
  }

  /// Words that set variables, and then a command. None of the caller's variables is passed on.
  [[nodiscard]] Outcome attempt(Words words) const {
    folder.write("log", "");
    words.insert(words.begin(), {"-i", "PATH=" + (folder / "bin").string() + ":/usr/bin:/bin",
                                 "EDDYLINE_HOME=./home", // The full path has a space in it.
                                 "LOG=" + (folder / "log").string()});
    return run(words, folder.path());
  }
  /// What the tools were asked to do.
  [[nodiscard]] std::string start(const Words& words) const {
    const Outcome outcome = attempt(words);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return contents(folder / "log");
  }

  Folder folder;
};

TEST_F(Launcher, WithNoDriverInstallsOneEnvironmentOnce) {
  const std::string log = start({"./eddyline"});
  EXPECT_TRUE(log.starts_with("install environment.yml for driver ''\ncmake ")) << log;
  for (const char* option : {"CUDA=OFF", "MPI=OFF", "TESTS=OFF", "WERROR=off"}) {
    EXPECT_TRUE(has(log, option)) << log;
  }
  const Outcome again = attempt({"./eddyline", "run", "wing"});
  EXPECT_EQ(again.out + again.err, "ran run wing\n");
  EXPECT_TRUE(contents(folder / "log").starts_with("ninja "));
}

TEST_F(Launcher, ChoosesCudaByTheDriverAndNoticesAChange) {
  struct Case {
    std::string gpus, cuda, architectures;
  };
  for (const auto& [gpus, cuda, architectures] :
       std::vector<Case>{{"", "", ""},
                         {"525.60.13, 8.6", "cuda-12", "86"},
                         {"470.256.02", "", ""},
                         {"579.1, 8.9\n579.1, 7.5\n579.1, 8.9", "cuda-12", "75;89"},
                         {"520.61.05, 8.6", "", ""},
                         {"580.65.06, 6.1\n580.65.06, 12.0", "cuda-13", "120"},
                         {"580.65.06, 6.1", "", ""},
                         {"640.1, 14.0\n640.1, 9.0", "cuda-13", "120-virtual;90"}}) {
    const std::string log = start({"GPUS=" + gpus, "./eddyline"});
    SCOPED_TRACE(log);
    EXPECT_TRUE(has(log, cuda.empty() ? "-DEDDYLINE_CUDA=OFF" : "/home/" + cuda));
    EXPECT_EQ(bool(has(log, "ARCHITECTURES=" + architectures + " ")), !cuda.empty());
  }
  const std::string log = start({"CONDA_OVERRIDE_CUDA=12.4", "./eddyline"});
  EXPECT_TRUE(has(log, "/home/cuda-12"));
}

TEST_F(Launcher, AVariableForcesEachChoice) {
  const std::string log =
      start({"EDDYLINE_CUDA=12", "EDDYLINE_CUDA_ARCH=80", "EDDYLINE_SIMD=all", "EDDYLINE_MPI=on",
             "EDDYLINE_CUSPARSE=on", "EDDYLINE_WERROR=on", "./eddyline"});
  for (const char* part : {"install cuda-12.yml", "install cusparse-12.yml", "install mpi.yml",
                           "ARCHITECTURES=80 ", "SIMD=all", "WERROR=on"}) {
    EXPECT_TRUE(has(log, part));
  }
  const std::string plain =
      start({"GPUS=580.1, 9.0", "EDDYLINE_CUDA=off", "EDDYLINE_MPI=off", "./eddyline"});
  EXPECT_TRUE(has(plain, "-DEDDYLINE_CUDA=OFF -DEDDYLINE_MPI=OFF"));
  EXPECT_TRUE(has(attempt({"EDDYLINE_CUDA=11", "./eddyline"}).err, "one of: off 12 13"));
}

TEST_F(Launcher, APartComesWhenItIsFirstAskedForAndStays) {
  const std::string gpu = "GPUS=580.1, 9.0";
  EXPECT_FALSE(has(start({"./eddyline", "bench"}), "cusparse"));
  EXPECT_FALSE(has(start({gpu, "./eddyline", "bench", "lattice"}), "cusparse"));
  EXPECT_FALSE(has(start({gpu, "./eddyline", "bench", "--backend", "cpu"}), "cusparse"));
  EXPECT_TRUE(has(start({gpu, "./eddyline", "bench", "--json"}), "install cusparse-13.yml"));
  EXPECT_FALSE(has(start({gpu, "PMIX_RANK=0", "SLURM_STEP_NUM_TASKS=1", "./eddyline"}), "mpi.yml"));
  const std::string log = start({gpu, "scripts/mpirun", "-n", "2", "eddyline", "bench"});
  EXPECT_TRUE(has(log, "install mpi.yml"));
  EXPECT_TRUE(has(log, "mpirun -n 2 eddyline bench \nbinding none"));
  EXPECT_TRUE(start({gpu, "./eddyline"}).starts_with("ninja "));
}

TEST_F(Launcher, TheArchiveIsForEveryProcessorAndGpu) {
  const std::string log = start({"scripts/package"});
  for (const char* part : {"SIMD=all", "ARCHITECTURES=75-real;", "MPI=ON", "cpack "}) {
    EXPECT_TRUE(has(log, part));
  }
}

TEST_F(Launcher, ReadsTheProcessorsInstructionSet) {
  for (const auto& [flags, set] : {std::pair{"sse2 avx", "baseline\n"},
                                   {"fma avx2 avx512f", "avx2\n"},
                                   {"fma avx2 avx512f avx512vl", "avx512\n"}}) {
    folder.write("cpuinfo", "flags\t: fpu " + std::string(flags) + "\n");
    EXPECT_EQ(attempt({"bash", "-c", ". scripts/hardware.sh; processor_simd cpuinfo"}).out, set);
  }
}

TEST_F(Launcher, GoesOnFromAnInterruptedInstallAndThenKeepsOnlyWhatItNeeds) {
  const Outcome broken = attempt({"OFFLINE=1", "./eddyline"});
  EXPECT_EQ(broken.status, 1);
  EXPECT_TRUE(has(broken.err, "no network"));
  EXPECT_TRUE(has(start({"./eddyline"}), "kept the download"));
  const std::string left = attempt({"find", "home"}).out;
  EXPECT_TRUE(has(left, "zlib/info/licenses/LICENSE"));
  EXPECT_FALSE(has(left, "zlib.conda"));
  EXPECT_FALSE(has(left, "lib/dri"));
}

TEST_F(Launcher, ShowsProgressAndTheTimeLeft) {
  const Outcome outcome = attempt({"SLOW=1", "./eddyline"});
  EXPECT_TRUE(has(outcome.err, "eddyline: building: 25 %"));
  EXPECT_TRUE(has(outcome.err, "\na warning\n"));
  EXPECT_EQ(
      attempt({"bash", "-c", ". scripts/progress.sh; time_left 1 4 60; time_left 3 4 75"}).out,
      ", about 3 minutes left\n, about 30 seconds left\n");
}

TEST_F(Launcher, FetchesMicromambaWhenThereIsNoPackageManager) {
  if (const std::string why = lacks(on_path("curl"), "curl"); !why.empty()) {
    GTEST_SKIP() << why;
  }
  rename(folder / "bin/micromamba", folder / "release");
  std::string url = "file://" + (folder / "release").string();
  for (std::size_t space = 0; (space = url.find(' ')) != std::string::npos;) {
    url.replace(space, 1, "%20");
  }
  const auto set_up = [&](const std::string& address) {
    // A PATH with the system's tools, and no conda of any kind.
    return attempt({"EDDYLINE_MICROMAMBA_URL=" + address, "bash", "-c",
                    R"(mkdir -p tools; ln -sf /bin/* tools; ln -sf /usr/bin/* tools
                       rm -f tools/{micromamba,mamba,conda}
                       PATH=$PWD/bin:$PWD/tools ./eddyline)"});
  };
  EXPECT_TRUE(has(set_up(url + "-gone").err, "could not fetch micromamba"));
  EXPECT_EQ(set_up(url).out, "ran\n");
  EXPECT_EQ(set_up(url + "-gone").err, "");
}

} // namespace
} // namespace eddyline::test
