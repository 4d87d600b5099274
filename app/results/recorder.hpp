#pragma once

#include "render/flow_renderer.hpp"
#include "sim/formats/export/video.hpp"

namespace eddyline {

inline constexpr int kLargestPicture = 8192;

/// The domain's shape, 1280 pixels along its longer side, plus the margins for the labels.
glm::ivec2 usual_picture_size(const Scene& scene);

/// Takes pictures of a flow, with the labels that its scene asks for.
class PictureTaker {
public:
  PictureTaker(DisplayPath& path, glm::ivec2 size) : renderer_(path), size_(size), target_(size) {}
  /// Shows this part of the world, over which the margins then lie. Without one, the whole domain
  /// lies between the margins.
  Image take(const Simulation& simulation, std::optional<Box> frame = {});
  /// Scales a picture that was drawn elsewhere to fit.
  Image fit(const Target& picture);

private:
  const Target& target(glm::ivec2 size);

  FlowRenderer renderer_;
  glm::ivec2 size_;
  Target target_;
};

/// Records frames at equal intervals of simulated time, independent of the wall clock.
class Recorder {
public:
  /// `pace` is simulated seconds per second of video. In an MP4 or a WebM, an odd width or height
  /// loses a pixel. A GIF has at most 50 frames a second.
  Recorder(VideoSettings settings, DisplayPath& path, double start_time, double pace);

  /// Steps until the next frame. At 0 it is due.
  [[nodiscard]] std::int64_t steps_to_frame(const Simulation& simulation) const;
  /// Whether a frame can be added without waiting. Throws if the encoder has failed.
  [[nodiscard]] bool has_room() { return writer_.has_room(); }

  /// For frames of this video's size.
  [[nodiscard]] PictureTaker& pictures() { return pictures_; }
  /// Adds the frame that is due.
  void add(Image frame);
  /// Adds a frame in which no simulated time passes.
  void add_still(Image frame);

  void set_pace(double pace) { pace_ = pace; }
  /// Whether the next frame is late by over a second of video plus a step. Only a jump does that.
  [[nodiscard]] bool is_far_behind(const Simulation& simulation) const {
    return simulation.time() > next_time_ + pace_ + simulation.units().time();
  }
  /// For when the simulation's clock has jumped.
  void continue_from(double time) { next_time_ = time; }
  void finish() { writer_.finish(); }

  [[nodiscard]] const VideoSettings& settings() const { return settings_; }
  [[nodiscard]] int frames() const { return frames_; }
  [[nodiscard]] int frames_written() const { return writer_.written(); }

private:
  VideoSettings settings_;
  PictureTaker pictures_;
  VideoWriter writer_;
  double next_time_, pace_;
  int frames_ = 0;
};

} // namespace eddyline
