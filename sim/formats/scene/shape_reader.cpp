#include "sim/formats/scene/shape_reader.hpp"

#include "sim/core/error.hpp"
#include "sim/formats/import/import.hpp"
#include "sim/formats/scene/imports.hpp"
#include "sim/formats/scene/overrides.hpp"

namespace eddyline {
namespace {

/// In full. One that was typed on the command line is looked for in the working folder.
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

/// Whether the files are there, and have been changed since the scene was saved with their outline.
bool files_changed(const TableReader& table, const std::vector<std::string>& files) {
  const std::optional<std::string> saved = table.text("file_hash");
  return saved && hash_of_files(files).value_or(*saved) != *saved;
}

/// The outline that the scene holds or, without one that is up to date, what `read` finds in the
/// files.
template <class Read>
Imported outline_or(const TableReader& table, const std::vector<std::string>& files,
                    const Read& read) {
  if (auto rings = table.rings("outline"); rings && !files_changed(table, files)) {
    return Imported(*std::move(rings));
  }
  try {
    return read();
  } catch (const InputError& error) {
    table.fail("file", std::string("is of no use: ") + error.what());
  }
}

} // namespace

Shape read_shape(const TableReader& table, const std::filesystem::path& folder) {
  const auto allow = [&](std::vector<std::string_view> keys) {
    keys.insert(keys.end(), {"name", "shape", "spin", "inverted", "solid_fraction", "grain"});
    table.allow(keys);
  };
  const auto number = [&](std::string_view key) { return table.required(table.number(key), key); };
  const auto pair = [&](std::string_view key) { return table.required(table.pair(key), key); };
  const auto points = [&] { return table.required(table.points("points"), "points"); };

  const auto index = table.choice("shape", kShapeNames);
  if (!index) { // The key may be there, misspelt.
    allow({"center", "radius", "size", "angle", "points", "erase", "naca", "chord", "leading_edge",
           "attack", "file", "file_hash", "outline", "width", "threshold", "invert"});
  }
  const std::string_view shape = kShapeNames[table.required(index, "shape")];
  if (shape == "circle") {
    allow({"center", "radius"});
    return Circle{pair("center"), number("radius")};
  }
  if (shape == "rectangle") {
    allow({"center", "size", "angle"});
    return Rectangle{pair("center"), pair("size"), table.number("angle").value_or(0)};
  }
  if (shape == "polygon") {
    allow({"points"});
    return Polygon{points()};
  }
  if (shape == "stroke") {
    allow({"points", "radius", "erase"});
    return Stroke{points(), number("radius"), table.flag("erase").value_or(false)};
  }
  const std::vector<std::string> files = files_of(table, folder);
  if (shape == "image") {
    allow({"file", "file_hash", "outline", "center", "width", "angle", "threshold", "invert"});
    if (files.size() != 1) {
      table.fail("file", "must name one PNG, JPEG or SVG file");
    }
    Picture picture{files[0],
                    pair("center"),
                    number("width"),
                    table.number("angle").value_or(0),
                    table.number("threshold").value_or(0.5),
                    table.flag("invert").value_or(false)};
    if (!(picture.threshold >= 0 && picture.threshold <= 1)) {
      table.fail("threshold", "must be from 0 to 1");
    }
    picture.silhouette = outline_or(table, files, [&] {
      return read_silhouette(picture.file, picture.threshold, picture.invert);
    });
    return picture;
  }
  allow({"naca", "file", "file_hash", "outline", "chord", "leading_edge", "attack"});
  if (table.find("file") != nullptr && (files.empty() || table.find("naca") != nullptr)) {
    table.fail("file", "must name one file or more, in place of naca");
  }
  return Airfoil{table.text("naca").value_or("0012"),
                 number("chord"),
                 pair("leading_edge"),
                 table.number("attack").value_or(0),
                 files,
                 files.empty() ? Imported()
                               : outline_or(table, files, [&] { return read_airfoil(files); })};
}

} // namespace eddyline
