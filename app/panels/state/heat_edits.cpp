#include "app/panels/state/heat_edits.hpp"

#include "app/figures/numbers.hpp"
#include "app/panels/state/motion_edits.hpp"
#include "sim/scene/heat.hpp"
#include "sim/scene/placement.hpp"

#include <ranges>

namespace eddyline {
namespace {

/// If more than one of the members has a value now, those that had one before lose it.
template <class Owner, class... Members>
void keep_the_new(const Owner& before, Owner& now, Members... members) {
  if ((int{(now.*members).has_value()} + ...) > 1) {
    ((before.*members ? (now.*members).reset() : void()), ...);
  }
}

void show(Scene& scene, int scalar) {
  scene.view.field = scalar == kDye ? field_named("dye") : field_named("temperature");
}

} // namespace

void follow_scalars(const Scene& before, Scene& next) {
  for (int port = 0; port < std::min(port_count(before), port_count(next)); ++port) {
    keep_the_new(rule_of(before, port), rule_of(next, port), &Edge::temperature, &Edge::heat_flux);
  }
  for (std::size_t i = 0; i < std::min(before.bodies.size(), next.bodies.size()); ++i) {
    Body& body = next.bodies[i];
    keep_the_new(before.bodies[i], body, &Body::temperature, &Body::heat_flux, &Body::conductivity);
    if (conducts(before.bodies[i]) && !conducts(body)) {
      body.heat_capacity.reset();
      body.heat_power = 0;
    }
  }
  if (before.heat && next.heat) {
    keep_the_new(*before.heat, *next.heat, &Heat::prandtl, &Heat::diffusivity);
  }
  if (before.dye && next.dye) {
    keep_the_new(*before.dye, *next.dye, &Dye::schmidt, &Dye::diffusivity);
  }
  switch_on_scalars(next);
  for (const int scalar : {kDye, kHeat}) {
    if (next.scalars().has(scalar) && !before.scalars().has(scalar)) {
      show(next, scalar);
    }
  }
}

Edit start_painting(Paint paint, const std::string& name, Vec2 point, double radius,
                    const Poses& poses) {
  return [=](Scene& next) {
    constexpr double kUsualRise = 20;
    Region region{name, Stroke{{point}, radius}};
    show(next, paint == Paint::dye ? kDye : kHeat);
    if (paint == Paint::dye) {
      region.dye = scale_of(next, kDye);
      next.regions.push_back(region);
      return;
    }
    const double rise = expected_temperatures(next).largest();
    region.temperature =
        without_noise(heat_of(next).start + ((rise > 0 ? rounded(rise, 1e4 * rise) : kUsualRise) *
                                             (paint == Paint::hot ? 1 : -1)));
    const auto bodies = std::views::reverse(next.bodies);
    const auto under = std::ranges::find_if(bodies, [&](const Body& body) {
      return covers(body, on_drawn_body(body.name, point, poses), 0);
    });
    if (under == bodies.end() || is_porous(*under) || is_eraser(*under) || conducts(*under)) {
      next.regions.push_back(region);
    } else {
      under->temperature = region.temperature;
    }
  };
}

} // namespace eddyline
