#include "sim/error.hpp"
#include "sim/grid/tile.hpp"
#include "sim/import/contour.hpp"
#include "sim/import/import.hpp"
#include "sim/scene/names.hpp"
#include "sim/scene/validate.hpp"
#include "sim/system/files.hpp"
#include "sim/text.hpp"

#include <fmt/format.h>
#include <gdk-pixbuf/gdk-pixbuf.h>
#include <librsvg/rsvg.h>

namespace eddyline {
namespace {

template <class T> using Owned = std::unique_ptr<T, decltype(&g_object_unref)>;

[[noreturn]] void refuse(const std::filesystem::path& file, std::string_view reason) {
  throw InputError(fmt::format("cannot import {}: {}", file.string(), reason));
}

/// Calls `work(&error)`, and throws if it sets the error.
template <class Work> auto checked(const std::filesystem::path& file, Work work) {
  GError* error = nullptr;
  auto result = work(&error);
  if (error != nullptr) {
    const std::unique_ptr<GError, decltype(&g_error_free)> owned(error, g_error_free);
    refuse(file, error->message);
  }
  return result;
}

double luma(double red, double green, double blue) {
  return (0.299 * red) + (0.587 * green) + (0.114 * blue);
}

struct Header {
  int width = 0, height = 0;
};

Owned<GdkPixbuf> decode(const std::filesystem::path& file) {
  const std::string bytes = read_file(file, kLargestPictureFile);
  const bool png = bytes.starts_with("\x89PNG");
  if (!png && !bytes.starts_with("\xFF\xD8")) {
    refuse(file, "it is not a PNG, a JPEG or an SVG; save it as one of those");
  }
  const Owned<GdkPixbufLoader> loader(checked(file,
                                              [&](GError** error) {
                                                return gdk_pixbuf_loader_new_with_type(
                                                    png ? "png" : "jpeg", error);
                                              }),
                                      g_object_unref);
  Header header;
  const auto on_size = +[](GdkPixbufLoader* self, int width, int height, Header* seen) {
    *seen = {width, height};
    if (double(width) * height > kMostPixels) {
      gdk_pixbuf_loader_set_size(self, 0, 0); // This stops it before it takes any memory.
    }
  };
  g_signal_connect(loader.get(), "size-prepared", reinterpret_cast<GCallback>(on_size), &header);
  checked(file, [&](GError** error) {
    const bool done =
        gdk_pixbuf_loader_write(loader.get(), reinterpret_cast<const guchar*>(bytes.data()),
                                bytes.size(), error) != 0 &&
        gdk_pixbuf_loader_close(loader.get(), error) != 0;
    if (double(header.width) * header.height > kMostPixels) {
      g_clear_error(error);
      refuse(file, fmt::format("it has {}x{} pixels, and the limit is {:.0f} million (8192x8192)",
                               header.width, header.height, kMostPixels / 1e6));
    }
    return done;
  });
  // The decoders take a file that stops early for one that is still arriving.
  GdkPixbuf* picture = gdk_pixbuf_loader_get_pixbuf(loader.get());
  if (picture == nullptr ||
      (png ? bytes.rfind("IEND") == std::string::npos
           : bytes.find("\xFF\xD9", bytes.rfind("\xFF\xDA")) == std::string::npos)) {
    refuse(file, "it is cut short");
  }
  return {gdk_pixbuf_apply_embedded_orientation(picture), g_object_unref};
}

/// How dark each pixel is on a white page.
Shades darkness_of(const std::filesystem::path& file) {
  const Owned<GdkPixbuf> picture = decode(file);
  Shades shades{gdk_pixbuf_get_width(picture.get()), gdk_pixbuf_get_height(picture.get()), {}};
  shades.values.reserve(static_cast<std::size_t>(shades.width) * shades.height);
  const int channels = gdk_pixbuf_get_n_channels(picture.get());
  for (std::ptrdiff_t y = 0; y < shades.height; ++y) {
    const guint8* pixel =
        gdk_pixbuf_read_pixels(picture.get()) + (y * gdk_pixbuf_get_rowstride(picture.get()));
    for (int x = 0; x < shades.width; ++x, pixel += channels) {
      const double opacity = channels == 4 ? pixel[3] / 255.0 : 1;
      shades.values.push_back(std::lround(opacity * (255 - luma(pixel[0], pixel[1], pixel[2]))));
    }
  }
  return shades;
}

/// How much of each pixel a drawing covers with anything but white. The drawing is read from
/// memory, so it can refer to no other file.
Shades ink_of(const std::filesystem::path& file) {
  constexpr int kSide = 2048;
  const std::string text = read_file(file, kLargestSvgFile);
  const Owned<RsvgHandle> drawing(checked(file,
                                          [&](GError** error) {
                                            return rsvg_handle_new_from_data(
                                                reinterpret_cast<const guint8*>(text.data()),
                                                text.size(), error);
                                          }),
                                  g_object_unref);
  using Surface = std::unique_ptr<cairo_surface_t, decltype(&cairo_surface_destroy)>;
  const auto draw = [&](const Surface& surface, Vec2 corner, double scale) {
    const std::unique_ptr<cairo_t, decltype(&cairo_destroy)> canvas(cairo_create(surface.get()),
                                                                    cairo_destroy);
    cairo_scale(canvas.get(), scale, scale);
    cairo_translate(canvas.get(), -corner.x, -corner.y);
    const RsvgRectangle page{0, 0, kSide, kSide};
    checked(file, [&](GError** error) {
      return rsvg_handle_render_document(drawing.get(), canvas.get(), &page, error);
    });
    cairo_surface_flush(surface.get());
  };
  // Once to find where the ink is, and once with that filling the pixels.
  const Surface sketch(cairo_recording_surface_create(CAIRO_CONTENT_COLOR_ALPHA, nullptr),
                       cairo_surface_destroy);
  draw(sketch, {}, 1);
  Vec2 corner;
  Vec2 size;
  cairo_recording_surface_ink_extents(sketch.get(), &corner.x, &corner.y, &size.x, &size.y);
  std::vector<std::uint32_t> pixels(std::size_t{kSide} * kSide);
  draw({cairo_image_surface_create_for_data(reinterpret_cast<unsigned char*>(pixels.data()),
                                            CAIRO_FORMAT_ARGB32, kSide, kSide, 4 * kSide),
        cairo_surface_destroy},
       corner, kSide / std::max({size.x, size.y, 1.0}));

  Shades shades{kSide, kSide, {}};
  shades.values.reserve(pixels.size());
  for (const std::uint32_t pixel : pixels) { // Colours come multiplied by their opacity.
    const double opacity = pixel >> 24U;
    const double dark = opacity - luma((pixel >> 16U) & 255U, (pixel >> 8U) & 255U, pixel & 255U);
    shades.values.push_back(std::lround(std::clamp(20 * dark, 0.0, opacity)));
  }
  return shades;
}

/// Without its empty margins.
Shades cropped(const Shades& whole) {
  CellRange ink{whole.width, whole.height, 0, 0};
  for (int y = 0; y < whole.height; ++y) {
    for (int x = 0; x < whole.width; ++x) {
      if (whole.values[(y * whole.width) + x] > 0) {
        ink = {std::min(ink.x0, x), std::min(ink.y0, y), std::max(ink.x1, x + 1), y + 1};
      }
    }
  }
  Shades part{ink.width(), ink.height(), {}};
  for (int y = ink.y0; y < ink.y1; ++y) {
    const auto row = whole.values.begin() + (y * whole.width);
    part.values.insert(part.values.end(), row + ink.x0, row + ink.x1);
  }
  return part;
}

} // namespace

bool is_picture_file(const std::filesystem::path& file) {
  // The last few are not read, but their owners should hear why.
  constexpr auto kEndings =
      words(".png", ".jpg", ".jpeg", ".svg", ".bmp", ".gif", ".tif", ".tiff", ".webp");
  return std::ranges::count(kEndings, lowercase(file.extension())) > 0;
}

Rings read_silhouette(const std::filesystem::path& file, double threshold, bool invert) {
  const bool drawing = lowercase(file.extension()) == ".svg";
  Shades shades = drawing ? cropped(ink_of(file)) : darkness_of(file);
  if (shades.values.empty()) {
    refuse(file, "nothing is drawn in it, but in white");
  }
  double level = std::clamp(255 * (1 - threshold), 0.5, 254.5);
  if (invert) {
    level = 255 - level;
    std::ranges::transform(shades.values, shades.values.begin(),
                           [](int value) { return 255 - value; });
  }
  std::optional<Rings> rings = trace_contours(shades, level, kMostOutlinePoints);
  if (!rings) {
    refuse(file,
           fmt::format(
               "its outline is too intricate: the limit is {} points. Blur it, or make it smaller",
               kMostOutlinePoints));
  }
  if (rings->empty()) {
    refuse(file, invert ? "nothing in it is light enough to be solid; lower the threshold"
                        : "nothing in it is dark and opaque enough to be solid; raise the "
                          "threshold, or invert it");
  }
  for (Ring& ring : *rings) {
    for (Vec2& point : ring) {
      point = (point - (Vec2{double(shades.width), double(shades.height)} / 2)) / shades.width;
    }
  }
  return *std::move(rings);
}

} // namespace eddyline
