#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace eddyline {

struct CloseFile {
  void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

/// Throws InputError, with the system's reason.
File open_to_read(const std::filesystem::path& path);
/// Throws InputError if the file cannot be read or is longer than `limit` bytes.
std::string read_file(const std::filesystem::path& path, std::size_t limit);

/// Throws InputError unless the path can be written, and leaves no trace.
void require_writable(const std::filesystem::path& path);

/// Writes beside the target and renames over it, so that a failure never harms the old file.
class AtomicFile {
public:
  explicit AtomicFile(const std::filesystem::path& target);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile(AtomicFile&&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  AtomicFile& operator=(AtomicFile&&) = delete;
  ~AtomicFile();

  void write(std::span<const std::byte> bytes);
  void write(std::string_view text) { write(std::as_bytes(std::span(text))); }
  void commit();

private:
  [[noreturn]] void fail() const;

  std::filesystem::path target_, draft_;
  File file_;
};

} // namespace eddyline
