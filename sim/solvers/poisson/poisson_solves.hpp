// The Poisson solves that a running flow asks for. They hold memory only while they are on.
#pragma once

#include "sim/device/device.hpp"
#include "sim/solvers/poisson/grid_solver.hpp"

namespace eddyline {

/// What the solves need to know of a simulation.
struct FlowNow {
  const Machine& machine;
  const Scene& scene;
  const Geometry& geometry;
  FlowInstant instant;
  double time;
};

/// What the solves that a scene has switched on take on the device, to within the bodies' walls.
double poisson_bytes(const Scene& scene);

enum class Projection : std::uint8_t {
  done,
  choked, ///< A gap needs a faster jet than the lattice can carry, and fluid is piling up before
          ///< it.
  no_room ///< Nothing has changed.
};

class PoissonSolves {
public:
  /// Frees what the scene has switched off.
  void follow(const Scene& scene);
  void walls_changed() { walls_stale_ = true; }
  /// The flow has jumped, so the next update must solve, whatever the interval.
  void flow_changed() { solved_at_.reset(); }
  /// Likewise, unless the last one was at this time.
  void insist_on(double time) {
    if (solved_at_ != time) {
      flow_changed();
    }
  }

  /// Solves for what is switched on, unless that is up to date or `poisson.interval` has not
  /// passed. With a limit of time, it gets as far as it can and goes on at the next call.
  void update(const FlowNow& flow, std::optional<double> seconds = {});
  /// Roughens the pressure, to show what a method does about it.
  void add_noise(const FlowNow& flow);

  /// Removes the flow's divergence (Chorin, 1968) and gives it the pressure that goes with what
  /// is left.
  Projection project(const FlowNow& flow, double tolerance);

  /// The last solve or smoothing of the pressure.
  [[nodiscard]] const std::optional<SolveReport>& report() const { return report_; }
  /// The last solve of either equation, if it did not converge.
  [[nodiscard]] const std::optional<SolveReport>& shortfall() const { return shortfall_; }
  /// The time of the flow that the solutions belong to.
  [[nodiscard]] std::optional<double> solved_at() const { return solved_at_; }
  /// False while there is no solution for the quantity.
  bool sample(const ViewWindow& window, const FlowInstant& flow, ViewSample* out, Memory where);
  /// Over the density times the square of the reference speed.
  [[nodiscard]] std::vector<double> pressure_at(std::span<const Cell> cells) const {
    return pressure_->values_at(cells);
  }
  /// In cells times the reference speed.
  [[nodiscard]] ValueRange stream_range() const { return stream_range_; }
  [[nodiscard]] std::size_t bytes() const;

private:
  GridSolver& pressure(const FlowNow& flow);
  GridSolver& stream(const FlowNow& flow);
  SolveReport solve(GridSolver& solver, const SolveSettings& settings);
  void update_pressure(const FlowNow& flow, const SolveSettings& settings, bool moved);

  std::unique_ptr<GridSolver> pressure_, stream_;
  bool walls_stale_ = true, unfinished_ = false;
  Scene::Poisson settings_;
  std::optional<double> solved_at_;
  std::optional<SolveReport> report_, shortfall_;
  ValueRange stream_range_{0, 0};
};

} // namespace eddyline
