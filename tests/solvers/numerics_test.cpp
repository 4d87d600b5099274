// The curves that the numerics panels show, against theory.
#include "app/panels/state/lattice_patch.hpp"
#include "app/panels/state/study.hpp"
#include "sim/solvers/sparse/sparse_solver.hpp"
#include "tests/support/program.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <numeric>

namespace eddyline::test {
namespace {

using std::numbers::pi;

class Numerics : public OnEachDevice {
protected:
  /// A cylinder in a stream, a little after the start.
  [[nodiscard]] Simulation street(Words keys, int nx = 96) const {
    keys.push_back(fmt::format("domain.cells=[{},{}]", nx, nx / 2));
    Simulation simulation = start(built_in("cylinder", keys));
    Schedule(simulation).advance(64);
    return simulation;
  }
  static std::vector<float> shown(const Simulation& simulation) {
    const Grid& grid = simulation.geometry().grid();
    std::vector<ViewSample> cells(grid.cells());
    simulation.fields().update_poisson();
    simulation.fields().sample(entry_of(simulation.scene().view.field).formula,
                               {0, 0, 1, grid.nx, grid.ny}, cells.data(), Memory::host);
    std::vector<float> values(cells.size());
    std::ranges::transform(cells, values.begin(), &ViewSample::value);
    return values;
  }
  static double norm(const std::vector<float>& values) {
    return std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0));
  }
  template <class Change> static void edit(Simulation& simulation, const Change& change) {
    Scene scene = simulation.scene();
    change(scene);
    simulation.apply(scene);
  }
};

INSTANTIATE_TEST_SUITE_P(On, Numerics, each_device(), device_name);

TEST_P(Numerics, JacobiAndGaussSeidelHaveTheFactorsOfTheory) {
  const CsrMatrix matrix = five_point_matrix(23);
  const double jacobi = std::cos(pi / 24);
  for (const Order order : {Order::natural, Order::color}) {
    for (const auto& [method, factor] :
         {std::pair{Method::jacobi, jacobi}, {Method::gauss_seidel, jacobi * jacobi}}) {
      const auto solver = make_sparse_solver(*device(), matrix, order, Precision::fp64);
      solver->set_source(std::vector<double>(matrix.rows(), 1));
      const SolveReport report = solver->solve({method, 1e-6, 20000, 1, {}, {}});
      EXPECT_NEAR(report.convergence_factor().value_or(0), factor, 0.01 * (1 - factor));
    }
  }
}

TEST_P(Numerics, TheVCyclesFactorDoesNotGrowWithTheGrid) {
  const auto factor_of = [&](const char* name, int nx, int ny) {
    Simulation simulation =
        start(built_in(name, {"poisson={pressure=true,method='v-cycle',tolerance=1e-10}",
                              fmt::format("domain.cells=[{},{}]", nx, ny)}));
    Schedule(simulation).advance(64);
    simulation.fields().update_poisson();
    EXPECT_TRUE(simulation.fields().poisson().report()->converged());
    return simulation.fields().poisson().report()->convergence_factor().value_or(1);
  };
  EXPECT_NEAR(factor_of("cavity", 1024, 1024), factor_of("cavity", 256, 256), 0.005);
  // Round a body it depends a little on how the coarse cells meet the wall.
  for (const int nx : {64, 256, 1024}) {
    EXPECT_LT(factor_of("cylinder", nx, nx / 2), 0.25) << nx;
  }
}

TEST_P(Numerics, ASolveInSlicesHasTheWholeCurveOfItsFirstSourceAndANewMethodStartsAfresh) {
  for (const char* method : {"jacobi", "sor", "cg", "multigrid"}) {
    SCOPED_TRACE(method);
    const Words keys{"poisson.pressure=true", "poisson.stream_function=true",
                     "poisson.max_iterations=60"};
    Simulation sliced = street(keys);
    sliced.fields().update_poisson();
    Words others = keys;
    others.insert(others.end(), {fmt::format("poisson.method={}", method), "poisson.sweeps=2"});
    Simulation whole = street(others);
    whole.fields().poisson().start_afresh();
    whole.fields().update_poisson();
    sliced.apply(whole.scene());
    PoissonSolves& poisson = sliced.fields().poisson();
    poisson.set_time_limit(0, true);
    for (poisson.update(); poisson.report()->outcome == SolveOutcome::out_of_time;
         poisson.update()) {
      Schedule(sliced).advance(1);
    }
    const std::vector<double>& expected = whole.fields().poisson().report()->residuals;
    ASSERT_EQ(poisson.report()->residuals.size(), expected.size());
    EXPECT_EQ(poisson.report()->residuals.front(), 1);
    for (std::size_t i = 0; i < expected.size(); ++i) {
      EXPECT_NEAR(poisson.report()->residuals[i] / expected[i], 1, 0.01) << i;
    }
  }
}

