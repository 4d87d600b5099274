// The shared physics, which agreement between schemes cannot check: against textbook formulas
// written out afresh, and against exact flows.
#include "sim/model/cell_model.hpp"
#include "sim/run/profiles.hpp"
#include "tests/support/flows.hpp"

#include <numbers>

namespace eddyline::test {
namespace {

using Physics = OnEachDevice;
INSTANTIATE_TEST_SUITE_P(On, Physics, each_device(), device_name);

/// Each collision as a sum over directions, with no algebra done on it.
Populations<double> textbook(const Populations<double>& f, Collision kind, double tau,
                             double smagorinsky, Vec2 force) {
  double density = 0;
  Vec2 u = force / 2;
  const auto c = [](int q) { return Vec2{double(cx(q)), double(cy(q))}; };
  for (int q = 0; q < 9; ++q) {
    density += f[q];
    u = u + (c(q) * f[q]);
  }
  Populations<double> balanced{};
  double xx = 0;
  double xy = 0;
  for (int q = 0; q < 9; ++q) {
    balanced[q] = weight<double>(q) * (density + (3 * dot(c(q), u)) +
                                       (4.5 * std::pow(dot(c(q), u), 2)) - (1.5 * dot(u, u)));
    xx += ((cx(q) * cx(q)) - (cy(q) * cy(q))) * (f[q] - balanced[q]) / 2;
    xy += cx(q) * cy(q) * (f[q] - balanced[q]);
  }
  const double stress = std::sqrt((2 * xx * xx) + (2 * xy * xy));
  tau = (tau +
         std::sqrt((tau * tau) + (18 * std::numbers::sqrt2 * smagorinsky * smagorinsky * stress))) /
        2;
  const double odd_tau = kind == Collision::trt ? 0.5 + (3.0 / 16 / (tau - 0.5)) : tau;

  Populations<double> after{};
  for (int q = 0; q < 9; ++q) {
    const double push = 3 * weight<double>(q) * dot(c(q), force);
    if (kind != Collision::regularized) {
      const double forth = f[q] - balanced[q];
      const double back = f[opposite(q)] - balanced[opposite(q)];
      after[q] = f[q] - ((forth + back) / 2 / tau) - ((forth - back) / 2 / odd_tau) +
                 ((1 - (0.5 / odd_tau)) * push);
      continue;
    }
    const double n_xx = (1 - (1 / tau)) * xx;
    const double n_xy = (1 - (1 / tau)) * xy;
    const double h_xx = (cx(q) * cx(q)) - (1.0 / 3);
    const double h_yy = (cy(q) * cy(q)) - (1.0 / 3);
    const double a_xxy = (u.x * u.x * u.y) + (u.y * n_xx) + (2 * u.x * n_xy);
    const double a_xyy = (u.x * u.y * u.y) - (u.x * n_xx) + (2 * u.y * n_xy);
    const double a_xxyy =
        std::pow(u.x * u.y, 2) + (((u.y * u.y) - (u.x * u.x)) * n_xx) + (4 * u.x * u.y * n_xy);
    after[q] = balanced[q] + (push / 2) +
               (weight<double>(q) * ((4.5 * (h_xx - h_yy) * n_xx) + (9 * cx(q) * cy(q) * n_xy) +
                                     (13.5 * ((h_xx * cy(q) * a_xxy) + (h_yy * cx(q) * a_xyy))) +
                                     (20.25 * h_xx * h_yy * a_xxyy)));
  }
  return after;
}

TEST(Collisions, MatchTheTextbook) {
  Dice dice(1);
  for (int i = 0; i < 900; ++i) {
    const auto kind = static_cast<Collision>(i % 3);
    const double tau = dice.between(0.505, 1.5);
    const double smagorinsky = i / 3 % 3 == 2 ? 0.2 : 0;
    const Vec2 force =
        i / 3 % 3 == 0 ? Vec2{} : Vec2{dice.between(-1e-3, 1e-3), dice.between(-1e-3, 1e-3)};
    Populations<double> f{};
    std::ranges::generate(f, [&] { return dice.between(-0.02, 0.02); });
    const Populations<double> expected = textbook(f, kind, tau, smagorinsky, force);
    const auto r = make_relaxation<double>(kind, tau, {smagorinsky, 0}, force.x, force.y);
    with_model(r, [&]<class M>(M model) { f = M::leaving(collided(model, f, r), r); });
    for (int q = 0; q < 9; ++q) {
      ASSERT_NEAR(f[q], expected[q], 1e-15) << "case " << i << ", direction " << q;
    }
  }
}

TEST(CellModels, GiveBackTheFlowAndThePopulationsThatTheyAreGiven) {
  Dice dice(2);
  for (int i = 0; i < 300; ++i) {
    const auto small = [&] { return dice.between(-0.02, 0.02); };
    const auto r =
        make_relaxation<double>(static_cast<Collision>(i % 3), 0.7, {}, small() / 20, small() / 20);
    with_model(r, [&]<class M>(M model) {
      const Stored<M, double> cell =
          collided(model, each_direction<double>([&](int) { return small(); }), r);
      const Stored<M, double> again = M::sending(M::leaving(cell, r), r);
      for (int value = 0; value < M::kValues; ++value) {
        ASSERT_NEAR(again[value], cell[value], 1e-16) << "case " << i;
      }
      const Moments<double> wanted{small(), small(), small()};
      const Stored<M, double> edited = M::with_flow(cell, wanted, r);
      EXPECT_NEAR(M::flow(edited, r).density, wanted.density, 1e-16);
      EXPECT_NEAR(M::flow(edited, r).uy, wanted.uy, 1e-16);
      EXPECT_NEAR(moments(M::leaving(edited, r)).ux, wanted.ux + r.half_force_x, 1e-16);
    });
  }
}

TEST(CellModels, TheForcedFormulasKeepTheSignsOfZerosWhereThereIsNoForce) {
  const auto r = make_relaxation<float>(Collision::regularized, 0.6, {}, 0, 0);
  for (unsigned signs = 0; signs < 32; ++signs) {
    std::array<float, 5> cell{};
    for (unsigned value = 0; value < cell.size(); ++value) {
      cell[value] = ((signs >> value) & 1U) != 0 ? -0.0F : 0.0F;
    }
    using Bits = std::array<std::uint32_t, kDirections>;
    EXPECT_EQ(std::bit_cast<Bits>(FiveMoments<Extras::force>::leaving(cell, r)),
              std::bit_cast<Bits>(FiveMoments<Extras::none>::leaving(cell, r)));
  }
}

TEST_P(Physics, AChangeOfCollisionKeepsTheFlow) {
  Scene scene = tunnel(90, 40);
  scene.bodies = {{"disc", Circle{{30, 21}, 6}}};
  scene.lattice.collision = Collision::regularized;
  Simulation simulation = start(scene);
  for (const Collision next : {Collision::trt, Collision::regularized, Collision::bgk}) {
    Schedule(simulation).advance(99);
    const std::vector<Moments<double>> before = all_cells(simulation);
    scene.lattice.collision = next;
    simulation.apply(scene);
    EXPECT_EQ(simulation.fields().cell_values(), std::vector{values_of(next)});
    const std::vector<Moments<double>> after = all_cells(simulation);
    for (std::size_t i = 0; i < after.size(); ++i) {
      ASSERT_LT(std::hypot(after[i].density - before[i].density, after[i].ux - before[i].ux,
                           after[i].uy - before[i].uy),
                3e-8)
          << i;
    }
  }
}

TEST_P(Physics, AccelerationActsInFullFromTheStart) {
  Scene scene = box(5, 3);
  scene.edges.fill({EdgeType::periodic});
  scene.fluid.acceleration = {0.02, -0.01};
  Simulation simulation = start(scene);
  EXPECT_NEAR(flow_at(simulation, {2, 2}).ux, 0, 1e-9);
  Schedule(simulation).advance(501);
  EXPECT_NEAR(flow_at(simulation, {2, 2}).ux, 0.02 * simulation.time(), 1e-5);
  EXPECT_NEAR(flow_at(simulation, {2, 2}).uy, -0.01 * simulation.time(), 1e-5);
}

TEST_P(Physics, UniformStreamStaysUniformFromEverySide) {
  for (int side = 0; side < kSides; ++side) {
    for (const EdgeType flank :
         {EdgeType::slip, EdgeType::periodic, EdgeType::wall, EdgeType::outlet}) {
      Scene scene = box(23, 19);
      scene.edges.fill({flank, flank == EdgeType::wall ? double(inward_sign(side)) : 0});
      scene.edges[side] = edge_of(EdgeType::inlet);
      scene.edges[opposite_side(side)] = edge_of(EdgeType::outlet);
      Simulation simulation = start(scene);
      Schedule(simulation).advance(20000);
      const double speed = 0.05 * inward_sign(side);
      for (const Moments<double>& cell : all_cells(simulation)) {
        ASSERT_NEAR(is_upright(side) ? cell.ux : cell.uy, speed, 2e-5)
            << side << " " << name_of(flank);
        ASSERT_NEAR(is_upright(side) ? cell.uy : cell.ux, 0, 2e-5) << side << " " << name_of(flank);
      }
    }
  }
}

TEST_P(Physics, InletAndOutletGivePoiseuillesPressureFromEverySide) {
  for (int side = 0; side < kSides; ++side) {
    Scene scene = is_upright(side) ? box(72, 24, 5) : box(24, 72, 5);
    scene.edges[side] = {EdgeType::inlet, 1, Profile::parabolic};
    scene.edges[opposite_side(side)] = edge_of(EdgeType::outlet);
    scene.run.start = Start::rest;
    Simulation simulation = start(scene);
    Monitor monitor(simulation);
    Schedule(monitor).advance(128 * 150);
    const double from_outlet = 40;
    const double along = inward_sign(side) > 0 ? 72 - from_outlet : from_outlet;
    const PointFlow flow =
        flow_at(simulation, is_upright(side) ? Vec2{along, 12} : Vec2{12, along});
    EXPECT_NEAR(std::hypot(flow.ux, flow.uy), 1.5, 0.005);
    EXPECT_NEAR(flow.pressure / (12 * scene.viscosity() * from_outlet / (24 * 24)), 1, 0.01);
    const auto flux = [&](int edge) {
      return monitor.total(Total(Total("flux_left").row + edge)).last();
    };
    EXPECT_NEAR(flux(side), -24, 1e-3);
    EXPECT_NEAR(flux(opposite_side(side)), 24, 1e-2);
  }
}

TEST_P(Physics, WallsSitBetweenCellsWhereTheyAreDrawn) {
  for (const double floor : {2.1, 2.5, 2.9, 3.3}) {
    Scene scene = box(4, 20, 5);
    scene.edges[kLeft] = scene.edges[kRight] = {EdgeType::periodic};
    scene.edges[kTop].speed = 1;
    scene.bodies = {{"floor", Rectangle{{2, 0}, {10, 2 * floor}}}};
    Simulation simulation = start(scene);
    Monitor monitor(simulation);
    Schedule(monitor).advance(8192);
    // Couette flow is linear, so interpolated bounce-back is exact.
    EXPECT_NEAR(flow_at(simulation, {2, 10}).ux, (10 - floor) / (20 - floor), 1e-4);
    EXPECT_NEAR(monitor.bodies()[0]["cd"].last(), scene.viscosity() / (20 - floor) * 4 / 5, 1e-4);
  }
}

TEST_P(Physics, SlidingLidPumpsNothingThroughItsJoints) {
  Scene scene = box(64, 32);
  scene.edges[kTop].speed = 1;
  scene.bodies = {{"partition", Rectangle{{32, 16}, {0.2, 50}}}};
  Simulation simulation = start(scene);
  Schedule(simulation).advance(10000);
  const std::vector<Moments<double>> cells = all_cells(simulation);
  for (const int x : {10, 50}) {
    double flux = 0;
    for (int y = 0; y < 32; ++y) {
      flux += cells[(y * 64) + x].ux / 0.05;
    }
    EXPECT_NEAR(flux, 0, 0.01) << x; // A moving last link would make it 1/6.
  }
}

TEST_P(Physics, SpinningCylinderFeelsCouettesTorque) {
  Scene scene = box(70, 70, 5);
  const double inner = 14.3;
  const double outer = 32.6;
  const double spin = 1 / inner;
  scene.bodies = {{"outer", Circle{{35, 35}, outer}, 0, true},
                  {"inner", Circle{{35, 35}, inner}, spin}};
  Simulation simulation = start(scene);
  Monitor monitor(simulation);
  Schedule(monitor).advance(8192);
  const double strength =
      spin * inner * inner * outer * outer / ((outer * outer) - (inner * inner));
  const double torque = 4 * std::numbers::pi * scene.viscosity() * strength / 50;
  EXPECT_NEAR(monitor.bodies()[1]["cm"].last() / torque, 1, 0.01); // Against the spin: clockwise.
  EXPECT_NEAR(monitor.bodies()[0]["cm"].last() / torque, -1, 0.01);
  EXPECT_LT(std::abs(simulation.status().mass_drift), 1e-4); // One check's worth of lost mass.
  EXPECT_NEAR(flow_at(simulation, {35 + 22, 35}).uy,
              strength * ((1 / 22.0) - (22 / (outer * outer))), 0.004);
}

TEST_P(Physics, DragBalancesTheBodyForce) {
  Scene scene = box(48, 40, 5);
  scene.edges.fill({EdgeType::periodic});
  scene.fluid.acceleration = {0.02, 0.01};
  scene.bodies = {{"disc", Circle{{20.3, 21.1}, 9}}};
  Simulation simulation = start(scene);
  Monitor monitor(simulation);
  Schedule(monitor).advance(16384);
  const auto fluid = (48 * 40) - (std::numbers::pi * 9 * 9);
  EXPECT_NEAR(monitor.bodies()[0]["cd"].last() * 5 / (0.02 * fluid), 1, 1e-3);
  EXPECT_NEAR(monitor.bodies()[0]["cl"].last() * 5 / (0.01 * fluid), 1, 1e-3);
}

TEST_P(Physics, SymmetricBodiesHaveNoLift) {
  for (const Shape& shape :
       {Shape{Rectangle{{30, 20}, {10, 10}}}, Shape{Rectangle{{30, 20}, {9, 9}}},
        Shape{Circle{{30.5, 20}, 5}}, Shape{Airfoil{"0015", 20, {20, 20}}}}) {
    Scene scene = tunnel(90, 40, 10);
    scene.bodies = {{"body", shape}};
    Simulation simulation = start(scene);
    Monitor monitor(simulation);
    Schedule(monitor).advance(1024);
    EXPECT_GT(monitor.bodies()[0]["cd"].last(), 1);
    EXPECT_NEAR(monitor.bodies()[0]["cl"].last(), 0, 1e-4) << shape.index();
  }
}

TEST_P(Physics, WingAtAPositiveAttackLiftsUpwards) {
  Scene scene = tunnel(150, 80, 30);
  scene.bodies = {{"wing", Airfoil{"0012", 40, {40, 44}, 10}}};
  Simulation simulation = start(scene);
  Monitor monitor(simulation);
  Schedule(monitor).advance(4096);
  EXPECT_GT(monitor.statistics(monitor.bodies()[0]["cl"]).mean, 1);
  // The highest pressure is at the nose.
  const auto surface = sample_surface(simulation, scene.bodies[0]);
  const auto peak =
      std::ranges::max(surface, {}, [](const PathSample& sample) { return sample.flow.pressure; });
  EXPECT_LT(length(peak.at - Vec2{40, 44}), 2.5);
  EXPECT_NEAR(Coefficients(simulation).cp(peak.flow), 1.7, 0.6);
}

} // namespace
} // namespace eddyline::test
