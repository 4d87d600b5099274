#include "sim/scene/heat.hpp"

#include "sim/scene/driving.hpp"
#include "sim/scene/outline.hpp"

namespace eddyline {
namespace {

/// Calls `visit(temperature)` for the ends of each set one, and for that of fluid that has none.
template <class Visit> void for_set_temperatures(const Scene& scene, const Visit& visit) {
  const auto offer = [&](const std::optional<Signal>& signal) {
    if (signal) {
      visit(scene.summary(*signal).least);
      visit(scene.summary(*signal).most);
    }
  };
  const double start = heat_of(scene).start;
  for (int port = 0; port < port_count(scene); ++port) {
    const Edge& rule = rule_of(scene, port);
    offer(rule.temperature);
    if (rule.type == EdgeType::inlet && !rule.temperature) {
      visit(start);
    }
  }
  for (const Body& body : scene.bodies) {
    offer(body.temperature);
  }
  for (const Region& region : scene.regions) {
    if (region.temperature) {
      visit(*region.temperature);
      visit(start);
    }
  }
}

TemperatureRange set_temperatures(const Scene& scene) {
  TemperatureRange range;
  for_set_temperatures(scene, [&, start = heat_of(scene).start](double temperature) {
    range.include(temperature - start);
  });
  return range;
}

/// How much warmer than the fluid a surface of this size gets, by the laws of laminar layers.
double rise_by_flux(const Scene& scene, double flux, double size, double speed) {
  const HeatProperties heat = heat_of(scene);
  const double conducted = flux * size / heat.conductivity;
  const double forced = std::sqrt(speed * size / scene.viscosity()) * std::cbrt(prandtl(scene));
  const double free = std::pow(length(lift_of(scene)) * std::abs(conducted) * std::pow(size, 3) /
                                   (scene.viscosity() * heat.diffusivity),
                               0.2);
  return conducted / (2 + (0.6 * std::max(forced, free)));
}

} // namespace

HeatProperties heat_of(const Scene& scene) {
  const Heat heat = scene.heat.value_or(Heat{});
  const MaterialProperties material = properties_of(
      scene.fluid.material.value_or(is_gas(scene.fluid.density) ? Material::air : Material::water));
  return {heat.start,
          heat.diffusivity.value_or(scene.viscosity() / heat.prandtl.value_or(material.prandtl)),
          heat.conductivity.value_or(material.conductivity),
          heat.expansion.value_or(material.expansion)};
}

double dye_diffusivity(const Scene& scene) {
  const Dye dye = scene.dye.value_or(Dye{});
  return dye.diffusivity.value_or(scene.viscosity() / dye.schmidt.value_or(kUsualSchmidt));
}

bool mixes_scales(const Scene& scene) {
  constexpr double kZeroCelsius = 273.15, kUsual = 100;
  const double start = heat_of(scene).start;
  const double converted = start + (start < kLeastKelvins ? kZeroCelsius : -kZeroCelsius);
  int near = 0;
  int far = 0;
  for_set_temperatures(scene, [&](double temperature) {
    if (temperature != start) {
      ++(std::abs(temperature - converted) < kUsual ? near : far);
    }
  });
  return near > 0 && far == 0;
}

ScalarSet scalars_in_use(const Scene& scene) {
  ScalarSet used{
      std::ranges::any_of(scene.bodies, [](const Body& body) { return exchanges_heat(body); })};
  for (int port = 0; port < port_count(scene); ++port) {
    const Edge& rule = rule_of(scene, port);
    used = {used.heat || rule.temperature || rule.heat_flux, used.dye || rule.dye};
  }
  for (const Region& region : scene.regions) {
    used = {used.heat || region.temperature, used.dye || region.dye};
  }
  return used;
}

void switch_on_scalars(Scene& scene) {
  const ScalarSet used = scalars_in_use(scene);
  if (used.heat && !scene.heat) {
    scene.heat.emplace();
  }
  if (used.dye && !scene.dye) {
    scene.dye.emplace();
  }
}

void remove_scalar(Scene& scene, int scalar) {
  const bool heat = scalar == kHeat;
  heat ? scene.heat.reset() : scene.dye.reset();
  for (int port = 0; port < port_count(scene); ++port) {
    Edge& rule = rule_of(scene, port);
    (heat ? rule.temperature : rule.dye).reset();
    if (heat) {
      rule.heat_flux.reset();
    }
  }
  for (std::size_t i = 0; heat && i < scene.bodies.size(); ++i) {
    Body& body = scene.bodies[i];
    body.temperature.reset();
    body.heat_flux.reset();
    body.conductivity.reset();
    body.heat_capacity.reset();
    body.heat_power = 0;
  }
  for (Region& region : scene.regions) {
    (heat ? region.temperature : region.dye).reset();
  }
  std::erase_if(scene.regions, [](const Region& region) { return !region.sets_anything(); });
}

bool has_sources(const Scene& scene) {
  for (int port = 0; port < port_count(scene); ++port) {
    if (const Edge& rule = rule_of(scene, port); rule.temperature || rule.heat_flux || rule.dye) {
      return true;
    }
  }
  return std::ranges::any_of(scene.bodies, [](const Body& body) {
    return body.temperature || body.heat_flux || body.heat_power != 0;
  });
}

TemperatureRange expected_temperatures(const Scene& scene) {
  TemperatureRange range = set_temperatures(scene);
  const double speed = fastest_drive(scene);
  const auto offer = [&](const Signal& signal, double per_area, double size) {
    for (const double end : {scene.summary(signal).least, scene.summary(signal).most}) {
      range.include(rise_by_flux(scene, end * per_area, size, speed));
    }
  };
  for (int port = 0; port < port_count(scene); ++port) {
    if (const std::optional<Signal>& flux = rule_of(scene, port).heat_flux) {
      offer(*flux, 1, span_of(scene, port));
    }
  }
  for (const Body& body : scene.bodies) {
    if (body.heat_flux || body.heat_power != 0) {
      const Vec2 size = bounds_of(body).size();
      offer(body.heat_flux.value_or(body.heat_power),
            body.heat_flux ? 1 : 1 / (2 * (size.x + size.y) * scene.domain.depth),
            std::min(std::max(size.x, size.y), length(scene.domain.size)));
    }
  }
  return range;
}

double scale_of(const Scene& scene, int scalar) {
  double largest = scalar == kHeat ? expected_temperatures(scene).largest() : 0;
  for (int port = 0; scalar == kDye && port < port_count(scene); ++port) {
    largest = std::max(largest, std::abs(scene.peak(rule_of(scene, port).dye.value_or(0))));
  }
  for (const Region& region : scene.regions) {
    largest = std::max(largest, scalar == kDye ? region.dye.value_or(0) : 0);
  }
  return largest > 0 ? largest : 1;
}

Vec2 lift_of(const Scene& scene) {
  return scene.heat ? scene.fluid.gravity * -heat_of(scene).expansion : Vec2{};
}

double buoyant_speed(const Scene& scene) {
  if (!is_buoyant(scene)) {
    return 0;
  }
  // Without a viscosity of its own, the rise by a flux would depend on the reference speed.
  const TemperatureRange range =
      scene.fluid.viscosity ? expected_temperatures(scene) : set_temperatures(scene);
  return std::sqrt(length(lift_of(scene)) * range.span() * scene.reference.length);
}

double rayleigh(const Scene& scene) {
  double least = Box::kFar;
  double most = -Box::kFar;
  for_set_temperatures(scene, [&](double temperature) {
    least = std::min(least, temperature);
    most = std::max(most, temperature);
  });
  const double difference = most > least ? most - least : set_temperatures(scene).span();
  return length(lift_of(scene)) * difference * std::pow(scene.reference.length, 3) /
         (scene.viscosity() * heat_of(scene).diffusivity);
}

} // namespace eddyline
