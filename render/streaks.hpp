#pragma once

#include "render/level_layers.hpp"
#include "render/target.hpp"

namespace eddyline {

/// The flow's texture: noise that is smeared along the streamlines. It is the costliest layer, so
/// it has one texel for each grain of the noise, and not for each pixel.
class Streaks {
public:
  Streaks();

  /// Returns the texture. The bound framebuffer and the viewport stay as they were.
  GLuint draw(const LevelLayers& levels, const Framing& framing, float still_speed);

private:
  std::optional<Target> target_;
  gl::Handle noise_, no_vertices_ = gl::make_vertex_array();
  gl::Program program_{"screen.vert", "streaks.frag"};
};

} // namespace eddyline
