#include "app/cli/options.hpp"
#include "app/figures/numbers.hpp"
#include "app/results/report.hpp"
#include "sim/core/error.hpp"
#include "sim/formats/matrix/matrix_market.hpp"
#include "sim/solvers/sparse/sparse_solver.hpp"
#include "sim/system/destinations.hpp"

namespace eddyline {
namespace {

std::string_view advice(const SolveReport& report, Method method, bool symmetric) {
  if (report.outcome == SolveOutcome::stalled) {
    return "ask for a larger --tolerance, or use --precision fp64";
  }
  if (report.outcome == SolveOutcome::diverged) {
    return "the methods here need a matrix that is positive definite or diagonally dominant";
  }
  return symmetric && !is_conjugate(method) ? "try --method cg-symgs, or more --max-iterations"
                                            : "try more --max-iterations";
}

} // namespace

int solve_command(const Options& options) {
  const Options::Solve& asked = options.solve;
  SolveSettings settings = asked.settings;
  if (needs_grid(settings.method)) {
    throw InputError(fmt::format("{} needs a grid; for a matrix file, use --method cg-symgs",
                                 name_of(settings.method)));
  }
  if (!asked.output.empty()) {
    Destinations({asked.matrix, asked.rhs, asked.initial}).claim(asked.output);
  }
  std::vector<std::string> warnings;
  const auto warn = [&](std::string text) {
    say("warning: " + warnings.emplace_back(std::move(text)));
  };
  const auto [matrix, warning] = read_matrix(asked.matrix, open_cpu()->free_bytes());
  if (!warning.empty()) {
    warn(warning);
  }
  const bool symmetric = matrix.symmetric();
  if (is_conjugate(settings.method) && !symmetric) {
    warn("the matrix is not symmetric, so conjugate gradients may not converge");
  }
  const std::vector<double> source = asked.rhs.empty()
                                         ? matrix.times(std::vector<double>(matrix.rows(), 1))
                                         : read_vector(asked.rhs, matrix.rows());
  const std::shared_ptr<Device> device = open_device(options.backend);
  const std::unique_ptr<SparseSolver> solver =
      make_sparse_solver(*device, matrix, asked.order, asked.precision);
  solver->set_source(source);
  if (!asked.initial.empty()) {
    solver->set_solution(read_vector(asked.initial, matrix.rows()));
  }

  if (asked.sweeps) {
    settings.tolerance = 0;
    settings.most_iterations = *asked.sweeps;
  }
  SolveReport report = solver->solve(settings);
  const double scaled = solver->scaled_residual();
  if (std::max(report.relative_residual(), scaled) <= asked.settings.tolerance) {
    report.outcome = SolveOutcome::converged;
  }
  const std::string summary = fmt::format(
      "{} ({:.3e} when scaled by the diagonal)",
      asked.sweeps ? fmt::format("relative residual {:.6e} after {}", report.relative_residual(),
                                 counted(report.iterations(), "iteration"))
                   : describe(report),
      scaled);
  const bool failed = !asked.sweeps && !report.converged();
  if (failed) {
    say("error: " + warnings.emplace_back(fmt::format("{}; {}", summary,
                                                      advice(report, settings.method, symmetric))));
  } else if (!(report.relative_residual() <= std::max(report.residuals.front(), 1.0))) {
    warn("the residual has grown: the sweeps diverge on this matrix");
  }
  if (!asked.output.empty() && !failed && !std::isfinite(report.relative_residual())) {
    warn("the solution is not finite, and is not saved");
  } else if (!asked.output.empty() && report.outcome != SolveOutcome::diverged) {
    write_vector(solver->solution(), asked.output);
  }

  if (options.json) {
    print_json({{"rows", matrix.rows()},
                {"nonzeros", matrix.values.size()},
                {"iterations", report.iterations()},
                {"relative_residual", report.relative_residual()},
                {"scaled_residual", scaled},
                {"converged", report.converged()},
                {"method", name_of(settings.method)},
                {"order", name_of(asked.order)},
                {"precision", name_of(asked.precision)},
                {"backend", name_of(device->kind())},
                {"seconds", report.seconds},
                {"residuals", residuals_of(report)},
                {"convergence_factor", factor_of(report)},
                {"warnings", warnings}});
  } else {
    fmt::print("{} rows, {} nonzeros; {} in {} order, {:.3g} s\n{}\n", matrix.rows(),
               matrix.values.size(), name_of(settings.method), name_of(asked.order), report.seconds,
               summary);
  }
  return failed ? kFailed : kDone;
}

} // namespace eddyline
