// One row for each field. The view, the exports and the library all read this table.
#pragma once

#include "sim/core/names.hpp"

#include <algorithm>
#include <cstdint>

namespace eddyline {

/// A value that a cell holds, or that the time averages or a Poisson solve give it.
enum class Source : std::uint8_t {
  none,
  density,
  ux,
  uy,
  vorticity,
  solid,
  temperature, ///< Over `heat.start`.
  dye,
  phase,   ///< The share of the second fluid.
  surface, ///< The distance into that fluid, for a few cells.
  mean_density,
  mean_ux,
  mean_uy,
  rms_speed,
  solved_pressure,
  residual,
  error,
  stream_function
};
constexpr bool is_averaged(Source source) {
  return source >= Source::mean_density && source <= Source::rms_speed;
}
constexpr bool is_solved_for(Source source) { return source >= Source::solved_pressure; }

/// How a field is computed from the sources a and b.
struct Formula {
  enum class Kind : std::uint8_t {
    value,      ///< a
    vector,     ///< (a, b). The view shows its length.
    difference, ///< b - a
  };
  Kind kind;
  Source a, b = Source::none;
};

enum class Dimension : std::uint8_t {
  speed,
  rate,
  pressure,
  flow_rate,
  ratio,
  difference_of_temperature,
  concentration
};
template <>
inline constexpr auto kNames<Dimension> = words("m/s", "1/s", "Pa", "m²/s", "× RMS", "K", "");

/// A diverging field has both signs.
enum class ColorScale : std::uint8_t { sequential, diverging };

/// What an export does about the pressure of fluid at rest, which the lattice does not hold.
enum class StillPart : std::uint8_t {
  none,
  added,
  left_out, ///< The array is written only if there is such a pressure.
};

struct FieldEntry {
  std::string_view name;  ///< In `view.field`. Empty if the field cannot be shown.
  std::string_view array; ///< In .vti and .npz files and in the library. Empty if not exported.
  Formula formula;
  Dimension dimension;
  ColorScale colors = ColorScale::sequential;
  double range = 1; ///< The usual end of the colour bar, over the scene's scale for the dimension.
  StillPart still = StillPart::none;
};

/// The fields that can be shown come first.
inline constexpr auto kFieldRegistry = [] {
  using enum Source;
  using enum Formula::Kind;
  using enum Dimension;
  using enum ColorScale;
  constexpr StillPart kAdded = StillPart::added;
  constexpr Formula kSolved{value, solved_pressure}, kSound{difference, solved_pressure, density};
  return std::to_array<FieldEntry>({
      {"speed", "velocity", {vector, ux, uy}, speed, sequential, 1.6},
      {"vorticity", "vorticity", {value, vorticity}, rate, diverging, 4},
      {"pressure", "pressure", {value, density}, pressure, diverging, 1, kAdded},
      {"ux", "ux", {value, ux}, speed, diverging, 1.6},
      {"uy", "uy", {value, uy}, speed, diverging, 1},
      {"mean-speed", "mean_velocity", {vector, mean_ux, mean_uy}, speed, sequential, 1.6},
      {"rms-speed", "rms_velocity", {value, rms_speed}, speed, sequential, 0.8},
      {"poisson-pressure", "poisson_pressure", kSolved, pressure, diverging, 1, kAdded},
      {"pressure-difference", "", kSound, pressure, diverging, 0.25},
      {"residual", "", {value, residual}, ratio, diverging, 3},
      {"error", "error", {value, error}, pressure, diverging, 0.4},
      {"stream-function", "stream_function", {value, stream_function}, flow_rate, diverging, 0.5},
      {"temperature", "temperature", {value, temperature}, difference_of_temperature, diverging},
      {"dye", "dye", {value, dye}, concentration},
      {"phase", "phase", {value, phase}, ratio},
      {"none", "", {value, none}, ratio},
      {"", "solid", {value, solid}, ratio},
      {"", "mean_pressure", {value, mean_density}, pressure, diverging, 1, kAdded},
      // Beside a high still pressure, FP32 has few digits left for what the flow adds.
      {"", "excess_pressure", {value, density}, pressure, diverging, 1, StillPart::left_out},
  });
}();

/// The number of a row that can be shown.
enum class Field : std::uint8_t {};

template <>
inline constexpr auto kNames<Field> = [] {
  constexpr auto kShown = std::ranges::find(kFieldRegistry, "", &FieldEntry::name);
  std::array<std::string_view, kShown - kFieldRegistry.begin()> names;
  std::ranges::transform(kFieldRegistry.begin(), kShown, names.begin(), &FieldEntry::name);
  return names;
}();

constexpr const FieldEntry& entry_of(Field field) {
  return kFieldRegistry.at(static_cast<std::size_t>(field));
}
/// A name that is not in the table does not compile.
consteval Field field_named(std::string_view name) {
  std::uint8_t row = 0;
  while (kNames<Field>.at(row) != name) {
    ++row;
  }
  return Field{row};
}
constexpr Source source_of(Field field) { return entry_of(field).formula.a; }

} // namespace eddyline
