#include "app/results/recorder.hpp"

#include "app/figures/labels.hpp"

namespace eddyline {
namespace {

VideoSettings encodable(VideoSettings settings) {
  // yuv420p has one colour sample for each 2x2 pixels.
  if (settings.format == VideoFormat::mp4 || settings.format == VideoFormat::webm) {
    settings.width -= settings.width % 2;
    settings.height -= settings.height % 2;
  }
  // A GIF's delays are hundredths of a second, and browsers show any under two as ten.
  if (settings.format == VideoFormat::gif) {
    settings.frame_rate = std::min(settings.frame_rate, 50);
  }
  return settings;
}

} // namespace

glm::ivec2 usual_picture_size(const Scene& scene) {
  if (scene.view.stretch) {
    return {1280, 720};
  }
  const double scale = 1280.0 / std::max(scene.domain.nx, scene.domain.ny);
  const auto even = [&](int cells) {
    return std::max(2 * static_cast<int>(std::lround(cells * scale / 2)), 16);
  };
  const Margins margins(scene.view, even(scene.domain.nx), std::max(even(scene.domain.ny), 400));
  return {even(scene.domain.nx), even(scene.domain.ny) + margins.top + margins.bottom};
}

const Target& PictureTaker::target(glm::ivec2 size) {
  if (target_.size() != size) {
    target_ = Target(size);
  }
  return target_;
}

Image PictureTaker::take(const Simulation& simulation, std::optional<Box> frame) {
  const Scene& scene = simulation.scene();
  const Margins margins(scene.view, size_.x, size_.y);
  const glm::ivec2 pixels{size_.x, size_.y - margins.top - margins.bottom};
  Framing framing = Camera().frame(scene, pixels);
  if (frame) {
    const double row = frame->size().y / size_.y;
    framing = {frame->low + Vec2{0, margins.bottom * row}, frame->high - Vec2{0, margins.top * row},
               pixels};
  }
  renderer_.render(simulation, framing, target(pixels));
  Image image = target_.read();
  const auto [top, bottom] =
      draw_margins(margins, size_.x, scene, caption_of(simulation), simulation.time());
  image.rgb.insert(image.rgb.begin(), top.rgb.begin(), top.rgb.end());
  image.rgb.insert(image.rgb.end(), bottom.rgb.begin(), bottom.rgb.end());
  image.height = size_.y;
  return image;
}

Image PictureTaker::fit(const Target& picture) {
  target(size_).show(picture);
  return target_.read();
}

Recorder::Recorder(VideoSettings settings, DisplayPath& path, double start_time, double pace)
    : settings_(encodable(std::move(settings))),
      pictures_(path, {settings_.width, settings_.height}), writer_(settings_),
      next_time_(start_time), pace_(pace) {}

std::int64_t Recorder::steps_to_frame(const Simulation& simulation) const {
  std::int64_t steps = simulation.progress().steps_until(next_time_);
  // Ends on a whole pass. If frames are far apart, nobody notices one that is a few steps early.
  if (pace_ / settings_.frame_rate > 32 * kWholePasses * simulation.units().time()) {
    steps -= (simulation.steps() + steps) % kWholePasses;
  }
  return std::max<std::int64_t>(steps, 0);
}

void Recorder::add(Image frame) {
  add_still(std::move(frame));
  next_time_ += pace_ / settings_.frame_rate;
}

void Recorder::add_still(Image frame) {
  writer_.add(std::move(frame));
  ++frames_;
}

} // namespace eddyline
