// One row for each figure that is recorded over time. The JSON, the CSV files, checkpoints and the
// window all read these tables.
#pragma once

#include "sim/run/series.hpp"
#include "sim/run/simulation.hpp"

namespace eddyline {

struct BodyFigure {
  std::string_view name;
  /// `per_force` turns a force in lattice units into a coefficient.
  double (*of)(const Load& load, double per_force, const Scene& scene);
};

inline constexpr auto kBodyFigures = std::to_array<BodyFigure>({
    {"cd", [](const Load& load, double per_force, const Scene&) { return load.fx * per_force; }},
    {"cl", [](const Load& load, double per_force, const Scene&) { return load.fy * per_force; }},
    {"cm",
     [](const Load& load, double per_force, const Scene& scene) {
       return (0 - load.moment) * per_force * scene.cell_size() / scene.reference.length;
     }},
});

/// A figure of a probe, or of a point of a line.
struct PointFigure {
  std::string_view name, label;
  std::string_view saved_as; ///< Its name in a checkpoint.
  /// Null for the pressure of the Poisson solve, which is recorded when a solve is made.
  double PointFlow::* of;
};

inline constexpr auto kPointFigures = std::to_array<PointFigure>({
    {"ux", "ux, m/s", "ux", &PointFlow::ux},
    {"uy", "uy, m/s", "uy", &PointFlow::uy},
    {"p", "p, Pa", "pressure", &PointFlow::pressure},
    {"p_poisson", "Poisson p, Pa", "poisson_pressure", nullptr},
});

/// What the totals are computed from.
struct CheckResult {
  const Totals& sums;
  const Units& units;
  double cells, density; ///< The number of fluid cells, and the fluid's density.
  EdgeFluxes outflow;    ///< In kg/(m s).
};

/// A total over the fluid, in SI units and per metre of span.
struct TotalFigure {
  std::string_view name, label;
  double (*of)(const CheckResult& check);
};

/// A checkpoint holds the totals in this order, so a new one goes at the end.
inline constexpr auto kTotalFigures = [] {
  using Check = const CheckResult&;
  return std::to_array<TotalFigure>({
      {"mass", "Mass, kg/m", [](Check c) { return (c.cells + c.sums.density) * c.units.mass(); }},
      {"momentum_x", "Momentum x, kg/s",
       [](Check c) { return c.sums.ux * c.units.mass() * c.units.speed(); }},
      {"momentum_y", "Momentum y, kg/s",
       [](Check c) { return c.sums.uy * c.units.mass() * c.units.speed(); }},
      {"kinetic_energy", "Kinetic energy, J/m",
       [](Check c) {
         return c.sums.speed_squared / 2 * c.units.mass() * c.units.speed() * c.units.speed();
       }},
      {"enstrophy", "Enstrophy, m²/s²",
       [](Check c) { return c.sums.vorticity_squared / 2 * c.units.speed() * c.units.speed(); }},
      {"max_speed", "Top speed, m/s",
       [](Check c) { return c.sums.peak_speed() * c.units.speed(); }},
      {"min_density", "Least density, kg/m³",
       [](Check c) { return (1 + (c.cells > 0 ? c.sums.least_density : 0)) * c.density; }},
      {"max_density", "Most density, kg/m³",
       [](Check c) { return (1 + (c.cells > 0 ? c.sums.most_density : 0)) * c.density; }},
      {"flux_left", "Out at left, kg/(m s)", [](Check c) { return c.outflow.out[kLeft]; }},
      {"flux_right", "Out at right, kg/(m s)", [](Check c) { return c.outflow.out[kRight]; }},
      {"flux_bottom", "Out at bottom, kg/(m s)", [](Check c) { return c.outflow.out[kBottom]; }},
      {"flux_top", "Out at top, kg/(m s)", [](Check c) { return c.outflow.out[kTop]; }},
      // The change of the velocity field since the check before, over the field's size.
      {"change", "Change since last sample",
       [](Check c) {
         const Totals& sums = c.sums;
         return sums.watched_squared > 0 ? std::sqrt(sums.change_squared / sums.watched_squared)
                                         : 0;
       }},
      {"non_finite_cells", "Non-finite cells", [](Check c) { return c.sums.broken; }},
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

using BodyHistory = Histories<kBodyFigures>;
using ProbeHistory = Histories<kPointFigures>;
using Total = FigureIn<kTotalFigures>;

} // namespace eddyline
