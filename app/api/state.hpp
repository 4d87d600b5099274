// What lies behind the installed header.
#pragma once

#include "app/api/eddyline.hpp"
#include "sim/core/error.hpp"
#include "sim/formats/checkpoint/checkpoint.hpp"
#include "sim/formats/scene/scene_file.hpp"
#include "sim/run/batch.hpp"
#include "sim/run/run_to_goal.hpp"

#include <fmt/format.h>

namespace eddyline {

std::shared_ptr<Device> open_processor(Processor processor);
/// Throws InputError. The outline is in cells from the mask's corner.
Rings rings_of(const Mask& mask);

/// A scene that has been read, and its checkpoint if it comes from one.
struct Origin {
  Origin(const std::string& source, const std::vector<std::string>& overrides);
  Origin(const SceneText& text, const std::vector<std::string>& overrides)
      : scene(parse_scene(text.toml, "the scene", overrides)) {}

  Scene scene;
  std::filesystem::path file;
  std::optional<Checkpoint> checkpoint;
};

/// How far a call is to go. With neither value, it is as far as `run` goes.
struct Errand {
  std::optional<std::int64_t> steps{};
  std::optional<double> time{};
};

struct Tunnel::State {
  State(Origin origin, std::shared_ptr<const Device> on);

  /// Steps the flows to the end of the errand, or until each blows up.
  static void carry_out(std::span<State* const> flows, int lanes, Slices& slices,
                        const Errand& errand, const Watch& watch);
  void carry_out(const Errand& errand, const Watch& watch);
  void apply(Scene scene, std::optional<double> ramp = {});
  /// Call it after each change of the scene or the flow.
  void follow();
  [[nodiscard]] std::vector<Warning> warnings() const;
  /// Throws InputError if the file is an input. A checkpoint may replace the one that it came from.
  void claim(const std::string& file, bool checkpoint) const;

  std::shared_ptr<const Device> device;
  Simulation simulation;
  Monitor monitor;
  std::filesystem::path source; ///< The scene file or the checkpoint, if there is one.
  Slices slices;
  std::vector<Warning> given{};
  std::optional<Warning> shortfall{}; ///< Of the last call, if that was `run`.
  bool converged = false;             ///< Likewise.
  double updates = 0, seconds = 0;    ///< Of all the steps so far.
};

struct Tunnel::Snapshot {
  std::shared_ptr<const Device> device;
  Moment moment;
};

} // namespace eddyline
