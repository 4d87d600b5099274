// The linear solvers, on the caller's own arrays.
#include "app/api/state.hpp"
#include "app/results/report.hpp"
#include "sim/scene/validate.hpp"
#include "sim/solvers/sparse/sparse_solver.hpp"

#include <fmt/ranges.h>

namespace eddyline {
namespace {

SolveSettings settings_of(const SolveOptions& options) {
  const auto found = std::ranges::find(kNames<Method>, options.method);
  if (found == kNames<Method>.end()) {
    throw InputError(fmt::format("the method must be one of {}", fmt::join(kNames<Method>, ", ")));
  }
  if (!(options.tolerance > 0) || options.max_iterations < 1 ||
      options.max_iterations > kMostIterations ||
      !(options.omega.value_or(1) > 0 && options.omega.value_or(1) <= 2)) {
    throw InputError(fmt::format("the tolerance must be above 0, max_iterations from 1 to {}, and "
                                 "omega above 0 and at most 2",
                                 kMostIterations));
  }
  return {Method(found - kNames<Method>.begin()),
          options.tolerance,
          options.max_iterations,
          1,
          options.omega,
          {}};
}

Solution solution_of(std::vector<double> values, const SolveReport& report) {
  return {std::move(values),
          {report.residuals.begin() + 1, report.residuals.end()},
          report.converged(),
          describe(report)};
}

/// Its cells are one metre wide.
Scene scene_of(const PoissonProblem& problem) {
  using Side = PoissonProblem::Side;
  const Mask& cells = problem.cells;
  Scene scene;
  scene.domain = {{double(cells.columns), double(cells.rows)}, cells.columns, cells.rows};
  for (int side = 0; side < kSides; ++side) {
    const Side rule = problem.sides[side];
    if (rule == Side::periodic && problem.sides[opposite_side(side)] != rule) {
      throw InputError("a periodic side needs a periodic one opposite it");
    }
    scene.edges[side].type = rule == Side::zero_value
                                 ? EdgeType::pressure
                                 : (rule == Side::periodic ? EdgeType::periodic : EdgeType::wall);
  }
  if (Rings rings = cells.solid.empty() ? Rings{} : rings_of(cells); !rings.empty()) {
    scene.bodies = {{"solid", Drawing{.file = "", .outlines = Imported(std::move(rings))}}};
  }
  return scene;
}

} // namespace

Solution solve_poisson(const PoissonProblem& problem, const SolveOptions& options,
                       Processor processor) {
  const SolveSettings settings = settings_of(options);
  const Mask& cells = problem.cells;
  if (std::min(cells.columns, cells.rows) < 2 ||
      std::max(cells.columns, cells.rows) > kMostCellsPerSide ||
      problem.source.size() != std::size_t(cells.columns) * cells.rows ||
      std::ssize(problem.source) > kMostPoissonCells) {
    throw InputError(
        fmt::format("the source needs one value for each cell, and each side from 2 to {} cells",
                    kMostCellsPerSide));
  }
  if (!(problem.spacing > 0 && std::isfinite(problem.spacing)) ||
      !std::ranges::all_of(problem.source, [](double value) { return std::isfinite(value); })) {
    throw InputError("the source must be finite, and the spacing finite and above 0");
  }
  const Scene scene = scene_of(problem);
  Geometry geometry(grid_of(scene), 1);
  geometry.update(scene);
  std::vector<double> values(problem.source.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    const bool solid = geometry.solid(int(i % cells.columns), int(i / cells.columns));
    values[i] = solid ? 0 : -problem.source[i] * problem.spacing * problem.spacing;
  }
  const std::shared_ptr<Device> device = open_processor(processor);
  const std::unique_ptr<GridSolver> solver = make_grid_solver(*device, geometry.grid());
  solver->set_operator(build_hierarchy(geometry, EdgeMap(scene)));
  const std::size_t bytes = std::span(values).size_bytes();
  solver->pose([&](double* source) { device->copy(source, values.data(), bytes); });
  const SolveReport report = solver->solve(settings);
  device->copy(values.data(), solver->view().solution, bytes);
  return solution_of(std::move(values), report);
}

struct GaussSeidel::State {
  std::shared_ptr<Device> device;
  std::unique_ptr<SparseSolver> solver;
};

GaussSeidel::GaussSeidel(std::vector<int> row_starts, std::vector<int> columns,
                         std::vector<double> values, Order order, Processor processor)
    : state_(std::make_unique<State>(open_processor(processor), nullptr)) {
  state_->solver = make_sparse_solver(
      *state_->device, {std::move(row_starts), std::move(columns), std::move(values)},
      order == Order::natural ? eddyline::Order::natural : eddyline::Order::color, Precision::fp64);
}

GaussSeidel::GaussSeidel(GaussSeidel&&) noexcept = default;
GaussSeidel& GaussSeidel::operator=(GaussSeidel&&) noexcept = default;
GaussSeidel::~GaussSeidel() = default;

void GaussSeidel::set_source(const std::vector<double>& b) { state_->solver->set_source(b); }

void GaussSeidel::set_solution(const std::vector<double>& x) { state_->solver->set_solution(x); }

std::vector<double> GaussSeidel::solution() const { return state_->solver->solution(); }

void GaussSeidel::sweep(int count) { state_->solver->sweep(count); }

Solution GaussSeidel::solve(const SolveOptions& options) {
  const SolveReport report = state_->solver->solve(settings_of(options));
  return solution_of(solution(), report);
}

} // namespace eddyline
