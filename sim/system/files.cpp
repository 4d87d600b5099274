#include "sim/system/files.hpp"

#include "sim/error.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cerrno>

namespace eddyline {
namespace {

std::string last_error() { return std::generic_category().message(errno); }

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

void require_writable(const std::filesystem::path& path) {
  try {
    const AtomicFile trial(path);
  } catch (const std::runtime_error& error) {
    throw InputError(error.what());
  }
}

AtomicFile::AtomicFile(const std::filesystem::path& target) : target_(target) {
  std::error_code ignored;
  const auto status = std::filesystem::status(target, ignored);
  if (exists(status) && !is_regular_file(status)) { // A device or a pipe must not be replaced.
    file_.reset(std::fopen(target.c_str(), "wbe"));
  } else if (!exists(status) || access(target.c_str(), W_OK) == 0) {
    target_ = exists(status) ? canonical(target) : target; // A link keeps pointing at the file.
    draft_ = target_.parent_path() /
             fmt::format(".eddyline-{}-{:x}.part", getpid(), hash_value(target_));
    file_.reset(std::fopen(draft_.c_str(), "wbe"));
  }
  if (!file_) {
    fail();
  }
  if (is_regular_file(status)) {
    permissions(draft_, status.permissions(), ignored);
  }
}

AtomicFile::~AtomicFile() {
  std::error_code ignored;
  std::filesystem::remove(draft_, ignored);
}

void AtomicFile::fail() const {
  throw std::runtime_error(fmt::format("cannot write {}: {}", target_.string(), last_error()));
}

void AtomicFile::write(std::span<const std::byte> bytes) {
  if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) {
    fail();
  }
}

void AtomicFile::commit() {
  if (std::fflush(file_.get()) != 0) {
    fail();
  }
  if (!draft_.empty() &&
      (fsync(fileno(file_.get())) != 0 || std::rename(draft_.c_str(), target_.c_str()) != 0)) {
    fail();
  }
}

} // namespace eddyline
