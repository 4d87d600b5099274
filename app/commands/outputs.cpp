#include "app/commands/outputs.hpp"

#include "sim/error.hpp"
#include "sim/io/checkpoint.hpp"
#include "sim/system/files.hpp"
#include "sim/text.hpp"

#include <fmt/ranges.h>

#include <set>

namespace eddyline {
namespace {

constexpr int kMostFramesPerStep = 100;

/// A blow-up is found only at the next check, and must not replace a good checkpoint before that.
/// A check of its own would move the `change` diagnostic on, so this looks at every eighth cell.
bool looks_sound(const Simulation& simulation) {
  constexpr int kStride = 8;
  const Grid& grid = simulation.geometry().grid();
  constexpr int kLines = 32;
  const int width = divide_up(grid.nx, kStride) + 1;
  std::vector<ViewSample> cells(std::size_t(width) * kLines);
  for (int y = 0; y < grid.ny + kStride; y += kStride * kLines) {
    simulation.sample({0, y, kStride, width, kLines, Quantity::speed}, cells.data(), Memory::host);
    if (!std::ranges::all_of(cells, [](ViewSample cell) { return cell.value < 0.6F; })) {
      return false;
    }
  }
  return true;
}

std::optional<VideoFormat> video_format_of(const std::string& file) {
  switch (ending_of(file)) {
  case Ending::mp4:
    return VideoFormat::mp4;
  case Ending::webm:
    return VideoFormat::webm;
  case Ending::gif:
    return VideoFormat::gif;
  default:
    return std::nullopt;
  }
}

bool repeats(const Options& options) { return options.every > 0 || options.every_steps > 0; }

/// The domain's shape, 1280 pixels along its longer side.
glm::ivec2 usual_size(const Scene& scene) {
  const double scale = 1280.0 / std::max(scene.domain.nx, scene.domain.ny);
  const auto even = [&](int cells) {
    return std::max(2 * static_cast<int>(std::lround(cells * scale / 2)), 16);
  };
  return {even(scene.domain.nx), even(scene.domain.ny)};
}

} // namespace

bool Outputs::records(const Options& options) {
  return repeats(options) || !options.frames.empty() ||
         std::ranges::any_of(options.saves, [](const std::string& file) { return video_format_of(file).has_value(); });
}

bool Outputs::saves_checkpoint(const Options& options) {
  return std::ranges::any_of(
      options.saves, [](const std::string& file) { return ending_of(file) == Ending::ckpt; });
}

void Outputs::check(const Options& options) {
  for (const std::string& file : options.saves) {
    require_writable(file);
    if (ending_of(file) == Ending::vti && repeats(options)) {
      require_writable(std::filesystem::path(file).replace_extension(".pvd"));
    }
  }
  if (options.checkpoint_every > 0 && !saves_checkpoint(options)) {
    throw InputError("--checkpoint-every needs a file: add --save NAME.ckpt");
  }
  const auto is_video = [](const std::string& file) { return video_format_of(file).has_value(); };
  if (repeats(options) && std::ranges::all_of(options.saves, is_video)) {
    throw InputError("--every needs a file to save, such as --save flow.vti");
  }
  if (!options.frames.empty()) {
    require_writable(options.frames);
    if (const std::string ending = lowercase(std::filesystem::path(options.frames).extension());
        !ending.empty() && ending != ".png") {
      say(fmt::format("warning: --frames writes PNGs, not {} files", ending));
    }
  }
}

Outputs::Outputs(const Options& options, const Simulation& simulation)
    : path_{!options.no_interop, {}}, size_(options.size.value_or(usual_size(simulation.scene()))) {
  const auto start = [&](const std::string& file, VideoFormat format) {
    const double slowest = simulation.units().time() * options.frame_rate / kMostFramesPerStep;
    if (simulation.scene().pace() < slowest) {
      throw InputError(fmt::format(
          "view.pace must be at least {:.3g} to record, or each step would fill over {} frames",
          slowest, kMostFramesPerStep));
    }
    recorders_.emplace_back(VideoSettings{file, format, size_.x, size_.y, options.frame_rate, {}},
                            path_, simulation.time(), simulation.scene().pace());
  };
  const auto drawn = [](const std::string& file) {
    return video_format_of(file) || ending_of(file) == Ending::png;
  };
  if (!options.frames.empty() || std::ranges::any_of(options.saves, drawn)) {
    context_.emplace();
  }
  for (const std::string& file : std::set(options.saves.begin(), options.saves.end())) {
    if (const auto format = video_format_of(file)) {
      start(file, *format);
      continue;
    }
    const Ending ending = ending_of(file);
    final_files_.emplace_back(file);
    if (ending == Ending::ckpt && options.checkpoint_every > 0) {
      repeated_.push_back({file, {options.checkpoint_every, 0, simulation}, {}});
    } else if (repeats(options)) {
      repeated_.push_back({file, {options.every, options.every_steps, simulation}, {}});
      if (ending != Ending::csv && ending != Ending::ckpt) { // Those two hold the past too.
        repeated_.back().series.emplace(file, simulation.steps() > 0);
      }
    }
    // The state that a run starts from is not worth an earlier checkpoint's place.
    if (ending == Ending::ckpt && !repeated_.empty() && repeated_.back().file == file &&
        repeated_.back().cadence.steps_to_go(simulation) == 0) {
      repeated_.back().cadence.take(simulation);
    }
  }
  if (!options.frames.empty()) {
    start(options.frames, VideoFormat::png_sequence);
  }
}

template <class Work> bool Outputs::attempt(Work work) {
  try {
    work();
  } catch (const std::runtime_error& error) {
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
  const std::int64_t number = repeated.cadence.take(monitor.simulation());
  if (repeated.series) {
    write(repeated.series->file(number), monitor);
    repeated.series->list(number, monitor.simulation().time());
  } else if (ending_of(repeated.file) != Ending::ckpt || looks_sound(monitor.simulation())) {
    write(repeated.file, monitor);
  }
}

std::int64_t Outputs::record(const Monitor& monitor) {
  const Simulation& simulation = monitor.simulation();
  std::int64_t steps = std::numeric_limits<std::int64_t>::max();
  repeated_.remove_if([&](Repeated& repeated) {
    return !attempt([&] {
      if (repeated.cadence.steps_to_go(simulation) == 0) {
        repeat(repeated, monitor);
      }
      steps = std::clamp<std::int64_t>(repeated.cadence.steps_to_go(simulation), 1, steps);
    });
  });
  recorders_.remove_if([&](Recorder& recorder) {
    return !attempt([&] {
      while (recorder.steps_to_frame(simulation) == 0) {
        recorder.add_flow(simulation, {});
      }
      steps = std::min(steps, recorder.steps_to_frame(simulation));
    });
  });
  return steps;
}

void Outputs::finish(const Monitor& monitor) {
  for (const std::filesystem::path& file : final_files_) {
    attempt([&] { write(file, monitor); });
  }
  for (Recorder& recorder : recorders_) {
    attempt([&] { recorder.finish(std::chrono::minutes(2)); });
  }
}

void Outputs::write(const std::filesystem::path& file, const Monitor& monitor) {
  const Simulation& simulation = monitor.simulation();
  if (ending_of(file) == Ending::png) {
    save_picture(simulation, {}, size_, path_, file);
  } else if (ending_of(file) != Ending::ckpt || !simulation.divergence()) {
    save_result(monitor, file);
  }
}

void Outputs::salvage(const Monitor& monitor) {
  const Simulation& simulation = monitor.simulation();
  for (const std::filesystem::path& file : final_files_) {
    if (ending_of(file) != Ending::ckpt) {
      continue;
    }
    if (exists(file) || simulation.divergence()) {
      say(fmt::format("{} is left as it was", file.string()));
    } else if (attempt([&] { save_checkpoint(monitor, file); })) {
      say(fmt::format("{} holds the last good state, at step {}", file.string(),
                      simulation.steps()));
    }
  }
}

} // namespace eddyline
