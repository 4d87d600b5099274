// The pressure and the stream function of a running flow.
#include "sim/run/profiles.hpp"
#include "tests/support/flows.hpp"

#include <numbers>

namespace eddyline::test {
namespace {

using std::numbers::pi;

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

TEST_P(Poisson, AnAllSolidGridHasNothingToSolve) {
  Scene scene = tunnel(20, 9);
  scene.bodies = {{"all", Circle{{10, 5}, 50}}};
  scene.poisson.pressure = scene.poisson.stream_function = true;
  const Simulation simulation = start(scene);
  simulation.fields().update_poisson();
  EXPECT_FALSE(simulation.fields().poisson().shortfall());
  EXPECT_EQ(simulation.fields().poisson().report()->relative_residual(), 0);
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
  simulation.fields().poisson().add_noise(0);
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
