// One row for each figure that is recorded over time. The JSON, the CSV files, checkpoints and the
// window all read these tables.
#pragma once

#include "sim/run/series.hpp"
#include "sim/run/simulation.hpp"

namespace eddyline {

/// What a body, a wall or a port gives the fluid, in SI units. Each is NaN where it has no meaning.
struct HeatReading {
  double heat_flow = kNoValue, nusselt = kNoValue, temperature = kNoValue;
};
/// The load is in N and N m. The pose is in SI units and radians, and is NaN unless the body moves.
struct LoadReading : Load, HeatReading {
  PoseSample pose{{kNoValue, kNoValue, kNoValue}, {kNoValue, kNoValue, kNoValue}};
};

/// A figure of heat, dye or motion is `optional`: it is left out wherever it has never had a value.
template <class Figure> bool is_recorded(const Figure& figure, const Series& series) {
  return !figure.optional || !series.all().times.empty();
}

/// A figure of a body, a group or a wall.
struct LoadFigure {
  std::string_view name, label, unit;
  double (*of)(const LoadReading& load, const Scene& scene);
  bool optional = false;
};

inline constexpr auto kLoadFigures = [] {
  using L = const LoadReading&;
  using S = const Scene&;
  return std::to_array<LoadFigure>({
      {"cd", "Drag cd", "", [](L load, S scene) { return load.fx / scene.force_scale(); }},
      {"cl", "Lift cl", "", [](L load, S scene) { return load.fy / scene.force_scale(); }},
      {"cm", "Moment cm", "",
       [](L load, S scene) {
         return (0 - load.moment) / (scene.force_scale() * scene.reference.length);
       }},
      {"fx", "Force x", "N", [](L load, S /*scene*/) { return load.fx; }},
      {"fy", "Force y", "N", [](L load, S /*scene*/) { return load.fy; }},
      {"moment", "Moment", "N m", [](L load, S /*scene*/) { return load.moment; }},
      {"cd_pressure", "Pressure cd", "",
       [](L load, S scene) { return load.pressure_x / scene.force_scale(); }},
      {"cd_friction", "Friction cd", "",
       [](L load, S scene) { return (load.fx - load.pressure_x) / scene.force_scale(); }},
      {"heat_flow", "Heat flow", "W", [](L load, S /*scene*/) { return load.heat_flow; }, true},
      {"nusselt", "Nusselt number", "", [](L load, S /*scene*/) { return load.nusselt; }, true},
      {"temperature", "Temperature", kDegrees, [](L load, S /*scene*/) { return load.temperature; },
       true},
      {"x", "Travel x", "m", [](L load, S /*scene*/) { return load.pose.place.x; }, true},
      {"y", "Travel y", "m", [](L load, S /*scene*/) { return load.pose.place.y; }, true},
      {"angle", "Angle", "°", [](L load, S /*scene*/) { return to_degrees(load.pose.place.turn); },
       true},
      {"vx", "Velocity x", "m/s", [](L load, S /*scene*/) { return load.pose.velocity.x; }, true},
      {"vy", "Velocity y", "m/s", [](L load, S /*scene*/) { return load.pose.velocity.y; }, true},
      {"omega", "Rate of turn", "rad/s",
       [](L load, S /*scene*/) { return load.pose.velocity.turn; }, true},
      {"power", "Power", "W",
       [](L load, S /*scene*/) { return dot({load.fx, load.fy, load.moment}, load.pose.velocity); },
       true},
  });
}();

/// Whether a CSV column, such as `body.wing.cd`, is one of those that always come first. Scripts
/// that count columns rely on that, so this list never grows.
inline bool is_leading_column(std::string_view heading) {
  constexpr auto kFirst =
      words("cd", "cl", "cm", "strouhal", "min", "max", "ux", "uy", "p", "p_poisson");
  return (heading.starts_with("body.") || heading.starts_with("probe.")) &&
         std::ranges::count(kFirst, heading.substr(heading.rfind('.') + 1)) > 0;
}

/// A figure of a probe, or of a point of a line.
struct PointFigure {
  std::string_view name, unit;
  std::string_view saved_as; ///< Its name in a checkpoint.
  /// Null for the pressure of the Poisson solve, which is recorded when a solve is made.
  double PointFlow::* of;
  bool optional = false;

