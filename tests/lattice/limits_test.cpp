// The limits that a job, a container or `ulimit` puts on the process.
#include "sim/system/control_group.hpp"
#include "sim/system/memory.hpp"
#include "tests/support/program.hpp"

#include <nlohmann/json.hpp>

namespace eddyline::test {
namespace {

class ControlGroups : public testing::Test {
protected:
  void SetUp() override { write("proc/meminfo", "MemAvailable: 8000 kB\n"); }
  void write(const std::string& name, std::string_view text) const {
    create_directories((root / name).parent_path());
    root.write(name, text);
  }
  Folder root;
};

TEST_F(ControlGroups, TheTightestAboveTheProcessHoldsInVersion2) {
  write("proc/self/cgroup", "0::/slurm/job_7/step_0\n");
  write("sys/fs/cgroup/slurm/job_8/memory.max", "5\n");
  write("sys/fs/cgroup/slurm/job_7/step_0/memory.max", "max\n");
  write("sys/fs/cgroup/slurm/job_7/step_0/cpu.max", "max 100000\n");
  EXPECT_EQ(free_host_memory(root.path()), 8'192'000);
  EXPECT_EQ(core_quota(root.path()), std::nullopt);

  write("sys/fs/cgroup/slurm/job_7/memory.max", "1000000\n");
  write("sys/fs/cgroup/slurm/job_7/memory.stat", "anon 300000\nfile 600000\nshmem 1000\n");
  write("sys/fs/cgroup/slurm/job_7/cpu.max", "250000 100000\n");
  write("sys/fs/cgroup/slurm/cpu.max", "800000 100000\n");
  EXPECT_EQ(free_host_memory(root.path()), 699'000);
  EXPECT_EQ(core_quota(root.path()), 3);
  write("sys/fs/cgroup/slurm/memory.high", "500000\n");
  EXPECT_EQ(free_host_memory(root.path()), 500'000);
}

TEST_F(ControlGroups, EachControllerHasItsOwnInVersion1) {
  write("proc/self/cgroup", "5:cpuset:/other\n4:memory:/job\n3:cpu,cpuacct:/docker/abc\n0::/\n");
  write("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
  write("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "1000000\n");
  write("sys/fs/cgroup/memory/job/memory.stat", "rss 5\nshmem 1\ntotal_rss 200\ntotal_shmem 50\n");
  write("sys/fs/cgroup/cpu/other/cpu.cfs_quota_us", "1000\n");
  write("sys/fs/cgroup/cpu/other/cpu.cfs_period_us", "100000\n");
  // A container sees its own group at the top.
  write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "200000\n");
  write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(free_host_memory(root.path()), 999'750);
  EXPECT_EQ(core_quota(root.path()), 2);
}

TEST(Ulimit, TheSizeThatFitsRuns) {
  const Folder folder;
  // Only Mesa's needs are known.
  const std::string picture = !gpu() && lacks_opengl().empty() ? "flow.png" : "flow.npz";
  for (const auto& each : {Words{"--as=1024000000", "OMP_NUM_THREADS=2", picture},
                           Words{"--as=500000000", "OMP_NUM_THREADS=12", "flow.ckpt"},
                           Words{"--data=300000000", "--unset=OMP_NUM_THREADS", "flow.ckpt"}}) {
    SCOPED_TRACE(each[0]);
    const auto with_cells = [&](const std::string& cells) {
      return run({each[1], "LP_NUM_THREADS=2", "prlimit", each[0], program(), "run", "cylinder",
                  "--backend", "cpu", "--steps", "9", "--set", "domain.cells=[" + cells + "]",
                  "--set", "domain.surroundings=closed", "--save", each[2]},
                 folder.path());
    };
    const std::string refusal = with_cells("8000,4000").err;
    ASSERT_TRUE(refusal.ends_with(" fits\n")) << refusal;
    const int nx = std::stoi(refusal.substr(refusal.rfind("; ") + 2));
    const int ny = std::stoi(refusal.substr(refusal.rfind('x') + 1));
    EXPECT_GT(nx, 1000);
    const Outcome outcome = with_cells(std::to_string(nx) + "," + std::to_string(ny));
    EXPECT_EQ(outcome.status, 0) << outcome.err;
  }
}

TEST(Ulimit, ThreadsWhoseStacksDoNotFitAreNotStarted) {
  const Outcome outcome =
      run({"--unset=OMP_NUM_THREADS", "prlimit", "--as=1500000000", "--stack=400000000", program(),
           "run", "cavity", "--backend", "cpu", "--steps", "8", "--json"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_TRUE(has(outcome.json()["device"].get<std::string>(), ", 1 thread,"));
}

} // namespace
} // namespace eddyline::test
