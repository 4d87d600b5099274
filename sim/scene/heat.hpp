// What a scene's heat and dye are like, and how strongly they are driven. All values are in SI
// units.
#pragma once

#include "sim/scene/ports.hpp"

namespace eddyline {

/// The unit of every temperature. Only differences count, so a scene may use either.
inline constexpr std::string_view kDegrees = "°C or K";
inline constexpr double kLeastKelvins = 150;  ///< A lower temperature is most likely in °C.
inline constexpr double kUsualSchmidt = 1000; ///< About that of a dye in water.

struct HeatProperties {
  double start, diffusivity, conductivity, expansion;

  /// In J/(m^3 K).
  [[nodiscard]] double capacity() const { return conductivity / diffusivity; }
};

/// What `[heat]` leaves out comes from the fluid's material, or else from air.
HeatProperties heat_of(const Scene& scene);
double dye_diffusivity(const Scene& scene);
inline double prandtl(const Scene& scene) { return scene.viscosity() / heat_of(scene).diffusivity; }
/// The one that the scene's temperatures are most likely in.
inline const char* temperature_unit(const Scene& scene) {
  return heat_of(scene).start < kLeastKelvins ? "°C" : "K";
}
/// Whether all set temperatures would be near `heat.start`, if one were in °C and the other in K.
bool mixes_scales(const Scene& scene);

inline bool exchanges_heat(const Body& body) {
  return body.temperature || body.heat_flux || conducts(body);
}
/// Whether a wall or a slip edge is anything but insulated.
inline bool exchanges_heat(const Edge& rule) {
  return (rule.type == EdgeType::wall || rule.type == EdgeType::slip) &&
         (rule.temperature || rule.heat_flux);
}
/// The scalars that the keys of edges, openings, bodies and regions speak of.
ScalarSet scalars_in_use(const Scene& scene);
/// Switches those on.
void switch_on_scalars(Scene& scene);
/// Takes out a scalar, and every key that speaks of it.
void remove_scalar(Scene& scene, int scalar);

/// Whether anything goes on giving or taking heat or dye.
bool has_sources(const Scene& scene);
inline bool holds_dye(const Scene& scene) { return scene.dye && is_closed(scene); }

/// How far the temperature is likely to go below and above `heat.start`. It is rough where a flux
/// or a power is set.
struct TemperatureRange {
  double least = 0, most = 0;

  void include(double value) { *this = {std::min(least, value), std::max(most, value)}; }
  [[nodiscard]] double span() const { return most - least; }
  [[nodiscard]] double largest() const { return std::max(most, -least); }
};
TemperatureRange expected_temperatures(const Scene& scene);
/// A positive size for a scalar's values.
double scale_of(const Scene& scene, int scalar);

/// The fluid's acceleration for each kelvin over `heat.start`.
Vec2 lift_of(const Scene& scene);
inline bool is_buoyant(const Scene& scene) { return lift_of(scene) != Vec2{}; }
/// The speed of free fall over the reference length, or 0. It does not depend on the reference
/// speed.
double buoyant_speed(const Scene& scene);
/// On the reference length and the widest difference of set temperatures.
double rayleigh(const Scene& scene);

} // namespace eddyline
