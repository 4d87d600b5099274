#include "app/cli/outputs.hpp"

#include "sim/core/error.hpp"
#include "sim/core/text.hpp"
#include "sim/formats/checkpoint/checkpoint.hpp"
#include "sim/formats/scene/imports.hpp"
#include "sim/run/soundness.hpp"

#include <fmt/ranges.h>

namespace eddyline {
namespace {

constexpr int kMostFramesPerStep = 100;

std::optional<VideoFormat> video_format_of(const std::string& file) {
  static_assert(int(Ending::gif) == int(VideoFormat::gif), "both enums start with the videos");
  const Ending ending = ending_of(file);
  return ending <= Ending::gif ? std::optional(static_cast<VideoFormat>(ending)) : std::nullopt;
}

bool is_video(const std::string& file) { return video_format_of(file).has_value(); }

bool repeats(const Options& options) { return options.every > 0 || options.every_steps > 0; }

bool draws(const Options& options) {
  return !options.frames.empty() || std::ranges::any_of(options.saves, [](const std::string& file) {
    return is_video(file) || ending_of(file) == Ending::png;
  });
}

bool saves(const Options& options, Ending ending) {
  return std::ranges::find(options.saves, ending, ending_of) != options.saves.end();
}

/// A video, a history and a checkpoint already contain the past, so they need no series.
bool makes_series(const Options& options, const std::string& file) {
  return repeats(options) && !video_format_of(file) && ending_of(file) != Ending::csv &&
         ending_of(file) != Ending::ckpt;
}

std::set<std::string> files_of(const Options& options) {
  return {options.saves.begin(), options.saves.end()};
}

Destinations claim_all(const Options& options, const Scene& scene) {
  Destinations destinations(inputs_of(scene, {options.scene, options.resume}));
  for (const std::string& file : files_of(options)) {
    destinations.claim(file, ending_of(file) == Ending::ckpt ? options.resume : "");
    if (makes_series(options, file)) {
      FileSeries::claim(destinations, series_of(file));
    }
  }
  if (!options.frames.empty()) {
    FileSeries::claim(destinations, frames_of(options.frames));
  }
  return destinations;
}

} // namespace

bool Outputs::saves_checkpoint(const Options& options) { return saves(options, Ending::ckpt); }

Vec2 Outputs::picture_size(const Options& options, const Scene& scene) {
  const glm::ivec2 size = options.size.value_or(usual_picture_size(scene));
  return draws(options) ? Vec2{double(size.x), double(size.y)} : Vec2{};
}

bool Outputs::records(const Options& options) {
  return repeats(options) || !options.frames.empty() ||
         std::ranges::any_of(options.saves, is_video);
}

bool Outputs::saves_history(const Options& options) {
  return saves(options, Ending::csv) || saves_checkpoint(options);
}

void Outputs::check(const Options& options, const Scene& scene) {
  claim_all(options, scene);
  if (options.checkpoint_every > 0 && !saves_checkpoint(options)) {
    throw InputError("--checkpoint-every needs a file: add --save NAME.ckpt");
  }
  if (repeats(options) && std::ranges::all_of(options.saves, is_video)) {
    throw InputError("--every needs a file to save, such as --save flow.vti");
  }
  if (const std::string ending = lowercase(std::filesystem::path(options.frames).extension());
      !ending.empty() && ending != ".png") {
    say(fmt::format("warning: --frames writes PNGs, not {} files", ending));
  }
}

Outputs::Outputs(const Options& options, const Simulation& simulation)
    : destinations_(claim_all(options, simulation.scene())), path_{!options.no_interop, {}},
      size_(options.size.value_or(usual_picture_size(simulation.scene()))) {
  if (draws(options)) {
    context_.emplace();
  }
  // Videos come first, since one may be refused.
  for (const std::string& file : files_of(options)) {
    if (const auto format = video_format_of(file)) {
      start_video(options, simulation, file, *format);
    } else {
      final_files_.emplace_back(file);
    }
  }
  if (!options.frames.empty()) {
    start_video(options, simulation, options.frames, VideoFormat::png_sequence);
  }
  for (auto& [file, replacement] : replacements_) {
    // A resumed run's video is the next part of the earlier one.
    if (const auto aside = options.resume.empty() ? "" : replacement.keep_both(); !aside.empty()) {
      say(fmt::format("the earlier {} is now {}", file.string(), aside.string()));
    }
  }
  for (const std::filesystem::path& file : final_files_) {
    start_repeating(options, simulation, file);
  }
}

FileSeries Outputs::open_series(const Options& options, const Simulation& simulation,
                                const NumberedFiles& files) {
  std::optional<FileSeries::Resumed> resumed;
  if (!options.resume.empty()) {
    resumed = {simulation.time(), Checkpoint(options.resume).scene()};
  }
  FileSeries series(files, destinations_, resumed);
  if (!series.set_aside().empty()) {
    say(fmt::format("another run's files {}-*{} are now in {}", files.stem.string(), files.ending,
                    series.set_aside().string()));
  }
  if (resumed || saves_checkpoint(options)) {
    series.keep_index(simulation.scene());
  }
  return series;
}

void Outputs::start_video(const Options& options, const Simulation& simulation,
                          const std::filesystem::path& file, VideoFormat format) {
  const double pace = simulation.scene().pace();
  const double slowest = simulation.units().time() * options.frame_rate / kMostFramesPerStep;
  if (pace < slowest) {
    throw InputError(fmt::format(
        "view.pace must be at least {:.3g} to record, or each step would fill over {} frames",
        slowest, kMostFramesPerStep));
  }
  Video& video = videos_.emplace_back();
  VideoSettings settings{file, format, size_.x, size_.y, options.frame_rate};
  double start = simulation.time();
  if (format == VideoFormat::png_sequence) {
    video.frames = open_series(options, simulation, frames_of(file));
    settings.first_number = video.frames->next_number();
    if (const auto last = video.frames->last_time()) {
      start = std::max(start, *last + (pace / options.frame_rate));
    }
  } else {
    replacements_.try_emplace(file, destinations_, file);
  }
  video.recorder.emplace(settings, path_, start, pace);
}

void Outputs::start_repeating(const Options& options, const Simulation& simulation,
                              const std::filesystem::path& file) {
  const bool checkpoint = ending_of(file) == Ending::ckpt;
  const bool own_interval = checkpoint && options.checkpoint_every > 0;
  if (!own_interval && !repeats(options)) {
    return;
  }
  repeated_.push_back({file, own_interval
                                 ? Cadence(options.checkpoint_every, 0, simulation)
                                 : Cadence(options.every, options.every_steps, simulation)});
  Repeated& repeated = repeated_.back();
  if (makes_series(options, file)) {
    repeated.series = open_series(options, simulation, series_of(file));
  } else if (!checkpoint) {
    replacements_.try_emplace(file, destinations_, file);
    repeated.history.emplace(file);
  } else if (repeated.cadence.steps_to_go(simulation) == 0) {
    // Skips the initial state, which should not overwrite an earlier checkpoint.
    repeated.cadence.next(simulation);
  }
}

template <class Work> bool Outputs::attempt(const std::filesystem::path& file, Work work) {
  try {
    work();
  } catch (const std::runtime_error& error) {
    failed_files_.insert(file);
    if (std::ranges::count(failures_, std::string_view(error.what())) == 0) {
      say(fmt::format("error: {}", failures_.emplace_back(error.what())));
    }
    return false;
  }
  if (!path_.notice.empty()) {
    say(std::exchange(path_.notice, {}));
  }
  return true;
}

void Outputs::repeat(Repeated& repeated, const Monitor& monitor) {
  const Simulation& simulation = monitor.simulation();
  const std::int64_t due = repeated.cadence.next(simulation);
  if (repeated.history) {
    repeated.history->update(monitor);
  } else if (!looks_sound(simulation)) {
    return;
  } else if (!repeated.series) {
    write(repeated.file, monitor);
  } else if (FileSeries& series = *repeated.series; series.last_time() < simulation.time()) {
    // An earlier part of the run with a shorter interval may have used higher numbers.
    const std::int64_t number = std::max(due, series.next_number());
    write(series.files().file(number), monitor);
    series.list(number, simulation.time());
  }
}

std::int64_t Outputs::record(const Monitor& monitor) {
  const Simulation& simulation = monitor.simulation();
  std::int64_t steps = std::numeric_limits<std::int64_t>::max();
  repeated_.remove_if([&](Repeated& repeated) {
    return !attempt(repeated.file, [&] {
      if (repeated.cadence.steps_to_go(simulation) == 0) {
        repeat(repeated, monitor);
      }
      steps = std::clamp<std::int64_t>(repeated.cadence.steps_to_go(simulation), 1, steps);
    });
  });
  videos_.remove_if([&](Video& video) {
    Recorder& recorder = *video.recorder;
    return !attempt(recorder.settings().file, [&] {
      while (recorder.steps_to_frame(simulation) == 0) {
        recorder.add(recorder.pictures().take(simulation));
        if (video.frames) {
          video.frames->list(video.frames->next_number(), simulation.time());
        }
      }
      steps = std::min(steps, recorder.steps_to_frame(simulation));
    });
  });
  return steps;
}

void Outputs::finish(const Monitor& monitor) {
  const bool blown_up = monitor.simulation().divergence().has_value();
  for (const std::filesystem::path& file : final_files_) {
    if (!blown_up && attempt(file, [&] { write(file, monitor); })) {
      failed_files_.erase(file);
    }
  }
  for (Video& video : videos_) {
    attempt(video.recorder->settings().file, [&] { video.recorder->finish(); });
  }
  for (auto& [file, replacement] : replacements_) {
    attempt(file, [&] {
      if (!blown_up && !failed_files_.contains(file)) {
        replacement.remove_earlier();
      } else if (const auto aside = replacement.restore_earlier(); !aside.empty()) {
        say(fmt::format("what this run wrote of {} is in {}", file.string(), aside.string()));
      }
    });
  }
}

void Outputs::write(const std::filesystem::path& file, const Monitor& monitor) {
  if (ending_of(file) == Ending::png) {
    save_png(PictureTaker(path_, size_).take(monitor.simulation()), file);
  } else {
    save_result(monitor, file);
  }
}

void Outputs::salvage(const Monitor& monitor) {
  const Simulation& simulation = monitor.simulation();
  for (const std::filesystem::path& file : final_files_) {
    if (std::error_code ignored; is_regular_file(file, ignored)) {
      say(fmt::format("{} is left as it was", file.string()));
    } else if (simulation.divergence() && ending_of(file) != Ending::csv) {
      say(fmt::format("{} is not written, because the flow has blown up", file.string()));
    } else if (attempt(file, [&] { write(file, monitor); }) && !simulation.divergence()) {
      say(fmt::format("{} holds the last good state, at step {}", file.string(),
                      simulation.steps()));
    }
  }
}

} // namespace eddyline
