#include "sim/solvers/poisson/poisson_solves.hpp"

#include "sim/solvers/poisson/posed_walls.hpp"

#include <chrono>
#include <new>
#include <tuple>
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
  const double for_view =
      (source_of(scene.view.field) == Source::error ? double{sizeof(double)} : 0) +
      (scene.view.cycle_level > 0 ? double{sizeof(float)} : 0);
  const double per_cell =
      equations > 0 ? kWorkingBytes + (equations * kEquationBytes) + for_view : 0;
  return per_cell * scene.domain.nx * scene.domain.ny;
}

void PoissonSolves::follow() {
  const Scene& scene = flow_.scene;
  if (projecting_) {
    flow_changed();
  }
  if (!wants_pressure(scene)) {
    pressure_ = {};
  } else if (pressure_.solver) {
    if (source_of(scene.view.field) != Source::error) {
      pressure_.solver->find_answer(false);
      answer_stale_ = true;
    }
    pressure_.solver->show_level(0, false);
  }
  level_stale_ = true;
  if (!scene.poisson.stream_function) {
    stream_ = {};
    stream_range_ = {0, 0};
  }
  const Scene::Poisson& now = scene.poisson;
  const Scene::Poisson before = std::exchange(settings_, now);
  // Another method would otherwise inherit the answer, and have nothing to show.
  if (now.pressure && before.pressure &&
      std::tie(now.method, now.omega, now.sweeps) !=
          std::tie(before.method, before.omega, before.sweeps)) {
    start_afresh();
  } else if (now != before) {
    flow_changed();
  }
}

GridSolver& PoissonSolves::pressure(const Geometry* walls) {
  if (!pressure_.solver) {
    pressure_.solver = stream_.solver ? stream_.solver->sibling()
                                      : make_grid_solver(flow_.device, flow_.geometry.grid());
    walls_stale_ = true;
  }
  if (walls_stale_ || (walls != nullptr && (posed_ || walls != &flow_.geometry))) {
    // If the tables do not fit, the solver is dropped, because it cannot be used.
    std::unique_ptr<GridSolver> solver = std::move(pressure_.solver);
    const std::optional<Hierarchy> built = std::exchange(hierarchy_, {});
    posed_ = walls != nullptr && walls != &flow_.geometry;
    built && !posed_ ? solver->set_operator(*built)
                     : solver->set_operator(
                           build_hierarchy(posed_ ? *walls : flow_.geometry, EdgeMap(flow_.scene)));
    pressure_.solver = std::move(solver);
    walls_stale_ = false;
  }
  return *pressure_.solver;
}

GridSolver& PoissonSolves::stream() {
  if (!stream_.solver) {
    const Grid plain{flow_.scene.domain.nx, flow_.scene.domain.ny};
    auto solver =
        pressure_.solver ? pressure_.solver->sibling() : make_grid_solver(flow_.device, plain);
    solver->set_operator(build_hierarchy(Geometry(plain, 1, flow_.device.communicator()), {}));
    stream_.solver = std::move(solver);
  }
  return *stream_.solver;
}

void PoissonSolves::Solve::add(SolveReport more) {
  std::exchange(begun, true) ? report->extend(more) : void(report = std::move(more));
}

void PoissonSolves::go_on(Solve& solve, std::optional<double> seconds) {
  const Scene::Poisson& asked = flow_.scene.poisson;
  const bool resumes = std::exchange(searching_, &solve) == &solve && solve.begun;
  const SolveSettings settings{asked.method,
                               asked.tolerance,
                               asked.max_iterations -
                                   (solve.begun ? solve.report->iterations() : 0),
                               asked.sweeps,
                               asked.omega,
                               seconds,
                               resumes};
  SolveReport more = solve.solver->solve(settings);
  // The first guess is the last answer, which may be far too large, or not a number.
  if (!solve.begun && !more.converged() && !(more.residuals.front() < 1e6)) {
    solve.solver->clear();
    more = solve.solver->solve(settings);
  }
  solve.unfinished = more.outcome == SolveOutcome::out_of_time;
  // If the same flow is posed again, the curve that led to its answer stays.
  const bool repeated = more.iterations() == 0 && more.converged() && report_time_ == solved_at_ &&
                        solve.report && solve.report->converged();
  if (!repeated) {
    solve.add(std::move(more));
  }
  shortfall_ = solve.report->converged() ? shortfall_ : solve.report;
}

void PoissonSolves::update_now() {
  if (solved_at_ != flow_.clock.time()) {
    flow_changed();
  }
  update();
}

void PoissonSolves::pose() {
  const bool clears = std::exchange(afresh_, false);
  const auto pose_one = [&](Solve& solve, GridSolver& solver, Equation equation,
                            const PosedWalls* moving) {
    if (clears) {
      solver.clear();
    }
    solver.pose(equation, flow_.block.fixed_view(), flow_.speed(), moving);
    solve.restart();
  };
  if (flow_.scene.poisson.stream_function) {
    pose_one(stream_, stream(), Equation::stream_function, nullptr);
  }
  if (wants_pressure(flow_.scene) && has_moving_bodies(flow_.scene)) {
    const PosedWalls moving(flow_);
    pose_one(pressure_, pressure(&moving.geometry), Equation::pressure, &moving);
  } else if (wants_pressure(flow_.scene)) {
    pose_one(pressure_, pressure(&flow_.geometry), Equation::pressure, nullptr);
  }
  searching_ = nullptr;
  answer_stale_ = true;
  solved_at_ = flow_.clock.time();
}

