#include "render/glow.hpp"

#include <glm/common.hpp>

namespace eddyline {

void Glow::add(const Appearance& look, float unit) {
  const BoundPicture picture;
  const glm::ivec4 viewport = picture.viewport;
  const glm::ivec2 size(viewport.z, viewport.w);
  const glm::ivec2 half = glm::max(size / 2, 1);
  const glm::ivec2 coarse = glm::max(glm::ivec2(glm::vec2(size) / (5 * unit)), 1);
  if (!halved_ || halved_->size() != half || blurred_->size() != coarse) {
    blurred_.emplace(coarse, GL_RGB10_A2);
    halved_.emplace(half);
  }

  halved_->bind();
  glBindFramebuffer(GL_READ_FRAMEBUFFER, picture.framebuffer);
  glBlitFramebuffer(viewport.x, viewport.y, viewport.x + size.x, viewport.y + size.y, 0, 0, half.x,
                    half.y, GL_COLOR_BUFFER_BIT, GL_LINEAR);
  blurred_->bind();
  glBindTexture(GL_TEXTURE_2D, halved_->texture());
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 7);
  glGenerateMipmap(GL_TEXTURE_2D);
  glBindVertexArray(no_vertices_.get());
  blur_.use();
  blur_.set_texture("picture", 0, halved_->texture());
  blur_.set("unit", unit / 2);
  blur_.set("background", look.background);
  glDrawArrays(GL_TRIANGLES, 0, 3);

  picture.bind();
  shine_.use();
  shine_.set_texture("light", 0, blurred_->texture());
  shine_.set("strength", look.glow);
  glEnable(GL_BLEND);
  glBlendFuncSeparate(GL_ONE, GL_ONE_MINUS_SRC_COLOR, GL_ZERO, GL_ONE);
  glDrawArrays(GL_TRIANGLES, 0, 3);
  glDisable(GL_BLEND);
}

} // namespace eddyline
