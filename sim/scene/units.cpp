#include "sim/scene/units.hpp"

#include "sim/scene/names.hpp"

namespace eddyline {

double Units::of(Quantity quantity) const {
  switch (quantity) {
  case Quantity::vorticity:
    return 1 / time();
  case Quantity::pressure:
  case Quantity::poisson_pressure:
  case Quantity::pressure_difference:
    return pressure();
  case Quantity::residual:
    return 1;
  case Quantity::stream_function:
    return speed() * length();
  default:
    return speed();
  }
}

std::string_view unit_of(Quantity quantity) {
  constexpr auto kUnits = words("m/s", "1/s", "Pa", "m/s", "m/s", "Pa", "Pa", "× RMS", "m²/s");
  static_assert(kUnits.size() == kNames<Quantity>.size());
  return kUnits[static_cast<std::size_t>(quantity)];
}

} // namespace eddyline
