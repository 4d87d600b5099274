#include "sim/formats/scene/body_reader.hpp"

#include "sim/core/error.hpp"
#include "sim/formats/import/import.hpp"
#include "sim/formats/scene/imports.hpp"
#include "sim/formats/scene/overrides.hpp"

namespace eddyline {
namespace {

/// The absolute paths of a body's files. A path from `--set` is relative to the working folder.
std::vector<std::string> files_of(const TableReader& table, const std::filesystem::path& folder) {
  std::vector<std::string> files = table.texts("file");
  for (std::string& file : files) {
    std::error_code ignored;
    const std::filesystem::path path =
        is_override(table.find("file")) ? std::filesystem::path(file) : folder / file;
    file = weakly_canonical(absolute(path, ignored), ignored);
  }
  return files;
}

/// Returns the outline that is saved in the scene. Calls `read` instead if there is none, or if the
/// files exist and have changed since the scene was saved.
template <class Read>
Imported outline_or(const TableReader& table, const std::vector<std::string>& files,
                    const Read& read) {
  if (auto rings = table.rings("outline")) {
    const std::optional<std::string> saved = table.get<std::string>("file_hash");
    if (!saved || hash_of_files(files).value_or(*saved) == *saved) {
      return Imported(*std::move(rings));
    }
  }
  try {
    return read();
  } catch (const InputError& error) {
    table.fail("file", std::string("is of no use: ") + error.what());
  }
}

void import_files(const TableReader& table, const std::filesystem::path& folder, Shape& shape) {
  const std::vector<std::string> files = files_of(table, folder);
  if (auto* picture = std::get_if<Picture>(&shape)) {
    if (files.size() != 1) {
      table.fail("file", "must name one PNG, JPEG or SVG file");
    }
    if (!(picture->threshold >= 0 && picture->threshold <= 1)) { // Tracing precedes validate().
      table.fail("threshold", "must be from 0 to 1");
    }
    picture->file = files[0];
    picture->silhouette = outline_or(table, files, [&] {
      return read_silhouette(picture->file, picture->threshold, picture->invert);
    });
  } else if (auto* airfoil = std::get_if<Airfoil>(&shape);
             airfoil != nullptr && table.find("file") != nullptr) {
    if (files.empty() || table.find("naca") != nullptr) {
      table.fail("file", "must name one file or more, in place of naca");
    }
    airfoil->files = files;
    airfoil->section = outline_or(table, files, [&] { return read_airfoil(files); });
  }
}

} // namespace

Body read_body(const TableReader& table, std::string name, const std::filesystem::path& folder) {
  const std::array<Shape, kShapeNames.size()> shapes{Circle{}, Rectangle{}, Polygon{},
                                                     Stroke{}, Airfoil{},   Picture{}};
  const auto index = table.choice("shape", kShapeNames);
  if (!index) { // Report a misspelt `shape` as an unknown key, not as a missing one.
    std::vector<Key> keys;
    std::ranges::copy_if(all_keys(), std::back_inserter(keys), [](const Key& key) {
      return key.table() == "body" || std::ranges::count(kShapeNames, key.table()) > 0;
    });
    table.allow(keys);
    table.fail("shape", "is missing");
  }
  Body body{std::move(name), shapes[*index]};
  std::visit([&](auto& shape) { shape = table.read(shape, keys_of<Body>()); }, body.shape);
  for (const Key& key : keys_of<Body>()) {
    table.read_key(key, body);
  }
  import_files(table, folder, body.shape);
  return body;
}

} // namespace eddyline
