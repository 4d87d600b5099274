#include "render/target.hpp"

#include "sim/core/error.hpp"

namespace eddyline {

Target::Target(glm::ivec2 size, GLint format)
    : size_(size), color_(gl::make_texture(format, size)) {
  glBindRenderbuffer(GL_RENDERBUFFER, stencil_.get());
  glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH24_STENCIL8, size.x, size.y);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.get());
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, color_.get(), 0);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, GL_RENDERBUFFER,
                            stencil_.get());
  if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
    throw InputError("the graphics driver cannot make a picture of " + std::to_string(size.x) +
                     "x" + std::to_string(size.y));
  }
}

void Target::bind() const {
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.get());
  glViewport(0, 0, size_.x, size_.y);
}

void Target::begin() const {
  bind();
  glClearColor(0, 0, 0, 1);
  glClear(GL_COLOR_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
}

void Target::show(const Target& source) const {
  begin();
  const double scale = std::min(double(size_.x) / source.size_.x, double(size_.y) / source.size_.y);
  const glm::ivec2 shown(glm::dvec2(source.size_) * scale + 0.5);
  const glm::ivec2 corner = (size_ - shown) / 2;
  glBindFramebuffer(GL_READ_FRAMEBUFFER, source.framebuffer_.get());
  glBlitFramebuffer(0, 0, source.size_.x, source.size_.y, corner.x, corner.y, corner.x + shown.x,
                    corner.y + shown.y, GL_COLOR_BUFFER_BIT, GL_LINEAR);
}

Image Target::read() const {
  const std::ptrdiff_t row = std::ptrdiff_t{size_.x} * 3;
  Image image{size_.x, size_.y, std::vector<std::uint8_t>(row * size_.y)};
  glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer_.get());
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glReadPixels(0, 0, size_.x, size_.y, GL_RGB, GL_UNSIGNED_BYTE, image.rgb.data());
  for (int y = 0; y < size_.y / 2; ++y) { // OpenGL's first row is the bottom one.
    const auto top = image.rgb.begin() + (y * row);
    std::swap_ranges(top, top + row, image.rgb.end() - ((y + 1) * row));
  }
  return image;
}

BoundPicture::BoundPicture() {
  glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &framebuffer);
  glGetIntegerv(GL_VIEWPORT, &viewport.x);
}

void BoundPicture::bind() const {
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glViewport(viewport.x, viewport.y, viewport.z, viewport.w);
}

gl::Handle texture_of(const Image& image) {
  gl::Handle texture = gl::make_texture(GL_RGB8, {image.width, image.height});
  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, image.width, image.height, GL_RGB, GL_UNSIGNED_BYTE,
                  image.rgb.data());
  return texture;
}

} // namespace eddyline
