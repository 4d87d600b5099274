#include "app/drawing/labels.hpp"

#include "app/drawing/drawing.hpp"
#include "render/palette.hpp"
#include "sim/scene/names.hpp"
#include "sim/scene/units.hpp"

#include <fmt/format.h>

namespace eddyline {
namespace {

constexpr Color kInk{0.92, 0.93, 0.95}, kBackdrop{0.055, 0.063, 0.078, 0.8};

void draw_color_bar(Drawing& drawing, const Scene& scene, Vec2 picture, double em) {
  const bool diverging = is_signed(scene.view.field);
  const std::vector<Rgba> colors = palette(diverging);
  const Vec2 size{std::round(14 * em), 0.6 * em};
  const Vec2 corner{std::round(1.4 * em), picture.y - (2.9 * em)};
  drawing.box(corner - Vec2{0.7 * em, 1.6 * em}, size + Vec2{1.4 * em, 3.2 * em}, kBackdrop,
              0.3 * em);
  for (int x = 0; x < size.x; ++x) {
    const double place = x / size.x * double(colors.size() - 1);
    const auto channel = [&](int c) {
      return std::lerp(colors[int(place)][c], colors[int(place) + 1][c], place - int(place)) / 255;
    };
    drawing.box(corner + Vec2{double(x), 0}, {1, size.y}, {channel(0), channel(1), channel(2)});
  }
  drawing.text(fmt::format("{}, {}", name_of(scene.view.field), unit_of(scene.view.field)),
               corner - Vec2{0, 0.3 * em}, {0, 1}, 0.9 * em, kInk);
  for (const double along : {0.0, 0.5, 1.0}) {
    drawing.text(fmt::format("{:.3g}", color_range(scene) * (diverging ? (2 * along) - 1 : along)),
                 corner + Vec2{along * size.x, 0.9 * em}, {along, 0}, 0.9 * em, kInk);
  }
}

/// In a corner of the picture, and smaller if it would not fit.
void draw_note(Drawing& drawing, const std::string& words, Vec2 corner, Vec2 picture, double em) {
  const double size = em * std::min(1.0, (picture.x - (2.4 * em)) / drawing.width_of(words, em));
  const Vec2 box{drawing.width_of(words, size) + em, size + (0.6 * em)};
  const Vec2 room = picture - box - Vec2{1.4 * em, 1.4 * em};
  const Vec2 at{(0.7 * em) + (corner.x * room.x), (0.7 * em) + (corner.y * room.y)};
  drawing.box(at, box, kBackdrop, 0.3 * em);
  drawing.text(words, at + (box / 2), {0.5, 0.5}, size, kInk);
}

} // namespace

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
    draw_color_bar(drawing, scene, size, em);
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
