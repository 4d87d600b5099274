// One Poisson equation on the lattice's grid, in a device's memory. With several ranks, all make
// each call together but `sample`, whose window lies in a rank's own rows.
#pragma once

#include "sim/lattice/block.hpp"
#include "sim/solvers/poisson/hierarchy.hpp"
#include "sim/solvers/method.hpp"

#include <memory>

namespace eddyline {

/// Each equation asks for the field whose differences best match a given gradient.
enum class Equation : std::uint8_t {
  pressure,          ///< The gradient is what the momentum equation leaves for it.
  slipping_pressure, ///< The same, for a flow that has only just met its walls.
  stream_function,   ///< (-uy, ux), through bodies too.
  potential,         ///< The part of the velocity that does not conserve mass.
};

/// A flow at one instant. Solutions are in units of `speed` and cells, so they outlast a change
/// of time step.
struct FlowInstant {
  Backend* backend;
  double blend, blend_rate; ///< The ramp's, and its rise in a step.
  double speed;             ///< The reference speed, in cells a step.
};

struct ValueRange {
  double least = 1e300, most = -1e300;
  EDDY_INLINE void merge(const ValueRange& other) {
    least = std::min(least, other.least);
    most = std::max(most, other.most);
  }
};

class GridSolver {
public:
  GridSolver() = default;
  GridSolver(const GridSolver&) = delete;
  GridSolver(GridSolver&&) = delete;
  GridSolver& operator=(const GridSolver&) = delete;
  GridSolver& operator=(GridSolver&&) = delete;
  virtual ~GridSolver() = default;

  /// Another equation on the same grid, which shares this one's working vectors.
  [[nodiscard]] virtual std::unique_ptr<GridSolver> sibling() const = 0;

  /// Comes first, and again when the walls change. The solution stays, as a first guess.
  virtual void set_operator(const Hierarchy& hierarchy) = 0;
  /// Sets b in A x = b, for the rank's own rows. A is minus the Laplacian. A sealed component's mean
  /// is dropped.
  virtual void set_source(std::span<const double> source) = 0;
  virtual void pose(Equation equation, const FlowInstant& flow) = 0;

  virtual void clear() = 0;
  virtual void add_noise(double size) = 0;
  /// Goes on from the last solution. The new one has zero mean in each sealed component.
  virtual SolveReport solve(const SolveSettings& settings) = 0;

  /// Takes a potential's gradient from the flow's velocity, or gives the flow a pressure.
  virtual void impose(Equation equation, const FlowInstant& flow) = 0;

  /// `window.quantity` is one of those that a solve gives. Values are in lattice units, but for the
  /// residual, which is in units of its own RMS.
  virtual void sample(const ViewWindow& window, const FlowInstant& flow, ViewSample* out,
                      Memory where) = 0;
  virtual std::vector<double> values_at(std::span<const Cell> cells) = 0;
  virtual ValueRange range() = 0;

  /// Shared working vectors are counted in equal parts.
  [[nodiscard]] virtual std::size_t bytes() const = 0;
};

} // namespace eddyline
