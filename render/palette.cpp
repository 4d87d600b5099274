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
  const double pressure = scene.fluid.density * speed * speed * (0.8 + (10 / scene.reynolds()));
  switch (scene.view.field) {
  case Quantity::vorticity:
    return 4 / scene.convective_time();
  case Quantity::pressure:
  case Quantity::poisson_pressure:
    return pressure;
  case Quantity::pressure_difference:
    return pressure / 4;
  case Quantity::rms_speed:
    return 0.8 * speed;
  case Quantity::residual:
    return 3;
  case Quantity::stream_function:
    return speed * std::min(scene.domain.size.x, scene.domain.size.y) / 2;
  default:
    return 1.6 * speed;
  }
}

} // namespace eddyline
