// The encoder's pipe, with real ffmpeg and with stand-ins that misbehave.
#include "sim/formats/export/video.hpp"
#include "tests/support/program.hpp"

namespace eddyline::test {
namespace {

using namespace std::chrono_literals;

Image grey(int level) {
  return {640, 360, std::vector<std::uint8_t>(std::size_t{640} * 360 * 3, level)};
}

VideoSettings through(const Folder& folder, const std::string& script) {
  return {folder / "a.mp4",
          VideoFormat::mp4,
          640,
          360,
          30,
          folder.write("ffmpeg", "#!/bin/sh\n" + script + "\n"),
          500ms};
}

std::string failure_of(const VideoSettings& settings, int frames = 100) {
  return message_of([&] {
    VideoWriter writer(settings);
    for (int i = 0; i < frames; ++i) {
      writer.add(grey(i));
    }
    writer.finish();
  });
}

TEST(Video, SaysWhyFfmpegFailed) {
  const Folder folder;
  EXPECT_TRUE(
      has(failure_of(through(folder, "head -c 6912000 >/dev/null; echo out of ideas >&2; exit 3")),
          "exit status 3: out of ideas"));
  EXPECT_TRUE(has(failure_of(through(folder, "exit 0")), "could not write"));
  EXPECT_TRUE(has(failure_of(through(folder, "sleep 600")), "stopped reading"));
  EXPECT_TRUE(has(failure_of(through(folder, "exec yes >&2")), "stopped reading"));
  VideoSettings missing = through(folder, "");
  missing.ffmpeg = folder / "absent";
  EXPECT_TRUE(has(failure_of(missing), "cannot start ffmpeg"));
}

TEST(Video, OutlivesAFloodOnStderr) {
  const Folder folder;
  VideoSettings settings = through(folder, "head -c 20000000 /dev/zero >&2; wc -c >\"$0.count\"");
  settings.patience = 30s;
  EXPECT_EQ(failure_of(settings, 10), "");
  EXPECT_EQ(contents(folder / "ffmpeg.count"), "6912000\n");
}

TEST(Video, QueueIsBoundedAndStopGivesUpOnAStuckEncoder) {
  const Folder folder;
  VideoSettings settings = through(folder, "sleep 6000");
  settings.patience = 3s;
  VideoWriter writer(settings);
  int queued = 0;
  for (; queued < 1000 && writer.has_room(); ++queued) {
    writer.add(grey(0));
  }
  EXPECT_LE(queued, 40);
  EXPECT_TRUE(has(message_of([&] { writer.finish(); }), "stopped reading"));
}

TEST(Video, StopWaitsForEveryFrameWhileTheEncoderMakesProgress) {
  const Folder folder;
  // It takes longer than the patience over the frames, and again after the last.
  VideoSettings settings = through(folder, R"(for file; do :; done
for i in 1 2 3 4 5 6 7 8 9 10; do sleep 0.45; head -c 691200 | wc -c >>"$0.frames"; done
for i in 1 2 3 4 5 6 7 8; do sleep 0.4; echo >>"${file#file:}"; done)");
  settings.patience = 2500ms;
  EXPECT_EQ(failure_of(settings, 10), "");
  EXPECT_EQ(contents(folder / "ffmpeg.frames").size(), 10 * std::string("691200\n").size());
}

TEST(Video, ReportsAFullDisk) {
  if (const std::string why = lacks_ffmpeg(); !why.empty()) {
    GTEST_SKIP() << why;
  }
  EXPECT_TRUE(has(failure_of({"/dev/full", VideoFormat::mp4, 640, 360, 30, {}}), "No space left"));
}

} // namespace
} // namespace eddyline::test
