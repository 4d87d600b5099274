// Two fluids, in the real window.
#include "tests/support/window.hpp"

namespace eddyline::test {
namespace {

class WindowFluids : public Window {
protected:
  WindowFluids() { size = "1440x810"; }
};

TEST_F(WindowFluids, AreAddedPouredAndTiltedWithNoTextEditor) {
  open({"--set", "body=[{name='post',shape='circle',center=[0.6,0.5],radius=0.1}]"});
  drive("key space key j wait");
  click({"Add a second fluid"});
  drive("mousemove 700 250 mousedown 1 sleep 0.3 mousemove 800 250 sleep 0.5 mouseup 1");
  ASSERT_TRUE(eventually([&] { return shown(750, 250)[2] > shown(750, 250)[0] + 50; }))
      << "the stroke is not water";
  click({"Pour.air"});
  drive("mousemove 750 200 mousedown 1 sleep 0.3 mousemove 750 300 sleep 0.5 mouseup 1 wait");
  EXPECT_TRUE(eventually([&] { return shown(750, 250)[2] < 60; })) << "the water is not cut";
  click({"tab.Flow"});
  fill_in("Tilt", "90");
  click({"tab.Objects", "post"});
  fill_in("body.contact_angle", "30");

  const Scene scene = save_and_quit();
  ASSERT_EQ(scene.regions.size(), 2U);
  EXPECT_EQ(scene.regions[0].second_fluid, true);
  EXPECT_EQ(scene.regions[1].second_fluid, false);
  EXPECT_EQ(scene.second_fluid, SecondFluid{Material::water});
  EXPECT_EQ(scene.fluid.gravity, (Vec2{9.81, 0}));
  EXPECT_EQ(scene.bodies[0].contact_angle, 30);
}

} // namespace
} // namespace eddyline::test
