#pragma once

#include "sim/lattice/flow_view.hpp"
#include "sim/solvers/poisson/hierarchy.hpp"
#include "sim/solvers/poisson/multigrid.hpp"

#include <functional>

namespace eddyline {

struct PosedWalls;

/// Each equation asks for the field whose differences best match a given gradient.
enum class Equation : std::uint8_t {
  pressure,          ///< The gradient comes from the momentum equation.
  slipping_pressure, ///< The same, for a flow that has no boundary layers yet.
  stream_function,   ///< The gradient is (-uy, ux), inside bodies too.
};

struct ValueRange {
  double least = 1e300, most = -1e300;
  EDDY_INLINE void merge(const ValueRange& other) {
    least = std::min(least, other.least);
    most = std::max(most, other.most);
  }
};

/// A solver's vectors as kernels see them. `node_at` gives a cell's place in them.
struct SolutionView {
  const double *solution = nullptr, *source = nullptr;
  GridRows rows{};
  double residual_rms = 0;
  const double* answer = nullptr; ///< See `find_answer`.
  const float* coarse =
      nullptr; ///< See `show_level`. Its values are to be multiplied by the scale.
  double coarse_scale = 0;
};

/// One Poisson equation A x = b on the lattice's grid, in a device's memory. A is minus the
/// Laplacian. With several ranks, all make each call together, except `view`.
class GridSolver : public Interface {
public:
  /// Another equation on the same grid, which shares this one's working vectors.
  [[nodiscard]] virtual std::unique_ptr<GridSolver> sibling() const = 0;

  /// Call it first, and again when the walls change. The solution stays, as a first guess.
  virtual void set_operator(const Hierarchy& hierarchy) = 0;
  /// `write` fills b on the device, for this rank's rows. Each sealed component loses its mean.
  virtual void pose(const std::function<void(double* source)>& write) = 0;
  /// The solution is in units of cells and of `speed`, so it outlasts a change of the time step.
  /// `moving` are walls that the flow lacks, or null.
  virtual void pose(Equation equation, const AnyFlowView& flow, double speed,
                    const PosedWalls* moving) = 0;

  virtual void clear() = 0;
  /// The wavelength is in cells. With 0, the noise has every wavelength.
  virtual void add_noise(double size, double wavelength) = 0;
  /// Goes on from the last solution. The new one has zero mean in each sealed component.
  virtual SolveReport solve(const SolveSettings& settings) = 0;

  // These serve only the view, and hold memory until they are called with nothing to show.
  /// Solves to the end, beside the solution, so that the view can show the error.
  virtual void find_answer(bool wanted) = 0;
  /// Runs a V-cycle on the residual that the last `solve` left, and keeps one level's residual,
  /// over its RMS, or its correction. The solution stays.
  virtual void show_level(int level, bool residual) = 0;
  [[nodiscard]] virtual std::vector<Cell> level_sizes() const = 0;

  [[nodiscard]] virtual SolutionView view() const = 0;
  virtual std::vector<double> values_at(std::span<const Cell> cells) = 0;
  virtual ValueRange range() = 0;
  /// Shared working vectors are counted in equal parts.
  [[nodiscard]] virtual std::size_t bytes() const = 0;
};

std::unique_ptr<GridSolver> make_grid_solver_on(const CpuDevice&, const Grid&);
std::unique_ptr<GridSolver> make_grid_solver_on(const CudaDevice&, const Grid&);

inline std::unique_ptr<GridSolver> make_grid_solver(const Device& device, const Grid& grid) {
  return with_concrete(device, [&](auto& on) { return make_grid_solver_on(on, grid); });
}

} // namespace eddyline
