// Ways in which flow programs fail their users, each with the right outcome.
#include "sim/core/error.hpp"
#include "sim/run/capacity.hpp"
#include "sim/run/profiles.hpp"
#include "sim/run/warnings.hpp"
#include "tests/support/flows.hpp"

#include <fmt/ranges.h>

namespace eddyline::test {
namespace {

using Hazards = OnEachDevice;
INSTANTIATE_TEST_SUITE_P(On, Hazards, each_device(), device_name);

std::string warnings_of(const Simulation& simulation) {
  return fmt::format("{}", fmt::join(texts_of(flow_warnings(simulation)), "\n"));
}

testing::AssertionResult stays_finite(Simulation& simulation, int steps) {
  Schedule(simulation).advance(steps);
  simulation.check();
  if (const auto& divergence = simulation.divergence()) {
    return testing::AssertionFailure() << explain_divergence(simulation, *divergence);
  }
  return testing::AssertionSuccess();
}

Body wall_across(double x, double from, double to, const std::string& name = "wall") {
  return {name, Stroke{{{x, from}, {x, to}}, 2}};
}

TEST_P(Hazards, PlantedNanIsCaughtLocatedAndUndone) {
  Simulation simulation = start(tunnel(400, 300));
  simulation.keep_last_good_state();
  Schedule(simulation).advance(1024);
  const std::string good = simulation.fields().state_hash();
  Schedule(simulation).advance(100);
  set_cell(simulation, 250, 120, {NAN});
  Schedule(simulation).advance(1000);
  const Divergence divergence = simulation.divergence().value_or(Divergence{});
  EXPECT_EQ(divergence.step, 1152);
  EXPECT_LT(length(divergence.where - Vec2{250.5, 120.5}), 2);
  simulation.rewind();
  EXPECT_EQ(simulation.steps(), 1024);
  EXPECT_EQ(simulation.fields().state_hash(), good);
  EXPECT_TRUE(stays_finite(simulation, 300));
}

TEST_P(Hazards, BgkNearTauOneHalfIsCaughtAndExplained) {
  Scene scene = tunnel(120, 60, 15000);
  scene.lattice = {0.05, Collision::bgk, 0.0, {}};
  scene.bodies = {{"disc", Circle{{30, 31}, 5}}};
  Simulation simulation = start(scene);
  ASSERT_NEAR(simulation.units().tau(scene.viscosity()), 0.5001, 1e-9);
  EXPECT_TRUE(
      has(stays_finite(simulation, 20000).message(), "too little viscosity for the bgk collision"));
}

TEST_P(Hazards, DefaultsStayFiniteAtAnyReynoldsNumberWhateverIsPainted) {
  unsigned seed = 0;
  for (const double reynolds : {0.1, 30.0, 300.0, 900.0, 1e4, 1e6}) {
    for (int round = 0; round < (GetParam() == DeviceKind::cuda ? 40 : 3); ++round) {
      Dice dice(++seed);
      Scene scene = tunnel(128, 64, reynolds);
      scene.edges[kBottom] = scene.edges[kTop] =
          edge_of(round % 2 == 1 ? EdgeType::wall : EdgeType::slip);
      Simulation simulation = start(scene);
      for (int i = 0; i < 16; ++i) {
        scene.bodies.push_back(dice.body(scene, std::to_string(i)));
        if (i % 4 == 3) { // Edges are where a stroke does most harm.
          const double x = i == 7 ? dice.between(0, 6) : dice.between(120, 128);
          scene.bodies.back().shape =
              Stroke{{{x, dice.between(0, 64)}, {x + dice.between(-3, 3), dice.between(0, 64)}},
                     dice.between(0.2, 3)};
          scene.bodies.back().spin = 0;
        }
        simulation.apply(scene);
        if (const testing::AssertionResult finite = stays_finite(simulation, 500); !finite) {
          ADD_FAILURE() << "Re " << reynolds << ", seed " << seed << ", body " << i << ": "
                        << finite.message();
          break;
        }
      }
    }
  }
}

TEST_P(Hazards, SlidersThrownToTheirEndsLeaveItFinite) {
  Dice dice(5);
  Scene scene = tunnel(128, 64, 100);
  scene.bodies = {{"disc", Circle{{30, 31}, 5}}};
  Simulation simulation = start(scene);
  for (int round = 0; round < 120; ++round) {
    const bool high = dice.below(2) == 0;
    switch (dice.below(5)) {
    case 0:
      scene.fluid.reynolds = high ? 1e6 : 0.1;
      break;
    case 1:
      scene.edges[kLeft].speed = scene.reference.speed = high ? 100 : 0.01;
      scene.bodies[0].spin = scene.edges[kTop].speed = 0;
      break;
    case 2:
      scene.edges[kLeft].speed = high ? 2 * scene.reference.speed : 0;
      break;
    case 3:
      scene.edges[kTop] = {EdgeType::wall, (high ? 2 : -2) * scene.reference.speed};
      break;
    default:
      scene.bodies[0].spin = (high ? 0.6 : -0.6) * scene.reference.speed;
    }
    simulation.apply(scene);
    ASSERT_TRUE(stays_finite(simulation, 1 + dice.below(900))) << "round " << round;
  }
}

TEST_P(Hazards, DoubledInflowIsRamped) {
  Scene scene = tunnel(60, 20);
  scene.lattice.speed = 0.03;
  Simulation simulation = start(scene);
  scene.edges[kLeft].speed = 2;
  simulation.apply(scene);
  Schedule(simulation).advance(20);
  EXPECT_NEAR(flow_at(simulation, {0.5, 10}).ux, 1, 0.01);
  Schedule(simulation).advance(simulation.progress().steps_until(3 * scene.convective_time()));
  EXPECT_NEAR(flow_at(simulation, {0.5, 10}).ux, 2, 0.01);
}

TEST_P(Hazards, SealedInletIsReportedAndStopsUntilItIsOpened) {
  Scene scene = tunnel(160, 64, 100);
  Simulation simulation = start(scene);
  Monitor monitor(simulation);
  scene.bodies = {{"wall", Stroke{{{50, -3}, {70, 70}}, 0.1}}};
  simulation.apply(scene);
  EXPECT_TRUE(has(warnings_of(simulation), "sealed"));
  Schedule(monitor).advance(8192);
  EXPECT_LT(monitor.total("max_density").all().statistics().max, 1.1);
  EXPECT_EQ(monitor.total("flux_left").last(), 0);

  scene.bodies.push_back({"door", Stroke{{{60, 32}}, 25, true}});
  simulation.apply(scene);
  Schedule(monitor).advance(4096);
  EXPECT_FALSE(has(warnings_of(simulation), "sealed"));
  EXPECT_NEAR(monitor.total("flux_left").last(), -64, 0.01);
}

TEST_P(Hazards, AwkwardBodiesLeaveItFinite) {
  const std::vector<std::vector<Body>> drawings{
      {{"on the outlet", Circle{{96, 20}, 9}}},
      {{"on a corner", Circle{{96, 48}, 9}}, {"on another", Rectangle{{0, 0}, {12, 12}}}},
      {wall_across(40, -5, 22), wall_across(40, 27, 60, "above a gap of one cell")},
      {wall_across(93, 4, 60)}};
  for (const double reynolds : {20.0, 500.0, 1e6}) {
    for (const std::vector<Body>& bodies : drawings) {
      Scene scene = tunnel(96, 48, reynolds);
      scene.bodies = bodies;
      Simulation simulation = start(scene);
      EXPECT_TRUE(stays_finite(simulation, 10000)) << bodies.back().name << " at Re " << reynolds;
    }
  }
}

TEST_P(Hazards, NearlyClosingAFineTunnelLeavesItFinite) {
  // Checks are further apart on a fine grid, and a jet forms just as quickly.
  const bool large = GetParam() == DeviceKind::cuda;
  for (const std::string reynolds : {"150", "3000", "1e6"}) {
    for (const double gap : {0.005, 0.03, 0.2}) {
      Scene scene =
          built_in("cylinder", {large ? "domain.cells=[3072,1536]" : "domain.cells=[256,128]",
                                "fluid.reynolds=" + reynolds});
      Simulation simulation = start(scene);
      Schedule(simulation).advance(1);
      scene.bodies.push_back({"gate", Stroke{{{1.2, -1}, {1.0, 1.08 - gap}}, 0.02}});
      simulation.apply(scene);
      EXPECT_TRUE(stays_finite(simulation, large ? 30000 : 4000))
          << "Re " << reynolds << ", gap " << gap;
    }
  }
}

TEST_P(Hazards, EveryMixOfEdgesLeavesItFinite) {
  for (int mix = 0; mix < 6 * 6 * 6 * 6; ++mix) {
    Scene scene = box(14, 12, 40);
    for (int side = 0, rest = mix; side < kSides; ++side, rest /= 6) {
      scene.edges[side] = edge_of(static_cast<EdgeType>(rest % 6));
      scene.edges[side].speed =
          scene.edges[side].speed.at(0) + (scene.edges[side].type == EdgeType::wall ? 0.5 : 0);
      scene.edges[side].pressure = scene.edges[side].type == EdgeType::pressure ? 0.1 * side : 0;
    }
    const auto paired = [&](int side) {
      return (scene.edges[side].type == EdgeType::periodic) ==
             (scene.edges[side + 1].type == EdgeType::periodic);
    };
    if (paired(kLeft) && paired(kBottom)) {
      Simulation simulation = start(scene);
      simulation.set_scheme(GetParam() == DeviceKind::cpu ? Scheme::fused : Scheme::tiled);
      EXPECT_TRUE(stays_finite(simulation, 10000))
          << "mix " << mix << ", in base 6 from the left edge";
    }
  }
}

TEST_P(Hazards, ClosedCavityKeepsItsMass) {
  for (const std::string collision : {"bgk", "trt", "regularized"}) {
    Simulation simulation =
        start(built_in("cavity", {"domain.cells=[40,40]", "fluid.reynolds=100", "lattice.speed=0.1",
                                  "lattice.collision=" + collision}));
    ASSERT_TRUE(stays_finite(simulation, 200000));
    EXPECT_LT(std::abs(simulation.status().mass_drift), 1e-5) << collision;
  }
}

TEST_P(Hazards, OutletAbsorbsAPlanePulse) {
  for (const double inflow : {0.0, 1.0}) {
    Scene scene = tunnel(600, 2, 200);
    scene.edges[kLeft].speed = inflow;
    Simulation simulation = start(scene);
    const auto stream = static_cast<float>(0.05 * inflow);
    const float wave_speed = stream + std::sqrt((stream * stream) + (1.0F / 3));
    for (int i = 0; i < 2 * 600; ++i) {
      const float density =
          0.003F * std::exp(-std::pow(static_cast<float>((i % 600) - 450) / 10, 2.0F) / 2);
      set_cell(simulation, i % 600, i / 600,
               equilibrium<float>({density, stream + (density * wave_speed), 0}));
    }
    Schedule(simulation).advance(400);
    double echo = 0;
    for (const Moments<double>& cell : all_cells(simulation)) {
      keep_largest(echo, std::abs(cell.density));
    }
    EXPECT_LT(echo / 0.003, 0.04) << "inflow " << inflow; // Viscosity takes a fifth on the way.
  }
}

TEST_P(Hazards, DiscPaintedErasedAndDraggedLeavesNoTrace) {
  Scene scene = tunnel(140, 60, 20);
  scene.bodies = {{"cylinder", Circle{{35, 30}, 5}}};
  Simulation fresh = start(scene);
  Simulation used = start(scene);
  Monitor fresh_monitor(fresh);
  Monitor used_monitor(used);
  for (int i = 0; i < 1000; ++i) {
    Scene edited = scene;
    const Vec2 center{70 + (45 * std::sin(i * 0.05)), 30 + (20 * std::sin(i * 0.07))};
    edited.bodies.push_back({"disc", Circle{center, 4}});
    if (i % 7 == 0) {
      edited.bodies.push_back({"eraser", Stroke{{center}, 5, true}});
    }
    used.apply(edited);
    Schedule(used_monitor).advance(8);
  }
  used.apply(scene);
  const double last_edit = used.time();
  Schedule(used_monitor).advance(20000);
  Schedule(fresh_monitor).advance(20000);
  EXPECT_GT(used_monitor.window_start(), last_edit);
  EXPECT_EQ(used.geometry().solid_cells(), fresh.geometry().solid_cells());
  EXPECT_EQ(used.geometry().wall_cells(), fresh.geometry().wall_cells());
  EXPECT_NEAR(used_monitor.statistics(used_monitor.bodies()[0]["cd"]).mean /
                  fresh_monitor.statistics(fresh_monitor.bodies()[0]["cd"]).mean,
              1, 0.01);
}

TEST_P(Hazards, NothingPassesThroughAThinWall) {
  for (const double angle : {0.0, 7.0, 30.0, 45.0, -20.0}) {
    Scene scene = box(40, 60);
    scene.edges[kTop].speed = 1;
    scene.bodies = {{"plate", Rectangle{{20, 28.02}, {100, 0.3}, angle}}};
    Simulation simulation = start(scene);
    Schedule(simulation).advance(2000);
    EXPECT_GT(std::abs(flow_at(simulation, {20, 57}).ux), 0.1);
    const PointFlow below = flow_at(simulation, {20, 26});
    EXPECT_EQ(std::abs(below.ux) + std::abs(below.uy) + std::abs(below.pressure), 0) << angle;
  }
}

TEST_P(Hazards, BodyOnAWallInStillFluidFeelsNothing) {
  Scene scene = box(40, 30);
  scene.bodies = {{"bump", Circle{{20, 2}, 7}}};
  Simulation simulation = start(scene);
  Monitor monitor(simulation);
  Schedule(monitor).advance(256);
  const LoadHistory& bump = monitor.bodies()[0];
  EXPECT_EQ(std::abs(bump["cd"].last()) + std::abs(bump["cl"].last()) + std::abs(bump["cm"].last()),
            0);
}

TEST_P(Hazards, CreepingFlowLowersTheDefaultSpeedButKeepsTheUsers) {
  Scene scene = tunnel(200, 100, 0.1);
  scene.reference.length = 40;
  EXPECT_NEAR(start(scene).units().tau(scene.viscosity()), 1, 1e-9);
  EXPECT_EQ(warnings_of(start(scene)), "");
  scene.lattice.speed = 0.05;
  EXPECT_DOUBLE_EQ(start(scene).units().speed(), 20);
  EXPECT_TRUE(has(warnings_of(start(scene)), "relaxation time"));
}

TEST_P(Hazards, UnreliableFiguresAreCalledSo) {
  const auto warned = [&](const std::vector<std::string>& overrides) {
    Simulation simulation = start(built_in("cylinder", overrides));
    EXPECT_TRUE(stays_finite(simulation, 128));
    return warnings_of(simulation);
  };
  EXPECT_EQ(warned({"edges.top=periodic", "edges.bottom=periodic"}), "");
  EXPECT_TRUE(has(warned({"edges.left.speed=150"}), "Mach 0.44 in air"));
  EXPECT_TRUE(has(warned({"lattice.speed=0.2"}), "Mach number"));
  EXPECT_TRUE(has(warned({"fluid.reynolds=1e6"}), "Too few cells"));
  EXPECT_TRUE(has(warned({"body.cylinder.radius=0.2", "domain.surroundings=closed"}), "Blockage"));
  EXPECT_EQ(warned({"body.cylinder.radius=0.2"}), "");
  EXPECT_TRUE(has(warned({"body.cylinder.center=[9,9]"}), "touches no fluid"));
}

TEST_P(Hazards, HugeGridIsRefusedAndTheFlowGoesOn) {
  const Scene huge = tunnel(200000, 200000);
  const std::string message = message_of<InputError>([&] { return start(huge); });
  EXPECT_TRUE(has(message, "200000x200000 needs 3000.0 GB"));
  EXPECT_TRUE(has(message, "is free"));
  EXPECT_TRUE(has(message, "fits"));

  Simulation simulation = start(tunnel(40, 20));
  Schedule(simulation).advance(50);
  const std::string before = simulation.fields().state_hash();
  EXPECT_THROW(simulation.apply(huge), InputError);
  EXPECT_EQ(simulation.fields().state_hash(), before);
  EXPECT_EQ(simulation.steps(), 50);
}

TEST_P(Hazards, TheRegularizedCollisionTakesAtMostFortyFiveBytesACell) {
  Scene scene = tunnel(1024, 512, 5000);
  scene.bodies = {{"disc", Circle{{200, 256}, 30}}};
  Simulation simulation = start(scene);
  Schedule(simulation).advance(8);
  EXPECT_LE(double(simulation.fields().bytes()), 45 * 1024 * 512);
  EXPECT_LE(bytes_needed(scene), 45 * 1024 * 512);
}

TEST_P(Hazards, LatticeTakesAtMostEightyBytesACell) {
  Scene scene = tunnel(1024, 1024);
  for (int i = 0; i < 32 * 32; ++i) {
    const Cell place{i % 32, i / 32};
    scene.bodies.push_back(
        {std::to_string(i), Circle{{16 + (32.0 * place.x), 16 + (32.0 * place.y)}, 8}});
  }
  Simulation simulation = start(scene);
  Schedule(simulation).advance(8);
  EXPECT_LE(simulation.fields().bytes(), std::size_t{80} << 20);
}

} // namespace
} // namespace eddyline::test
