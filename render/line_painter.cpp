#include "render/line_painter.hpp"

#include "sim/scene/units.hpp"

namespace eddyline {

void LinePainter::aim(const Scene& scene, const Framing& framing) {
  const double scale = scene.cell_size() / framing.metres_per_pixel();
  const Vec2 corner = to_cells(framing.low, scene.cell_size());
  to_pixel_ = {scale, scale, -corner.x * scale, -corner.y * scale};
  viewport_ = framing.pixels;
}

void LinePainter::begin(const gl::Program& program, GLuint buffer, int stride,
                        const Style& style) const {
  program.use();
  program.set("to_pixel", to_pixel_);
  program.set("viewport", viewport_);
  program.set("style",
              glm::vec4(style.width, style.opacity, style.brightness, style.capped ? 1 : 0));
  glBindVertexArray(vertices_.get());
  glBindBuffer(GL_ARRAY_BUFFER, buffer);
  glEnableVertexAttribArray(0);
  glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, stride * GLsizei{sizeof(LineVertex)}, nullptr);
  glEnable(GL_BLEND);
  glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
}

void LinePainter::lines(GLuint buffer, std::size_t vertices, const Style& style) const {
  if (vertices < 2) {
    return;
  }
  begin(lines_, buffer, 1, style);
  glEnableVertexAttribArray(1);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset as a pointer.
  glVertexAttribPointer(1, 4, GL_FLOAT, GL_FALSE, 0, reinterpret_cast<void*>(sizeof(LineVertex)));
  glVertexAttribDivisor(0, 1);
  glVertexAttribDivisor(1, 1);
  glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, static_cast<GLsizei>(vertices - 1));
  glDisableVertexAttribArray(1);
  glDisable(GL_BLEND);
}

void LinePainter::dots(GLuint buffer, std::size_t vertices, int stride, const Style& style) const {
  if (vertices == 0) {
    return;
  }
  begin(dots_, buffer, stride, style);
  glVertexAttribDivisor(0, 0);
  glEnable(GL_PROGRAM_POINT_SIZE);
  glDrawArrays(GL_POINTS, 0, static_cast<GLsizei>(vertices / stride));
  glDisable(GL_BLEND);
}

} // namespace eddyline
