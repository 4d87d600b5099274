// Where results may be written, and what becomes of the files that are there already. Every
// command, the window and the library ask here before they write. docs/files.md gives the rules.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace eddyline {

/// The names of a series: `flow` and `.vti` give `flow-00000.vti` and on.
struct NumberedFiles {
  std::filesystem::path stem;
  std::string ending;

  [[nodiscard]] std::filesystem::path file(std::int64_t number) const;
  /// None unless the path is that of a member.
  [[nodiscard]] std::optional<std::int64_t> number_of(const std::filesystem::path& path) const;
  [[nodiscard]] std::map<std::int64_t, std::filesystem::path> existing() const;
};

/// The outputs of one piece of work.
class Destinations {
public:
  /// `inputs` are the files that the work reads. An empty path stands for none.
  explicit Destinations(std::vector<std::filesystem::path> inputs = {});

  // Both throw InputError if a file is an input, is claimed already, or cannot be written. They see
  // through links and other spellings of a path, and leave no trace.
  /// `updated` is an input that this file is meant to replace, as a checkpoint replaces its source.
  void claim(const std::filesystem::path& file, const std::filesystem::path& updated = {});
  void claim(const NumberedFiles& series);

  /// `STEM-001ENDING`, or the first name after it that neither exists nor is claimed.
  [[nodiscard]] std::filesystem::path unused(const std::filesystem::path& stem,
                                             const std::string& ending = {}) const;

  /// Moves the files that hold anything to unused names with one number, `flow-001.mp4` for
  /// `flow.mp4`, and returns each new name by the old. Empty files stay behind, so that links and
  /// permissions still hold.
  [[nodiscard]] std::map<std::filesystem::path, std::filesystem::path>
  set_aside(std::span<const std::filesystem::path> files) const;
  /// Moves these files of a series to a new folder beside it, `flow-vti-001`, and returns that.
  [[nodiscard]] std::filesystem::path set_aside(const NumberedFiles& series,
                                                std::span<const std::filesystem::path> files) const;

private:
  [[nodiscard]] bool taken(const std::filesystem::path& path) const;

  std::vector<std::filesystem::path> inputs_, files_;
  std::vector<NumberedFiles> series_;
};

/// For a file that is written in place over a long time. The earlier file of that name is set aside
/// until it is known whether the new one is good. Without a decision, the earlier one comes back.
class Replacement {
public:
  Replacement(const Destinations& destinations, const std::filesystem::path& file);
  Replacement(const Replacement&) = delete;
  Replacement(Replacement&&) = delete;
  Replacement& operator=(const Replacement&) = delete;
  Replacement& operator=(Replacement&&) = delete;
  ~Replacement();

  void remove_earlier();
  // These two return the numbered name that is left, or an empty path.
  /// The earlier file keeps its numbered name.
  std::filesystem::path keep_both();
  /// The earlier file gets its own name back, and the new one takes the numbered name.
  std::filesystem::path restore_earlier();

private:
  std::filesystem::path file_, earlier_;
};

} // namespace eddyline
