// The flow at any point, from the cells around it.
#pragma once

#include "sim/core/no_value.hpp"
#include "sim/fields/field_kernels.hpp"
#include "sim/lattice/levels.hpp"
#include "sim/scene/heat.hpp"
#include "sim/scene/moving.hpp"
#include "sim/scene/still_pressure.hpp"
#include "sim/scene/units.hpp"

namespace eddyline {

/// In SI units. NaN inside a body.
struct PointFlow {
  double ux = kNoValue, uy = kNoValue, pressure = kNoValue;
  /// Only on a wall: the stress on it, along the normal turned counter-clockwise by a right angle.
  double shear = kNoValue;
  double temperature = kNoValue, dye = kNoValue; ///< A body that conducts has a temperature too.
  double heat_flux = kNoValue;                   ///< Only on a wall: into the fluid.
  /// The velocity times the temperature, the dye and the dye's square. They serve a mean over
  /// points.
  Vec2 carried_temperature{}, carried_dye{}, carried_square{};
  double phase = kNoValue; ///< The share of the second fluid.
};

struct SamplePoint {
  Vec2 at;
  Vec2 outward; ///< On a wall, the unit normal into the fluid. It selects a thin wall's side.
  Vec2 wall_velocity{};
  double wall_spin = 0;
  double wall_temperature = kNoValue; ///< If the wall is held at one.
};

/// Fits a polynomial to the fluid cells that are near each point and on its side of any wall. The
/// fit passes through a cell's own value at its centre, and extrapolates to a wall.
class Stencils {
public:
  static constexpr int kAnyDepth = std::numeric_limits<int>::max();

  Stencils() = default;
  /// Each point takes the finest level that has it, up to this depth. With `poses`, the moving
  /// bodies are walls too.
  Stencils(const Scene& scene, const Levels& levels, std::span<const SamplePoint> points,
           int deepest = kAnyDepth, const Poses& poses = {});

  /// Replaces each run of the last points by one: their mean, with these weights.
  void average_last(std::span<const std::vector<double>> runs);

  [[nodiscard]] std::span<const LevelCell> cells() const { return cells_; }
  /// Evaluates the fits, given the flow at `cells()`.
  [[nodiscard]] std::vector<PointFlow> fit(std::span<const CellSample> flow, const Units& units,
                                           const StillPressure& still) const;
  /// The pressure in pascals, from values at those cells that are in units of `unit` pascals.
  [[nodiscard]] std::vector<double> fit_pressure(std::span<const double> values, double unit,
                                                 const StillPressure& still) const;

private:
  struct Weight {
    double value;
    /// On a wall: the weight in the slope along the normal, and the cell's distance along that
    /// normal. Both are in metres.
    double slope = 0, height = 0;
    double inside = 0; ///< The weight in the temperature at a point inside a body that conducts.
  };

  /// For the point that has these cells. Those of the fluid come first.
  [[nodiscard]] bool has_fluid(std::size_t first, std::size_t end) const {
    return first < end && weights_[first].inside == 0;
  }
  template <class Term> std::vector<double> weigh(const Term& term) const;
  void fit_scalars(std::span<const CellSample> flow, const Units& units,
                   std::vector<PointFlow>& points) const;
  void add_fit(const Grid& grid, int level, const std::vector<Cell>& cells, Vec2 point,
               double Weight::* share);
  void add_inside(const Scene& scene, const Geometry& geometry, int level, Vec2 point);
  void add(const Geometry& geometry, int level, double cell_size, Vec2 point, Vec2 outward);

  std::vector<SamplePoint> points_;
  std::vector<std::size_t> ends_; ///< By point: where its cells end.
  std::vector<LevelCell> cells_;
  std::vector<Weight> weights_;
  double dynamic_viscosity_ = 0, second_viscosity_ = 0;
  ScalarSet scalars_;
  HeatProperties heat_{};
};

} // namespace eddyline
