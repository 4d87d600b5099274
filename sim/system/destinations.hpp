// Decides where results may be written, and what happens to existing files. Every command, the
// window and the library check here before they write. docs/files.md gives the rules.
#pragma once

#include "sim/core/interface.hpp"

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace eddyline {

/// The file names of a series: `flow` and `.vti` give `flow-00000.vti`, `flow-00001.vti`, etc.
struct NumberedFiles {
  std::filesystem::path stem;
  std::string ending;

  [[nodiscard]] std::filesystem::path file(std::int64_t number) const;
  /// The file's number, or none if the path does not belong to this series.
  [[nodiscard]] std::optional<std::int64_t> number_of(const std::filesystem::path& path) const;
  [[nodiscard]] std::map<std::int64_t, std::filesystem::path> existing() const;
};

/// The outputs of one piece of work.
class Destinations {
public:
  /// `inputs` are the files that the work reads. An empty path stands for none.
  explicit Destinations(std::vector<std::filesystem::path> inputs = {});

  // Both `claim` functions throw InputError if a file is an input, is already claimed, or cannot be
  // written. They resolve links and other spellings of a path, and leave nothing on the disk.
  /// `updated` is an input that this file is meant to replace, as a checkpoint replaces its source.
  void claim(const std::filesystem::path& file, const std::filesystem::path& updated = {});
  void claim(const NumberedFiles& series);

  /// `STEM-001ENDING`, or the first name after it that neither exists nor is claimed.
  [[nodiscard]] std::filesystem::path unused(const std::filesystem::path& stem,
                                             const std::string& ending = {}) const;

  /// Renames the non-empty files to unused names that share one number (`flow.mp4` becomes
  /// `flow-001.mp4`), and returns a map from old name to new. An empty file is left under each old
  /// name, so that links and permissions are kept.
  [[nodiscard]] std::map<std::filesystem::path, std::filesystem::path>
  set_aside(std::span<const std::filesystem::path> files) const;
  /// Moves these files of a series to a new folder beside it (`flow-vti-001`). Returns the folder.
  [[nodiscard]] std::filesystem::path set_aside(const NumberedFiles& series,
                                                std::span<const std::filesystem::path> files) const;

private:
  [[nodiscard]] bool taken(const std::filesystem::path& path) const;

  std::vector<std::filesystem::path> inputs_, files_;
  std::vector<NumberedFiles> series_;
};

/// Protects the earlier version of a file that is written in place over a long time. That version
/// is set aside until the new one is known to be good, and is restored if the caller never decides.
class Replacement : Immovable {
public:
  Replacement(const Destinations& destinations, const std::filesystem::path& file);
  ~Replacement();

  void remove_earlier();
  // The next two functions return the numbered name that remains in use, or an empty path.
  /// The earlier file keeps its numbered name.
  std::filesystem::path keep_both();
  /// The earlier file gets its own name back, and the new one takes the numbered name.
  std::filesystem::path restore_earlier();

private:
  std::filesystem::path file_, earlier_;
};

} // namespace eddyline
