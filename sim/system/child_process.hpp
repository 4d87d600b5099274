#pragma once

#include "sim/system/files.hpp"

#include <sys/types.h>

#include <functional>
#include <vector>

namespace eddyline {

/// A child program that reads our data on its standard input. No shell is used and no call blocks
/// forever. The program's output is read as it arrives, so a full buffer cannot stall the program.
class ChildProcess : Immovable {
public:
  /// Called ten times a second during a wait. Returning true abandons the wait.
  using GiveUp = std::function<bool()>;

  /// `arguments[0]` is looked up on PATH. Throws std::system_error if it cannot be started.
  explicit ChildProcess(std::vector<std::string> arguments);
  /// Kills the program if it is still running.
  ~ChildProcess();

  enum class Outcome : std::uint8_t { done, failed, gave_up };
  /// `failed`: the program has closed its input.
  Outcome write(std::span<const std::uint8_t> bytes, const GiveUp& give_up);
  /// Closes the program's input and waits for it to end. `failed`: it did not exit with 0.
  Outcome finish(const GiveUp& give_up);

  /// Describes how the program ended, with the end of its output.
  [[nodiscard]] std::string last_words() const;

private:
  /// Waits briefly for room in the input, and reads the program's output. True if there was output.
  bool pump(int milliseconds);

  pid_t pid_ = -1;
  int status_ = 0;
  File input_, output_; ///< Only their descriptors are used.
  std::string tail_;
};

} // namespace eddyline
