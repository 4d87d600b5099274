#pragma once

#include "render/camera.hpp"
#include "render/device_buffer.hpp"
#include "sim/fields/marker_types.hpp"

namespace eddyline {

/// Draws runs of LineVertex, with smooth edges, over what is in the viewport.
class LinePainter {
public:
  struct Style {
    float width = 1; ///< In pixels.
    float opacity = 1;
    float brightness = 1;
    bool capped = false; ///< Extends each segment by half its width, for opaque corners.
  };

  void aim(const Scene& scene, const Framing& framing);
  void lines(GLuint buffer, std::size_t vertices, const Style& style) const;
  /// A dot at every `stride`-th vertex.
  void dots(GLuint buffer, std::size_t vertices, int stride, const Style& style) const;

private:
  void begin(const gl::Program& program, GLuint buffer, int stride, const Style& style) const;

  gl::Program lines_{"line.vert", "line.frag"}, dots_{"dot.vert", "dot.frag"};
  gl::Handle vertices_ = gl::make_vertex_array();
  glm::vec4 to_pixel_{};
  glm::vec2 viewport_{};
};

} // namespace eddyline
