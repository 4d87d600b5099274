#pragma once

#include "sim/system/files.hpp"

#include <vector>

namespace eddyline {

/// A list of numbers of any length. Only its end is in memory; the rest is in an unnamed, private
/// temporary file. While that file cannot be written, the numbers stay in memory.
class Spool {
public:
  /// The usual limit on how many numbers are in memory.
  static constexpr std::size_t kHeld = std::size_t{1} << 17;

  [[nodiscard]] std::size_t size() const { return on_disk_ + held_.size(); }
  [[nodiscard]] std::size_t in_memory() const { return held_.size(); }

  void add(std::span<const double> numbers);
  /// Keeps only the first `count`.
  void truncate(std::size_t count);
  /// Fills `out` with numbers, starting at index `from`. Throws std::system_error on a disk error.
  void read(std::size_t from, std::span<double> out) const;

private:
  void spill();

  File file_;
  std::size_t on_disk_ = 0, next_spill_ = kHeld;
  std::vector<double> held_;
};

} // namespace eddyline
