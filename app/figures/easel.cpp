#include "app/figures/easel.hpp"

#include "sim/core/interface.hpp"
#include "sim/formats/import/fonts.hpp"

#include <cairo-svg.h>
#include <pango/pangocairo.h>

namespace eddyline {
namespace {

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

Easel::Easel(cairo_surface_t* surface, std::shared_ptr<std::string> svg)
    : svg_(std::move(svg)), cairo_(cairo_create(surface), cairo_destroy) {
  cairo_surface_destroy(surface);
  if (cairo_status(cairo_.get()) != CAIRO_STATUS_SUCCESS) {
    throw std::bad_alloc();
  }
  cairo_set_line_join(cairo_.get(), CAIRO_LINE_JOIN_ROUND);
  configure_fonts();
  layout_ = {pango_cairo_create_layout(cairo_.get()), g_object_unref};
  pango_layout_set_single_paragraph_mode(layout_.get(), TRUE);
  // Without hinting, the text has the same width at every scale.
  const Owned<cairo_font_options_t, cairo_font_options_destroy> options(
      cairo_font_options_create());
  cairo_font_options_set_antialias(options.get(), CAIRO_ANTIALIAS_GRAY);
  cairo_font_options_set_hint_style(options.get(), CAIRO_HINT_STYLE_NONE);
  cairo_font_options_set_hint_metrics(options.get(), CAIRO_HINT_METRICS_OFF);
  PangoContext* context = pango_layout_get_context(layout_.get());
  pango_cairo_context_set_font_options(context, options.get());
  pango_context_set_round_glyph_positions(context, FALSE);
}

Easel::Easel(Vec2 size, double scale)
    : Easel(
          cairo_image_surface_create(CAIRO_FORMAT_RGB24, int(size.x * scale), int(size.y * scale)),
          nullptr) {
  cairo_scale(cairo_.get(), scale, scale);
}

Easel Easel::for_svg(Vec2 size) {
  const auto text = std::make_shared<std::string>();
  const auto append = [](void* to, const unsigned char* bytes, unsigned count) {
    static_cast<std::string*>(to)->append(reinterpret_cast<const char*>(bytes), count);
    return CAIRO_STATUS_SUCCESS;
  };
  return {cairo_svg_surface_create_for_stream(append, text.get(), size.x, size.y), text};
}

std::string Easel::finish_svg() {
  cairo_surface_finish(cairo_get_target(cairo_.get()));
  return *svg_;
}

Image Easel::image() const {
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

void Easel::use(Color color) {
  cairo_set_source_rgba(cairo_.get(), color.red, color.green, color.blue, color.opacity);
}

void Easel::box(Vec2 corner, Vec2 size, Color color, double rounding) {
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

void Easel::line(std::span<const Vec2> points, double width, Color color, bool dashed) {
  const double dash = 3 * width;
  cairo_set_dash(cairo_.get(), &dash, dashed ? 1 : 0, 0);
  use(color);
  cairo_set_line_width(cairo_.get(), width);
  cairo_new_path(cairo_.get());
  for (const Vec2 point : points) {
    std::isfinite(point.x + point.y) ? cairo_line_to(cairo_.get(), point.x, point.y)
                                     : cairo_new_sub_path(cairo_.get());
  }
  cairo_stroke(cairo_.get());
}

void Easel::dot(Vec2 center, double radius, Color color) {
  box(center - Vec2{radius, radius}, {2 * radius, 2 * radius}, color, radius);
}

Vec2 Easel::lay_out(const std::string& words, double size) {
  const Owned<PangoFontDescription, pango_font_description_free> font(
      pango_font_description_from_string("built-in"));
  pango_font_description_set_absolute_size(font.get(), size * PANGO_SCALE);
  pango_layout_set_font_description(layout_.get(), font.get());
  pango_layout_set_text(layout_.get(), valid(words).c_str(), -1);
  int width = 0;
  int height = 0;
  pango_layout_get_size(layout_.get(), &width, &height);
  return Vec2{double(width), double(height)} / PANGO_SCALE;
}

double Easel::width_of(const std::string& words, double size) { return lay_out(words, size).x; }

void Easel::text(const std::string& words, Vec2 at, Vec2 anchor, double size, Color color,
                 double degrees) {
  const Vec2 extent = lay_out(words, size);
  use(color);
  cairo_save(cairo_.get());
  cairo_translate(cairo_.get(), at.x, at.y);
  cairo_rotate(cairo_.get(), -to_radians(degrees));
  cairo_move_to(cairo_.get(), -anchor.x * extent.x, -anchor.y * extent.y);
  pango_cairo_show_layout(cairo_.get(), layout_.get());
  cairo_restore(cairo_.get());
}

} // namespace eddyline
