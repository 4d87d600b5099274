// The solver of a grid's Poisson equation, on sources of the tests' choosing.
#include "sim/bodies/components.hpp"
#include "sim/device/cpu/threads.hpp"
#include "tests/support/flows.hpp"

#include <map>
#include <numbers>

namespace eddyline::test {
namespace {

using std::numbers::pi;

/// A scene's pressure equation, for a source of the test's choosing.
struct Problem {
  Problem(const Scene& scene, const Device& device, std::int64_t least_open_cells = kLeastOpenCells)
      : geometry(grid_of(scene), scene.cell_size()),
        solver(make_grid_solver(device, grid_of(scene))), on(&device) {
    geometry.update(scene);
    const Hierarchy hierarchy = build_hierarchy(geometry, EdgeMap(scene), least_open_cells);
    solver->set_operator(hierarchy);
    for (const MultigridLevel& level : hierarchy) {
      levels_with_squares += level.squares.open.empty() ? 0 : 1;
    }
    for (int i = 0; i < geometry.grid().cells(); ++i) {
      cells.push_back({i % scene.domain.nx, i / scene.domain.nx});
    }
  }

  template <class Values> SolveReport solve(Values source, const SolveSettings& settings = {}) {
    std::vector<double> values;
    values.reserve(cells.size());
    for (const auto [x, y] : cells) {
      values.push_back(geometry.solid(x, y) ? 0 : source(x + 0.5, y + 0.5));
    }
    solver->pose([&](double* to) { on->copy(to, values.data(), values.size() * sizeof(double)); });
    solver->clear();
    return solver->solve(settings);
  }
  [[nodiscard]] std::vector<double> solution() const { return solver->values_at(cells); }

