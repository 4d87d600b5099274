// The files that hold a flow's state or its measurements, for the window and `run` alike.
#pragma once

#include "sim/run/monitor.hpp"
#include "sim/system/destinations.hpp"

namespace eddyline {

enum class Ending : std::uint8_t { mp4, webm, gif, png, vti, vtm, npz, lines, surface, csv, ckpt };
template <>
inline constexpr auto kNames<Ending> = words(".mp4", ".webm", ".gif", ".png", ".vti", ".vtm",
                                             ".npz", ".lines.csv", ".surface.csv", ".csv", ".ckpt");

/// Throws InputError for an unknown ending.
Ending ending_of(const std::filesystem::path& file);

/// `flow.lines.csv` gives `flow-00000.lines.csv` and so on.
NumberedFiles series_of(const std::filesystem::path& file);

/// Saves a file with any Ending that is not a picture or a video.
void save_result(const Monitor& monitor, const std::filesystem::path& file);

/// A schedule with equal intervals of simulated time or of steps, counted from the scene's start.
class Cadence {
public:
  /// One of the two intervals is zero.
  Cadence(double seconds, std::int64_t steps, const Simulation& simulation);

  /// Steps until the next event. At 0 it is due.
  [[nodiscard]] std::int64_t steps_to_go(const Simulation& simulation) const;
  /// Returns the number of the event that is due, and advances to the next event.
  std::int64_t next(const Simulation& simulation);

private:
  [[nodiscard]] std::int64_t steps_to(std::int64_t number, const Simulation& simulation) const;
  [[nodiscard]] std::int64_t first_from(const Simulation& simulation, int least_steps) const;

  double seconds_;
  std::int64_t steps_, next_;
};

} // namespace eddyline
