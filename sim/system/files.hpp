#pragma once

#include "sim/core/interface.hpp"

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace eddyline {

using File = Owned<std::FILE, std::fclose>;

/// Takes over a descriptor. Null if that is negative.
inline File stream_of(int descriptor, const char* mode) {
  return File(descriptor >= 0 ? fdopen(descriptor, mode) : nullptr);
}

/// Throws InputError, with the system's reason.
File open_to_read(const std::filesystem::path& path);
/// Throws InputError if the file cannot be read or is longer than `limit` bytes.
std::string read_file(const std::filesystem::path& path, std::size_t limit);

/// Writes a temporary file and renames it over the target, so a failure never harms the old file.
class AtomicFile : Immovable {
public:
  enum class Readers : std::uint8_t { usual, owner };

  /// `readers` applies only to a new file. An existing file keeps its permissions.
  explicit AtomicFile(const std::filesystem::path& target, Readers readers = Readers::usual);
  ~AtomicFile();

  void write(std::span<const std::byte> bytes);
  void write(std::string_view text) { write(std::as_bytes(std::span(text))); }
  void commit();

private:
  std::filesystem::path target_, draft_;
  File file_;
};

/// Replaces the file atomically.
void write_file(const std::filesystem::path& path, std::string_view text);

/// Appends to a file without rewriting its start.
class GrowingFile {
public:
  /// The file must exist and end with `closing`, which stays at its end.
  explicit GrowingFile(std::filesystem::path path, std::string closing = {});

  /// If this fails, the file is as it was before.
  void add(std::string_view text);

private:
  std::filesystem::path path_;
  std::string closing_;
  File file_;
};

} // namespace eddyline
