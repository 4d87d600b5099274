// Moving bodies, in the real window.
#include "tests/support/window.hpp"

namespace eddyline::test {
namespace {

class WindowMoving : public Window {
protected:
  WindowMoving() { size = "1440x810"; }
};

TEST_F(WindowMoving, ABodyIsPutOnASpringAndThenPinned) {
  open({"--set", "body=[{name='vane',shape='rectangle',center=[1,0.5],size=[0.3,0.02],angle=50}]"});
  drive("key space wait");
  click({"tab.Objects", "vane", "Motion.on a spring"});
  fill_in("spring.y", "3");
  fill_in("motion.density", "7");
  click({"Pin it"});
  fill_in("damping.angle", "0.001");

  const Body vane = save_and_quit().bodies.at(0);
  EXPECT_EQ(vane.mobility,
            (Mobility{.free = {false, false, true}, .density = 7, .damping = {.angle = 0.001}}));
  EXPECT_LT(vane.pivot.value_or(Vec2{1, 0}).x, 0.95);
}

} // namespace
} // namespace eddyline::test
