#include "render/streaks.hpp"

#include "sim/core/random.hpp"

#include <glm/common.hpp>

namespace eddyline {
namespace {

gl::Handle noise_texture() {
  constexpr int kSide = 256;
  std::vector<std::uint8_t> bytes(std::size_t{4} * kSide * kSide);
  for (std::uint32_t i = 0; i < bytes.size(); ++i) {
    bytes[i] = static_cast<std::uint8_t>(256 * random_unit(i, 0));
  }
  gl::Handle texture = gl::make_texture(GL_R8, {kSide, kSide}, bytes.data());
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_REPEAT);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_REPEAT);
  return texture;
}

} // namespace

Streaks::Streaks() : noise_(noise_texture()) {}

GLuint Streaks::draw(const LevelLayers& levels, const Framing& framing, float still_speed) {
  const BoundPicture picture;
  const glm::vec2 grains = glm::vec2(framing.pixels) / mark_unit(framing);
  if (const glm::ivec2 size = glm::max(glm::ivec2(grains), 1);
      !target_ || target_->size() != size) {
    target_.emplace(size, GL_R8);
  }
  target_->bind();
  program_.use();
  program_.set_texture("noise", 1, noise_.get());
  program_.set("origin", glm::vec2(framing.to_place({}).x, framing.to_place({}).y));
  program_.set("grain", grains);
  program_.set("still_speed", still_speed);
  glBindVertexArray(no_vertices_.get());
  levels.draw([&](const LevelLayers::Layer& layer) {
    program_.set_texture("velocity", 0, layer.velocity.texture());
    program_.set("to_texel", layer.to_texel);
    program_.set("texels", glm::vec2(layer.window.width, layer.window.height));
    glDrawArrays(GL_TRIANGLES, 0, 3);
  });
  picture.bind();
  return target_->texture();
}

} // namespace eddyline
