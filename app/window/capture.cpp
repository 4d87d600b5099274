#include "app/window/capture.hpp"

#include <fmt/format.h>

namespace eddyline {
namespace {

std::filesystem::path unused_file(const std::string& stem, std::string_view ending) {
  for (int number = 1;; ++number) {
    std::filesystem::path file = fmt::format("{}-{:03}{}", stem, number, ending);
    if (!exists(file)) {
      return file;
    }
  }
}

/// What the user sees: the pace asked for, unless the device cannot keep up with it.
double pace_shown(const Runner::State& state) {
  const double asked = state.simulation.scene().pace();
  return state.pace > 0 && (state.flat_out || state.pace < 0.9 * asked) ? state.pace : asked;
}

} // namespace

Capture::~Capture() { runner_->access()->steps_allowed = nullptr; }

void Capture::start(const std::string& scene_name, const Controls& controls) {
  const Recording& recording = kRecordings[controls.recording];
  const std::string_view ending = recording.file;
  std::filesystem::path file = unused_file(scene_name, ending.starts_with('.') ? ending : "");
  if (!ending.starts_with('.')) {
    create_directory(file);
    file /= ending;
  }
  const Runner::Access state = runner_->access();
  if (!recording.video) {
    fields_ = {{file, false},
               pace_shown(*state) / controls.frame_rate,
               state->simulation.time(),
               0,
               controls.frame_rate};
    state->steps_allowed = [this, &simulation = state->simulation] {
      return simulation.steps_until(fields_->next_time);
    };
    return;
  }
  const VideoSettings settings{
      file, *recording.video, controls.video_size.x, controls.video_size.y, controls.frame_rate,
      {}};
  asked_pace_ = state->simulation.scene().pace();
  last_time_ = state->simulation.time();
  recorder_ = std::make_unique<Recorder>(settings, *path_, last_time_, pace_shown(*state));
  state->steps_allowed = [this, &simulation = state->simulation] {
    return recorder_->steps_to_frame(simulation);
  };
}

const Target& Capture::picture_of(glm::ivec2 window, const PaintWindow& paint) {
  const Target& picture =
      picture_ && picture_->size() == window ? *picture_ : picture_.emplace(window);
  picture.begin();
  paint();
  return picture;
}

void Capture::update(const Controls& controls, glm::ivec2 window, const PaintWindow& paint) {
  try {
    if (recorder_) {
      add_frames(controls, window, paint);
    } else if (fields_) {
      add_fields();
    }
  } catch (const std::exception&) {
    runner_->access()->steps_allowed = nullptr;
    recorder_.reset();
    fields_.reset();
    throw;
  }
}

void Capture::add_fields() {
  const Runner::Access state = runner_->access();
  const double time = state->simulation.time();
  // It is due, or the clock has gone back.
  if (state->simulation.steps_until(fields_->next_time) <= 0 ||
      fields_->next_time > time + (2 * fields_->interval) + state->simulation.units().time()) {
    state->simulation.limit_poisson({});
    save_result(state->monitor, fields_->files.file(fields_->count));
    fields_->files.list(fields_->count++, time);
    fields_->next_time = time + std::max(fields_->interval, state->simulation.units().time());
  }
}

void Capture::add_frames(const Controls& controls, glm::ivec2 window, const PaintWindow& paint) {
  const Runner::Access state = runner_->access();
  const Simulation& simulation = state->simulation;
  // A reset, a return to the last good state, or a checkpoint from later on.
  if (simulation.time() < last_time_ || recorder_->is_far_behind(simulation)) {
    recorder_->continue_from(simulation.time());
  }
  last_time_ = simulation.time();
  if (simulation.scene().pace() != asked_pace_) {
    asked_pace_ = simulation.scene().pace();
    recorder_->set_pace(asked_pace_);
  }
  // While the queue is full the flow holds at its frame, and the window stays alive.
  if (recorder_->has_room() && recorder_->steps_to_frame(simulation) == 0) {
    if (controls.with_panels && window.x > 0) {
      recorder_->add_picture(picture_of(window, paint));
    } else {
      recorder_->add_flow(simulation, controls.camera);
    }
  }
}

void Capture::stop() {
  runner_->access()->steps_allowed = nullptr;
  if (const auto fields = std::exchange(fields_, {})) {
    news_ = fmt::format("Saved {} fields to {}", fields->count,
                        fields->files.file(0).parent_path().string());
  }
  if (Recorder* recorder = recorder_.get()) {
    closing_.push_back({std::move(recorder_), std::async(std::launch::async, [recorder] {
                          recorder->finish(std::chrono::seconds(4));
                        })});
  }
}

std::optional<std::string> Capture::finished(bool wait) {
  if (closing_.empty() || (!wait && closing_.front().done.wait_for(std::chrono::seconds(0)) !=
                                        std::future_status::ready)) {
    return std::exchange(news_, {});
  }
  Closing closed = std::move(closing_.front());
  closing_.pop_front();
  closed.done.get();
  const VideoSettings& settings = closed.recorder->settings();
  return fmt::format(
      "Saved {} frames to {}", closed.recorder->frames(),
      (settings.format != VideoFormat::png_sequence ? settings.file : settings.file.parent_path())
          .string());
}

std::string Capture::screenshot(const std::string& scene_name, const Controls& controls,
                                glm::ivec2 window, const PaintWindow& paint) {
  const std::filesystem::path file = unused_file(scene_name, ".png");
  if (controls.with_panels) {
    save_png(picture_of(window, paint).read(), file);
  } else {
    save_picture(runner_->access()->simulation, controls.camera, controls.video_size, *path_, file);
  }
  return "Saved " + file.string();
}

std::optional<double> Capture::recorded_seconds() const {
  if (fields_) {
    return double(fields_->count) / fields_->frame_rate;
  }
  return recorder_ ? std::optional(double(recorder_->frames()) / recorder_->settings().frame_rate)
                   : std::nullopt;
}

} // namespace eddyline
