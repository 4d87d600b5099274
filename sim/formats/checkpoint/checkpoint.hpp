// A whole flow in a file. docs/files.md describes the format.
#pragma once

#include "sim/run/monitor.hpp"
#include "sim/system/files.hpp"

namespace eddyline {

/// The file is replaced whole or not at all.
void save_checkpoint(const Monitor& monitor, const std::filesystem::path& file);

/// By its ending.
bool is_checkpoint(const std::filesystem::path& file);

class Checkpoint {
public:
  /// Reads only the header, so that a grid which is too large can be refused at once. Throws
  /// InputError if that is damaged or too new, or if the file is longer than its scene could need.
  explicit Checkpoint(std::filesystem::path file);

  /// Reads the whole file, the first time. Throws InputError if it is cut short or altered.
  /// Every rank calls it, and only rank 0 does the work.
  void verify(const Communicator& communicator = Communicator::alone());

  [[nodiscard]] Scene scene(std::span<const std::string> overrides = {}) const;

  /// `simulation` must have been made from `scene()`, with or without its tracers and smoke. The
  /// flow goes on under `next`, which may differ from that scene in anything but the grid and the
  /// precision. It verifies the file first.
  void restore(Simulation& simulation, Monitor& monitor, Scene next);

private:
  void read(std::span<std::byte> bytes);
  void skip(std::size_t bytes);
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
};

} // namespace eddyline
