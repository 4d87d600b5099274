// Heat and dye, in the real window.
#include "tests/support/window.hpp"

namespace eddyline::test {
namespace {

class WindowHeat : public Window {
protected:
  WindowHeat() { size = "1440x810"; }
};

TEST_F(WindowHeat, IsPaintedSetAndPlottedWithNoTextEditor) {
  open({"--set", "body=[{name='post',shape='circle',center=[0.6,0.5],radius=0.1}]"});
  drive("key space key u mousemove 700 250 mousedown 1 sleep 0.3 mousemove 800 250 sleep 0.5 "
        "mouseup 1");
  ASSERT_TRUE(eventually([&] { return shown(750, 250)[0] > shown(750, 250)[2] + 80; }))
      << "the stroke is not hot";
  click({"Paint.dye"});
  drive("mousemove 700 500 click 1 wait");
  click({"tab.Flow", "Heat and dye"});
  fill_in("heat.prandtl", "2");
  click({"tab.Objects", "post"});
  fill_in("body.temperature", "50");
  fill_in("body.heat_flux", "7");
  drive("key space");
  click({"Plots", "Surface Nusselt"});
  drive("key Escape wait");
  EXPECT_TRUE(shows("local-nusselt.Save"));

  const Scene scene = save_and_quit();
  ASSERT_EQ(scene.regions.size(), 2U);
  EXPECT_EQ(scene.regions[0].temperature, 40);
  EXPECT_EQ(scene.regions[1].dye, 1);
  EXPECT_EQ(scene.heat, Heat{.prandtl = 2});
  EXPECT_FALSE(scene.bodies[0].temperature);
  EXPECT_EQ(scene.bodies[0].heat_flux, Signal(7));
}

} // namespace
} // namespace eddyline::test
