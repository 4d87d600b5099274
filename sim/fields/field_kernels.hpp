#pragma once

#include "sim/fields/marker_types.hpp"
#include "sim/fields/totals.hpp"
#include "sim/solvers/poisson/grid_solver.hpp"

namespace eddyline {

/// In a solid cell, `fluid` is zero, and so is the value of a field of the fluid. So interpolating
/// both and dividing ignores the solid.
struct ViewSample {
  float value, fluid;
};

/// Turns a sample of a cell into SI units.
struct InSi {
  double unit, zero;
  double still;    ///< What fluid at rest has in the first cell.
  Vec2 still_rise; ///< From cell to cell.

  [[nodiscard]] constexpr float operator()(ViewSample sample, int x, int y) const {
    return float((double(sample.value) * unit) +
                 (double(sample.fluid) * (still + (still_rise.x * x) + (still_rise.y * y))) + zero);
  }
};

/// Running means of a cell's flow, and the summed squares of its velocity's departures from them.
struct CellAverage {
  float density, ux, uy, squares;
};

/// What the Sources of a field need besides the flow.
struct DerivedArrays {
  const CellAverage* averages; ///< Null while they are off.
  float average_count;
  SolutionView solved;
  double speed; ///< The unit of speed of the solution, in cells a step.
};

struct CellSample : Moments<double> {
  double temperature, dye, phase;
};

struct LevelCell {
  Cell cell;
  int level = 0;
};

/// The velocity at the last check, of every 2^shift-th cell in each direction.
struct WatchedCells {
  Point* velocities;
  int shift, width, first_row;
};

/// The kernels that read one rank's part of a flow, in lattice units. All pointers are to the
/// device's memory. A window must lie in the rank's own rows.
class FieldKernels : public Interface {
public:
  static constexpr int kStreamlineVertices = 50, kArrowVertices = 7;

  virtual void sample(const AnyFlowView& flow, const DerivedArrays& derived, const Formula& formula,
                      const ViewWindow& window, ViewSample* out) const = 0;
  /// Converts a window's samples. It writes every `stride`-th place.
  virtual void convert(const ViewSample* samples, const ViewWindow& window, const InSi& in_si,
                       float* out, int stride) const = 0;
  /// Zero in a solid.
  virtual void velocity(const AnyFlowView& flow, const ViewWindow& window, Point* out) const = 0;
  /// Writes those of the cells that are on this level. Zero in a solid, and for the cells of other
  /// ranks.
  virtual void gather(const AnyFlowView& flow, int level, std::span<const LevelCell> cells,
                      CellSample* out) const = 0;
  virtual void streamlines(const AnyFlowView& flow, const SeedGrid& seeds,
                           LineVertex* out) const = 0;
  virtual void arrows(const AnyFlowView& flow, const SeedGrid& seeds, LineVertex* out) const = 0;

  /// Adds the flow to the averages as their `count`-th sample, counted from 1.
  virtual void average(const AnyFlowView& flow, CellAverage* averages, std::int64_t count) = 0;
  /// It also updates the watched velocities.
  virtual Totals totals(const AnyFlowView& flow, const WatchedCells& watched) = 0;
};

std::unique_ptr<FieldKernels> make_field_kernels_on(const CpuDevice&);
std::unique_ptr<FieldKernels> make_field_kernels_on(const CudaDevice&);

} // namespace eddyline
