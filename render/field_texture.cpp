#include "render/field_texture.hpp"

#include <glm/common.hpp>

namespace eddyline {
namespace {

ViewWindow visible_cells(const Scene& scene, const Framing& framing, Quantity quantity) {
  const double cell = scene.cell_size();
  const int stride = std::max(1, static_cast<int>(std::lround(framing.metres_per_pixel() / cell)));
  // Texels keep to multiples of the stride, so that panning does not make the picture shimmer.
  const auto texel = [&](double metres, int margin, int cells) {
    const double last = divide_up(cells - 1, stride);
    return static_cast<int>(std::clamp(std::floor(metres / cell / stride) + margin, 0.0, last));
  };
  const int x0 = texel(framing.low.x, -2, scene.domain.nx);
  const int y0 = texel(framing.low.y, -2, scene.domain.ny);
  return {x0 * stride,
          y0 * stride,
          stride,
          texel(framing.high.x, 2, scene.domain.nx) - x0 + 1,
          texel(framing.high.y, 2, scene.domain.ny) - y0 + 1,
          quantity};
}

} // namespace

void FieldTexture::update(const Simulation& simulation, const Framing& framing, Quantity quantity) {
  window_ = visible_cells(simulation.scene(), framing, quantity);
  if (window_.width > capacity_.x || window_.height > capacity_.y) {
    capacity_ = glm::min(glm::max(capacity_, glm::ivec2(window_.width, window_.height) + 64),
                         gl::largest_texture());
    texture_ = gl::make_texture(GL_RG32F, capacity_);
    shared_.reset();
  }
  glBindTexture(GL_TEXTURE_2D, texture_.get());
  if (path_->shares_with(simulation.machine())) {
    try {
      write_through_interop(simulation);
      return;
    } catch (const std::runtime_error& error) {
      shared_.reset();
      *path_ = {false, std::string(error.what()) +
                           ". The picture goes through a host copy instead, which is slower."};
    }
  }
  host_.resize(static_cast<std::size_t>(window_.width) * window_.height);
  simulation.sample(window_, host_.data(), Memory::host);
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, window_.width, window_.height, GL_RG, GL_FLOAT,
                  host_.data());
}

void FieldTexture::write_through_interop(const Simulation& simulation) {
  if (!shared_) {
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer_.get());
    glBufferData(GL_PIXEL_UNPACK_BUFFER,
                 GLsizeiptr{capacity_.x} * capacity_.y * GLsizeiptr{sizeof(ViewSample)}, nullptr,
                 GL_STREAM_DRAW);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    shared_ = std::make_unique<SharedBuffer>(buffer_.get());
  }
  shared_->write([&](void* address) {
    simulation.sample(window_, static_cast<ViewSample*>(address), Memory::device);
  });
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer_.get());
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, window_.width, window_.height, GL_RG, GL_FLOAT, nullptr);
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

} // namespace eddyline
