// One back end against the other.
#include "tests/support/flows.hpp"

namespace eddyline::test {
namespace {

/// The largest difference in velocity between the back ends, over the reference speed.
double backends_differ_by(const Scene& scene, int steps) {
  Simulation on_cpu(scene, open_cpu());
  Simulation on_gpu(scene, gpu());
  Schedule(on_cpu).advance(steps);
  Schedule(on_gpu).advance(steps);
  const auto a = all_cells(on_cpu);
  const auto b = all_cells(on_gpu);
  double worst = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    keep_largest(worst, std::hypot(a[i].ux - b[i].ux, a[i].uy - b[i].uy));
  }
  return worst * on_cpu.units().speed() / scene.reference.speed;
}

TEST(Backends, AgreeOnCudaInASteadyFlowAndAtAwkwardSizes) {
  if (!gpu()) {
    GTEST_SKIP() << "no GPU";
  }
  for (const std::string setting :
       {"lattice.collision=bgk", "lattice.collision=trt", "lattice.collision=regularized",
        "lattice.smagorinsky=0.15", "lattice.precision=fp64"}) {
    EXPECT_LT(
        backends_differ_by(built_in("schaefer-turek-1", {"domain.cells=[220,41]", setting}), 10000),
        1e-5)
        << setting;
  }
  Dice dice(3);
  for (const Cell size : {Cell{31, 33}, {257, 129}, {1001, 7}, {8, 70001}}) {
    Scene scene = tunnel(size.x, size.y);
    scene.bodies = {dice.body(scene, "a"), dice.body(scene, "b")};
    EXPECT_LT(backends_differ_by(scene, 203), 1e-5) << size.x << "x" << size.y;
  }
}

TEST(Backends, CudaIndexesPastTwoToThe31Values) {
  constexpr int kSide = 20800;
  if (!gpu() || gpu()->free_bytes() < std::size_t{20} << 30) {
    GTEST_SKIP() << "no GPU with 20 GB free";
  }
  // The far corner of a huge grid must behave as that of a small one, until news of the rest
  // arrives.
  const auto corner_after = [](int side, Scheme scheme) {
    Scene scene = tunnel(side, side);
    scene.run.start = Start::uniform; // A potential flow knows of the whole grid at once.
    scene.lattice.collision = Collision::regularized;
    scene.edges[kRight] = edge_of(EdgeType::pressure);
    scene.bodies = {{"disc", Circle{{side - 40.25, side - 30.5}, 9}}};
    Simulation simulation(scene, gpu());
    simulation.set_scheme(scheme);
    Schedule(simulation).advance(43);
    std::vector<LevelCell> cells(std::size_t{100} * 100);
    for (int i = 0; i < std::ssize(cells); ++i) {
      cells[i].cell = {side - 1 - (i % 100), side - 1 - (i / 100)};
    }
    std::erase_if(cells, [&](const LevelCell& at) {
      return simulation.geometry().solid(at.cell.x, at.cell.y);
    });
    std::vector<double> speeds;
    std::ranges::transform(simulation.fields().at_cells(cells), std::back_inserter(speeds),
                           &Moments<double>::ux);
    return speeds;
  };
  const std::vector<double> expected = corner_after(256, Scheme::split);
  for (const Scheme scheme : {Scheme::tiled, Scheme::fused, Scheme::split}) {
    EXPECT_TRUE(corner_after(kSide, scheme) == expected) << name_of(scheme);
  }
}

} // namespace
} // namespace eddyline::test
