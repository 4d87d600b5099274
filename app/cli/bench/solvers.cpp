// Compares the pressure solve with Jacobi-CG, and sparse sweeps with cuSPARSE and a plain copy.
#include "app/cli/bench/parts.hpp"
#include "app/cli/progress_bar.hpp"
#include "sim/core/random.hpp"
#include "sim/scene/validate.hpp"
#include "sim/solvers/sparse/sparse_solver.hpp"

namespace eddyline::bench {
namespace {

/// Crooked walls thinner than a cell, at the same places on any grid.
void paint_thin_walls(Scene& scene) {
  constexpr int kWalls = 40;
  std::uint32_t drawn = 0;
  const auto share = [&] { return double(random_unit(drawn++, 0)); };
  const Vec2 size = scene.domain.size;
  for (int wall = 0; wall < kWalls; ++wall) {
    Stroke stroke{{{share() * size.x, share() * size.y}}, 0.2 * scene.cell_size()};
    for (int bend = 0; bend < 3; ++bend) {
      stroke.points.push_back(stroke.points.back() +
                              (Vec2{share() - 0.5, share() - 0.5} * (0.35 * size.y)));
    }
    scene.bodies.push_back({fmt::format("wall{}", wall), stroke});
  }
}

/// The pressure of a flow that has just started, from a first guess of zero.
Json time_pressure(Scene scene, const SharedDevice& device, bool walls, bool baseline,
                   double seconds) {
  if (walls) {
    paint_thin_walls(scene);
  }
  Simulation simulation(scene, device);
  Schedule(simulation).advance(8L * kWholePasses);
  const Grid& grid = simulation.geometry().grid();
  const std::unique_ptr<GridSolver> solver = make_grid_solver(*device, grid);
  simulation.device().finish();
  const Clock::time_point start = Clock::now();
  solver->set_operator(build_hierarchy(simulation.geometry(), EdgeMap(scene)));
  const double setup = seconds_since(start);

  const auto time = [&](Method method, std::optional<double> limit) {
    SolveReport report;
    const double rate = rate_of(
        [&] {
          solver->clear();
          solver->pose(Equation::pressure, simulation.levels()[0].block->fixed_view(),
                       scene.reference.speed / simulation.units().speed(), nullptr);
          report = solver->solve({method, 1e-6, kMostIterations, 1, {}, limit});
          simulation.device().finish();
        },
        seconds);
    return Json{{"iterations", report.iterations()},
                {"relative_residual", report.relative_residual()},
                {"converged", report.converged()},
                {"milliseconds", 1000 / rate}};
  };
  Json json{{"cells", {grid.nx, grid.ny}},
            {"thin_walls", walls},
            {"setup_milliseconds", 1000 * setup},
            {"multigrid", time(Method::multigrid, {})},
            {"bytes_per_cell", double(solver->bytes()) / double(grid.cells())}};
  if (baseline) {
    json["cg_jacobi"] = time(Method::cg_jacobi, 10 * seconds);
  }
  return json;
}

int usual_side(const Device& device) { return device.kind() == DeviceKind::cuda ? 4096 : 1024; }

} // namespace

void measure_poisson(const Options& options, const SharedDevice& device, Json& json) {
  ProgressBar bar("measuring the Poisson solve");
  Scene scene = tunnel(options, *device, usual_side(*device), usual_side(*device));
  const int widest = scene.domain.nx;
  for (int halvings = 4; halvings >= 0; --halvings) {
    if (widest >> halvings >= 256 || halvings == 0) {
      set_columns(scene, widest >> halvings);
      steady_relaxation(scene);
      for (const bool walls : {false, true}) {
        json["poisson"].push_back(
            time_pressure(scene, device, walls, halvings == 0 && !walls, options.seconds / 2));
      }
    }
    bar.show(1.0 / (1 + halvings));
  }
}

void print_poisson(const Json& json) {
  fmt::print("pressure from zero to a relative residual of 1e-6\n");
  fmt::print("{:<12}{:<12}{:<11}{:>11}{:>10}{:>10}{:>11}{:>12}\n", "grid", "bodies", "method",
             "iterations", "residual", "ms", "setup ms", "bytes/cell");
  for (const Json& row : json["poisson"]) {
    for (const std::string method : {"multigrid", "cg_jacobi"}) {
      if (row.contains(method)) {
        const Json& solve = row[method];
        fmt::print("{:<12}{:<12}{:<11}{:>11}{:>10.1e}{:>10.1f}{:>11.1f}{:>12.1f}{}\n",
                   fmt::format("{}x{}", row["cells"][0].get<int>(), row["cells"][1].get<int>()),
                   row["thin_walls"].get<bool>() ? "thin walls" : "cylinder", method,
                   solve["iterations"].get<int>(), solve["relative_residual"].get<double>(),
                   solve["milliseconds"].get<double>(), row["setup_milliseconds"].get<double>(),
                   row["bytes_per_cell"].get<double>(),
                   solve["converged"].get<bool>() ? "" : "  not converged in the time allowed");
      }
    }
  }
}

void measure_symgs(const Options& options, const SharedDevice& device, Json& json) {
  ProgressBar bar("measuring sweeps");
  const Scene scene = tunnel(options, *device, usual_side(*device), usual_side(*device));
  const int side = std::min({scene.domain.nx, scene.domain.ny, 8192});
  const CsrMatrix matrix = five_point_matrix(side);
  const double copy =
      copy_bandwidth(*device, matrix.values.size() * sizeof(double), options.seconds);
  Json& out = json["symgs"] = {{"side", side}, {"copy_gb_per_second", copy / 1e9}};
  for (const Order order : {Order::natural, Order::color}) {
    const auto solver = make_sparse_solver(*device, matrix, order, Precision::fp64);
    solver->set_source(std::vector<double>(matrix.rows(), 1));
    const double rate = rate_of([&] { solver->sweep(1); }, options.seconds);
    out[fmt::format("{}_milliseconds", name_of(order))] = 1000 / rate;
    if (order == Order::color) {
      out["color_share_of_copy"] = rate * solver->bytes_per_sweep() / copy;
    }
    bar.show(order == Order::natural ? 0.4 : 0.8);
  }
  const Workload vendor = on_gpu(*device, [&](auto& gpu) { return vendor_sweep_on(gpu, matrix); });
  out["cusparse_milliseconds"] = vendor ? Json(1000 / rate_of(vendor, options.seconds)) : Json();
}

void print_symgs(const Json& json) {
  const Json& sweep = json["symgs"];
  const double natural = sweep["natural_milliseconds"].get<double>();
  fmt::print("one symmetric sweep of a five-point CSR matrix, {0}x{0}, fp64\n",
             sweep["side"].get<int>());
  fmt::print("natural order {:>9.2f} ms\n", natural);
  if (const Json& vendor = sweep["cusparse_milliseconds"]; !vendor.is_null()) {
    fmt::print("cuSPARSE      {:>9.2f} ms for its two triangular solves, {:.2f} times as long\n",
               vendor.get<double>(), vendor.get<double>() / natural);
  }
  fmt::print("color order   {:>9.2f} ms, {:.0f} % of the copy's {:.1f} GB/s\n",
             sweep["color_milliseconds"].get<double>(),
             100 * sweep["color_share_of_copy"].get<double>(),
             sweep["copy_gb_per_second"].get<double>());
}

} // namespace eddyline::bench
