#include "app/cli/file_series.hpp"

#include "sim/core/text.hpp"
#include "sim/formats/export/exports.hpp"
#include "sim/formats/scene/imports.hpp"
#include "sim/formats/scene/scene_file.hpp"

#include <fmt/format.h>

#include <fstream>
#include <ranges>

namespace eddyline {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kPvdStart =
    "<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n<Collection>\n";
constexpr std::string_view kPvdEnd = "</Collection>\n</VTKFile>\n";

/// The path of the series' .pvd file. Empty unless it is a series of VTK files.
fs::path pvd_of(const NumberedFiles& files) {
  return lowercase(files.ending).starts_with(".vt")
             ? files.stem.string() + (lowercase(files.ending) == ".vtm" ? ".vtm.pvd" : ".pvd")
             : "";
}

fs::path index_of(const NumberedFiles& files) {
  return files.stem.parent_path() /
         fmt::format(".{}{}.index", files.stem.filename().string(), files.ending);
}

/// A hash of the parts of the scene that determine the flow.
std::uint64_t hash_of(Scene scene) {
  fix_grid(scene);
  scene.lattice.precision = scene.precision();
  scene.run = {};
  scene.view = {};
  return std::hash<std::string>{}(format_scene(without_folders(std::move(scene))));
}

} // namespace

void FileSeries::claim(Destinations& destinations, const NumberedFiles& files) {
  destinations.claim(files);
  if (const fs::path pvd = pvd_of(files); !pvd.empty()) {
    destinations.claim(pvd);
  }
}

FileSeries::FileSeries(NumberedFiles files, const Destinations& destinations,
                       const std::optional<Resumed>& resumed)
    : files_(std::move(files)),
      earlier_(resumed ? entries_before(*resumed) : std::vector<Entry>()) {
  std::map<std::int64_t, fs::path> members = files_.existing();
  std::erase_if(earlier_, [&](const Entry& entry) { return members.erase(entry.number) == 0; });
  std::vector<fs::path> others;
  std::ranges::copy(std::views::values(members), std::back_inserter(others));
  const fs::path pvd = pvd_of(files_);
  std::error_code ignored;
  for (const fs::path& member : std::views::values(members)) {
    if (is_directory(blocks_folder(member), ignored)) {
      others.push_back(blocks_folder(member));
    }
  }
  if (earlier_.empty()) {
    for (const fs::path& list : {pvd, index_of(files_)}) {
      if (!members.empty() && is_regular_file(list, ignored)) {
        others.push_back(list);
      }
    }
  } else {
    last_ = earlier_.back();
  }
  if (!others.empty()) {
    set_aside_ = destinations.set_aside(files_, others);
  }
  fs::remove(index_of(files_), ignored);
  if (!pvd.empty()) {
    std::string text(kPvdStart);
    for (const Entry& entry : earlier_) {
      text += pvd_line(entry);
    }
    write_file(pvd, text.append(kPvdEnd));
    pvd_.emplace(pvd, std::string(kPvdEnd));
  }
}

std::vector<FileSeries::Entry> FileSeries::entries_before(const Resumed& resumed) const {
  std::vector<Entry> entries;
  std::ifstream index(index_of(files_));
  for (Entry entry;
       index >> entry.number >> entry.time >> entry.scene && entry.time <= resumed.time;) {
    entries.push_back(entry);
  }
  if (std::ranges::count(entries, hash_of(resumed.scene), &Entry::scene) == 0) {
    entries.clear();
  }
  return entries;
}

void FileSeries::keep_index(const Scene& scene) {
  scene_ = hash_of(scene);
  std::string text;
  for (const Entry& entry : earlier_) {
    text += index_line(entry);
  }
  write_file(index_of(files_), text);
  index_.emplace(index_of(files_));
}

std::string FileSeries::pvd_line(const Entry& entry) const {
  return fmt::format("<DataSet timestep=\"{}\" file=\"{}\"/>\n", entry.time,
                     xml_text(files_.file(entry.number).filename()));
}

std::string FileSeries::index_line(const Entry& entry) {
  return fmt::format("{} {} {}\n", entry.number, entry.time, entry.scene);
}

void FileSeries::list(std::int64_t number, double time) {
  last_ = {number, time, scene_};
  if (pvd_) {
    pvd_->add(pvd_line(*last_));
  }
  if (index_) {
    index_->add(index_line(*last_));
  }
}

} // namespace eddyline
