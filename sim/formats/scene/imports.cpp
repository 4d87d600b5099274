#include "sim/formats/scene/imports.hpp"

#include "sim/core/error.hpp"
#include "sim/formats/import/import.hpp"
#include "sim/formats/import/time_table.hpp"
#include "sim/scene/keys.hpp"
#include "sim/scene/ports.hpp"
#include "sim/system/files.hpp"

#include <fmt/format.h>
#include <glib.h>
#include <xxhash.h>

#include <unordered_map>

namespace eddyline {
namespace {

namespace fs = std::filesystem;

/// `AnyBody` is Body or Region, const or not.
template <class AnyBody> auto files_of(AnyBody& body) {
  using Files = decltype(std::span(std::get<Airfoil>(body.shape).files));
  if (auto* picture = std::get_if<Picture>(&body.shape)) {
    return Files(&picture->file, 1);
  }
  if (auto* drawing = std::get_if<Drawing>(&body.shape)) {
    return Files(&drawing->file, drawing->file.empty() ? 0 : 1);
  }
  auto* airfoil = std::get_if<Airfoil>(&body.shape);
  return airfoil != nullptr ? Files(airfoil->files) : Files();
}

template <class AnyBody> AnyBody with_bare_files(AnyBody body) {
  for (std::string& file : files_of(body)) {
    file = fs::path(file).filename();
  }
  return body;
}

bool lies_in(const fs::path& path, const fs::path& folder) {
  return std::ranges::mismatch(folder, path).in1 == folder.end();
}

} // namespace

std::vector<fs::path> inputs_of(const Scene& scene, std::vector<fs::path> others) {
  for (const Body& body : scene.bodies) {
    std::ranges::copy(files_of(body), std::back_inserter(others));
  }
  for (const Region& region : scene.regions) {
    std::ranges::copy(files_of(region), std::back_inserter(others));
  }
  for_each_timed(scene, [&](const std::string& /*key*/, const Signal& signal) {
    if (signal.table() != nullptr && !signal.table()->file.empty()) {
      others.emplace_back(signal.table()->file);
    }
  });
  return others;
}

TimeTable with_rows_of_file(TimeTable table, std::string_view key) {
  try {
    table.rows = read_time_table(table.file, std::ranges::find(all_keys(), key, &Key::name)->unit);
  } catch (const InputError& error) {
    throw InputError(std::string("has a file of no use: ") + error.what());
  }
  table.file_hash = hash_of_files(std::array{table.file}).value_or("");
  return table;
}

Scene with_table_files(Scene scene, const std::function<void(TimeTable&)>& change) {
  for_each_timed(scene, [&](const std::string& /*key*/, Signal& signal) {
    if (signal.table() != nullptr && !signal.table()->file.empty()) {
      TimeTable table = *signal.table();
      change(table);
      signal = Signal::from_table(std::move(table));
    }
  });
  return scene;
}

Scene without_folders(Scene scene) {
  for (Body& body : scene.bodies) {
    body = with_bare_files(std::move(body));
  }
  for (Region& region : scene.regions) {
    region = with_bare_files(std::move(region));
  }
  return with_table_files(std::move(scene),
                          [](TimeTable& table) { table.file = fs::path(table.file).filename(); });
}

Scene with_folders_of(const Scene& earlier, Scene scene) {
  std::unordered_map<std::string_view, const Body*> by_name;
  for (const Body& body : earlier.bodies) {
    by_name.emplace(body.name, &body);
  }
  for (Body& body : scene.bodies) {
    if (const auto found = by_name.find(body.name);
        found != by_name.end() && with_bare_files(*found->second) == with_bare_files(body)) {
      body = *found->second;
    }
  }
  return scene;
}

fs::path shareable_name(const fs::path& file, const fs::path& folder) {
  std::error_code ignored;
  const fs::path from = weakly_canonical(folder, ignored);
  const fs::path home = fs::weakly_canonical(g_get_home_dir(), ignored);
  const bool only_root_shared =
      std::distance(from.begin(), std::ranges::mismatch(from, file).in1) <= 1;
  return only_root_shared || (lies_in(file, home) && !lies_in(from, home))
             ? file.filename()
             : file.lexically_proximate(from);
}

std::optional<std::string> hash_of_files(std::span<const std::string> files) {
  XXH64_hash_t hash = 0;
  for (const std::string& file : files) {
    if (std::error_code ignored; !fs::is_regular_file(file, ignored)) {
      return std::nullopt;
    }
    try {
      const std::string bytes = read_file(file, kLargestPictureFile);
      hash = XXH3_64bits_withSeed(bytes.data(), bytes.size(), hash);
    } catch (const InputError&) {
      return std::nullopt;
    }
  }
  return fmt::format("{:016x}", hash);
}

} // namespace eddyline
