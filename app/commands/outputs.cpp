#include "app/commands/outputs.hpp"

#include "sim/error.hpp"
#include "sim/io/checkpoint.hpp"
#include "sim/io/exports.hpp"
#include "sim/io/files.hpp"

#include <fmt/ranges.h>
#include <strings.h>

#include <set>

namespace eddyline {
namespace {

enum class Ending : std::uint8_t { mp4, png, vti, csv, ckpt };
constexpr auto kEndings = words(".mp4", ".png", ".vti", ".csv", ".ckpt");

constexpr int kMostFramesPerStep = 100;

Ending ending_of(const std::filesystem::path& file) {
  for (std::size_t i = 0; i < kEndings.size(); ++i) {
    if (strcasecmp(file.extension().c_str(), std::string(kEndings[i]).c_str()) == 0) {
      return static_cast<Ending>(i);
    }
  }
  throw InputError(fmt::format("cannot save {}: the ending must be one of {}", file.string(),
                               fmt::join(kEndings, " ")));
}

/// The domain's shape, 1280 pixels along its longer side.
glm::ivec2 usual_size(const Scene& scene) {
  const double scale = 1280.0 / std::max(scene.domain.nx, scene.domain.ny);
  const auto even = [&](int cells) {
    return std::max(2 * static_cast<int>(std::lround(cells * scale / 2)), 16);
  };
  return {even(scene.domain.nx), even(scene.domain.ny)};
}

} // namespace

void Outputs::check(const Options& options) {
  for (const std::string& file : options.saves) {
    ending_of(file);
    require_writable(file);
  }
  if (!options.frames.empty()) {
    require_writable(options.frames);
  }
}

Outputs::Outputs(const Options& options, Simulation& simulation)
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
  const auto drawn = [](const std::string& file) { return ending_of(file) <= Ending::png; };
  if (!options.frames.empty() || std::ranges::any_of(options.saves, drawn)) {
    context_.emplace();
  }
  for (const std::string& file : std::set(options.saves.begin(), options.saves.end())) {
    if (ending_of(file) == Ending::mp4) {
      start(file, VideoFormat::mp4);
    } else {
      final_files_.emplace_back(file);
    }
    if (ending_of(file) == Ending::ckpt) {
      simulation.keep_last_good_state();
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
    say(fmt::format("error: {}", failures_.emplace_back(error.what())));
    return false;
  }
  if (!path_.notice.empty()) {
    say(std::exchange(path_.notice, {}));
  }
  return true;
}

std::int64_t Outputs::record(const Simulation& simulation) {
  std::int64_t steps = std::numeric_limits<std::int64_t>::max();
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
  const Ending ending = ending_of(file);
  if (ending == Ending::png) {
    const Target target(size_);
    FlowRenderer(path_).render(simulation, {}, target);
    save_png(target.read(), file);
  } else if (ending == Ending::vti) {
    save_vti(monitor, file);
  } else if (ending == Ending::csv) {
    save_history_csv(monitor, file);
  } else if (!simulation.divergence()) {
    save_checkpoint(monitor, file);
  }
}

void Outputs::salvage(Simulation& simulation, Monitor& monitor) {
  simulation.rewind();
  monitor.follow();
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
