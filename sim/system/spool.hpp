#pragma once

#include "sim/system/files.hpp"

#include <vector>

namespace eddyline {

/// A list of numbers of any length. All but its end is in a nameless, private file in the folder
/// for temporary files. While that file cannot be written, the numbers stay in memory.
class Spool {
public:
  /// The most numbers that are usually in memory.
  static constexpr std::size_t kHeld = std::size_t{1} << 17;

  [[nodiscard]] std::size_t size() const { return on_disk_ + held_.size(); }
  [[nodiscard]] std::size_t in_memory() const { return held_.size(); }

  void add(std::span<const double> numbers);
  /// Keeps only the first `count`.
  void truncate(std::size_t count);
  /// Fills `out` with the numbers from place `from` on. Throws std::system_error if the disk fails.
  void read(std::size_t from, std::span<double> out) const;

private:
  void spill();

  File file_;
  std::size_t on_disk_ = 0, next_spill_ = kHeld;
  std::vector<double> held_;
};

} // namespace eddyline