  Geometry geometry;
  std::unique_ptr<GridSolver> solver;
  const Device* on;
  std::vector<Cell> cells;
  int levels_with_squares = 0;
};

/// Both rough and smooth, with a mean.
double lumpy(double x, double y) { return 0.3 + std::sin(x * y) + std::cos((x + (2 * y)) / 40); }

SolveSettings by(Method method, double tolerance, int most = 200000) {
  return {method, tolerance, most, 1, {}, {}};
}

using PoissonGrid = OnEachDevice;
INSTANTIATE_TEST_SUITE_P(On, PoissonGrid, each_device(), device_name);

TEST_P(PoissonGrid, ManufacturedSolutionsConvergeAtSecondOrder) {
  for (const std::string kind : {"periodic", "walls", "outlet", "body"}) {
    std::vector<double> errors;
    for (const int n : {24, 48, 96}) {
      Scene scene = box(n, n);
      const double kx = (kind == "outlet" ? 2.5 : 4) * pi / n;
      const double ky = 4 * pi / n;
      const double phase = kind == "periodic" ? 0.7 : 0;
      if (kind == "periodic") {
        scene.edges.fill({EdgeType::periodic});
      } else if (kind == "outlet") {
        scene.edges[kRight] = {EdgeType::outlet};
      } else if (kind == "body") { // Its sides lie along crests.
        scene.bodies = {{"block", Rectangle{{n / 2.0, n / 2.0}, {n / 2.0, n / 2.0}}}};
      }
      const auto exact = [&](double x, double y) {
        return std::cos((kx * x) + phase) * std::cos((ky * y) - phase);
      };
      Problem problem(scene, *device());
      ASSERT_TRUE(problem
                      .solve([&](double x, double y) { return (kx * kx + ky * ky) * exact(x, y); },
                             by(Method::multigrid, 1e-10))
                      .converged());
      const std::vector<double> solution = problem.solution();
      double& worst = errors.emplace_back();
      for (const auto [x, y] : problem.cells) {
        const double expected = problem.geometry.solid(x, y) ? 0 : exact(x + 0.5, y + 0.5);
        keep_largest(worst, std::abs(solution[(y * n) + x] - expected));
      }
    }
    EXPECT_NEAR(std::log2(errors[0] / errors[1]), 2, 0.1) << kind;
    EXPECT_NEAR(std::log2(errors[1] / errors[2]), 2, 0.05) << kind;
  }
}

TEST_P(PoissonGrid, EveryMethodGivesTheSameAnswerAndTheBetterOnesSooner) {
  Scene scene = tunnel(23, 17);
  scene.edges[kBottom] = scene.edges[kTop] = {EdgeType::periodic};
  scene.bodies = {{"disc", Circle{{8, 8}, 3}}};
  Problem problem(scene, *device());
  int fewest = problem.solve(lumpy, by(Method::multigrid, 1e-9)).iterations();
  const std::vector<double> expected = problem.solution();
  for (const Method method :
       {Method::cg_symgs, Method::cg_jacobi, Method::sor, Method::symgs, Method::jacobi}) {
    const SolveReport report = problem.solve(lumpy, by(method, 1e-9));
    EXPECT_TRUE(report.converged()) << name_of(method);
    EXPECT_GT(report.iterations(), std::exchange(fewest, report.iterations())) << name_of(method);
    const std::vector<double> solution = problem.solution();
    for (std::size_t i = 0; i < solution.size(); ++i) {
      ASSERT_NEAR(solution[i], expected[i], 1e-5) << name_of(method);
    }
  }
}

TEST_P(PoissonGrid, SealedPocketsConvergeEachWithZeroMean) {
  Scene scene = tunnel(61, 37);
  scene.bodies = {{"block", Rectangle{{25, 18}, {40, 24}}},
                  {"pocket", Stroke{{{14, 18}}, 6, true}},
                  {"another", Stroke{{{30, 12}, {38, 22}}, 3, true}},
                  {"lone cell", Stroke{{{24.5, 26.5}}, 0.6, true}}};
  Problem problem(scene, *device());
  Components components(problem.geometry);
  for (const Method method : {Method::multigrid, Method::cg_jacobi, Method::sor}) {
    EXPECT_TRUE(problem.solve(lumpy, by(method, 1e-8)).converged()) << name_of(method);
    const std::vector<double> solution = problem.solution();
    std::map<int, double> sums;
    for (const auto [x, y] : problem.cells) {
      sums[problem.geometry.solid(x, y) ? -1 : components.of(x, y)] += solution[(y * 61) + x];
    }
    ASSERT_EQ(sums.size(), 5U); // Four components, and the solid.
    for (const auto& [region, sum] : sums) {
      EXPECT_EQ(std::abs(sum) < 1e-9, region != components.of(0, 0))
          << name_of(method) << ": " << sum;
    }
  }
}

TEST_P(PoissonGrid, TheResidualIsRelativeAndTheCapIsReported) {
  Problem problem(tunnel(50, 30), *device());
  const SolveReport plain = problem.solve(lumpy);
  for (const double scale : {1e-6, 1e-60, 1e40}) {
    const SolveReport scaled =
        problem.solve([&](double x, double y) { return scale * lumpy(x, y); });
    EXPECT_EQ(scaled.iterations(), plain.iterations());
    EXPECT_NEAR(scaled.relative_residual() / plain.relative_residual(), 1, 0.01);
  }
  const SolveReport capped = problem.solve(lumpy, by(Method::jacobi, 1e-6, 10));
  EXPECT_EQ(capped.outcome, SolveOutcome::capped);
  EXPECT_EQ(capped.iterations(), 10);
  EXPECT_EQ(problem.solve(lumpy, by(Method::multigrid, 1e-25)).outcome, SolveOutcome::stalled);
}

TEST_P(PoissonGrid, OddSizesAndAnyDrawingTakeFewIterations) {
  unsigned seed = 0;
  for (const auto& [nx, ny] : {std::pair{1, 1},
                               {2, 1},
                               {1, 9},
                               {3, 3},
                               {31, 33},
                               {257, 129},
                               {1001, 7},
                               {8, 70001},
                               {150, 150}}) {
    for (int round = 0; round < (ny > 1000 ? 1 : 8); ++round) {
      Dice dice(++seed);
      Scene scene = box(nx, ny);
      dice.edges(scene);
      for (int i = 0; i < 8 * round; ++i) {
        scene.bodies.push_back(dice.body(scene, std::to_string(i)));
      }
      const SolveReport report = Problem(scene, *device()).solve(lumpy);
      EXPECT_TRUE(report.converged()) << "seed " << seed;
      EXPECT_LE(report.iterations(), 30) << "seed " << seed;
    }
  }
}

TEST_P(PoissonGrid, AMazeOfThinWallsTakesFewIterations) {
  for (const double gap : {1.0, 12.0}) {
    Scene scene = tunnel(400, 301);
    for (int i = 0; i < 40; ++i) {
      const double x = 5.2 + (9.7 * i);
      const double shift = i % 2 == 0 ? gap : -gap;
      scene.bodies.push_back({std::to_string(i), Stroke{{{x, shift}, {x + 6, 301 + shift}}, 0.05}});
    }
    const SolveReport report = Problem(scene, *device()).solve(lumpy);
    EXPECT_TRUE(report.converged());
    EXPECT_LE(report.iterations(), 40);
  }
}

TEST_P(PoissonGrid, WallsEverywhereStayUnderEightyBytesACellAndConverge) {
  constexpr int kSide = 384;
  const auto lattice_of = [](double spacing, const auto& shape) {
    std::vector<Body> bodies;
    const int count = int(kSide / spacing);
    for (int i = 0; i < count * count; ++i) {
      const int row = i / count;
      const Vec2 place{(i % count) + 0.3 + (0.4 * (row % 2)), row + 0.5};
      bodies.push_back({std::to_string(i), shape(place * spacing)});
    }
    return bodies;
  };
  const auto comb = [](double spacing, double slant) {
    std::vector<Body> bodies;
    for (int i = -kSide; i * spacing < kSide; ++i) {
      const double y = i * spacing;
      bodies.push_back({std::to_string(i), Stroke{{{3, y}, {kSide - 3, y + slant}}, 0.05}});
    }
    return bodies;
  };
  Dice dice(3);
  const auto scratch = [&](Vec2 at) {
    return Stroke{{at, at + Vec2{dice.between(-6, 6), dice.between(-6, 6)}}, 0.1};
  };
  for (const auto& [name, bodies] :
       {std::pair{"discs", lattice_of(16, [](Vec2 at) { return Circle{at, 6}; })},
        {"grains", lattice_of(5.3, [](Vec2 at) { return Circle{at, 1.7}; })},
        {"scratches", lattice_of(4.5, scratch)},
        {"channels", comb(1, 0)},
        {"slanted channels", comb(2.3, 200)}}) {
    Scene scene = tunnel(kSide, kSide);
    scene.bodies = bodies;
    Problem problem(scene, *device());
    const SolveReport report = problem.solve(lumpy);
    const std::unique_ptr<GridSolver> stream = problem.solver->sibling();
    stream->set_operator(build_hierarchy(Geometry({kSide, kSide}, 1), {}));
    const double bytes = double(problem.solver->bytes() + stream->bytes()) / (kSide * kSide);
    EXPECT_LT(bytes, 80) << name;
    EXPECT_TRUE(report.converged()) << name;
    EXPECT_LE(report.iterations(), 40) << name;
  }
}

TEST_P(PoissonGrid, OpenSquaresGiveTheBitsOfSeparateSweeps) {
  int levels = 0;
  for (unsigned seed = 0; seed < 12; ++seed) {
    Dice dice(seed);
    Scene scene = box(150 + dice.below(150), 100 + dice.below(100));
    dice.edges(scene);
    for (unsigned i = 0; i < seed / 2; ++i) {
      scene.bodies.push_back(dice.body(scene, std::to_string(i)));
    }
    Problem separate(scene, *device());
    Problem fused(scene, *device(), 1);
    ASSERT_EQ(separate.levels_with_squares, 0);
    levels += fused.levels_with_squares;
    EXPECT_EQ(fused.solve(lumpy).residuals, separate.solve(lumpy).residuals) << "seed " << seed;
    EXPECT_TRUE(fused.solution() == separate.solution()) << "seed " << seed;
  }
  EXPECT_GT(levels, 24);
}

TEST_P(PoissonGrid, TheAnswerDoesNotDependOnTheThreadsThatSetItUp) {
  Scene scene = tunnel(640, 450);
  Dice dice(7);
  for (int i = 0; i < 60; ++i) {
    const auto point = [&] { return Vec2{dice.between(0, 640), dice.between(0, 450)}; };
    scene.bodies.push_back({std::to_string(i), Stroke{{point(), point()}, 0.2}});
  }
  const int usual = cpu::thread_count();
  const auto solution_with = [&](int threads) {
    cpu::set_thread_count(threads);
    Problem problem(scene, *device());
    cpu::set_thread_count(usual);
    EXPECT_TRUE(problem.solve(lumpy, by(Method::multigrid, 1e-2)).converged());
    return problem.solution();
  };
  EXPECT_TRUE(solution_with(1) == solution_with(3));
}

} // namespace
} // namespace eddyline::test
