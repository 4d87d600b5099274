#include "sim/formats/import/picture.hpp"

#include "sim/formats/import/import.hpp"
#include "sim/formats/import/library_calls.hpp"
#include "sim/system/files.hpp"

#include <gdk-pixbuf/gdk-pixbuf.h>

#include <csetjmp>
#include <cstdio>

// clang-format off: these need <cstdio>, and the second needs the first.
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

namespace eddyline {
namespace {

/// libjpeg's error handler. It stores the message and jumps back to `escape`.
struct JpegErrors : jpeg_error_mgr {
  std::jmp_buf escape;
  std::array<char, JMSG_LENGTH_MAX> message;

  [[noreturn]] static void stop(j_common_ptr decoder) {
    auto* errors = static_cast<JpegErrors*>(decoder->err);
    errors->format_message(decoder, errors->message.data());
    std::longjmp(errors->escape, 1);
  }
  /// Other warnings, such as for spare bytes between segments, leave the pixels right.
  static void stop_if_pixels_are_lost(j_common_ptr decoder, int /*level*/) {
    const int code = decoder->err->msg_code;
    if (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE ||
        code == JWRN_MUST_RESYNC) {
      stop(decoder);
    }
  }
};

bool decodes_to_its_end(jpeg_decompress_struct& decoder, JpegErrors& errors, std::FILE* stream) {
  if (setjmp(errors.escape) != 0) {
    return false;
  }
  jpeg_create_decompress(&decoder);
  jpeg_stdio_src(&decoder, stream);
  jpeg_read_header(&decoder, TRUE);
  decoder.scale_num = 1;
  decoder.scale_denom = 8; // The fastest scale to decode.
  jpeg_start_decompress(&decoder);
  JSAMPARRAY row = decoder.mem->alloc_sarray(reinterpret_cast<j_common_ptr>(&decoder), JPOOL_IMAGE,
                                             decoder.output_width * decoder.output_components, 1);
  while (decoder.output_scanline < decoder.output_height) {
    jpeg_read_scanlines(&decoder, row, 1);
  }
  return true;
}

/// GdkPixbuf hides libjpeg's warnings, and fills the missing part of a JPEG with grey.
void require_whole_jpeg(const std::filesystem::path& file, std::FILE* stream) {
  JpegErrors errors{};
  jpeg_decompress_struct decoder{};
  decoder.err = jpeg_std_error(&errors);
  errors.error_exit = JpegErrors::stop;
  errors.emit_message = JpegErrors::stop_if_pixels_are_lost;
  const bool whole = decodes_to_its_end(decoder, errors, stream);
  jpeg_destroy_decompress(&decoder);
  if (!whole) {
    refuse(file, fmt::format("it is damaged or cut short ({})", errors.message.data()));
  }
}

GlibObject<GdkPixbuf> decode(const std::filesystem::path& file) {
  const File stream = open_to_read(file);
  std::error_code no_size;
  const std::uintmax_t bytes = file_size(file, no_size);
  if (no_size || bytes > kLargestPictureFile) {
    refuse(file, no_size ? "it is not a regular file"
                         : fmt::format("it is larger than the limit of {} MiB",
                                       kLargestPictureFile >> 20));
  }
  int width = 0;
  int height = 0;
  GdkPixbufFormat* format = gdk_pixbuf_get_file_info(file.c_str(), &width, &height);
  const Owned<char, g_free> name(format != nullptr ? gdk_pixbuf_format_get_name(format) : nullptr);
  // The other formats need loader modules, which an installed Eddyline does not include.
  const bool jpeg = g_strcmp0(name.get(), "jpeg") == 0;
  if (!jpeg && g_strcmp0(name.get(), "png") != 0) {
    refuse(file, "it is not a PNG or a JPEG, or its start is damaged; save it as one of those");
  }
  if (double(width) * height > kMostPixels) {
    refuse(file, fmt::format("it has {}x{} pixels, and the limit is {:.0f} million (8192x8192)",
                             width, height, kMostPixels / 1e6));
  }
  if (jpeg) {
    require_whole_jpeg(file, stream.get());
  }
  const GlibObject<GdkPixbuf> picture(checked(file, [&](GError** error) {
    GdkPixbuf* pixels = gdk_pixbuf_new_from_file(file.c_str(), error);
    if (g_error_matches(*error, GDK_PIXBUF_ERROR, GDK_PIXBUF_ERROR_INSUFFICIENT_MEMORY) == 0) {
      g_prefix_error(error, "it is damaged or cut short: ");
    }
    return pixels;
  }));
  return GlibObject<GdkPixbuf>(gdk_pixbuf_apply_embedded_orientation(picture.get()));
}

} // namespace

Shades darkness_of_bitmap(const std::filesystem::path& file) {
  const GlibObject<GdkPixbuf> picture = decode(file);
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

} // namespace eddyline
