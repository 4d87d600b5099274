// The flow at any point, from the cells around it.
#pragma once

#include "sim/core/no_value.hpp"
#include "sim/fields/field_kernels.hpp"
#include "sim/lattice/levels.hpp"
#include "sim/scene/units.hpp"

namespace eddyline {

/// In SI units. NaN inside a body.
struct PointFlow {
  double ux = kNoValue, uy = kNoValue, pressure = kNoValue;
};

struct SamplePoint {
  Vec2 at;
  Vec2 outward; ///< On a wall, the unit normal into the fluid. It selects a thin wall's side.
};

/// Fits a quadratic to the fluid cells that are near each point and on its side of any wall. The
/// fit passes through a cell's own value at its centre, and extrapolates to a wall.
class Stencils {
public:
  Stencils() = default;
  /// Each point takes the finest level that has it, up to this depth.
  Stencils(const Scene& scene, const Levels& levels, std::span<const SamplePoint> points,
           int deepest = std::numeric_limits<int>::max());

  [[nodiscard]] std::span<const LevelCell> cells() const { return cells_; }
  /// Evaluates the fits, given the flow at `cells()`.
  [[nodiscard]] std::vector<PointFlow> fit(std::span<const Moments<double>> flow,
                                           const Units& units) const;
  /// The pressure in pascals, from values at those cells that are in units of `unit` pascals.
  [[nodiscard]] std::vector<double> fit_pressure(std::span<const double> values, double unit) const;

private:
  template <class Value> std::vector<double> weigh(const Value& value, double unit) const;
  void add(const Geometry& geometry, int level, Vec2 point, Vec2 outward);

  std::vector<LevelCell> cells_;
  std::vector<double> weights_;
  std::vector<double> still_pressures_; ///< By point.
  std::vector<std::size_t> ends_;       ///< By point: where its cells end.
};

} // namespace eddyline