void PoissonSolves::update() {
  if (projecting_) {
    flow_changed();
  }
  const double time = flow_.clock.time();
  const Scene::Poisson& asked = flow_.scene.poisson;
  const bool keeps = seconds_ && keeps_source_;
  const bool held = keeps && ((asked.pressure && pressure_.unfinished) || stream_.unfinished);
  const Phase phase(flow_.device, "Poisson solves");
  if (!solved_at_ || (walls_stale_ && pressure_.solver) ||
      (!held && time != *solved_at_ &&
       std::abs(time - *solved_at_) >= asked.interval.value_or(0))) {
    pose();
  }
  if (pressure_.unfinished || stream_.unfinished) {
    shortfall_.reset();
  }
  std::optional<double> seconds = seconds_;
  if (seconds && stream_.unfinished && pressure_.unfinished) {
    *seconds /= 2;
  }
  if (wants_pressure(flow_.scene)) {
    update_pressure(seconds);
  }
  // The two share their working vectors, so a whole curve of conjugate gradients needs them alone.
  if (stream_.unfinished &&
      !(keeps && asked.pressure && pressure_.unfinished && is_conjugate(asked.method))) {
    go_on(stream_, seconds);
    stream_range_ = stream_.solver->range();
  }
  report_time_ = solved_at_;
}

void PoissonSolves::smooth(std::optional<double> seconds) {
  const Scene::Poisson& asked = flow_.scene.poisson;
  const int count =
      granted_sweeps_ && !asked.pressure ? std::exchange(*granted_sweeps_, 0) : asked.smoothing;
  if (count == 0 && pressure_.begun) {
    return;
  }
  SolveReport more =
      pressure_.solver->solve({asked.smoothing_method(), 0, count, 1,
                               asked.pressure ? std::nullopt : asked.omega, seconds});
  searching_ = nullptr;
  level_stale_ = true;
  if (!asked.pressure) { // While the flow stands still, the sweeps go on and their history grows.
    pressure_.begun = pressure_.begun && pressure_.report->iterations() < asked.max_iterations;
    pressure_.add(std::move(more));
  }
}

void PoissonSolves::update_pressure(std::optional<double> seconds) {
  const Scene& scene = flow_.scene;
  GridSolver& solver = pressure();
  const Source shown = source_of(scene.view.field);
  if (shown == Source::error && answer_stale_) {
    searching_ = nullptr;
    solver.find_answer(true);
    answer_stale_ = false;
  }
  if (scene.poisson.smoothing > 0 && pressure_.unfinished &&
      !(scene.poisson.pressure && pressure_.begun)) {
    smooth(seconds);
  }
  const bool solves = scene.poisson.pressure && pressure_.unfinished;
  if (solves) {
    go_on(pressure_, seconds);
  }
  if ((std::exchange(level_stale_, false) || solves) && scene.view.cycle_level > 0 &&
      (shown == Source::error || shown == Source::residual)) {
    if (!solves) { // This only finds the residual again.
      solver.solve({Method::symgs, 0, 0, 1, {}, {}});
      searching_ = nullptr;
    }
    solver.show_level(scene.view.cycle_level, shown == Source::residual);
  }
}

void PoissonSolves::add_noise(double wavelength) {
  if (wants_pressure(flow_.scene)) {
    pressure().add_noise(0.5, wavelength);
    flow_changed();
  }
}

void PoissonSolves::start_afresh() {
  afresh_ = true;
  flow_changed();
}

void PoissonSolves::take_answer() {
  if (wants_pressure(flow_.scene)) {
    pose();
    pressure_.solver->solve({Method::multigrid, flow_.scene.poisson.tolerance, 200, 1, {}, {}});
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
        (pressure_.solver || needed <= static_cast<double>(flow_.device.room()))) {
      if (projecting_ && projecting_->step == flow_.clock.steps) {
        project_round(tolerance, seconds_left());
      } else {
        pressure(&flow_.geometry);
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
    pressure_.report.reset();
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
  GridSolver& solver = *pressure_.solver;
  const double speed = flow_.speed();
  if (iterations == 0) {
    if (round < kCorrections) {
      solver.pose([&](double* source) { flow_.block.find_mass_gain(speed, source); });
    } else {
      const ValueRange left_over = solver.range(); // In cells times the reference speed.
      const Scene::Domain& domain = flow_.scene.domain;
      choked = 5 * (left_over.most - left_over.least) > std::min(domain.nx, domain.ny);
      solver.pose(Equation::slipping_pressure, flow_.block.view(), speed, nullptr);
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
  const GridSolver* solver = (source == Source::stream_function ? stream_ : pressure_).solver.get();
  return solver != nullptr && is_solved_for(source) ? solver->view() : SolutionView{};
}

std::size_t PoissonSolves::bytes() const {
  return (pressure_.solver ? pressure_.solver->bytes() : 0) +
         (stream_.solver ? stream_.solver->bytes() : 0);
}

} // namespace eddyline