TEST_P(Numerics, ASweepDampsEachWavelengthAsTheorySaysAndSmoothingKeepsThePressure) {
  for (const double wavelength : {6.0, 24.0}) {
    Simulation simulation = street({"view.field=poisson-pressure"}, 192);
    const std::vector<float> solved = shown(simulation);
    PoissonSolves& poisson = simulation.fields().poisson();
    poisson.grant_sweeps(0);
    edit(simulation, [](Scene& scene) {
      scene.poisson = {.omega = 1, .smoothing = 1, .smoother = Smoother::jacobi, .interval = {}};
    });
    EXPECT_NEAR(norm(shown(simulation)) / norm(solved), 1, 1e-6);
    edit(simulation, [](Scene& scene) { scene.view.field = field_named("error"); });
    EXPECT_LT(norm(shown(simulation)), 1e-4 * norm(solved));
    poisson.add_noise(wavelength);
    const auto far_from_borders = [&] {
      const std::vector<float> all = shown(simulation);
      std::vector<float> part;
      for (std::ptrdiff_t y = 4; y < 92; ++y) {
        std::copy_n(all.begin() + (192 * y) + 80, 108, std::back_inserter(part));
      }
      return norm(part);
    };
    const double before = far_from_borders();
    EXPECT_EQ(far_from_borders(), before);
    poisson.grant_sweeps(1);
    // The mean of the four neighbours of a wave is nearly J0(k) of it, whichever way it runs.
    EXPECT_NEAR(far_from_borders() / before, std::cyl_bessel_j(0, 2 * pi / wavelength), 0.005);
    EXPECT_EQ(poisson.report()->iterations(), 1);
  }
}

TEST_P(Numerics, ACoarseLevelHoldsTheLongWavesOfTheErrorInBlocks) {
  Simulation simulation = street({"view.field=error", "poisson.smoothing=1"}, 256);
  const std::string hash = simulation.fields().state_hash();
  PoissonSolves& poisson = simulation.fields().poisson();
  poisson.grant_sweeps(0);
  poisson.take_answer();
  poisson.add_noise(64);
  const std::vector<float> fine = shown(simulation);
  ASSERT_GT(poisson.level_sizes().size(), 2U);
  edit(simulation, [](Scene& scene) { scene.view.cycle_level = 2; });
  const std::vector<float> coarse = shown(simulation);
  EXPECT_EQ(coarse[(8 * 256) + 8], coarse[(11 * 256) + 11]);
  EXPECT_NE(coarse[(8 * 256) + 8], coarse[(8 * 256) + 12]);
  EXPECT_GT(std::inner_product(fine.begin(), fine.end(), coarse.begin(), 0.0),
            0.9 * norm(fine) * norm(coarse));
  EXPECT_NEAR(norm(coarse) / norm(fine), 1, 0.3);
  edit(simulation, [](Scene& scene) { scene.view.cycle_level = 0; });
  EXPECT_EQ(shown(simulation), fine);
  EXPECT_EQ(simulation.fields().state_hash(), hash);
}

