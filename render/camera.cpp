#include "render/camera.hpp"

namespace eddyline {

Framing Camera::frame(const Scene& scene, glm::ivec2 pixels) const {
  const Vec2 size = grid_size(scene);
  const double scale = std::max(size.x / pixels.x, size.y / pixels.y) / zoom_;
  const Vec2 center{center_.x * size.x, center_.y * size.y};
  const Vec2 half = Vec2{double(pixels.x), double(pixels.y)} * (scale / 2);
  return {center - half, center + half, pixels};
}

void Camera::pan(const Scene& scene, Vec2 metres) {
  const Vec2 size = grid_size(scene);
  center_ = {std::clamp(center_.x + (metres.x / size.x), 0.0, 1.0),
             std::clamp(center_.y + (metres.y / size.y), 0.0, 1.0)};
}

void Camera::zoom(const Scene& scene, double factor, Vec2 about) {
  const Vec2 size = grid_size(scene);
  const double closest = std::max(std::max(scene.domain.nx, scene.domain.ny) / 8.0, 1.0);
  const double zoom = std::clamp(zoom_ * factor, 0.5, closest);
  pan(scene, (about - Vec2{center_.x * size.x, center_.y * size.y}) * (1 - (zoom_ / zoom)));
  zoom_ = zoom;
}

} // namespace eddyline
