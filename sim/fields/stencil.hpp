// The flow at any point, from the cells around it.
#pragma once

#include "sim/run/series.hpp"
#include "sim/run/simulation.hpp"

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
  Stencils(const Simulation& simulation, std::span<const SamplePoint> points);

  /// Valid until the scene changes.
  [[nodiscard]] std::vector<PointFlow> read(const Simulation& simulation) const;
  [[nodiscard]] std::span<const Cell> cells() const { return cells_; }
  /// Evaluates the fits, given the flow at `cells()`.
  [[nodiscard]] std::vector<PointFlow> fit(std::span<const Moments<double>> flow,
                                           const Units& units) const;
  /// The pressure in pascals from the last Poisson solve. There must have been a solve.
  [[nodiscard]] std::vector<double> read_poisson(const Simulation& simulation) const;

private:
  template <class Value> std::vector<double> weigh(const Value& value, double unit) const;
  void add(const Geometry& geometry, Vec2 point, Vec2 outward);

  std::vector<Cell> cells_;
  std::vector<double> weights_;
  std::vector<double> still_pressures_; ///< By point.
  std::vector<std::size_t> ends_;       ///< By point: where its cells end.
};

std::vector<PointFlow> flow_at_points(const Simulation& simulation,
                                      std::span<const SamplePoint> points);

} // namespace eddyline
