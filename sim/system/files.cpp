#include "sim/system/files.hpp"

#include "sim/core/error.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cerrno>

namespace eddyline {
namespace {

std::string last_error() { return std::generic_category().message(errno); }

[[noreturn]] void fail_to_write(const std::filesystem::path& path,
                                const std::string& reason = last_error()) {
  throw std::runtime_error(fmt::format("cannot write {}: {}", path.string(), reason));
}

/// Writes without buffering. Returns false on failure.
bool write_through(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t count = write(descriptor, text.data(), text.size());
    if (count < 0 && errno != EINTR) {
      return false;
    }
    text.remove_prefix(count < 0 ? 0 : count);
  }
  return true;
}

} // namespace

File open_to_read(const std::filesystem::path& path) {
  File file(std::fopen(path.c_str(), "rbe"));
  if (!file) {
    throw InputError(fmt::format("cannot read {}: {}", path.string(), last_error()));
  }
  return file;
}

std::string read_file(const std::filesystem::path& path, std::size_t limit) {
  const File file = open_to_read(path);
  std::string text;
  std::array<char, 65536> block{};
  while (std::feof(file.get()) == 0) {
    text.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
    if (std::ferror(file.get()) != 0) {
      throw InputError(fmt::format("cannot read {}: {}", path.string(), last_error()));
    }
    if (text.size() > limit) {
      throw InputError(
          fmt::format("{} is larger than the limit of {} MiB", path.string(), limit >> 20));
    }
  }
  return text;
}

AtomicFile::AtomicFile(const std::filesystem::path& target, Readers readers) : target_(target) {
  std::error_code ignored;
  const auto status = std::filesystem::status(target, ignored);
  if (exists(status) && !is_regular_file(status)) { // A device or a pipe must not be replaced.
    file_.reset(std::fopen(target.c_str(), "wbe"));
  } else if (!exists(status) || access(target.c_str(), W_OK) == 0) {
    target_ = exists(status) ? canonical(target) : target; // Keeps a symbolic link intact.
    draft_ = target_.parent_path() /
             fmt::format(".eddyline-{}-{:x}.part", getpid(), hash_value(target_));
    const mode_t mode = exists(status) || readers == Readers::owner ? 0600 : 0666;
    file_ = stream_of(open(draft_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, mode), "wb");
  }
  if (!file_) {
    fail_to_write(target_);
  }
  if (is_regular_file(status)) {
    permissions(draft_, status.permissions(), ignored);
  }
}

AtomicFile::~AtomicFile() {
  std::error_code ignored;
  std::filesystem::remove(draft_, ignored);
}

void AtomicFile::write(std::span<const std::byte> bytes) {
  if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) {
    fail_to_write(target_);
  }
}

void AtomicFile::commit() {
  if (std::fflush(file_.get()) != 0) {
    fail_to_write(target_);
  }
  if (!draft_.empty() &&
      (fsync(fileno(file_.get())) != 0 || std::rename(draft_.c_str(), target_.c_str()) != 0)) {
    fail_to_write(target_);
  }
}

void write_file(const std::filesystem::path& path, std::string_view text) {
  AtomicFile out(path);
  out.write(text);
  out.commit();
}

GrowingFile::GrowingFile(std::filesystem::path path, std::string closing)
    : path_(std::move(path)), closing_(std::move(closing)),
      file_(stream_of(open(path_.c_str(), O_WRONLY | O_CLOEXEC), "wb")) {
  if (!file_) {
    fail_to_write(path_);
  }
}

void GrowingFile::add(std::string_view text) {
  const int descriptor = fileno(file_.get());
  const off_t place = lseek(descriptor, -static_cast<off_t>(closing_.size()), SEEK_END);
  if (!write_through(descriptor, std::string(text) + closing_)) {
    const std::string reason = last_error();
    if (ftruncate(descriptor, place) == 0 && lseek(descriptor, place, SEEK_SET) == place) {
      write_through(descriptor, closing_);
    }
    fail_to_write(path_, reason);
  }
}

} // namespace eddyline
