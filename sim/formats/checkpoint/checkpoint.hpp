// A whole flow in a file. docs/files.md describes the format.
#pragma once

#include "sim/run/monitor.hpp"

namespace eddyline {

/// Replaces the file atomically.
void save_checkpoint(const Monitor& monitor, const std::filesystem::path& file);

/// Decides by the file name's ending.
bool is_checkpoint(const std::filesystem::path& file);

class Checkpoint {
public:
  /// Reads only the header, so that a grid that is too large can be refused at once. Throws
  /// InputError if the header is damaged or too new, or the file is too long for its scene.
  explicit Checkpoint(std::filesystem::path file);

  /// The first call reads the whole file, and throws InputError if it is truncated or altered.
  /// Every rank must call this function, but only rank 0 does the work.
  void verify(const Communicator& communicator = Communicator::alone());

  [[nodiscard]] Scene scene(std::span<const std::string> overrides = {}) const;

  /// Verifies the file and loads the flow. `simulation` must have been made from `scene()`, with or
  /// without its tracers and smoke. The flow continues with the scene `next`, which may differ from
  /// `scene()` in anything except the grid and the precision.
  void restore(Simulation& simulation, Monitor& monitor, Scene next);

private:
  void read(std::span<std::byte> bytes);
  void seek(std::size_t place);
  [[nodiscard]] bool sum_is_right();
  [[noreturn]] void refuse(const std::string& reason) const;

  std::filesystem::path path_;
  File file_;
  std::size_t size_ = 0, history_bytes_ = 0;
  std::uint64_t version_ = 0;
  bool verified_ = false;
  std::string scene_text_;
  Progress progress_;
  Markers::State markers_;
  Record record_;
  std::vector<int> cell_values_; ///< By level.
};

} // namespace eddyline
