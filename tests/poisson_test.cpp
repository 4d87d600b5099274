#include "sim/bodies/components.hpp"
#include "sim/run/profiles.hpp"
#include "tests/support/flows.hpp"

#include <map>
#include <numbers>

namespace eddyline::test {
namespace {

using std::numbers::pi;

/// A scene's pressure equation, for a source of the test's choosing.
struct Problem {
  Problem(const Scene& scene, const Device& device)
      : geometry(grid_of(scene), scene.cell_size()),
        solver(make_grid_solver(device, grid_of(scene))), on(&device) {
    geometry.update(scene);
    solver->set_operator(build_hierarchy(geometry, open_sides(scene)));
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
};

/// Both rough and smooth, with a mean.
double lumpy(double x, double y) { return 0.3 + std::sin(x * y) + std::cos((x + (2 * y)) / 40); }

SolveSettings by(Method method, double tolerance, int most = 200000) {
  return {method, tolerance, most, 1, {}, {}};
}

std::vector<ViewSample> view_of(const Simulation& simulation, Field shown) {
  const Grid& grid = simulation.geometry().grid();
  std::vector<ViewSample> cells(grid.cells());
  simulation.fields().update_poisson();
  simulation.fields().sample(entry_of(shown).formula, {0, 0, 1, grid.nx, grid.ny}, cells.data(),
                             Memory::host);
  for (ViewSample& cell : cells) {
    cell.value *= static_cast<float>(simulation.units().of(entry_of(shown).dimension));
  }
  return cells;
}

using Poisson = OnEachDevice;
INSTANTIATE_TEST_SUITE_P(On, Poisson, each_device(), device_name);

TEST_P(Poisson, ManufacturedSolutionsConvergeAtSecondOrder) {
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

TEST_P(Poisson, EveryMethodGivesTheSameAnswerAndTheBetterOnesSooner) {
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

TEST_P(Poisson, SealedPocketsConvergeEachWithZeroMean) {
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

TEST_P(Poisson, AnAllSolidGridHasNothingToSolve) {
  Scene scene = tunnel(20, 9);
  scene.bodies = {{"all", Circle{{10, 5}, 50}}};
  scene.poisson.pressure = scene.poisson.stream_function = true;
  const Simulation simulation = start(scene);
  simulation.fields().update_poisson();
  EXPECT_FALSE(simulation.fields().poisson().shortfall());
  EXPECT_EQ(simulation.fields().poisson().report()->relative_residual(), 0);
}

TEST_P(Poisson, TheResidualIsRelativeAndTheCapIsReported) {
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

TEST_P(Poisson, OddSizesAndAnyDrawingTakeFewIterations) {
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

TEST_P(Poisson, AMazeOfThinWallsTakesFewIterations) {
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

TEST_P(Poisson, TaylorGreenPressureIsOfSecondOrder) {
  std::vector<double> errors;
  for (const int n : {32, 64}) {
    Scene scene = built_in("taylor-green", {"poisson.pressure=true", "fluid.density=3"});
    scene.domain.nx = scene.domain.ny = n;
    scene.lattice.speed = 1.6 / n;
    Simulation simulation = start(scene);
    Schedule(simulation).advance(simulation.progress().steps_until(0.3));
    const double peak = 0.75 * std::exp(-16 * pi * pi * scene.viscosity() * simulation.time());
    const std::vector<ViewSample> pressure = view_of(simulation, field_named("poisson-pressure"));
    double& worst = errors.emplace_back();
    for (int y = 0; y < n; ++y) {
      for (int x = 0; x < n; ++x) {
        const double exact = -(std::cos(4 * pi * (x + 0.5) / n) + std::cos(4 * pi * (y + 0.5) / n));
        keep_largest(worst, std::abs((pressure[(y * n) + x].value / peak) - exact) / 2);
      }
    }
  }
  EXPECT_LT(errors[1], 0.01);
  EXPECT_NEAR(std::log2(errors[0] / errors[1]), 2, 0.2);
}

TEST_P(Poisson, PressureFollowsEveryKindOfDrive) {
  // Probes along a channel, whose pressure the lattice gets exactly.
  for (const std::string drive : {"inlet", "pressure", "gravity", "ramp"}) {
    Scene scene = box(40, 16, 5);
    scene.lattice = {0.01, Collision::trt, 0.0, {}};
    scene.poisson.pressure = true;
    scene.probes = {{"a", {8, 4}}, {"b", {25, 9}}, {"c", {40, 8}}};
    double time = 300;
    if (drive == "inlet") {
      scene.edges[kLeft] = {EdgeType::inlet, 1, Profile::parabolic};
      scene.edges[kRight] = {EdgeType::outlet};
    } else if (drive == "pressure") {
      scene.edges[kLeft] = {.type = EdgeType::pressure, .pressure = 4};
      scene.edges[kRight] = {.type = EdgeType::pressure, .pressure = 1};
    } else if (drive == "gravity") {
      scene.fluid.acceleration = {0.1, -0.3};
    } else { // Halfway through its ramp, a plug of fluid gains 1.5 / 25 m/s each second.
      scene.edges = tunnel(1, 1).edges;
      scene.run.start = Start::rest;
      time = 12.5;
    }
    Simulation simulation = start(scene);
    Monitor monitor(simulation);
    Schedule(monitor).advance(simulation.progress().steps_until(time));
    monitor.sample_now();
    for (std::size_t i = 0; i < scene.probes.size(); ++i) {
      const ProbeHistory& probe = monitor.probes()[i];
      const double expected =
          drive == "ramp" ? 0.06 * (40 - scene.probes[i].at.x) : probe["p"].last();
      EXPECT_NEAR(probe["p_poisson"].last(), expected, 0.03) << drive << " " << probe.name;
    }
  }
}

TEST_P(Poisson, SchaeferTurekPressureDropIsWithinFivePerCent) {
  Simulation simulation = start(built_in("schaefer-turek-1", {"poisson.pressure=true"}));
  Monitor monitor(simulation);
  Schedule(monitor).advance(simulation.progress().steps_until(8));
  monitor.sample_now();
  const double drop =
      monitor.probes()[0]["p_poisson"].last() - monitor.probes()[1]["p_poisson"].last();
  EXPECT_NEAR(drop / 0.11752, 1, 0.05);
}

TEST_P(Poisson, PressureIsFreeOfSound) {
  Scene scene = box(64, 8, 1000);
  scene.poisson.pressure = true;
  Simulation simulation = start(scene);
  for (int y = 0; y < 8; ++y) {
    for (int x = 0; x < 64; ++x) {
      set_cell(simulation, x, y, equilibrium<float>({float(1e-3 * std::cos(pi * x / 64)), 0, 0}));
    }
  }
  Schedule(simulation).advance(30);
  const double sound = view_of(simulation, field_named("pressure"))[0].value;
  EXPECT_LT(std::abs(view_of(simulation, field_named("poisson-pressure"))[0].value), 0.01 * sound);
  EXPECT_NEAR(view_of(simulation, field_named("pressure-difference"))[0].value, sound,
              0.01 * sound);
}

TEST_P(Poisson, StreamFunctionIsLevelOnEachBodyAndStepsByTheFlowBetween) {
  Scene scene = tunnel(160, 80);
  scene.poisson.stream_function = true;
  scene.bodies = {{"low", Circle{{50, 20}, 8}}, {"high", Rectangle{{50, 55}, {20, 14}, 20}}};
  Simulation simulation = start(scene);
  Schedule(simulation).advance(3000);
  const std::vector<ViewSample> stream = view_of(simulation, field_named("stream-function"));
  const auto at = [&](int x, int y) { return stream[(y * 160) + x].value; };
  const std::vector<Moments<double>> flow = all_cells(simulation);
  double between = 0;
  for (int y = 20; y < 55; ++y) {
    between += flow[(y * 160) + 50].ux * simulation.units().speed();
  }
  EXPECT_NEAR(at(50, 55) - at(50, 20), between, 0.005 * between);
  EXPECT_NEAR(at(44, 20), at(55, 23), 0.1);
  EXPECT_NEAR(at(43, 53), at(56, 59), 0.1);
  EXPECT_NEAR(at(2, 79) - at(2, 0), 79, 0.3);
}

TEST_P(Poisson, APotentialStartIsTheFlowRoundACylinder) {
  Scene scene = tunnel(400, 400, 1e4);
  scene.bodies = {{"disc", Circle{{200, 200}, 16}}};
  const Simulation simulation = start(scene);
  const double far = flow_at(simulation, {2, 200}).pressure;
  for (const Vec2 offset : {Vec2{0, 20}, {-20, 0}, {17, 17}, {30, -10}}) {
    const double ratio = 16 * 16 / dot(offset, offset);
    const double angle = 2 * std::atan2(offset.y, offset.x);
    const Vec2 exact{1 - (ratio * std::cos(angle)), -ratio * std::sin(angle)};
    const PointFlow flow = flow_at(simulation, Vec2{200, 200} + offset);
    EXPECT_NEAR(flow.ux, exact.x, 0.04);
    EXPECT_NEAR(flow.uy, exact.y, 0.04);
    EXPECT_NEAR(flow.pressure - far, (1 - dot(exact, exact)) / 2, 0.07);
  }
}

TEST_P(Poisson, ProjectionQuietensTheStartAndANewObstacle) {
  const Body disc{"disc", Circle{{80, 52}, 10}};
  for (const bool painted : {false, true}) {
    const auto sound = [&](bool projected) {
      Scene scene = tunnel(240, 100, 50);
      scene.probes = {{"ahead", {20, 80}}};
      scene.poisson.projection = projected;
      scene.run.start = projected ? Start::potential : Start::uniform;
      scene.bodies.assign(painted ? 0 : 1, disc);
      Simulation simulation = start(scene);
      scene.bodies = {disc};
      simulation.apply(scene);
      Monitor monitor(simulation);
      Schedule(monitor).advance(1500);
      const Statistics pressure = monitor.probes()[0]["p"].all().statistics();
      return pressure.max - pressure.min;
    };
    EXPECT_LT(sound(true), sound(false) / 4) << painted;
  }
}

TEST_P(Poisson, SolvesLeaveTheFlowAloneAndHoldMemoryOnlyWhileOn) {
  Scene scene = tunnel(300, 200);
  scene.bodies = {{"disc", Circle{{80, 90}, 20}}};
  Simulation plain = start(scene);
  Simulation watched = start(scene);
  EXPECT_EQ(watched.fields().poisson().bytes(), 0);
  for (int round = 0; round < 2; ++round) {
    scene.bodies.push_back({std::to_string(round), Stroke{{{150, 20}, {160.0 + round, 99}}, 1}});
    plain.apply(scene);
    Scene solving = scene;
    solving.poisson.pressure = solving.poisson.stream_function = true;
    watched.apply(solving);
    watched.fields().update_poisson();
    Schedule(plain).advance(50);
    Schedule(watched).advance(49);
    watched.fields().update_poisson();
    Schedule(watched).advance(1);
    watched.fields().update_poisson();
    EXPECT_LT(watched.fields().poisson().report()->residuals.front(),
              0.05); // From the last answer.
  }
  EXPECT_EQ(watched.fields().state_hash(), plain.fields().state_hash());
  EXPECT_LT(watched.fields().poisson().bytes(), 80 * 300 * 200);
  watched.apply(scene);
  EXPECT_EQ(watched.fields().poisson().bytes() + plain.fields().poisson().bytes(), 0);
}

TEST_P(Poisson, WallsEverywhereStayUnderEightyBytesACellAndConverge) {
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

TEST_P(Poisson, ASolveOutOfTimeGoesOnAtTheNextUpdate) {
  Scene scene = tunnel(60, 40);
  scene.bodies = {{"disc", Circle{{20, 20}, 6}}};
  scene.poisson.pressure = true;
  Simulation simulation = start(scene);
  Schedule(simulation).advance(100);
  simulation.fields().poisson().set_time_limit(0);
  simulation.fields().update_poisson();
  EXPECT_EQ(simulation.fields().poisson().report()->outcome, SolveOutcome::out_of_time);
  EXPECT_EQ(simulation.fields().poisson().report()->iterations(), 1);
  for (int frame = 0; frame < 60; ++frame) {
    simulation.fields().update_poisson();
  }
  EXPECT_TRUE(simulation.fields().poisson().report()->converged());
}

TEST_P(Poisson, SweepsSmoothTheResidual) {
  Scene scene = tunnel(64, 64);
  scene.bodies = {{"disc", Circle{{20, 20}, 6}}};
  scene.poisson.smoothing = 1;
  Simulation simulation = start(scene);
  simulation.fields().poisson().add_noise();
  const auto roughness = [&] {
    const std::vector<ViewSample> residual = view_of(simulation, field_named("residual"));
    double steps = 0;
    double sizes = 0;
    for (std::size_t i = 64L * 40; i + 64 < residual.size(); ++i) {
      steps += std::abs(residual[i + 64].value - residual[i].value);
      sizes += std::abs(residual[i].value);
    }
    return steps / sizes;
  };
  const double first = roughness();
  for (int round = 0; round < 30; ++round) {
    simulation.fields().update_poisson();
  }
  EXPECT_LT(roughness(), first / 2);
  EXPECT_EQ(simulation.fields().poisson().report()->iterations(), 32);
}

} // namespace
} // namespace eddyline::test
