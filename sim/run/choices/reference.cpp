#include "sim/run/choices/reference.hpp"

#include "sim/run/choices/numerics.hpp"
#include "sim/scene/driving.hpp"
#include "sim/scene/heat.hpp"
#include "sim/scene/moving.hpp"
#include "sim/scene/two_fluids.hpp"

#include <fmt/format.h>

namespace eddyline {
namespace {

/// Whether a force or a pressure drop sets the speed.
bool is_pushed(const Scene& scene) {
  return scene.fluid.viscosity && fastest_drive(scene) == 0 && main_stream(scene).exists();
}

/// Drops the last digits, which the order of a sum or a division may change.
double tidy(double value) { return std::stod(fmt::format("{:.12g}", value)); }

/// The opening that sets the scales: the first inlet, if all inlets are openings on edges. With no
/// inlet, it is the one at which a pressure drives the stream in.
std::optional<int> leading_opening(const Scene& scene) {
  std::optional<int> first;
  for (int port = port_count(scene) - 1; port >= 0; --port) {
    if (peak_inflow(scene, port) != 0) {
      if (port < kSides || side_of(scene, port) < 0) {
        return std::nullopt;
      }
      first = port;
    }
  }
  const int entry = main_stream(scene).entry;
  return first || entry < kSides ? first : entry;
}

double natural_length(const Scene& scene) {
  if (const std::optional<int> opening = leading_opening(scene)) {
    return span_of(scene, *opening);
  }
  if (const double size = natural_length_of_regions(scene); size > 0 && !is_driven(scene)) {
    return tidy(size);
  }
  const bool along_y = runs_along_y(scene);
  const Vec2 domain = scene.domain.size;
  for (const Body& body : scene.bodies) {
    // With no stream, a body that moves may meet the fluid from any side.
    const bool any_way = is_moving(body) && !main_stream(scene).exists();
    const double own = std::max(natural_length(body.shape, along_y),
                                any_way ? natural_length(body.shape, !along_y) : 0);
    if (body.inverted || is_eraser(body) || !(own > 0)) {
      continue;
    }
    // A body that is longer than the domain is a wall, and its size says nothing of the flow.
    const Vec2 size = bounds_of(body).size();
    if (is_pushed(scene) && !is_porous(body) &&
        (along_y ? size.y >= domain.y : size.x >= domain.x)) {
      const double gap = survey_passage(scene).gap;
      return gap > 0 ? tidy(gap) : own;
    }
    return own;
  }
  const int entry = main_stream(scene).entry;
  const double mouth = entry >= 0 ? rule_of(scene, entry).site.span.value_or(0) : 0;
  return mouth > 0 ? mouth : (along_y ? domain.x : domain.y);
}

/// For fluid that nothing drives: the speed of free fall, or else of surface tension or diffusion.
double speed_of_scalars(const Scene& scene) {
  double speed = std::max(buoyant_speed(scene), settling_speed(scene));
  if (scene.second_fluid) {
    speed = std::max(falling_speed(scene, scene.reference.length / 2),
                     capillary_speed(scene, scene.reference.length));
  }
  if (scene.fluid.viscosity && scene.scalars().any()) {
    const double diffusivity = scene.heat ? heat_of(scene).diffusivity : dye_diffusivity(scene);
    speed = std::max(speed, diffusivity / scene.reference.length);
  }
  return speed > 0 ? tidy(speed) : 1;
}

/// An inlet's speed if there is one. Otherwise the speed of the fastest moving surface. Otherwise
/// the peak speed that a force or a pressure drop gives.
double natural_speed(const Scene& scene) {
  for (int port = 0; port < port_count(scene); ++port) {
    if (const double speed = std::abs(peak_inflow(scene, port)); speed > 0) {
      return rule_of(scene, port).flow_rate ? tidy(speed) : speed;
    }
  }
  if (!is_pushed(scene)) {
    return fastest_drive(scene) > 0 ? fastest_drive(scene) : speed_of_scalars(scene);
  }
  if (const double speed = pushed_speed(scene, survey_passage(scene)); speed > 0) {
    return tidy(speed);
  }
  // Nothing resists the flow, or it is fully blocked. Use the speed in an empty channel instead.
  Scene channel = scene;
  channel.bodies.clear();
  channel.openings.clear();
  const int flank = runs_along_y(scene) ? kLeft : kBottom;
  channel.edges[flank] = channel.edges[flank + 1] = {EdgeType::wall};
  const double speed = pushed_speed(channel, survey_passage(channel));
  return speed > 0 ? tidy(speed) : 1;
}

} // namespace

void complete_reference(Scene& scene, std::optional<double> length, std::optional<double> speed) {
  scene.reference.length_given = length.has_value();
  scene.reference.speed_given = speed.has_value();
  scene.reference.length = length ? *length : natural_length(scene);
  // A porous bed's grain size may depend on the reference length, so the speed is derived second.
  scene.reference.speed = speed ? *speed : natural_speed(scene);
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
