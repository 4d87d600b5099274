#include "sim/core/error.hpp"
#include "sim/formats/checkpoint/checkpoint.hpp"
#include "sim/formats/export/exports.hpp"
#include "sim/run/profiles.hpp"
#include "sim/system/memory.hpp"
#include "tests/support/program.hpp"
#include "tests/support/saved.hpp"

#include <cstring>

namespace eddyline::test {
namespace {

using Files = OnEachDevice;
INSTANTIATE_TEST_SUITE_P(On, Files, each_device(), device_name);

TEST_P(Files, ResumingMidRampGivesTheBitsOfAnUnbrokenRun) {
  const Folder folder;
  Scene scene = tunnel(70, 33);
  scene.run = {.until = {},
               .average_from = 5.0,
               .start = Start::rest,
               .stop_when_settled = {},
               .average_fields = true};
  scene.probes = {{"p", {50, 20}}};
  scene.lines = {{"cut", {60, 0}, {60, 33}}};
  scene.openings = {
      {"jet", {10, 0}, {16, 0}, {EdgeType::inlet, Signal::from_formula("0.3 * sin(t)")}},
      {"drain", {40, 33}, {50, 33}, {EdgeType::outlet}}};
  Simulation simulation = start(scene);
  Monitor monitor(simulation);
  Schedule(monitor).advance(200);
  scene.bodies = {{"stroke", Stroke{{{20, 10}, {25, 20}}, 2}, 0.01}};
  scene.fluid.viscosity = 4;
  simulation.apply(scene);
  Schedule(monitor).advance(301);
  ASSERT_FALSE(simulation.progress().forcing.ramp.is_over(simulation.steps()));
  save_checkpoint(monitor, folder / "mid.ckpt");
  Resumed resumed(Checkpoint(folder / "mid.ckpt"), device());
  EXPECT_EQ(Resumed(Checkpoint(folder / "mid.ckpt"), open_cpu()).simulation.fields().state_hash(),
            simulation.fields().state_hash());
  resumed.simulation.set_scheme(Scheme::split);
  Schedule(monitor).advance(499);
  Schedule(resumed.monitor).advance(499);
  EXPECT_EQ(resumed.simulation.fields().state_hash(), simulation.fields().state_hash());
  for (const auto save : {save_vti, save_history_csv}) {
    save(monitor, folder / "unbroken");
    save(resumed.monitor, folder / "resumed");
    EXPECT_TRUE(contents(folder / "resumed") == contents(folder / "unbroken"));
  }
}

TEST(Checkpoint, DamagedFilesAreRefused) {
  const Folder folder;
  Simulation simulation(tunnel(9, 5), open_cpu());
  save_checkpoint(Monitor(simulation), folder / "good.ckpt");
  const std::string good = contents(folder / "good.ckpt");
  for (std::size_t at = 0; at < good.size(); at += 97) {
    std::string altered = good;
    altered[at] = static_cast<char>(altered[at] ^ 4);
    EXPECT_THROW(Checkpoint(folder.write("altered", altered)).verify(), InputError) << at;
    EXPECT_THROW(Checkpoint(folder.write("short", good.substr(0, at))).verify(), InputError) << at;
  }
}

TEST(Checkpoint, WhatIsTooLargeIsRefusedUnread) {
  const Folder folder;
  Simulation simulation(tunnel(1000, 100), open_cpu());
  save_checkpoint(Monitor(simulation), folder / "good.ckpt");
  const auto refusal = [&](const std::string& bytes) {
    resize_file(folder.write("huge.ckpt", bytes), std::uintmax_t{1} << 40U); // A hole, on disk.
    const Outcome outcome = eddyline({"run", folder / "huge.ckpt", "--backend", "cpu"});
    EXPECT_EQ(outcome.status, 2);
    return outcome.err;
  };
  std::string bytes = contents(folder / "good.ckpt");
  EXPECT_TRUE(has(refusal(bytes), "far longer than its grid needs"));
  // The same length, so that the header is still whole.
  const std::size_t from = bytes.find("[domain]");
  const std::size_t length = bytes.find("\n\n", from) - from;
  std::string domain = "[domain]\nsize=[1,1]\ncells=[999999,999999]";
  ASSERT_LE(domain.size(), length);
  domain.resize(length, ' ');
  EXPECT_TRUE(has(refusal(bytes.replace(from, length, domain)), "a grid of 999999x999999 needs"));
  bytes[20] = 1;
  EXPECT_TRUE(has(refusal(bytes), "limit of 512 MiB"));
}

TEST(Checkpoint, Version1OpensWhole) {
  const std::filesystem::path file = source_folder() / "tests/fixtures/version-1.ckpt";
  if (const std::string why = lacks(exists(file), "the source tree"); !why.empty()) {
    GTEST_SKIP() << why;
  }
  const Resumed resumed(Checkpoint(file), open_cpu());
  EXPECT_EQ(resumed.simulation.scene(),
            load_scene(source_folder() / "tests/fixtures/format-1.toml").scene);
  EXPECT_EQ(resumed.simulation.steps(), 101);
  // It has gravity, which is taken out of its cells. These are what its own release read.
  const PointFlow wake = flow_at(resumed.simulation, {1.1, 0.6});
  EXPECT_NEAR(wake.ux, 0.0571781, 1e-6);
  EXPECT_NEAR(wake.uy, 0.0876324, 1e-6);
  EXPECT_NEAR(wake.pressure, 0.575834, 1e-5);
  EXPECT_GT(resumed.monitor.record().field_samples, 0);
  EXPECT_EQ(resumed.monitor.bodies().at(0)["cd"].all().times.back(), resumed.simulation.time());
}

TEST(Checkpoint, Version2OpensWhole) {
  const std::filesystem::path file = source_folder() / "tests/fixtures/version-2.ckpt";
  if (const std::string why = lacks(exists(file), "the source tree"); !why.empty()) {
    GTEST_SKIP() << why;
  }
  const Resumed resumed(Checkpoint(file), open_cpu());
  Scene scene = load_scene(source_folder() / "tests/fixtures/format-1-drawing.toml").scene;
  // That release stated these in all that it saved.
  scene.domain.surroundings = Surroundings::closed;
  scene.reference.length_given = scene.reference.speed_given = true;
  scene.lattice.collision = Collision::regularized;
  scene.lattice.precision = Precision::fp32;
  scene.view.smoke_detail = 1;
  EXPECT_EQ(resumed.simulation.scene(), scene);
  EXPECT_EQ(parse_scene(format_scene(scene), "saved"), scene);

  EXPECT_EQ(resumed.monitor.probes().at(0)["p_poisson"].all().times.back(),
            resumed.simulation.time());
  const Markers& markers = resumed.simulation.fields().markers();
  EXPECT_EQ(markers.state().tracer_count, 20);
  EXPECT_GT(markers.state().trail_age + markers.state().trail_head, 0);
  SmokeColor carried{};
  resumed.simulation.fields().sample_smoke({1, 8, 1, 1, 1}, &carried, Memory::host);
  EXPECT_GT(carried.channels[3], 10000);
}

/// One array of a .vti file, by the format's own rules.
std::vector<float> vti_array(const std::string& file, const std::string& name) {
  const std::size_t offset =
      std::stoul(file.substr(file.find("offset=\"", file.find("Name=\"" + name + "\"")) + 8));
  const char* start = &file.at(file.find('_', file.find("<AppendedData")) + 1 + offset);
  std::uint64_t bytes = 0;
  std::memcpy(&bytes, start, sizeof bytes);
  std::vector<float> values(bytes / sizeof(float));
  std::memcpy(values.data(), start + sizeof bytes, bytes);
  return values;
}

TEST_P(Files, EveryOutputAgreesInSiUnitsAtAnyResolutionAndLatticeSpeed) {
  const Folder folder;
  std::vector<PointFlow> flows;
  std::vector<double> drags;
  for (const auto& [factor, speed] : {std::pair{1, 0.04}, {1, 0.08}, {3, 0.08}}) {
    Scene scene = built_in("schaefer-turek-1",
                           {"domain.size=[0.6,0.4]", "domain.cells=[90,60]", "fluid.density=1000"});
    scene.domain.nx *= factor;
    scene.domain.ny *= factor;
    scene.lattice.speed = speed;
    scene.probes = {{"=p,\"q\"", {0.11, 0.11}}}; // A cell's centre on both grids.
    Simulation simulation = start(scene);
    Monitor monitor(simulation);
    Schedule(monitor).advance(simulation.progress().steps_until(15));
    monitor.sample_now();
    save_vti(monitor, folder / "a.vti");
    save_history_csv(monitor, folder / "a.csv");

    const PointFlow flow = flows.emplace_back(flow_at(simulation, scene.probes[0].at));
    drags.push_back(monitor.bodies()[0]["cd"].last());
    EXPECT_EQ(monitor.probes()[0]["p"].last(), flow.pressure);
    const std::size_t cell = (static_cast<std::size_t>(16.5 * factor) * scene.domain.nx) +
                             static_cast<std::size_t>(16.5 * factor);
    const std::string vti = contents(folder / "a.vti");
    EXPECT_NEAR(vti_array(vti, "velocity").at(3 * cell), flow.ux, 1e-6);
    EXPECT_NEAR(vti_array(vti, "velocity").at((3 * cell) + 1), flow.uy, 1e-6);
    EXPECT_NEAR(vti_array(vti, "pressure").at(cell), flow.pressure, 1e-3);
    const std::string csv = contents(folder / "a.csv");
    EXPECT_TRUE(
        has(csv, R"(time,body.cylinder.cd,body.cylinder.cl,body.cylinder.cm,"probe.=p,""q"".ux")"));
    std::istringstream last_row(csv.substr(csv.rfind('\n', csv.size() - 2)));
    std::string seventh; // After the time, the three coefficients and the probe's velocity.
    for (int i = 0; i < 7; ++i) {
      std::getline(last_row, seventh, ',');
    }
    EXPECT_EQ(std::stod(seventh), flow.pressure);
  }
  for (std::size_t i = 0; i < 2; ++i) {
    EXPECT_NEAR(flows[i].ux / flows[2].ux, 1, 0.01);
    EXPECT_NEAR(flows[i].pressure / flows[2].pressure, 1, 0.02);
    EXPECT_NEAR(drags[i] / drags[2], 1, 0.02);
  }
}

TEST(HostMemory, InAContainerIsItsLimitLessWhatIsInUse) {
  const Folder root;
  create_directories(root / "proc");
  create_directories(root / "sys/fs/cgroup");
  root.write("proc/meminfo", "MemTotal: 9000 kB\nMemAvailable: 8000 kB\n");
  root.write("sys/fs/cgroup/memory.stat", "anon 300000\nfile 600000\nanon_thp 5\n");
  for (const auto& [limit, free] :
       {std::pair{"max", 8'192'000UL}, {"1000000", 700'000}, {"9", 0}}) {
    root.write("sys/fs/cgroup/memory.max", limit);
    EXPECT_EQ(free_host_memory(root.path()), free);
  }
}

TEST(AtomicFile, LeavesTheOldFileUntilItIsCommitted) {
  const Folder folder;
  folder.write("a", "old");
  AtomicFile(folder / "a").write("new");
  EXPECT_EQ(contents(folder / "a"), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
  EXPECT_TRUE(has(message_of([] { save_scene({}, "/dev/full"); }), "No space left"));
}

} // namespace
} // namespace eddyline::test
