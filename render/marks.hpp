#pragma once

#include "render/camera.hpp"
#include "render/device_buffer.hpp"
#include "render/look.hpp"
#include "sim/run/simulation.hpp"

namespace eddyline {

/// Tracers per pixel, if they were spread evenly over the domain.
float tracers_a_pixel(const Simulation& simulation, const Framing& framing);

/// Sets the uniforms of shaders/common.glsl in the program that is in use.
void set_hues(const gl::Program& program, const Appearance& look);

/// Draws runs of LineVertex, with smooth edges, over what is in the viewport.
class LinePainter {
public:
  struct Style {
    float width = 1; ///< In pixels.
    float opacity = 1;
    float brightness = 1;
    bool classic = false; ///< Its hue does not follow the look.
    bool capped = false;  ///< Extends each segment by half its width, for opaque corners.
  };

  void aim(const Scene& scene, const Framing& framing);
  void lines(GLuint buffer, std::size_t vertices, const Style& style) const;
  /// A dot at every `stride`-th vertex.
  void dots(GLuint buffer, std::size_t vertices, int stride, const Style& style) const;

private:
  void begin(const gl::Program& program, const Style& style) const;

  gl::Program lines_{"line.vert", "line.frag"}, dots_{"dot.vert", "dot.frag"};
  gl::Handle vertices_ = gl::make_vertex_array(), vertex_texture_ = gl::make_texture();
  glm::vec4 to_pixel_{};
  glm::vec2 viewport_{};
  Appearance look_{};
};

/// The lines that lie over the flow: streamlines, arrows, tracers, forces and the outlines of the
/// levels.
class Marks {
public:
  void sample(Delivery& delivery, const Simulation& simulation, const Framing& framing);
  void draw() const;

private:
  struct Vertices : DeviceBuffer {
    std::size_t count = 0;
    template <class Write> void set(Delivery& delivery, std::size_t vertices, const Write& write) {
      count = 0;
      delivery.add(
          *this, vertices * sizeof(LineVertex),
          [write](void* out, Memory where) { write(static_cast<LineVertex*>(out), where); },
          [this, vertices] { count = vertices; });
    }
    void set(Delivery& delivery, const Device& device, const std::vector<LineVertex>& vertices) {
      set(delivery, vertices.size(), [&device, vertices](LineVertex* out, Memory /*where*/) {
        device.copy(out, vertices.data(), std::span(vertices).size_bytes());
      });
    }
  };

  LinePainter painter_;
  Vertices streamlines_, arrows_, tracers_, forces_, outlines_;
  int tracer_stride_ = 1;
  float unit_ = 1; ///< The picture's `mark_unit`, in pixels.
  float tracers_a_pixel_ = 0;
};

} // namespace eddyline
