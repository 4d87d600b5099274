#include "sim/system/destinations.hpp"

#include "sim/core/error.hpp"
#include "sim/system/files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <utility>

namespace eddyline {
namespace {

namespace fs = std::filesystem;

fs::path resolved(const fs::path& path) {
  std::error_code error;
  const fs::path whole = weakly_canonical(absolute(path, error), error);
  return error ? path : whole;
}

fs::path folder_of(const fs::path& path) {
  return resolved(path.has_parent_path() ? path.parent_path() : ".");
}

/// The files need not exist. Devices and pipes have no contents to lose, so they never match.
bool same_file(const fs::path& one, const fs::path& other) {
  std::error_code ignored;
  return !other.empty() && !is_other(status(one, ignored)) &&
         (equivalent(one, other, ignored) || resolved(one) == resolved(other));
}

/// The file that a link points at, or the path itself.
fs::path target_of(const fs::path& path) {
  std::error_code ignored;
  return is_symlink(path, ignored) ? resolved(path) : path;
}

bool holds_anything(const fs::path& file) {
  std::error_code ignored;
  return is_regular_file(file, ignored) && file_size(file, ignored) > 0;
}

fs::path numbered(const fs::path& stem, int number, const std::string& ending) {
  return fmt::format("{}-{:03}{}", stem.string(), number, ending);
}

fs::path numbered(const fs::path& file, int number) {
  return numbered(file.parent_path() / file.stem(), number, file.extension());
}

[[noreturn]] void refuse_input(const fs::path& file, const fs::path& input) {
  throw InputError(
      fmt::format("cannot write {}: that would replace the input {}; choose another name",
                  file.string(), input.string()));
}

[[noreturn]] void refuse_twice(const fs::path& file) {
  throw InputError(fmt::format("cannot write {}: two outputs have that name", file.string()));
}

void require_writable(const fs::path& path) {
  try {
    const AtomicFile trial(path);
  } catch (const std::runtime_error& error) {
    throw InputError(error.what());
  }
}

} // namespace

fs::path NumberedFiles::file(std::int64_t number) const {
  return fmt::format("{}-{:05}{}", stem.string(), number, ending);
}

std::optional<std::int64_t> NumberedFiles::number_of(const fs::path& path) const {
  const std::string name = path.filename();
  const std::size_t start = std::min(stem.filename().string().size() + 1, name.size());
  std::int64_t number = -1;
  std::from_chars(name.data() + start, name.data() + name.size(), number);
  const bool member =
      number >= 0 && file(number).filename() == name && folder_of(path) == folder_of(file(0));
  return member ? std::optional(number) : std::nullopt;
}

std::map<std::int64_t, fs::path> NumberedFiles::existing() const {
  std::map<std::int64_t, fs::path> members;
  std::error_code error;
  for (fs::directory_iterator each(folder_of(file(0)), error); each != fs::directory_iterator();
       each.increment(error)) {
    if (const auto number = number_of(each->path())) {
      members.emplace(*number, file(*number));
    }
  }
  return members;
}

Destinations::Destinations(std::vector<fs::path> inputs) : inputs_(std::move(inputs)) {
  std::erase(inputs_, fs::path());
  std::ranges::sort(inputs_);
  inputs_.erase(std::ranges::unique(inputs_).begin(), inputs_.end());
}

void Destinations::claim(const fs::path& file, const fs::path& updated) {
  for (const fs::path& input : inputs_) {
    if (same_file(file, input) && !same_file(file, updated)) {
      refuse_input(file, input);
    }
  }
  if (std::ranges::any_of(files_, [&](const fs::path& other) { return same_file(file, other); }) ||
      std::ranges::any_of(series_, [&](const NumberedFiles& series) {
        return series.number_of(resolved(file)).has_value();
      })) {
    refuse_twice(file);
  }
  require_writable(file);
  files_.push_back(file);
}

void Destinations::claim(const NumberedFiles& series) {
  const std::map<std::int64_t, fs::path> members = series.existing();
  for (const fs::path& input : inputs_) {
    if (const auto number = series.number_of(input)) {
      refuse_input(series.file(*number), input);
    }
    for (const auto& [number, member] : members) {
      if (same_file(member, input)) {
        refuse_input(member, input);
      }
    }
  }
  for (const fs::path& file : files_) {
    if (series.number_of(resolved(file))) {
      refuse_twice(file);
    }
  }
  for (const NumberedFiles& other : series_) {
    if (series.number_of(other.file(0))) {
      refuse_twice(other.file(0));
    }
  }
  require_writable(series.file(0));
  series_.push_back(series);
}

bool Destinations::taken(const fs::path& path) const {
  std::error_code ignored;
  const auto is_path = [&](const fs::path& other) { return same_file(path, other); };
  return exists(symlink_status(path, ignored)) || std::ranges::any_of(files_, is_path) ||
         std::ranges::any_of(inputs_, is_path);
}

fs::path Destinations::unused(const fs::path& stem, const std::string& ending) const {
  int number = 1;
  while (taken(numbered(stem, number, ending))) {
    ++number;
  }
  return numbered(stem, number, ending);
}

std::map<fs::path, fs::path> Destinations::set_aside(std::span<const fs::path> files) const {
  int number = 1;
  while (std::ranges::any_of(
      files, [&](const fs::path& file) { return taken(numbered(target_of(file), number)); })) {
    ++number;
  }
  std::map<fs::path, fs::path> moved;
  for (const fs::path& file : files) {
    if (holds_anything(file)) {
      const fs::path target = target_of(file);
      const fs::path& aside = moved[file] = numbered(target, number);
      rename(target, aside);
      write_file(target, "");
      std::error_code ignored; // Some file systems have no permissions.
      permissions(target, status(aside).permissions(), ignored);
    }
  }
  return moved;
}

fs::path Destinations::set_aside(const NumberedFiles& series,
                                 std::span<const fs::path> files) const {
  fs::path folder = unused(series.stem.string() + "-" + series.ending.substr(1));
  create_directory(folder);
  for (const fs::path& file : files) {
    rename(file, folder / file.filename());
  }
  return folder;
}

Replacement::Replacement(const Destinations& destinations, const fs::path& file)
    : file_(target_of(file)), earlier_(destinations.set_aside({&file, 1})[file]) {}

Replacement::~Replacement() {
  try {
    restore_earlier();
  } catch (const std::exception&) {
    earlier_.clear(); // The earlier file is safe under its numbered name.
  }
}

void Replacement::remove_earlier() {
  std::error_code ignored;
  fs::remove(std::exchange(earlier_, {}), ignored);
}

fs::path Replacement::keep_both() { return std::exchange(earlier_, {}); }

fs::path Replacement::restore_earlier() {
  fs::path aside = std::exchange(earlier_, {});
  if (aside.empty()) {
    return {};
  }
  if (!holds_anything(file_)) {
    rename(aside, file_);
    return {};
  }
  const fs::path spare = Destinations().unused(aside);
  rename(file_, spare);
  rename(aside, file_);
  rename(spare, aside);
  return aside;
}

} // namespace eddyline
