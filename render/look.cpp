#include "render/look.hpp"

#include <glm/common.hpp>

#include <cstdio>

namespace eddyline {
namespace {

Appearance appearance_of(Look look) {
  switch (look) {
  case Look::neon:
    return {.background = rgb_of(0x05040f),
            .low = rgb_of(0x00b4ff),
            .high = rgb_of(0xff2d8a),
            .body = rgb_of(0xf6f3ff),
            .rim = rgb_of(0x05040f),
            .marks = rgb_of(0xfff3d6),
            .paper = rgb_of(0x05040f),
            .sequential = Colormap::inferno,
            .hue_lightness = 0.55F,
            .hue_swing = 0.5F,
            .soft_clip = true,
            .glow = 1,
            .under_smoke = 0.7F};
  case Look::ink:
    return {.background = rgb_of(0xffffff),
            .low = rgb_of(0x1f5fae),
            .high = rgb_of(0xd0342c),
            .body = rgb_of(0x16181d),
            .rim = rgb_of(0xffffff),
            .marks = rgb_of(0x16181d),
            .paper = rgb_of(0xffffff),
            .sequential = Colormap::blues,
            .hue_lightness = 0.24F,
            .hue_swing = 0.2F,
            .soft_clip = true,
            .under_smoke = 0.5F};
  case Look::smoke:
    return {.background = rgb_of(0x000000),
            .low = rgb_of(0xa9b6c8),
            .high = rgb_of(0xc8c0b4),
            .body = rgb_of(0x474d58),
            .rim = rgb_of(0xd5dae2),
            .marks = rgb_of(0xffffff),
            .paper = rgb_of(0x000000),
            .smoke = rgb_of(0xf4f6fa),
            .plain_tracers = true,
            .soft_clip = true,
            .glow = 0.35F,
            .under_smoke = 0.15F};
  case Look::schlieren:
    return {.background = rgb_of(0x808080),
            .low = rgb_of(0x505050),
            .high = rgb_of(0xb0b0b0),
            .body = rgb_of(0x050505),
            .rim = rgb_of(0xe8e8e8),
            .marks = rgb_of(0xffffff),
            .paper = rgb_of(0x0e0e0e),
            .smoke = rgb_of(0x303030),
            .plain_tracers = true,
            .soft_clip = true,
            .relief = 1};
  default:
    return {.background = rgb_of(0x1b1b1b),
            .low = rgb_of(0x05bbda),
            .high = rgb_of(0xe79205),
            .body = rgb_of(0xccd1d9),
            .rim = rgb_of(0x0a0d12),
            .marks = rgb_of(0xffffff),
            .paper = rgb_of(0x0e0f12),
            .sequential = Colormap::tide,
            .diverging = Colormap::ember,
            .liquid = rgb_of(0x1593dc)};
  }
}

/// Returns whether a colour is given.
bool take_color(const std::string& given, Rgb& color) {
  if (!given.empty()) {
    color = rgb_of(given);
  }
  return !given.empty();
}

} // namespace

std::string name_of(Rgb color) {
  const glm::ivec3 bytes(glm::clamp(color, 0.0F, 1.0F) * 255.0F + 0.5F);
  std::string name(7, '#');
  std::snprintf(name.data(), name.size() + 1, "#%02x%02x%02x", bytes.r & 255, bytes.g & 255,
                bytes.b & 255);
  return name;
}

Rgb rgb_of(const std::string& name) { return rgb_of(std::stoul(name.substr(1), nullptr, 16)); }

Appearance appearance_of(const Scene::View& view) {
  Appearance look = appearance_of(view.look);
  const std::array picked{take_color(view.background_color, look.background),
                          take_color(view.low_color, look.low),
                          take_color(view.high_color, look.high)};
  if (view.colormap || std::ranges::count(picked, true) > 0) {
    look.sequential = look.diverging = view.colormap;
  }
  take_color(view.background_color, look.paper);
  if (take_color(view.body_color, look.body)) {
    look.rim = rgb_of(is_light(look.body) ? 0x0a0d12 : 0xffffff);
  }
  look.plain_tracers = take_color(view.tracer_color, look.marks) || look.plain_tracers;
  if (Rgb smoke; take_color(view.smoke_color, smoke)) {
    look.smoke = smoke;
  }
  take_color(view.liquid_color, look.liquid);
  look.glow = static_cast<float>(view.glow.value_or(look.glow));
  return look;
}

void set_look(Scene::View& view, Look look) {
  view.look = look;
  view.colormap.reset();
  view.glow.reset();
  view.background_color = view.low_color = view.high_color = "";
  view.body_color = view.smoke_color = view.tracer_color = view.liquid_color = "";
}

} // namespace eddyline
