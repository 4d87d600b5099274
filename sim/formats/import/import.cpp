#include "sim/formats/import/import.hpp"

#include "sim/core/text.hpp"
#include "sim/formats/import/drawing.hpp"
#include "sim/formats/import/library_calls.hpp"
#include "sim/formats/import/picture.hpp"
#include "sim/scene/names.hpp"
#include "sim/scene/outline.hpp"
#include "sim/scene/validate.hpp"
#include "sim/system/files.hpp"

#include <sys/stat.h>
#include <xxhash.h>

#include <ctime>
#include <functional>
#include <map>
#include <mutex>

namespace eddyline {
namespace {

/// A text that changes whenever the file does. None for a pipe, or a file that cannot be imported.
std::optional<std::string> version_of(const std::string& file) {
  struct stat status{};
  if (stat(file.c_str(), &status) != 0 || !S_ISREG(status.st_mode) ||
      static_cast<std::size_t>(status.st_size) > kLargestPictureFile) {
    return std::nullopt;
  }
  // Time stamps may have a resolution of 2 s, so a file this new can change and keep its stamp.
  const bool fresh = std::time(nullptr) - status.st_ctim.tv_sec <= 2;
  const std::string bytes = fresh ? read_file(file, kLargestPictureFile) : "";
  return fmt::format("{:?} {} {} {} {}.{} {:x}", file, status.st_dev, status.st_ino, status.st_size,
                     status.st_ctim.tv_sec, status.st_ctim.tv_nsec,
                     XXH3_64bits(bytes.data(), bytes.size()));
}

/// Keeps the results of earlier imports, since a sweep reads its scene again for each case.
Imported cached(std::span<const std::string> files, std::string key,
                const std::function<Imported()>& read) {
  constexpr std::size_t kMostBytes = std::size_t{64} << 20, kBytesPerEntry = 1024;
  static std::mutex mutex;
  static std::map<std::string, Imported> entries;
  static std::size_t held_bytes = 0;

  for (const std::string& file : files) {
    const std::optional<std::string> version = version_of(file);
    if (!version) {
      return read();
    }
    key += *version;
  }
  if (const std::scoped_lock lock(mutex); entries.contains(key)) {
    return entries.at(key);
  }
  Imported imported = read();
  std::size_t bytes = kBytesPerEntry + key.size();
  for (const Ring& ring : imported.rings()) {
    bytes += sizeof(Ring) + (ring.capacity() * sizeof(Vec2));
  }
  const std::scoped_lock lock(mutex);
  if (held_bytes + bytes > kMostBytes) {
    entries.clear();
    held_bytes = 0;
  }
  held_bytes += bytes;
  entries.insert_or_assign(std::move(key), imported);
  return imported;
}

Imported trace_picture(const std::filesystem::path& file, double threshold, bool invert) {
  if (is_cad_file(file)) {
    refuse(file, R"(it is a CAD drawing, so its body needs shape = "drawing")");
  }
  double cutoff = std::clamp(255 * (1 - threshold), 0.5, 254.5);
  const bool drawing = lowercase(file.extension()) == ".svg";
  Ink ink = drawing ? ink_of_svg(file, cutoff) : Ink{darkness_of_bitmap(file)};
  const Vec2 size{double(ink.shades.width), double(ink.shades.height)};
  if (invert) {
    cutoff = 255 - cutoff;
    std::ranges::transform(ink.shades.values, ink.shades.values.begin(),
                           [](int value) { return 255 - value; });
  }
  std::optional<Rings> rings = trace_contours(ink.shades, cutoff, kMostOutlinePoints);
  if (!rings) {
    refuse(file, fmt::format("its outline is too intricate: the limit is {} points. Blur it, or "
                             "make it smaller",
                             kMostOutlinePoints));
  }
  if (rings->empty()) {
    refuse(file, invert ? "nothing in it is light enough to be solid; lower the threshold"
                        : "nothing in it is dark and opaque enough to be solid; raise the "
                          "threshold, or invert it");
  }
  const Box frame = drawing && !invert ? bounds_of(Outline{{}, *rings}) : Box{{}, size};
  move_points(*rings, [&](Vec2 point) {
    const Vec2 scaled = (point - frame.center()) / frame.size().x;
    return Vec2{scaled.x, scaled.y * ink.pixel_aspect};
  });
  const Vec2 pixel =
      ink.place ? Vec2{ink.place->size().x / size.x, ink.place->size().y / size.y} : Vec2{1, 1};
  const Vec2 corner = ink.place ? ink.place->low : Vec2{};
  const auto on_page = [&](Vec2 at) { return corner + Vec2{at.x * pixel.x, at.y * pixel.y}; };
  return Imported(*std::move(rings), std::move(ink.warnings),
                  {on_page(frame.low), on_page(frame.high)});
}

Imported trace_drawing(const std::filesystem::path& file) {
  const bool svg = lowercase(file.extension()) == ".svg";
  for (const int points_per_turn : {256, 64, 24}) {
    Chains chains(points_per_turn);
    std::vector<std::string> notes;
    DrawingUnit unit{};
    try {
      unit = svg ? trace_svg(file, chains, notes) : trace_dxf(file, chains, notes);
    } catch (const TooManyPoints&) {
      continue;
    }
    Rings rings = chains.joined(file, unit.name);
    if (rings.empty()) {
      refuse(file, fmt::format("it has no closed outline in the plane of x and y{}",
                               notes.empty() ? "" : "; " + notes[0]));
    }
    if (const std::optional<Vec2> at = find_crossing(rings)) {
      notes.push_back(fmt::format(
          "outlines cross near ({:.6g}, {:.6g}) {}, and what lies inside two of them is a hole; "
          "unite them in the drawing",
          at->x, at->y, unit.name));
    }
    for (std::string& note : notes) {
      note = fmt::format("{}: {}.", file.string(), note);
    }
    move_points(rings, [&](Vec2 point) { return point * unit.metres; });
    return Imported(std::move(rings), std::move(notes));
  }
  refuse(file, fmt::format("it is too intricate: the limit is {} points", kMostOutlinePoints));
}

} // namespace

bool is_cad_file(const std::filesystem::path& file) {
  return std::ranges::count(words(".dxf", ".dwg"), lowercase(file.extension())) > 0;
}

Imported read_drawing(const std::filesystem::path& file) {
  return cached(std::array{file.string()}, "drawing ", [&] { return trace_drawing(file); });
}

bool is_picture_file(const std::filesystem::path& file) {
  // The last few formats are not supported. They are listed so that the user is told why.
  constexpr auto kEndings =
      words(".png", ".jpg", ".jpeg", ".svg", ".bmp", ".gif", ".tif", ".tiff", ".webp");
  return std::ranges::count(kEndings, lowercase(file.extension())) > 0;
}

Imported read_airfoil(std::span<const std::string> files, Elements elements) {
  return cached(files, elements == Elements::united ? "airfoil " : "elements ",
                [&] { return parse_airfoil(files, elements); });
}

Imported read_silhouette(const std::filesystem::path& file, double threshold, bool invert) {
  return cached(std::array{file.string()}, fmt::format("picture {} {} ", threshold, invert),
                [&] { return trace_picture(file, threshold, invert); });
}

} // namespace eddyline
