#include "render/palette.hpp"

#include "render/gl.hpp"

#include <sstream>

namespace eddyline {

std::vector<Rgba> palette(bool diverging) {
  const std::string_view file =
      embedded(render_files(), diverging ? "diverging.txt" : "sequential.txt");
  std::istringstream words(std::string(file.substr(file.find('\n'))));
  std::vector<Rgba> colors;
  for (unsigned rgb = 0; words >> std::hex >> rgb;) {
    colors.push_back({std::uint8_t(rgb >> 16U), std::uint8_t(rgb >> 8U), std::uint8_t(rgb), 255});
  }
  return colors;
}

double usual_color_range(const Scene& scene) {
  const double speed = scene.reference.speed;
  double usual = 1.6 * speed;
  if (scene.view.field == Quantity::vorticity) {
    usual = 4 / scene.convective_time();
  } else if (scene.view.field == Quantity::pressure) {
    usual = scene.fluid.density * speed * speed * (0.8 + (10 / scene.reynolds()));
  } else if (scene.view.field == Quantity::rms_speed) {
    usual = 0.8 * speed;
  }
  return usual;
}

} // namespace eddyline
