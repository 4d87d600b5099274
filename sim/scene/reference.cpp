#include "sim/scene/reference.hpp"

#include "sim/scene/outline.hpp"
#include "sim/scene/units.hpp"

namespace eddyline {
namespace {

double natural_length(const Scene& scene) {
  for (const Body& body : scene.bodies) {
    if (!body.inverted && !is_eraser(body) && natural_length(body.shape) > 0) {
      return natural_length(body.shape);
    }
  }
  const bool upright_stream =
      scene.edges[kBottom].type == EdgeType::inlet || scene.edges[kTop].type == EdgeType::inlet;
  return upright_stream ? scene.domain.size.x : scene.domain.size.y;
}

/// An inlet's speed; else that of whatever moves; else what a force or a pressure drop would give
/// a channel.
double natural_speed(const Scene& scene) {
  for (const Edge& edge : scene.edges) {
    if (edge.type == EdgeType::inlet && edge.speed != 0) {
      return std::abs(edge.speed);
    }
  }
  if (const double drive = fastest_drive(scene); drive > 0) {
    return drive;
  }
  const Vec2 size = scene.domain.size;
  const Vec2 drop{(scene.edges[kLeft].pressure - scene.edges[kRight].pressure) / size.x,
                  (scene.edges[kBottom].pressure - scene.edges[kTop].pressure) / size.y};
  const Vec2 push = scene.fluid.acceleration + (drop / scene.fluid.density);
  const double width = std::abs(push.x) >= std::abs(push.y) ? size.y : size.x;
  const double nu = scene.fluid.viscosity.value_or(0);
  return length(push) > 0 && nu > 0 ? std::min(length(push) * width * width / (8 * nu),
                                               std::sqrt(200 * length(push) * width))
                                    : 1;
}

} // namespace

Scene::Reference complete_reference(const Scene& scene, std::optional<double> length,
                                    std::optional<double> speed) {
  return {length ? *length : natural_length(scene), speed ? *speed : natural_speed(scene),
          length.has_value(), speed.has_value()};
}

StatedReference reference_to_state(const Scene& scene) {
  const Scene::Reference& now = scene.reference;
  StatedReference stated;
  if (now.length_given || now.length != natural_length(scene)) {
    stated.length = now.length;
  }
  if (now.speed_given || now.speed != natural_speed(scene)) {
    stated.speed = now.speed;
  }
  return stated;
}

} // namespace eddyline
