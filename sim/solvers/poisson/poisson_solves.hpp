#pragma once

#include "sim/lattice/flow.hpp"
#include "sim/solvers/poisson/grid_solver.hpp"

namespace eddyline {

/// The device memory that a scene's solves need, not counting the tables for the bodies' walls.
double poisson_bytes(const Scene& scene);

enum class Projection : std::uint8_t {
  done,
  choked,  ///< A gap needs a faster jet than the lattice can carry, so fluid gathers before it.
  no_room, ///< There is not enough memory for the solve.
  unfinished,
};

/// The Poisson solves that a running scene asks for. They hold memory only while they are on.
class PoissonSolves {
public:
  explicit PoissonSolves(const Flow& flow) : flow_(flow) {}

  /// Call it when the scene has changed. It frees what is switched off, and allocates nothing.
  void follow();
  void walls_changed() {
    walls_stale_ = true;
    hierarchy_.reset();
  }
  /// Whether the next solve of the pressure would first have to build the walls' hierarchy.
  [[nodiscard]] bool lacks_hierarchy() const {
    return (walls_stale_ || posed_ || !pressure_.solver) && !hierarchy_;
  }
  /// Takes that hierarchy, if it has been built elsewhere.
  void take_hierarchy(Hierarchy hierarchy) { hierarchy_ = std::move(hierarchy); }
  /// The flow has changed suddenly, so the next update must solve, whatever the interval.
  void flow_changed() {
    solved_at_.reset();
    projecting_.reset();
  }
  /// The seconds that one update may take. Without a limit, each solve runs to its end. If it
  /// `keeps_source`, a solve that runs out of time ignores the flow's steps until it has ended.
  void set_time_limit(std::optional<double> seconds, bool keeps_source = false) {
    seconds_ = seconds;
    keeps_source_ = keeps_source;
  }
  /// From now on, smoothing with no solve takes only the sweeps that are granted like this.
  void grant_sweeps(int count) { granted_sweeps_ = granted_sweeps_.value_or(0) + count; }

  /// Solves for what is switched on, unless that is up to date or `poisson.interval` has not
  /// passed. A solve that reaches the time limit goes on at the next call.
  void update();
  /// The same, whether or not the interval has passed.
  void update_now();
  /// Adds noise to the pressure, to show how a method removes it. See GridSolver.
  void add_noise(double wavelength);
  /// The next solves start from zero.
  void start_afresh();
  /// Gives the pressure its converged value, whatever the method.
  void take_answer();

  /// Removes the flow's divergence (Chorin, 1968), and sets the pressure to suit the new velocity.
  /// With a time limit it may return `unfinished`. The next call then goes on, or starts again if
  /// the flow or the scene has changed, or another solve has come between.
  Projection project(double tolerance, std::optional<double> seconds = {});

  /// The last solve or smoothing of the pressure.
  [[nodiscard]] const std::optional<SolveReport>& report() const { return pressure_.report; }
  /// The last solve of either equation, if it did not converge.
  [[nodiscard]] const std::optional<SolveReport>& shortfall() const { return shortfall_; }
  /// The time of the flow that the solutions belong to.
  [[nodiscard]] std::optional<double> solved_at() const { return solved_at_; }
  /// The solve that a source comes from. The pointers are null while there is none.
  [[nodiscard]] SolutionView view(Source source) const;
  /// Over the density times the square of the reference speed.
  [[nodiscard]] std::vector<double> pressure_at(std::span<const Cell> cells) const {
    return pressure_.solver->values_at(cells);
  }
  /// The cells of each level of the pressure's V-cycle.
  [[nodiscard]] std::vector<Cell> level_sizes() const {
    return pressure_.solver ? pressure_.solver->level_sizes() : std::vector<Cell>{};
  }
  /// In cells times the reference speed.
  [[nodiscard]] ValueRange stream_range() const { return stream_range_; }
  [[nodiscard]] std::size_t bytes() const;

private:
  /// How far a projection has come.
  struct Projecting {
    std::int64_t step;
    int round = 0;      ///< Each round is one solve.
    int iterations = 0; ///< Those of the round so far.
    bool choked = false;
  };

  /// The work on one equation.
  struct Solve {
    std::unique_ptr<GridSolver> solver;
    std::optional<SolveReport> report;
    bool begun = false; ///< The report is that of the present source and start.
    bool unfinished = false;

    void restart() {
      begun = false;
      unfinished = true;
    }
    void add(SolveReport more);
  };

  /// Without `walls`, it keeps the moving walls that it has.
  GridSolver& pressure(const Geometry* walls = nullptr);
  GridSolver& stream();
  void pose();
  void go_on(Solve& solve, std::optional<double> seconds);
  void smooth(std::optional<double> seconds);
  void update_pressure(std::optional<double> seconds);
  void project_round(double tolerance, std::optional<double> seconds);

  Flow flow_;
  Solve pressure_, stream_;
  /// The solve whose direction of search is still in the working vectors, if any.
  const Solve* searching_ = nullptr;
  std::optional<Hierarchy> hierarchy_;
  std::optional<Projecting> projecting_;
  bool walls_stale_ = true, keeps_source_ = false, afresh_ = false;
  bool posed_ = false; ///< The pressure's operator has the moving bodies.
  bool answer_stale_ = true, level_stale_ = true;
  std::optional<int> granted_sweeps_;
  Scene::Poisson settings_;
  std::optional<double> seconds_, solved_at_;
  std::optional<double> report_time_; ///< The time of the flow that the reports belong to.
  std::optional<SolveReport> shortfall_;
  ValueRange stream_range_{0, 0};
};

} // namespace eddyline
