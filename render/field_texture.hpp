#pragma once

#include "render/camera.hpp"
#include "render/device_buffer.hpp"
#include "sim/run/simulation.hpp"

namespace eddyline {

/// A level's visible cells, at about the screen's resolution or the level's, whichever is less.
/// With a `detail`, the cells are that many times finer than the level's.
ViewWindow visible_cells(const Simulation& simulation, int level, const Framing& framing,
                         int detail = 1);
/// The scale and the offset from a place in the picture to the texels of such a window.
glm::vec4 to_texels(const Simulation& simulation, const ViewWindow& window, const Framing& framing,
                    int detail = 1);

/// A texture with eight bytes for each cell of a ViewWindow.
class FieldTexture {
public:
  enum class Texel : std::uint8_t { two_floats, four_shorts };

  explicit FieldTexture(Texel texel = Texel::two_floats) : texel_(texel) {}

  void update(Delivery& delivery, const ViewWindow& window, Delivery::Fill write);
  /// Fills the texture with the window's quantity.
  void update(Delivery& delivery, const Simulation& simulation, Field field,
              const ViewWindow& window);

  [[nodiscard]] GLuint texture() const { return texture_.get(); }

private:
  Texel texel_;
  glm::ivec2 capacity_{0, 0};
  gl::Handle texture_ = gl::make_texture(GL_RG32F, {1, 1});
  DeviceBuffer buffer_;
};

} // namespace eddyline
