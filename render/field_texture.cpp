#include "render/field_texture.hpp"

#include <glm/common.hpp>

namespace eddyline {

ViewWindow visible_cells(const Simulation& simulation, int level, const Framing& framing,
                         int detail) {
  const Levels& levels = simulation.levels();
  const Grid grid{levels.shown(level).grid().nx * detail, levels.shown(level).grid().ny * detail};
  const double cell = levels[level].layout.cell_size(simulation.scene()) / detail;
  const Vec2 low = framing.low - (levels.shown_corner(level) * (cell * detail));
  const Vec2 high = framing.high - (levels.shown_corner(level) * (cell * detail));
  // A stretched view keeps the detail of its finer axis, up to the size of a texture.
  const auto [fine, coarse] = std::minmax({framing.pixel_size().x, framing.pixel_size().y});
  const double longest = std::max(framing.pixels.x, framing.pixels.y) * coarse / cell;
  const int stride =
      std::max({1, static_cast<int>(std::lround(fine / cell)),
                coarse > 1.01 * fine ? static_cast<int>(std::ceil(longest / 8000)) : 1});
  // Texels are aligned to multiples of the stride, so that panning does not make them shimmer.
  const auto texel = [&](double metres, int margin, int cells) {
    const double last = divide_up(cells - 1, stride);
    return static_cast<int>(std::clamp(std::floor(metres / cell / stride) + margin, 0.0, last));
  };
  const int x0 = texel(low.x, -2, grid.nx);
  const int y0 = texel(low.y, -2, grid.ny);
  return {x0 * stride,
          y0 * stride,
          stride,
          texel(high.x, 2, grid.nx) - x0 + 1,
          texel(high.y, 2, grid.ny) - y0 + 1,
          level};
}

glm::vec4 to_texels(const Simulation& simulation, const ViewWindow& window, const Framing& framing,
                    int detail) {
  const Levels& levels = simulation.levels();
  const double cell = levels[window.level].layout.cell_size(simulation.scene()) / detail;
  const Vec2 texels = (framing.high - framing.low) / (cell * window.stride);
  const Vec2 corner = (to_cells(framing.low, cell) - (levels.shown_corner(window.level) * detail) -
                       Vec2{double(window.x0), double(window.y0)}) /
                      window.stride;
  return {texels.x, texels.y, corner.x, corner.y};
}

void FieldTexture::update(Delivery& delivery, const ViewWindow& window, Delivery::Fill write) {
  const bool floats = texel_ == Texel::two_floats;
  if (window.width > capacity_.x || window.height > capacity_.y) {
    capacity_ = glm::min(glm::max(capacity_, glm::ivec2(window.width, window.height) + 64),
                         gl::largest_texture());
    texture_ = gl::make_texture(floats ? GL_RG32F : GL_RGBA16, capacity_);
  }
  delivery.add(buffer_, std::size_t{8} * window.width * window.height, std::move(write), [=, this] {
    glBindTexture(GL_TEXTURE_2D, texture_.get());
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer_.get());
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, window.width, window.height, floats ? GL_RG : GL_RGBA,
                    floats ? GL_FLOAT : GL_UNSIGNED_SHORT, nullptr);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
  });
}

void FieldTexture::update(Delivery& delivery, const Simulation& simulation, Field field,
                          const ViewWindow& window) {
  update(delivery, window, [=, &simulation](void* out, Memory where) {
    simulation.fields().sample(entry_of(field).formula, window, static_cast<ViewSample*>(out),
                               where);
  });
}

} // namespace eddyline
