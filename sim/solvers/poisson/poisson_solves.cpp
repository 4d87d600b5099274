#include "sim/solvers/poisson/poisson_solves.hpp"

#include <chrono>
#include <new>
#include <utility>

namespace eddyline {
namespace {

/// Bytes a cell: for four working vectors and the coarse levels, and for a solution and a source.
constexpr double kWorkingBytes = 23, kEquationBytes = 16;

/// Beside a wall, one correction of the velocity leaves a part of the divergence. So a projection
/// takes three, and then one round for the pressure.
constexpr int kCorrections = 3;

bool wants_pressure(const Scene& scene) {
  return scene.poisson.pressure || scene.poisson.smoothing > 0;
}

/// Whether the lattice can be given this pressure at once: its density would vary by under 20 %.
bool bearable(const ValueRange& pressure, double speed) {
  return 3 * speed * speed * (pressure.most - pressure.least) < 0.2;
}

} // namespace

double poisson_bytes(const Scene& scene) {
  const int equations = int{wants_pressure(scene)} + int{scene.poisson.stream_function};
  const double per_cell = equations > 0 ? kWorkingBytes + (equations * kEquationBytes) : 0;
  return per_cell * scene.domain.nx * scene.domain.ny;
}

void PoissonSolves::follow() {
  const Scene& scene = flow_.scene;
  if (projecting_) {
    flow_changed();
  }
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

GridSolver& PoissonSolves::pressure() {
  if (!pressure_) {
    pressure_ =
        stream_ ? stream_->sibling() : make_grid_solver(flow_.device, flow_.geometry.grid());
    walls_stale_ = true;
  }
  if (walls_stale_) {
    // If the tables do not fit, the solver is dropped, because it cannot be used.
    std::unique_ptr<GridSolver> solver = std::move(pressure_);
    const std::optional<Hierarchy> built = std::exchange(hierarchy_, {});
    built ? solver->set_operator(*built)
          : solver->set_operator(build_hierarchy(flow_.geometry, open_sides(flow_.scene)));
    pressure_ = std::move(solver);
    walls_stale_ = false;
  }
  return *pressure_;
}

GridSolver& PoissonSolves::stream() {
  if (!stream_) {
    const Grid plain{flow_.scene.domain.nx, flow_.scene.domain.ny};
    auto solver = pressure_ ? pressure_->sibling() : make_grid_solver(flow_.device, plain);
    solver->set_operator(build_hierarchy(Geometry(plain, 1, flow_.device.communicator()), {}));
    stream_ = std::move(solver);
  }
  return *stream_;
}

SolveReport PoissonSolves::solve(GridSolver& solver, const SolveSettings& settings) {
  SolveReport report = solver.solve(settings);
  // The first guess is the last answer, which may be far too large, or not a number.
  if (!report.converged() && !(report.residuals.front() < 1e6)) {
    solver.clear();
    report = solver.solve(settings);
  }
  unfinished_ = unfinished_ || report.outcome == SolveOutcome::out_of_time;
  shortfall_ = report.converged() ? shortfall_ : report;
  return report;
}

void PoissonSolves::update_now() {
  if (solved_at_ != flow_.clock.time()) {
    flow_changed();
  }
  update();
}

void PoissonSolves::update() {
  if (projecting_) {
    flow_changed();
  }
  const double time = flow_.clock.time();
  const Scene::Poisson& asked = flow_.scene.poisson;
  const bool moved =
      !solved_at_ || (walls_stale_ && pressure_) ||
      (time != *solved_at_ && std::abs(time - *solved_at_) >= asked.interval.value_or(0));
  if (!moved && !unfinished_) {
    return;
  }
  const Phase phase(flow_.device, "Poisson solves");
  std::optional<double> seconds = seconds_;
  unfinished_ = false;
  shortfall_.reset();
  if (seconds && asked.stream_function && wants_pressure(flow_.scene)) {
    *seconds /= 2;
  }
  const SolveSettings settings{asked.method, asked.tolerance, asked.max_iterations, asked.sweeps,
                               {},           seconds};
  if (asked.stream_function) {
    if (moved) {
      stream().pose(Equation::stream_function, flow_.block.view(), flow_.speed());
    }
    solve(stream(), settings);
    stream_range_ = stream_->range();
  }
  if (wants_pressure(flow_.scene)) {
    update_pressure(settings, moved);
  }
  if (moved) {
    solved_at_ = time;
  }
}

void PoissonSolves::update_pressure(const SolveSettings& settings, bool moved) {
  const Scene::Poisson& asked = flow_.scene.poisson;
  GridSolver& solver = pressure();
  if (moved) {
    solver.pose(Equation::pressure, flow_.block.view(), flow_.speed());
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

void PoissonSolves::add_noise() {
  if (wants_pressure(flow_.scene)) {
    pressure().add_noise(0.5);
    flow_changed();
  }
}

Projection PoissonSolves::project(double tolerance, std::optional<double> seconds) {
  const Phase phase(flow_.device, "projection");
  const auto start = std::chrono::steady_clock::now();
  const auto seconds_left = [&] {
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
    return seconds ? std::optional(*seconds - spent.count()) : std::nullopt;
  };
  const int ranks = flow_.device.communicator().size();
  const auto cells = static_cast<double>(flow_.geometry.grid().cells());
  const double needed = 1.3 * (kWorkingBytes + kEquationBytes) * cells;
  Projection outcome = Projection::no_room;
  try {
    if (cells / ranks <= kMostPoissonCells &&
        (pressure_ || needed <= static_cast<double>(flow_.device.room()))) {
      if (projecting_ && projecting_->step == flow_.clock.steps) {
        project_round(tolerance, seconds_left());
      } else {
        pressure();
        projecting_ = {flow_.clock.steps};
      }
      while (projecting_->round <= kCorrections) {
        if (seconds &&
            flow_.device.communicator().any(*seconds_left() <= 0 || projecting_->iterations > 0)) {
          return Projection::unfinished;
        }
        project_round(tolerance, seconds_left());
      }
      outcome = projecting_->choked ? Projection::choked : Projection::done;
    }
  } catch (const std::bad_alloc&) {
    if (ranks > 1) {
      throw; // The other ranks have gone on with the solve.
    }
    report_.reset();
  }
  hierarchy_.reset();
  flow_changed();
  follow();
  return outcome;
}

/// Each solve starts from zero with fixed settings. So the result does not depend on the solves
/// that the user has switched on.
void PoissonSolves::project_round(double tolerance, std::optional<double> seconds) {
  constexpr int kMostRoundIterations = 100;
  auto& [step, round, iterations, choked] = *projecting_;
  GridSolver& solver = *pressure_;
  const double speed = flow_.speed();
  if (iterations == 0) {
    if (round < kCorrections) {
      solver.pose([&](double* source) { flow_.block.find_mass_gain(speed, source); });
    } else {
      const ValueRange left_over = solver.range(); // In cells times the reference speed.
      const Scene::Domain& domain = flow_.scene.domain;
      choked = 5 * (left_over.most - left_over.least) > std::min(domain.nx, domain.ny);
      solver.pose(Equation::slipping_pressure, flow_.block.view(), speed);
    }
    solver.clear();
  }
  const SolveReport report = solver.solve({Method::multigrid,
                                           tolerance,
                                           kMostRoundIterations - iterations,
                                           1,
                                           {},
                                           seconds,
                                           iterations > 0});
  if (report.outcome == SolveOutcome::out_of_time) {
    iterations += report.iterations();
    return;
  }
  if (round == kCorrections) {
    const bool usable = report.converged() && bearable(solver.range(), speed);
    flow_.block.edit(SetPressure{usable ? solver.view().solution : nullptr, speed});
  } else if (report.converged()) {
    flow_.block.edit(SubtractGradient{solver.view().solution, speed});
  }
  ++round;
  iterations = 0;
}

SolutionView PoissonSolves::view(Source source) const {
  const GridSolver* solver = (source == Source::stream_function ? stream_ : pressure_).get();
  return solver != nullptr && is_solved_for(source) ? solver->view() : SolutionView{};
}

std::size_t PoissonSolves::bytes() const {
  return (pressure_ ? pressure_->bytes() : 0) + (stream_ ? stream_->bytes() : 0);
}

} // namespace eddyline