  /// Whether a point of this scene has it.
  [[nodiscard]] bool is_sampled(const Scene& scene) const {
    if (of == &PointFlow::phase) {
      return scene.second_fluid.has_value();
    }
    return of != nullptr &&
           (!optional || scene.scalars().has(of == &PointFlow::dye ? kDye : kHeat));
  }
};

inline constexpr auto kPointFigures = std::to_array<PointFigure>({
    {"ux", "m/s", "ux", &PointFlow::ux},
    {"uy", "m/s", "uy", &PointFlow::uy},
    {"p", "Pa", "pressure", &PointFlow::pressure},
    {"p_poisson", "Pa", "poisson_pressure", nullptr, true},
    {"temperature", kDegrees, "temperature", &PointFlow::temperature, true},
    {"dye", "", "dye", &PointFlow::dye, true},
    {"phase", "", "phase", &PointFlow::phase, true},
});

/// What passes through a port, or across a line, in SI units.
struct SectionFlow {
  double flow_rate, pressure;
  double pressure_drop;                            ///< From there to where the main stream leaves.
  double heat_flow = kNoValue, nusselt = kNoValue; ///< Of a port.
  double bulk_temperature = kNoValue, mixing = kNoValue; ///< Of a line.
};

struct FlowFigure {
  std::string_view name, label, unit;
  double SectionFlow::* of;
  bool optional = false;
};

inline constexpr auto kFlowFigures = std::to_array<FlowFigure>({
    {"flow_rate", "Flow rate", "m³/s", &SectionFlow::flow_rate},
    {"pressure", "Pressure", "Pa", &SectionFlow::pressure},
    {"pressure_drop", "Pressure drop", "Pa", &SectionFlow::pressure_drop},
    {"heat_flow", "Heat flow", "W", &SectionFlow::heat_flow, true},
    {"nusselt", "Nusselt number", "", &SectionFlow::nusselt, true},
    {"bulk_temperature", "Bulk temperature", kDegrees, &SectionFlow::bulk_temperature, true},
    {"mixing", "Mixing", "", &SectionFlow::mixing, true},
});

/// A figure of the second fluid. Its place and its velocity have no value while there is none of
/// it.
struct FluidFigure {
  std::string_view name, label, unit;
  double (*of)(const FluidTotals& sums, const Units& units);
  bool optional = true;
};

inline double mean_of_second(double sum, const FluidTotals& sums) {
  return sums.area > 0.5 ? sum / sums.area : kNoValue;
}

inline constexpr auto kFluidFigures = [] {
  using T = const FluidTotals&;
  using U = const Units&;

  return std::to_array<FluidFigure>({
      {"area", "Area", "m²", [](T t, U u) { return t.area * u.length() * u.length(); }},
      {"x", "Centre x", "m",
       [](T t, U u) { return (mean_of_second(t.place.x, t) + 0.5) * u.length(); }},
      {"y", "Centre y", "m",
       [](T t, U u) { return (mean_of_second(t.place.y, t) + 0.5) * u.length(); }},
      {"ux", "Mean ux", "m/s",
       [](T t, U u) { return mean_of_second(t.velocity.x, t) * u.speed(); }},
      {"uy", "Mean uy", "m/s",
       [](T t, U u) { return mean_of_second(t.velocity.y, t) * u.speed(); }},
      {"perimeter", "Perimeter", "m", [](T t, U u) { return t.perimeter * u.length(); }},
      {"added_viscosity", "Added viscosity", "m²/s",
       [](T t, U u) { return t.added_viscosity() * u.viscosity(); }},
  });
}();

/// What the totals are computed from.
struct CheckResult {
  const Totals& sums;
  const Units& units;
  double cells, density; ///< The number of fluid cells, and the fluid's density.
  EdgeFluxes outflow;    ///< In kg/(m s).
  /// In J/m, m^2 and the scene's unit of temperature.
  double heat = kNoValue, dye = kNoValue, coldest = kNoValue, hottest = kNoValue;
};

/// A total over the fluid, in SI units and per metre of span.
struct TotalFigure {
  std::string_view name, label, unit;
  double (*of)(const CheckResult& check);
  bool optional = false;
};

/// A checkpoint holds the totals in this order, so a new one goes at the end.
inline constexpr auto kTotalFigures = [] {
  using Check = const CheckResult&;
  return std::to_array<TotalFigure>({
      {"mass", "Mass", "kg/m", [](Check c) { return (c.cells + c.sums.density) * c.units.mass(); }},
      {"momentum_x", "Momentum x", "kg/s",
       [](Check c) { return c.sums.ux * c.units.mass() * c.units.speed(); }},
      {"momentum_y", "Momentum y", "kg/s",
       [](Check c) { return c.sums.uy * c.units.mass() * c.units.speed(); }},
      {"kinetic_energy", "Kinetic energy", "J/m",
       [](Check c) {
         return c.sums.speed_squared / 2 * c.units.mass() * c.units.speed() * c.units.speed();
       }},
      {"enstrophy", "Enstrophy", "m²/s²",
       [](Check c) { return c.sums.vorticity_squared / 2 * c.units.speed() * c.units.speed(); }},
      {"max_speed", "Top speed", "m/s",
       [](Check c) { return c.sums.peak_speed() * c.units.speed(); }},
      {"min_density", "Least density", "kg/m³",
       [](Check c) { return (1 + (c.cells > 0 ? c.sums.least_density : 0)) * c.density; }},
      {"max_density", "Most density", "kg/m³",
       [](Check c) { return (1 + (c.cells > 0 ? c.sums.most_density : 0)) * c.density; }},
      {"flux_left", "Out at left", "kg/(m s)", [](Check c) { return c.outflow.out[kLeft]; }},
      {"flux_right", "Out at right", "kg/(m s)", [](Check c) { return c.outflow.out[kRight]; }},
      {"flux_bottom", "Out at bottom", "kg/(m s)", [](Check c) { return c.outflow.out[kBottom]; }},
      {"flux_top", "Out at top", "kg/(m s)", [](Check c) { return c.outflow.out[kTop]; }},
      // The change of the velocity field since the check before, over the field's size.
      {"change", "Change since last sample", "",
       [](Check c) {
         const Totals& sums = c.sums;
         return sums.watched_squared > 0 ? std::sqrt(sums.change_squared / sums.watched_squared)
                                         : 0;
       }},
      {"non_finite_cells", "Non-finite cells", "", [](Check c) { return c.sums.broken; }},
      {"heat", "Heat", "J/m", [](Check c) { return c.heat; }, true},
      {"dye", "Dye", "m²", [](Check c) { return c.dye; }, true},
      {"min_temperature", "Coldest", kDegrees, [](Check c) { return c.coldest; }, true},
      {"max_temperature", "Hottest", kDegrees, [](Check c) { return c.hottest; }, true},
  });
}();

/// A row of one of those tables. A name that is not in the table does not compile.
template <const auto& Table> struct FigureIn {
  explicit constexpr FigureIn(std::size_t number) : row(number) {}
  consteval FigureIn(const char* name) {
    while (Table.at(row).name != name) {
      ++row;
    }
  }
  bool operator==(const FigureIn&) const = default;

  std::size_t row = 0;
};

/// One series for each row of a table: `body["cd"]`.
template <const auto& Table> struct Histories {
  std::string name;
  std::array<Series, Table.size()> series;

  [[nodiscard]] const Series& operator[](FigureIn<Table> figure) const {
    return series[figure.row];
  }
  [[nodiscard]] Series& operator[](FigureIn<Table> figure) { return series[figure.row]; }
};

using LoadHistory = Histories<kLoadFigures>;
using ProbeHistory = Histories<kPointFigures>;
using FlowHistory = Histories<kFlowFigures>;
using Total = FigureIn<kTotalFigures>;

} // namespace eddyline
