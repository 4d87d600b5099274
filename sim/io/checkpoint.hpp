// A whole flow in a file. docs/files.md describes the format.
#pragma once

#include "sim/io/files.hpp"
#include "sim/measure/monitor.hpp"

namespace eddyline {

/// The file is replaced whole or not at all.
void save_checkpoint(const Monitor& monitor, const std::filesystem::path& file);

/// By its ending.
bool is_checkpoint(const std::filesystem::path& file);

class Checkpoint {
public:
  /// Reads the whole file once. Throws InputError if it is cut short, altered or too new.
  /// Every rank opens it, and only rank 0 checks the sum.
  explicit Checkpoint(std::filesystem::path file, const Team& team = Team::alone());

  [[nodiscard]] Scene scene(std::span<const std::string> overrides = {}) const;

  /// `simulation` must have been made from `scene()`, with or without its tracers and smoke. The
  /// flow goes on under `next`, which may differ from that scene in anything but the grid and the
  /// precision.
  void restore(Simulation& simulation, Monitor& monitor, Scene next);

private:
  void read(std::span<std::byte> bytes);
  void skip(std::size_t bytes);
  void check_sum(std::span<const std::byte> preamble, std::size_t size);
  [[noreturn]] void refuse(const std::string& reason) const;

  std::filesystem::path path_;
  File file_;
  std::string scene_text_;
  Progress progress_;
  Cargo::State cargo_;
  Record record_;
};

} // namespace eddyline
