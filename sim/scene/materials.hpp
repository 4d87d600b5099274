// Common fluids, at 20 °C and one atmosphere.
#pragma once

#include "sim/core/names.hpp"

#include <cstdint>

namespace eddyline {

enum class Material : std::uint8_t {
  air,
  water,
  seawater,
  oil,
  glycerol,
  ethanol,
  mercury,
  helium
};
template <>
inline constexpr auto kNames<Material> =
    words("air", "water", "seawater", "oil", "glycerol", "ethanol", "mercury", "helium");

struct MaterialProperties {
  double density;     ///< kg/m^3
  double viscosity;   ///< Kinematic, m^2/s
  double sound_speed; ///< m/s
  double prandtl;
  double conductivity; ///< W/(m K)
  double expansion;    ///< 1/K
  double tension;      ///< Against a gas, in N/m.
};

constexpr bool is_gas(double density) { return density < 50; }

/// The oil is olive oil. The seawater has 35 g of salt in each kg.
constexpr MaterialProperties properties_of(Material material) {
  constexpr auto kTable = std::to_array<MaterialProperties>({
      {1.204, 1.511e-5, 343, 0.71, 0.026, 3.4e-3, 0},
      {998.2, 1.004e-6, 1482, 7.0, 0.598, 2.07e-4, 0.0728},
      {1025, 1.051e-6, 1522, 7.2, 0.596, 2.57e-4, 0.0735},
      {915, 9.2e-5, 1465, 970, 0.17, 7.2e-4, 0.032},
      {1261, 1.12e-3, 1920, 11800, 0.286, 4.8e-4, 0.063},
      {789.3, 1.52e-6, 1160, 17.5, 0.167, 1.09e-3, 0.0223},
      {13546, 1.15e-7, 1451, 0.0255, 8.5, 1.81e-4, 0.485},
      {0.1664, 1.179e-4, 1007, 0.664, 0.153, 3.4e-3, 0},
  });
  return kTable.at(static_cast<std::size_t>(material));
}

} // namespace eddyline
