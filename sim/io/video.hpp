#pragma once

#include "sim/io/image.hpp"
#include "sim/system/child_process.hpp"

#include <atomic>
#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <thread>

namespace eddyline {

enum class VideoFormat : std::uint8_t { mp4, webm, gif, png_sequence };

struct VideoSettings {
  /// For a sequence, `flow.png` becomes `flow-00000.png`, `flow-00001.png` and so on.
  std::filesystem::path file;
  VideoFormat format = VideoFormat::mp4;
  int width = 1280, height = 720; ///< Both even, for MP4 and WebM.
  int frame_rate = 30;
  /// The encoder. Empty: $EDDYLINE_FFMPEG, else ffmpeg on PATH, else the one found at build time.
  std::string ffmpeg;
  /// How long the encoder may take over one frame before it counts as stuck.
  std::chrono::milliseconds patience{15000};
};

/// Encodes frames on a thread of its own, behind a bounded queue. No frame is ever dropped.
/// Failures are thrown as std::runtime_error, with the reason, from the next call.
class VideoWriter {
public:
  explicit VideoWriter(VideoSettings settings);
  VideoWriter(const VideoWriter&) = delete;
  VideoWriter(VideoWriter&&) = delete;
  VideoWriter& operator=(const VideoWriter&) = delete;
  VideoWriter& operator=(VideoWriter&&) = delete;
  ~VideoWriter();

  /// Whether `add` would return at once.
  [[nodiscard]] bool has_room();
  void add(Image frame);
  /// Encodes what is queued and closes the file, or gives up after `limit`.
  void finish(std::chrono::milliseconds limit);

private:
  using Clock = std::chrono::steady_clock;

  void stop(std::chrono::milliseconds limit);
  void encode_all();
  void encode(const Image& frame, int index);
  void close_encoder(bool early);
  [[nodiscard]] ChildProcess::GiveUp when_stuck() const;
  void throw_if_failed() const;

  VideoSettings settings_;
  std::size_t capacity_;
  std::unique_ptr<ChildProcess> encoder_;
  std::atomic<Clock::time_point> deadline_ = Clock::time_point::max();

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Image> queue_;
  bool closing_ = false;
  std::string failure_;
  std::thread thread_;
};

} // namespace eddyline
