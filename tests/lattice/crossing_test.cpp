// Each capability with each other one: they work together, or the pair is refused by name.
#include "tests/support/flows.hpp"
#include "tests/support/program.hpp"
#include "tests/support/saved.hpp"

namespace eddyline::test {
namespace {

struct Feature {
  std::string name;
  Words keys;
  std::string tables{};
  bool with_two_fluids = true;
};

const std::vector<Feature>& features() {
  static const std::vector<Feature> all{
      {"open air", {"domain.surroundings=open"}, "", false},
      {"refinement", {}, "[[refine]]\nfrom = [0, 0]\nto = [4, 2]", false},
      {"openings", {}, "[[opening]]\nfrom = [1, 1.25]\nto = [1.25, 1]\nspeed = 0.3"},
      {"values of time", {"edges.left.speed='1 + 0.2 * sin(3 * t)'"}},
      {"heat",
       {"body.post.temperature=30", "fluid.gravity=[0,-1]", "heat.expansion=0.01"},
       "",
       false},
      {"dye", {"edges.left.dye=1"}, "", false},
      {"moving bodies",
       {},
       "[[body]]\nshape = 'circle'\ncenter = [2, 1]\nradius = 0.2\nfree = ['y']\nspring.y = "
       "5\nmove.angle = '90 * t'",
       false},
      {"two fluids",
       {"second_fluid.density=3", "second_fluid.viscosity=0.02",
        "second_fluid.surface_tension=0.1"},
       "[[region]]\nshape = 'circle'\ncenter = [1.8, 0.8]\nradius = 0.45\nsecond_fluid = true"},
      // Those from here on are older than the others.
      {"painted and imported shapes",
       {},
       "[[body]]\nshape = 'stroke'\npoints = [[2.8, 0.9], [3, 1.1]]\nradius = 0.01\n"
       "[[body]]\nshape = 'drawing'\noutline = [[[1.3, 0.8], [1.5, 0.8], [1.4, 0.9]]]"},
      {"tracers and smoke",
       {"view.tracers=everywhere", "view.tracer_count=200", "view.smoke=inlet",
        "view.streamlines=true"}},
      {"the Poisson solves",
       {"poisson.pressure=true", "poisson.stream_function=true", "poisson.smoothing=2"},
       "",
       false},
      {"porous bodies",
       {},
       "[[body]]\nshape = 'circle'\ncenter = [2.6, 1.1]\nradius = 0.2\nsolid_fraction = 0.3",
       false},
      {"FP64", {"lattice.precision=fp64"}, "", false},
      {"BGK", {"lattice.collision=bgk"}, "", false},
      {"TRT", {"lattice.collision=trt"}, "", false}};
  return all;
}
constexpr int kNewer = 8;

Scene scene_with(const Feature& one, const Feature& other) {
  Words keys = one.keys;
  keys.insert(keys.end(), other.keys.begin(), other.keys.end());
  return parse_scene(R"(
    domain = { size = [4, 2], cells = [64, 32] }
    edges = { left = "inlet", bottom = "slip", top = "slip" }
    fluid.viscosity = 0.02
    probe = [{ at = [3.4, 1.5] }]
    [[body]]
    name = "post"
    shape = "circle"
    center = [1, 1]
    radius = 0.25
    )" + one.tables + "\n" +
                         other.tables,
                     "test", keys);
}

using Crossing = OnEachDevice;
INSTANTIATE_TEST_SUITE_P(On, Crossing, each_device(), device_name);

TEST_P(Crossing, EachPairHasTheSameBitsInEverySchemeAndAcrossACheckpointOrIsRefused) {
  const Folder folder;
  for (int i = 0; i < kNewer; ++i) {
    for (int j = i + 1; j < std::ssize(features()); ++j) {
      const Feature& one = features()[i];
      const Feature& other = features()[j];
      SCOPED_TRACE(one.name + " with " + other.name);
      if ((one.name == "two fluids" && !other.with_two_fluids) ||
          (other.name == "two fluids" && !one.with_two_fluids)) {
        const std::string message = message_of([&] { scene_with(one, other); });
        EXPECT_TRUE(has(message, "two fluids and "));
        EXPECT_TRUE(has(message, one.name == "two fluids" ? other.name : one.name));
        continue;
      }
      std::vector<std::string> hashes;
      const auto finish = [&](Monitor& monitor) {
        Schedule(monitor).advance(35);
        monitor.sample_now();
        const Simulation& simulation = monitor.simulation();
        EXPECT_FALSE(simulation.divergence() || simulation.fields().poisson().shortfall());
        EXPECT_GT(monitor.bodies()[0]["cd"].last(), 0);
        // Two fluids start at rest, and the inflow has not yet reached the probe.
        EXPECT_NEAR(monitor.probes()[0]["ux"].last(), simulation.scene().second_fluid ? 0 : 1, 0.9);
        hashes.push_back(simulation.fields().state_hash());
      };
      for (const Scheme scheme : {Scheme::split, Scheme::fused, Scheme::tiled}) {
        Simulation simulation = start(scene_with(one, other));
        simulation.set_scheme(scheme);
        Monitor monitor(simulation);
        Schedule(monitor).advance(45);
        save_checkpoint(monitor, folder / "a.ckpt");
        finish(monitor);
      }
      Resumed resumed(Checkpoint(folder / "a.ckpt"), device());
      finish(resumed.monitor);
      EXPECT_EQ(std::ranges::count(hashes, hashes[0]), 4);

      for (const Scene& edited :
           {scene_with(one, {}), scene_with({}, other), scene_with(one, other)}) {
        resumed.simulation.apply(edited);
        finish(resumed.monitor);
      }
    }
  }
}

} // namespace
} // namespace eddyline::test
