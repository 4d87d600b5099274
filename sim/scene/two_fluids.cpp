#include "sim/scene/two_fluids.hpp"

namespace eddyline {
namespace {

/// Between two liquids it is rough: the difference of their own tensions (Antonov's rule). Any
/// gas is like air in this.
double usual_tension(const Scene& scene, const SecondFluid& second) {
  const bool second_is_known = second.material || !second.density || is_gas(*second.density);
  if (!(scene.fluid.material || is_gas(scene.fluid.density)) || !second_is_known) {
    return 0;
  }
  return std::abs(properties_of(scene.fluid.material.value_or(Material::air)).tension -
                  properties_of(second.material_beside(scene.fluid.density)).tension);
}

} // namespace

FluidPair fluids_of(const Scene& scene) {
  const SecondFluid second = scene.second_fluid.value_or(SecondFluid{});
  const bool by_material = second.material || !second.density;
  const double usual_viscosity =
      by_material ? properties_of(second.material_beside(scene.fluid.density)).viscosity
                  : scene.viscosity();
  return {{scene.fluid.density, scene.viscosity()},
          {second.density_beside(scene.fluid.density), second.viscosity.value_or(usual_viscosity)},
          second.surface_tension.value_or(usual_tension(scene, second))};
}

std::optional<std::string> key_of_second_fluid(const Scene& scene) {
  for (std::size_t i = 0; i < scene.regions.size(); ++i) {
    if (scene.regions[i].second_fluid) {
      return "region[" + std::to_string(i) + "].second_fluid";
    }
  }
  for (int port = 0; port < port_count(scene); ++port) {
    if (const Edge& rule = rule_of(scene, port); rule.second_fluid || rule.contact_angle) {
      return key_of_port(scene, port, rule.second_fluid ? "second_fluid" : "contact_angle");
    }
  }
  for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
    if (scene.bodies[i].contact_angle) {
      return key_of_body(i, "contact_angle");
    }
  }
  return std::nullopt;
}

void remove_second_fluid(Scene& scene) {
  scene.second_fluid.reset();
  for (int port = 0; port < port_count(scene); ++port) {
    rule_of(scene, port).second_fluid.reset();
    rule_of(scene, port).contact_angle.reset();
  }
  for (Body& body : scene.bodies) {
    body.contact_angle.reset();
  }
  for (Region& region : scene.regions) {
    region.second_fluid.reset();
  }
  std::erase_if(scene.regions, [](const Region& region) { return !region.sets_anything(); });
}

Box bounds_in_domain(const Scene& scene, const Region& region) {
  const Box domain{{}, scene.domain.size};
  const Box box = bounds_of(Body{region.name, region.shape});
  return {domain.nearest(box.low), domain.nearest(box.high)};
}

double natural_length_of_regions(const Scene& scene) {
  for (const Region& region : scene.regions) {
    const Vec2 size = bounds_in_domain(scene, region).size();
    if (region.second_fluid && !std::holds_alternative<Stroke>(region.shape) &&
        size.x * size.y > 0) {
      return std::min(size.x, size.y);
    }
  }
  return 0;
}

Vec2 peak_weight(const Scene& scene) {
  const auto along = [&](double gravity, const Signal& push) {
    const SignalSummary summary = scene.summary(push);
    return std::abs(gravity + summary.least) > std::abs(gravity + summary.most)
               ? gravity + summary.least
               : gravity + summary.most;
  };
  return {along(scene.fluid.gravity.x, scene.fluid.acceleration.x),
          along(scene.fluid.gravity.y, scene.fluid.acceleration.y)};
}

double height_of_domain(const Scene& scene) {
  const Vec2 weight = peak_weight(scene);
  const Vec2 size = scene.domain.size;
  return weight == Vec2{}
             ? 0
             : (std::abs(weight.x * size.x) + std::abs(weight.y * size.y)) / length(weight);
}

double falling_speed(const Scene& scene, double height) {
  const FluidPair fluids = fluids_of(scene);
  return std::sqrt(2 * length(peak_weight(scene)) * height *
                   (1 - (fluids.light().density / fluids.heavy().density)));
}

double capillary_speed(const Scene& scene, double radius) {
  const FluidPair fluids = fluids_of(scene);
  const double by_inertia = std::sqrt(fluids.tension / (fluids.heavy().density * radius));
  // A viscosity that follows from the Reynolds number would depend on this speed.
  return scene.fluid.viscosity
             ? std::min(by_inertia, fluids.tension / fluids.most_dynamic_viscosity())
             : by_inertia;
}

FluidNumbers fluid_numbers(const Scene& scene) {
  const FluidPair fluids = fluids_of(scene);
  const double size = scene.reference.length;
  const double speed = scene.reference.speed;
  return {fluids.heavy().density * speed * speed * size / fluids.tension,
          (fluids.heavy().density - fluids.light().density) * length(peak_weight(scene)) * size *
              size / fluids.tension,
          fluids.first.dynamic_viscosity() * speed / fluids.tension};
}

} // namespace eddyline
