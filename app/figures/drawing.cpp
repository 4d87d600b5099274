#include "app/figures/drawing.hpp"

#include "sim/core/embedded.hpp"
#include "sim/core/interface.hpp"

#include <cairo-ft.h>
#include <glib.h>

namespace eddyline {

std::span<const EmbeddedFile> font_files();

namespace {

/// Cairo keeps a face in its caches until the program ends, so it is made once and never freed.
cairo_font_face_t* window_font() {
  static cairo_font_face_t* const font = [] {
    const std::string_view bytes = font_files().front().bytes;
    FT_Library library = nullptr;
    FT_Face face = nullptr;
    if (FT_Init_FreeType(&library) != 0 ||
        FT_New_Memory_Face(library, reinterpret_cast<const FT_Byte*>(bytes.data()),
                           std::ssize(bytes), 0, &face) != 0) {
      throw std::runtime_error("cannot load the built-in font");
    }
    return cairo_ft_font_face_create_for_ft_face(face, FT_LOAD_NO_HINTING);
  }();
  return font;
}

/// Cairo stops drawing permanently after a byte that is not valid UTF-8.
std::string valid(const std::string& words) {
  return Owned<char, g_free>(g_utf8_make_valid(words.c_str(), -1)).get();
}

std::span<std::uint32_t> pixels_of(cairo_surface_t* surface) {
  cairo_surface_flush(surface);
  return {reinterpret_cast<std::uint32_t*>(cairo_image_surface_get_data(surface)),
          std::size_t(cairo_image_surface_get_width(surface)) *
              cairo_image_surface_get_height(surface)};
}

} // namespace

Drawing::Drawing(const Image& background) {
  cairo_surface_t* surface =
      cairo_image_surface_create(CAIRO_FORMAT_RGB24, background.width, background.height);
  cairo_ = {cairo_create(surface), cairo_destroy};
  cairo_surface_destroy(surface);
  if (cairo_status(cairo_.get()) != CAIRO_STATUS_SUCCESS) {
    throw std::bad_alloc();
  }
  const std::uint8_t* rgb = background.rgb.data();
  for (std::uint32_t& pixel : pixels_of(surface)) {
    pixel = (rgb[0] << 16U) | (rgb[1] << 8U) | rgb[2];
    rgb += 3;
  }
  cairo_surface_mark_dirty(surface);
  cairo_set_font_face(cairo_.get(), window_font());
  cairo_set_line_join(cairo_.get(), CAIRO_LINE_JOIN_ROUND);
}

Image Drawing::image() const {
  cairo_surface_t* surface = cairo_get_target(cairo_.get());
  Image image{cairo_image_surface_get_width(surface), cairo_image_surface_get_height(surface), {}};
  image.rgb.resize(3 * pixels_of(surface).size());
  std::uint8_t* rgb = image.rgb.data();
  for (const std::uint32_t pixel : pixels_of(surface)) {
    for (const unsigned shift : {16U, 8U, 0U}) {
      *rgb++ = static_cast<std::uint8_t>(pixel >> shift);
    }
  }
  return image;
}

void Drawing::use(Color color) {
  cairo_set_source_rgba(cairo_.get(), color.red, color.green, color.blue, color.opacity);
}

void Drawing::box(Vec2 corner, Vec2 size, Color color, double rounding) {
  constexpr double kQuarter = std::numbers::pi / 2;
  use(color);
  cairo_new_path(cairo_.get());
  for (int i = 0; i < 4; ++i) {
    cairo_arc(cairo_.get(), corner.x + (i == 0 || i == 3 ? size.x - rounding : rounding),
              corner.y + (i < 2 ? size.y - rounding : rounding), rounding, i * kQuarter,
              (i + 1) * kQuarter);
  }
  cairo_fill(cairo_.get());
}

void Drawing::line(std::span<const Vec2> points, double width, Color color) {
  use(color);
  cairo_set_line_width(cairo_.get(), width);
  cairo_new_path(cairo_.get());
  for (const Vec2 point : points) {
    cairo_line_to(cairo_.get(), point.x, point.y);
  }
  cairo_stroke(cairo_.get());
}

void Drawing::dot(Vec2 center, double radius, Color color) {
  box(center - Vec2{radius, radius}, {2 * radius, 2 * radius}, color, radius);
}

double Drawing::width_of(const std::string& words, double size) {
  cairo_text_extents_t extents{};
  cairo_set_font_size(cairo_.get(), size);
  cairo_text_extents(cairo_.get(), valid(words).c_str(), &extents);
  return extents.x_advance;
}

void Drawing::text(const std::string& words, Vec2 at, Vec2 anchor, double size, Color color) {
  use(color);
  cairo_move_to(cairo_.get(), at.x - (anchor.x * width_of(words, size)),
                at.y + ((0.85 - anchor.y) * size));
  cairo_show_text(cairo_.get(), valid(words).c_str());
}

} // namespace eddyline
