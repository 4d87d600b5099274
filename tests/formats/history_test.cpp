// The table of every sample, which the history CSV is written from.
#include "sim/formats/checkpoint/checkpoint.hpp"
#include "sim/formats/export/exports.hpp"
#include "tests/support/program.hpp"

#include <fmt/format.h>

#include <numeric>

namespace eddyline::test {
namespace {

std::vector<std::vector<double>> rows_of(const History& history) {
  std::vector<std::vector<double>> rows;
  history.read(0, [&](std::span<const double> row) { rows.emplace_back(row.begin(), row.end()); });
  return rows;
}

TEST(Spool, HoldsAnyLengthInBoundedMemory) {
  Spool spool;
  std::vector<double> piece(1000);
  for (int i = 0; i < 500; ++i) {
    std::iota(piece.begin(), piece.end(), 1000.0 * i);
    spool.add(piece);
    ASSERT_LE(spool.in_memory(), Spool::kHeld);
  }
  spool.truncate(200'500);
  spool.add(piece);
  spool.read(200'000, piece);
  EXPECT_EQ(piece[499], 200'499);
  EXPECT_EQ(piece[500], 499'000);
  EXPECT_EQ(spool.size(), 201'500U);
}

TEST(History, KeepsWhatTheSeriesForgetAndComesBackFromItsBytes) {
  Record record;
  record.bodies = {{"b", {}}};
  History history;
  constexpr int kSamples = 50'000;
  for (int i = 0; i < kSamples; ++i) {
    record.bodies[0].series.fill(Series({double(i)}, {2.0 * i}, {}, {}));
    history.record_rows(record);
  }
  std::vector<std::byte> bytes;
  history.save([&](auto piece) { bytes.insert(bytes.end(), piece.begin(), piece.end()); });
  ASSERT_EQ(bytes.size(), history.saved_bytes());
  History loaded;
  auto next = bytes.begin();
  loaded.load(bytes.size(), [&](std::span<std::byte> out) {
    std::copy_n(next, out.size(), out.begin());
    next += std::ssize(out);
  });
  const std::vector<std::vector<double>> rows = rows_of(loaded);
  ASSERT_EQ(rows.size(), std::size_t{kSamples});
  for (int i = 0; i < kSamples; ++i) {
    std::vector<double> row(1 + kLoadFigures.size(), 2.0 * i);
    row[0] = i;
    ASSERT_EQ(rows[i], row);
  }
}

TEST(History, FollowsEditsRewindsAndResets) {
  Scene scene = tunnel(24, 12);
  const std::size_t of_ports = 2 * std::ranges::count(kFlowFigures, false, &FlowFigure::optional);
  scene.probes = {{"old", {5, 5}}};
  Simulation simulation(scene, open_cpu());
  Monitor monitor(simulation);
  const int interval = monitor.sample_interval();
  Schedule(monitor).advance((2 * interval) + 1);
  scene.probes = {{"new", {9, 5}}};
  simulation.apply(scene);
  simulation.keep_last_good_state();
  Schedule(monitor).advance(interval);
  Words headings = monitor.history().headings();
  headings.resize(headings.size() - of_ports);
  EXPECT_EQ(headings, (Words{"probe.new.ux", "probe.new.uy", "probe.new.p", "probe.old.ux",
                             "probe.old.uy", "probe.old.p"}));
  const std::vector<std::vector<double>> rows = rows_of(monitor.history());
  ASSERT_EQ(rows.size(), 5U); // Four that were due, and one at the edit.
  for (std::size_t i = 0; i < rows.size(); ++i) {
    EXPECT_NEAR(rows[i][i < 3 ? 4 : 1], 1, 1e-3);
    EXPECT_TRUE(std::isnan(rows[i][i < 3 ? 1 : 4]));
  }
  simulation.rewind();
  monitor.follow();
  EXPECT_EQ(monitor.history().rows(), 4U);
  simulation.reset();
  monitor.follow();
  EXPECT_EQ(monitor.history().rows(), 1U);
  EXPECT_EQ(monitor.history().headings().size(), 3 + of_ports);
}

TEST(History, AThousandProbesKeepTheirStartThroughACheckpoint) {
  const Folder folder;
  Scene scene = tunnel(12, 6);
  scene.run.start = Start::rest;
  for (int i = 0; i < 1000; ++i) {
    scene.probes.push_back({fmt::format("p{}", i), {1 + (i / 100.0), 3}});
  }
  Simulation simulation(scene, open_cpu());
  Monitor monitor(simulation);
  constexpr int kSamples = 1400; // More than the monitor's series hold for so many.
  Schedule(monitor).advance(std::int64_t{kSamples} * monitor.sample_interval());
  ASSERT_LT(monitor.probes()[0]["ux"].all().times.size(), std::size_t{kSamples});
  EXPECT_EQ(monitor.history().rows(), kSamples + 1U);
  save_checkpoint(monitor, folder / "a.ckpt");

  Checkpoint checkpoint(folder / "a.ckpt");
  Simulation again(checkpoint.scene(), open_cpu());
  Monitor resumed(again);
  checkpoint.restore(again, resumed, checkpoint.scene());
  EXPECT_TRUE(rows_of(resumed.history()) == rows_of(monitor.history()));
}

TEST(History, AGrowingOrResumedFileIsThatOfAnUnbrokenRun) {
  const Folder folder;
  const auto go = [&](Words words) {
    words.insert(words.begin(), "run");
    EXPECT_EQ(eddyline(words, folder.path()).status, 0);
  };
  folder.write("a.toml",
               "domain.cells = [24, 12]\nfluid.reynolds = 10\nprobe = [{ at = [1, 0.5] }]\n");
  go({"a.toml", "--steps=512", "--save=whole.csv"});
  go({"a.toml", "--steps=256", "--save=a.ckpt"});
  go({"a.ckpt", "--steps=512", "--save=resumed.csv", "--every-steps=48"});
  EXPECT_EQ(contents(folder / "resumed.csv"), contents(folder / "whole.csv"));

  Simulation simulation(load_scene(folder / "a.toml").scene, open_cpu());
  Monitor monitor(simulation);
  GrowingHistoryCsv growing(folder / "growing.csv");
  for (int i = 0; i < 64; ++i) {
    Schedule(monitor).advance(8);
    growing.update(monitor);
  }
  EXPECT_EQ(contents(folder / "growing.csv"), contents(folder / "whole.csv"));
}

} // namespace
} // namespace eddyline::test
