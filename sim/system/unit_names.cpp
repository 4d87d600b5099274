#include "sim/system/unit_names.hpp"

#include "sim/core/text.hpp"

#include <algorithm>
#include <array>
#include <numbers>

namespace eddyline {
namespace {

struct NamedUnit {
  std::string_view si, name;
  double size;
};

/// The names are in lower case, with "u" for "µ" and "3" for "³".
constexpr auto kUnitNames = std::to_array<NamedUnit>({
    {"s", "s", 1},
    {"s", "sec", 1},
    {"s", "seconds", 1},
    {"s", "ms", 1e-3},
    {"s", "us", 1e-6},
    {"s", "min", 60},
    {"s", "h", 3600},
    {"m/s", "m/s", 1},
    {"m/s", "cm/s", 1e-2},
    {"m/s", "mm/s", 1e-3},
    {"m/s", "um/s", 1e-6},
    {"m/s", "m/sec", 1},
    {"m/s", "ms-1", 1},
    {"m/s", "km/h", 1 / 3.6},
    {"m/s", "kmh", 1 / 3.6},
    {"m/s", "ft/s", 0.3048},
    {"m/s", "mph", 0.44704},
    {"m³/s", "m3/s", 1},
    {"m³/s", "m3/h", 1.0 / 3600},
    {"m³/s", "l/s", 1e-3},
    {"m³/s", "l/min", 1e-3 / 60},
    {"m³/s", "l/h", 1e-3 / 3600},
    {"m³/s", "ml/s", 1e-6},
    {"m³/s", "cm3/s", 1e-6},
    {"m³/s", "ml/min", 1e-6 / 60},
    {"m³/s", "ml/h", 1e-6 / 3600},
    {"m³/s", "ul/s", 1e-9},
    {"m³/s", "mm3/s", 1e-9},
    {"m³/s", "ul/min", 1e-9 / 60},
    {"Pa", "pa", 1},
    {"Pa", "hpa", 100},
    {"Pa", "kpa", 1e3},
    {"Pa", "mbar", 100},
    {"Pa", "bar", 1e5},
    {"Pa", "mmhg", 133.322387415},
    {"Pa", "psi", 6894.757293168},
    {"rad/s", "rad/s", 1},
    {"rad/s", "1/s", 1},
    {"rad/s", "rpm", std::numbers::pi / 30},
    {"m/s²", "m/s2", 1},

    {"°C or K", "degc", 1},
    {"°C or K", "k", 1},
    {"W/m²", "w/m2", 1},
    {"W/m²", "kw/m2", 1e3},
    {"W/m²", "w/cm2", 1e4},
    {"W", "w", 1},
    {"W", "mw", 1e-3},
    {"W", "kw", 1e3},
});

std::string plain_unit(std::string_view text) {
  std::string unit = lowercase(std::string(text));
  for (const auto& [sign, plain] : {std::pair<std::string_view, std::string_view>{"µ", "u"},
                                    {"μ", "u"},
                                    {"\xB5", "u"},
                                    {"³", "3"},
                                    {"\xB3", "3"},
                                    {"²", "2"},
                                    {"\xB2", "2"},
                                    {"°", "deg"},
                                    {"\xB0", "deg"},
                                    {"^", ""},
                                    {" ", ""}}) {
    for (std::size_t at = 0; (at = unit.find(sign)) != std::string::npos;) {
      unit.replace(at, sign.size(), plain);
    }
  }
  return unit;
}

} // namespace

std::optional<double> size_of_unit(std::string_view name, std::string_view si) {
  const auto* found =
      std::ranges::find_if(kUnitNames, [&, plain = plain_unit(name)](const NamedUnit& each) {
        return each.si == si && each.name == plain;
      });
  return found != kUnitNames.end() ? std::optional(found->size) : std::nullopt;
}

bool is_unit_name(std::string_view name) {
  return std::ranges::count(kUnitNames, plain_unit(name), &NamedUnit::name) > 0;
}

} // namespace eddyline
