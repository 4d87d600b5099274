#include "sim/solvers/poisson/poisson_solves.hpp"

#include <new>
#include <utility>

namespace eddyline {
namespace {

/// Bytes a cell: four working vectors and the coarse levels; and a solution and a source.
constexpr double kWorkingBytes = 23, kEquationBytes = 16;

bool wants_pressure(const Scene& scene) {
  return scene.poisson.pressure || scene.poisson.smoothing > 0;
}

/// Whether the lattice can take on a pressure at once: its density would vary by under 20 %.
bool bearable(const ValueRange& pressure, double speed) {
  return 3 * speed * speed * (pressure.most - pressure.least) < 0.2;
}

} // namespace

double poisson_bytes(const Scene& scene) {
  const int equations = int{wants_pressure(scene)} + int{scene.poisson.stream_function};
  const double per_cell = equations > 0 ? kWorkingBytes + (equations * kEquationBytes) : 0;
  return per_cell * scene.domain.nx * scene.domain.ny;
}

void PoissonSolves::follow(const Scene& scene) {
  if (!wants_pressure(scene)) {
    pressure_.reset();
    report_.reset();
  }
  if (!scene.poisson.stream_function) {
    stream_.reset();
    stream_range_ = {0, 0};
  }
  if (scene.poisson != std::exchange(settings_, scene.poisson)) {
    flow_changed();
  }
}

GridSolver& PoissonSolves::pressure(const FlowNow& flow) {
  if (!pressure_) {
    pressure_ = stream_ ? stream_->sibling() : flow.machine.make_grid_solver(flow.geometry.grid());
    walls_stale_ = true;
  }
  if (walls_stale_) {
    // A solver whose tables did not fit must not be left for anyone to use.
    std::unique_ptr<GridSolver> solver = std::move(pressure_);
    solver->set_operator(build_hierarchy(flow.geometry, open_sides(flow.scene)));
    pressure_ = std::move(solver);
    walls_stale_ = false;
  }
  return *pressure_;
}

GridSolver& PoissonSolves::stream(const FlowNow& flow) {
  if (!stream_) {
    const Grid plain{flow.scene.domain.nx, flow.scene.domain.ny};
    auto solver = pressure_ ? pressure_->sibling() : flow.machine.make_grid_solver(plain);
    solver->set_operator(build_hierarchy(Geometry(plain, 1, flow.machine.communicator()), {}));
    stream_ = std::move(solver);
  }
  return *stream_;
}

SolveReport PoissonSolves::solve(GridSolver& solver, const SolveSettings& settings) {
  SolveReport report = solver.solve(settings);
  // The last answer may be far off the scale of this one, or not a number.
  if (!report.converged() && !(report.residuals.front() < 1e6)) {
    solver.clear();
    report = solver.solve(settings);
  }
  unfinished_ = unfinished_ || report.outcome == SolveOutcome::out_of_time;
  shortfall_ = report.converged() ? shortfall_ : report;
  return report;
}

void PoissonSolves::update(const FlowNow& flow, std::optional<double> seconds) {
  const Scene::Poisson& asked = flow.scene.poisson;
  const bool moved =
      !solved_at_ || (walls_stale_ && pressure_) ||
      (flow.time != *solved_at_ && std::abs(flow.time - *solved_at_) >= asked.interval.value_or(0));
  if (!moved && !unfinished_) {
    return;
  }
  unfinished_ = false;
  shortfall_.reset();
  if (seconds && asked.stream_function && wants_pressure(flow.scene)) {
    *seconds /= 2;
  }
  const SolveSettings settings{asked.method, asked.tolerance, asked.max_iterations, asked.sweeps,
                               {},           seconds};
  if (asked.stream_function) {
    if (moved) {
      stream(flow).pose(Equation::stream_function, flow.instant);
    }
    solve(stream(flow), settings);
    stream_range_ = stream_->range();
  }
  if (wants_pressure(flow.scene)) {
    update_pressure(flow, settings, moved);
  }
  if (moved) {
    solved_at_ = flow.time;
  }
}

void PoissonSolves::update_pressure(const FlowNow& flow, const SolveSettings& settings,
                                    bool moved) {
  const Scene::Poisson& asked = flow.scene.poisson;
  GridSolver& solver = pressure(flow);
  if (moved) {
    solver.pose(Equation::pressure, flow.instant);
  }
  if (asked.smoothing > 0) {
    const std::vector<double> earlier =
        !moved && report_ && report_->iterations() < asked.max_iterations ? report_->residuals
                                                                          : std::vector<double>{};
    report_ = solver.solve({Method::symgs, 0, asked.smoothing, 1, {}, settings.seconds});
    // While the flow stands still, the sweeps go on and their history grows.
    if (!earlier.empty()) {
      report_->residuals.insert(report_->residuals.begin(), earlier.begin(), earlier.end() - 1);
    }
    unfinished_ = unfinished_ || !asked.pressure;
  }
  if (asked.pressure) {
    report_ = solve(solver, settings);
  }
}

void PoissonSolves::add_noise(const FlowNow& flow) {
  if (wants_pressure(flow.scene)) {
    pressure(flow).add_noise(0.5);
    flow_changed();
  }
}

Projection PoissonSolves::project(const FlowNow& flow, double tolerance) {
  const auto cells = static_cast<double>(flow.geometry.grid().cells());
  const double needed = 1.3 * (kWorkingBytes + kEquationBytes) * cells;
  const int ranks = flow.machine.communicator().size();
  if (cells / ranks > kMostPoissonCells ||
      (!pressure_ && needed > static_cast<double>(flow.machine.room()))) {
    return Projection::no_room;
  }
  try {
    pressure(flow);
  } catch (const std::bad_alloc&) {
    if (ranks > 1) {
      throw; // The others have gone on.
    }
    report_.reset();
    return Projection::no_room;
  }
  // Each solve starts from zero with fixed settings, so the flow's bits do not depend on what the
  // user has been looking at.
  // Beside a wall, one correction of the velocity leaves part of the divergence; hence three.
  double left_over = 0; // Of the potential, in cells times the reference speed.
  for (const Equation equation : {Equation::potential, Equation::potential, Equation::potential,
                                  Equation::slipping_pressure}) {
    pressure_->pose(equation, flow.instant);
    pressure_->clear();
    const bool solved =
        pressure_->solve({Method::multigrid, tolerance, 100, 1, {}, {}}).converged();
    const ValueRange range = pressure_->range();
    left_over = equation == Equation::potential ? range.most - range.least : left_over;
    if (solved && (equation == Equation::potential || bearable(range, flow.instant.speed))) {
      pressure_->impose(equation, flow.instant);
    }
  }
  flow_changed();
  follow(flow.scene);
  return 5 * left_over > std::min(flow.scene.domain.nx, flow.scene.domain.ny) ? Projection::choked
                                                                              : Projection::done;
}

bool PoissonSolves::sample(const ViewWindow& window, const FlowInstant& flow, ViewSample* out,
                           Memory where) {
  GridSolver* solver = (window.quantity == Quantity::stream_function ? stream_ : pressure_).get();
  if (solver != nullptr) {
    solver->sample(window, flow, out, where);
  }
  return solver != nullptr;
}

std::size_t PoissonSolves::bytes() const {
  return (pressure_ ? pressure_->bytes() : 0) + (stream_ ? stream_->bytes() : 0);
}

} // namespace eddyline
