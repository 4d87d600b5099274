#pragma once

#include "render/gl.hpp"
#include "sim/formats/export/image.hpp"

namespace eddyline {

/// An off-screen picture with a stencil buffer. It can be drawn to, sampled and read back.
class Target {
public:
  /// Throws InputError if the driver cannot make one this large.
  explicit Target(glm::ivec2 size, GLint format = GL_RGBA8);

  /// Binds it, sets the viewport to all of it, and clears it.
  void begin() const;
  void bind() const;
  /// Scales `source` to fit, with black bars if the aspect ratios differ.
  void show(const Target& source) const;
  [[nodiscard]] Image read() const;

  [[nodiscard]] glm::ivec2 size() const { return size_; }
  [[nodiscard]] GLuint texture() const { return color_.get(); }

private:
  glm::ivec2 size_;
  gl::Handle color_, stencil_ = gl::make_renderbuffer(), framebuffer_ = gl::make_framebuffer();
};

/// The framebuffer and the viewport that were bound when it was made.
struct BoundPicture {
  BoundPicture();
  void bind() const;

  GLint framebuffer = 0;
  glm::ivec4 viewport{};
};

/// Its first row is the image's top one.
gl::Handle texture_of(const Image& image);

} // namespace eddyline
