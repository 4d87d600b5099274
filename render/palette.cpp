#include "render/palette.hpp"

#include "render/gl.hpp"
#include "sim/scene/heat.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <sstream>

namespace eddyline {
namespace {

std::vector<Rgb> stops_of(Colormap map) {
  const std::string_view file = embedded(render_files(), std::string(name_of(map)) + ".txt");
  std::istringstream words(std::string(file.substr(file.find('\n'))));
  std::vector<Rgb> colors;
  for (unsigned code = 0; words >> std::hex >> code;) {
    colors.push_back(rgb_of(code));
  }
  return colors;
}

/// From the background to a colour, and then on away from the background's lightness.
Rgb ramp(const Appearance& look, Rgb color, float share) {
  constexpr float kPure = 0.7F;
  const Rgb tip = glm::mix(color, Rgb(glm::dot(color - look.background, Rgb(1)) < 0 ? 0 : 1), 0.6F);
  return share < kPure ? glm::mix(look.background, color, std::pow(share / kPure, 1.15F))
                       : glm::mix(color, tip, std::pow((share - kPure) / (1 - kPure), 1.5F));
}

} // namespace

std::vector<Rgba> palette(const Scene::View& view, int reach) {
  constexpr int kSteps = 128;
  const Appearance look = appearance_of(view);
  const bool both_signs = is_signed(view.field);
  const std::optional<Colormap> map = both_signs ? look.diverging : look.sequential;
  const std::vector<Rgb> stops = map ? stops_of(*map) : std::vector<Rgb>{};
  const auto color_at = [&](float value) {
    if (!map) {
      return ramp(look, value < 0 ? look.low : look.high, std::abs(value));
    }
    const float place = (both_signs ? (value + 1) / 2 : value) * float(stops.size() - 1);
    const std::size_t below = std::min(static_cast<std::size_t>(place), stops.size() - 2);
    return glm::mix(stops[below], stops[below + 1], place - float(below));
  };
  const float contrast = view.smoke != SmokeRelease::off ? look.under_smoke : 1;
  std::vector<Rgba> colors;
  for (int i = both_signs ? -kSteps * reach : 0; i <= kSteps * reach; ++i) {
    const float value = float(i) / kSteps;
    const Rgb full =
        color_at(look.soft_clip ? std::tanh(1.15F * value) : std::clamp(value, -1.0F, 1.0F));
    const Rgb bytes = (glm::mix(look.background, full, contrast) * 255.0F) + 0.5F;
    colors.push_back({std::uint8_t(bytes.r), std::uint8_t(bytes.g), std::uint8_t(bytes.b), 255});
  }
  return colors;
}

double usual_color_range(const Scene& scene) {
  const double speed = scene.reference.speed;
  const double pressure =
      scene.heaviest_density() * speed * speed * (0.8 + (10 / scene.reynolds()));
  // An airfoil's reference length is its chord, but its thickness sets the vorticity.
  const bool slender =
      !scene.bodies.empty() && std::holds_alternative<Airfoil>(scene.bodies.front().shape);
  // In the order of Dimension.
  const std::array scales{speed,
                          (slender ? 4 : 1) / scene.convective_time(),
                          pressure,
                          speed * std::min(scene.domain.size.x, scene.domain.size.y),
                          1.0,
                          scale_of(scene, kHeat),
                          scale_of(scene, kDye)};
  const FieldEntry& field = entry_of(scene.view.field);
  return field.range * scales.at(static_cast<std::size_t>(field.dimension));
}

} // namespace eddyline
