#include "app/window/recovery.hpp"

#include "app/results/json.hpp"
#include "app/window/preferences.hpp"

#include <fcntl.h>
#include <glib.h>
#include <sys/file.h>
#include <unistd.h>

namespace eddyline {
namespace {

namespace fs = std::filesystem;

fs::path lock_of(fs::path file) { return file.replace_extension(".lock"); }

/// Null if another window holds the lock.
File try_lock(const fs::path& file) {
  File lock = stream_of(open(lock_of(file).c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600), "w");
  return lock && flock(fileno(lock.get()), LOCK_EX | LOCK_NB) == 0 ? std::move(lock) : nullptr;
}

void remove_with_lock(const fs::path& file) {
  std::error_code ignored;
  fs::remove(file, ignored);
  fs::remove(lock_of(file), ignored);
}

/// Makes the folder and its parent, the program's folder, accessible only to the user.
void make_private(const fs::path& folder) {
  std::error_code ignored;
  permissions(folder, fs::perms::owner_all, ignored);
  permissions(folder.parent_path(), fs::perms::owner_all, ignored);
}

/// Writes a scene file whose first line is a comment with the original's name, path and text.
void write_copy(NamedScene document, const fs::path& file) {
  const Json origin{document.name, document.file.empty() ? "" : absolute(document.file).string(),
                    document.text ? Json(*document.text) : Json()};
  fix_grid(document.scene);
  AtomicFile out(file, AtomicFile::Readers::owner);
  out.write(fmt::format("# {}\n{}", origin.dump(-1, ' ', true, Json::error_handler_t::replace),
                        format_scene(document.scene)));
  out.commit();
}

NamedScene read_copy(const fs::path& file) {
  const std::string text = read_file(file, 3 * kLargestSceneFile);
  Json origin = Json::parse(text.substr(2, text.find('\n') - 2));
  return {parse_scene(text, file), origin.at(0), origin.at(1).get<std::string>(),
          origin[2].is_string() ? std::make_shared<const std::string>(origin[2].get<std::string>())
                                : nullptr};
}

} // namespace

Recovery::Recovery() : folder_(state_folder() / "unsaved") {
  file_ =
      folder_ / fmt::format("{}-{}.toml",
                            std::chrono::system_clock::now().time_since_epoch().count(), getpid());
  make_private(folder_);
  find_offer();
}

Recovery::~Recovery() {
  writing_ = {};
  if (!keep_anyway_ || !kept_) {
    remove_with_lock(file_);
  }
}

void Recovery::keep(const NamedScene& document, bool unsaved) {
  if (seconds_since(written_) < 0.5 || (unsaved ? kept_ == document.scene : !kept_) ||
      (writing_.valid() &&
       writing_.wait_for(std::chrono::seconds(0)) != std::future_status::ready)) {
    return;
  }
  std::error_code ignored;
  written_ = Clock::now();
  kept_ = unsaved ? std::optional(document.scene) : std::nullopt;
  if (!unsaved) {
    fs::remove(file_, ignored);
    return;
  }
  if (!lock_) {
    g_mkdir_with_parents(folder_.c_str(), 0700);
    lock_ = try_lock(file_);
  }
  writing_ = std::async(std::launch::async, write_copy, document, file_);
}

void Recovery::find_offer() {
  std::error_code error;
  std::vector<fs::path> files;
  for (fs::directory_iterator each(folder_, error); each != fs::directory_iterator();
       each.increment(error)) {
    if (each->path().extension() == ".toml" && each->path() != file_) {
      files.push_back(each->path());
    }
  }
  std::ranges::sort(files, std::greater());
  offer_.reset();
  for (auto file = files.begin(); file != files.end() && !offer_; ++file) {
    try {
      offer_ = try_lock(*file) ? std::optional(read_copy(*file)) : std::nullopt;
      offered_file_ = *file;
    } catch (const std::exception&) {
      offer_.reset(); // A later version may have written it, so it is not deleted.
    }
  }
}

void Recovery::close_offer() {
  remove_with_lock(offered_file_);
  find_offer();
}

} // namespace eddyline