TEST_P(Numerics, TheRaceAndTheTimingLeaveTheFlowAlone) {
  const Simulation simulation = street({"poisson.tolerance=1e-3"}, 48);
  const std::string hash = simulation.fields().state_hash();
  Study study(device());
  study.start_race(simulation, 100);
  ASSERT_TRUE(eventually([&] { return !study.state().running; }));
  const std::vector<MethodRun> race = study.state().race;
  ASSERT_EQ(race.size(), kNames<Method>.size());
  for (const auto& [method, report] : race) {
    EXPECT_TRUE(report.converged() && report.residuals.front() == 1) << name_of(method);
    EXPECT_LE(race.back().report.iterations(), report.iterations());
    EXPECT_GE(race.front().report.iterations(), report.iterations());
  }
  study.start_timing(simulation);
  ASSERT_TRUE(eventually([&] { return !study.state().running; }));
  ASSERT_EQ(study.state().timings.rows.size(), 3U) << study.news().value_or("");
  EXPECT_TRUE(study.state().timings.agree());
  EXPECT_NE(study.state().timings.rows[0].hash, hash);
  EXPECT_EQ(simulation.fields().state_hash(), hash);
  EXPECT_EQ(simulation.fields().poisson().bytes(), 0U);
}

TEST_P(Numerics, OnlyThePlainSumsErrorGrows) {
  const Plot plot = sums_plot(*device(), std::vector<float>(1 << 20, 0.1F));
  EXPECT_EQ(plot.traces[0].x.back(), 1 << 20);
  EXPECT_NEAR(plot.traces[0].y.back(), 0.0099, 0.0005);
  EXPECT_LT(std::ranges::max(plot.traces[1].y), 0x1p-23);
  EXPECT_LT(std::ranges::max(plot.traces[2].y), 0x1p-23);
  EXPECT_LT(std::ranges::max(plot.traces[3].y), 1e-14);
}

TEST_P(Numerics, APatchShowsWhatTheNextStepDoes) {
  Simulation simulation = street({});
  const Canvas canvas{{}, {600, 600}, {{0.3, 0.45}, {0.5, 0.65}, {600, 600}}};
  EXPECT_TRUE(read_patch(simulation, canvas, 100, Stage::collided).sites.empty());
  const LatticePatch before = read_patch(simulation, canvas, 40, Stage::collided);
  const LatticePatch streamed = read_patch(simulation, canvas, 40, Stage::streamed);
  Schedule(simulation).advance(1);
  const LatticePatch after = read_patch(simulation, canvas, 40, Stage::collided);
  ASSERT_GT(before.sites.size(), 80U);
  EXPECT_EQ(streamed.sites[1].populations[kE], before.sites[0].populations[kE]);
  int cut = 0;
  for (std::size_t i = 0; i < after.sites.size(); ++i) {
    const LatticePatch::Site& site = after.sites[i];
    EXPECT_NEAR(moments(site.populations).ux, moments(streamed.sites[i].populations).ux, 1e-7);
    EXPECT_EQ(site.solid, length(site.center - Vec2{0.4, 0.55}) < 0.05);
    if (site.wall.cut(kE)) {
      const Vec2 wall = site.center + Vec2{site.wall.fraction<double>(kE) * after.cell_size, 0};
      EXPECT_NEAR(length(wall - Vec2{0.4, 0.55}), 0.05, 1e-5);
      ++cut;
    }
  }
  EXPECT_GE(cut, 4);
}

TEST(Residuals, AreInTheJsonOfSolveAndRun) {
  const Folder folder;
  folder.write("a.mtx", "3 3 7\n1 1 2\n2 2 2\n3 3 2\n1 2 -1\n2 1 -1\n2 3 -1\n3 2 -1\n");
  const auto check = [](const nlohmann::json& solve) {
    ASSERT_EQ(solve["residuals"].size(), solve["iterations"]);
    EXPECT_EQ(solve["residuals"].back(), solve["relative_residual"]);
  };
  const nlohmann::json cg =
      eddyline({"solve", "a.mtx", "--method", "cg", "--json"}, folder.path()).json();
  check(cg);
  EXPECT_EQ(cg["iterations"], 2); // The source lies in two of the eigenvectors.
  EXPECT_EQ(eddyline({"solve", "a.mtx", "--method", "v-cycle"}, folder.path()).status, 2);
  const auto by_sor = [](const std::string& omega) {
    return eddyline({"run", "cylinder", "--steps", "8", "--json", "--set", "domain.cells=[48,24]",
                     "--set", "poisson={pressure=true,method='sor',omega=" + omega + "}"})
        .json()["poisson"];
  };
  check(by_sor("1.8"));
  EXPECT_GT(by_sor("1")["iterations"], 3 * by_sor("1.8")["iterations"].get<int>());
}

} // namespace
} // namespace eddyline::test
