#include "app/figures/labels.hpp"

#include "app/figures/drawing.hpp"
#include "sim/scene/names.hpp"

#include <fmt/format.h>

namespace eddyline {
namespace {

constexpr Color kInk{0.92, 0.93, 0.95}, kBackdrop{0.055, 0.063, 0.078, 0.8};

void draw_color_bar(Drawing& drawing, const ColorBar& bar, double em) {
  drawing.box(bar.corner - bar.margin, bar.size + (bar.margin * 2), kBackdrop, 0.3 * em);
  for (int x = 0; x < bar.size.x; ++x) {
    const double place = x / bar.size.x * double(bar.colors.size() - 1);
    const auto i = static_cast<int>(place);
    const auto channel = [&](int c) {
      return std::lerp(bar.colors[i][c], bar.colors[i + 1][c], place - i) / 255;
    };
    drawing.box(bar.corner + Vec2{double(x), 0}, {1, bar.size.y},
                {channel(0), channel(1), channel(2)});
  }
  for (const ColorBar::Label& label : bar.labels) {
    drawing.text(label.words, label.at, label.anchor, 0.9 * em, kInk);
  }
}

/// Draws a note in a corner of the picture, and shrinks the text if it does not fit.
void draw_note(Drawing& drawing, const std::string& words, Vec2 corner, Vec2 picture, double em) {
  const double size = em * std::min(1.0, (picture.x - (2.4 * em)) / drawing.width_of(words, em));
  const Vec2 box{drawing.width_of(words, size) + em, size + (0.6 * em)};
  const Vec2 room = picture - box - Vec2{1.4 * em, 1.4 * em};
  const Vec2 at{(0.7 * em) + (corner.x * room.x), (0.7 * em) + (corner.y * room.y)};
  drawing.box(at, box, kBackdrop, 0.3 * em);
  drawing.text(words, at + (box / 2), {0.5, 0.5}, size, kInk);
}

} // namespace

ColorBar::ColorBar(const Scene& scene, Vec2 picture, double em)
    : colors(palette(is_signed(scene.view.field))),
      corner{std::round(1.4 * em), picture.y - (2.9 * em)}, size{std::round(14 * em), 0.6 * em},
      margin{0.7 * em, 1.6 * em} {
  const Field field = scene.view.field;
  labels.push_back({fmt::format("{}, {}", name_of(field), name_of(entry_of(field).dimension)),
                    corner - Vec2{0, 0.3 * em},
                    {0, 1}});
  for (const double along : {0.0, 0.5, 1.0}) {
    const double value = color_range(scene) * (is_signed(field) ? (2 * along) - 1 : along);
    labels.push_back(
        {fmt::format("{:.3g}", value), corner + Vec2{along * size.x, 0.9 * em}, {along, 0}});
  }
}

std::string format_time(const Scene& scene, double time) {
  return fmt::format("t = {:.{}f} s", time,
                     std::clamp(2 - static_cast<int>(std::floor(std::log10(scene.pace()))), 0, 7));
}

Image labelled(Image picture, const Scene& scene, double time) {
  const Scene::View& view = scene.view;
  if (!view.color_bar && !view.clock && view.caption.empty()) {
    return picture;
  }
  const Vec2 size{double(picture.width), double(picture.height)};
  const double em = std::max(std::sqrt(size.x * size.y) / 55, 9.0);
  Drawing drawing(picture);
  if (view.color_bar) {
    draw_color_bar(drawing, ColorBar(scene, size, em), em);
  }
  if (view.clock) {
    draw_note(drawing, format_time(scene, time), {1, 1}, size, em);
  }
  if (!view.caption.empty()) {
    draw_note(drawing, view.caption, {0, 0}, size, em);
  }
  return drawing.image();
}

} // namespace eddyline
