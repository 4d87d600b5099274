// Playing and filming in the real window, with the mouse and the keyboard alone.
#include "tests/support/window.hpp"

namespace eddyline::test {
namespace {

class WindowFilm : public Window {
protected:
  WindowFilm() { size = "1100x760"; }
};

/// The number of pixels in a frame's caption that differ clearly from those of another frame.
int changed_in_caption(const Image& a, const Image& b) {
  int changed = 0;
  for (int i = 0; i < a.width * (a.height / 20); ++i) {
    changed += std::abs(pixel(a, i % a.width, i / a.width)[1] -
                        pixel(b, i % a.width, i / a.width)[1]) > 100
                   ? 1
                   : 0;
  }
  return changed;
}

TEST_F(WindowFilm, AWordInSmokeWithTheReynoldsNumberInItsCaption) {
  open();
  drive("key i mousemove 330 370 click 1");
  ASSERT_TRUE(shows("words"));
  type("Hi");
  click({"tab.View", "view.look.smoke", "view.smoke", "inlet", "tab.Record", "preset.Small GIF"});
  fill_in("view.caption", "Re = {reynolds}");
  fill_in("Length", "4");
  drive("key space");
  click({"Start recording", "tab.Flow"});
  fill_in("fluid.reynolds", "47");
  drive("key space");
  ASSERT_TRUE(says("Saved 80 frames to sketch-001.gif (", 200));
  EXPECT_TRUE(says("B) in " + folder.path().string()));
  EXPECT_LT(file_size(folder / "sketch-001.gif"), 4'000'000U);
  const std::vector<Image> frames = decode(folder / "sketch-001.gif");
  ASSERT_EQ(frames.size(), 80U);
  EXPECT_GT(changed_in_caption(frames.front(), frames.back()), 10);
  EXPECT_EQ(changed_in_caption(frames[70], frames.back()), 0);
  const Scene scene = save_and_quit();
  EXPECT_EQ(std::get<Text>(scene.bodies.at(0).shape).text, "Hi");
  EXPECT_EQ(scene.view.look, Look::smoke);
}

TEST_F(WindowFilm, AVerticalVideoHasNoBarsAndHoldsAStrokeThatWasPaintedInAPause) {
  open({"--set", "domain.surroundings=closed", "--set", "view.field=speed"});
  click({"tab.Record", "preset.Vertical"});
  fill_in("Size", "180");
  fill_in("Size.y", "320");
  drive("key space sleep 0.5 key r sleep 2 mousemove 400 280 mousedown 1");
  for (int y = 300; y <= 440; y += 20) {
    drive("sleep 0.2 mousemove 400 " + std::to_string(y));
  }
  drive("mouseup 1");
  ASSERT_TRUE(becomes_body(400, 420));
  drive("sleep 4 key r");
  ASSERT_TRUE(says(" to sketch-001.mp4"));
  const std::vector<Image> frames = decode(folder / "sketch-001.mp4");
  EXPECT_GT(frames.size(), 8U);
  EXPECT_LT(frames.size(), 150U); // The waits are left out.
  for (const int y : {0, 319}) {
    EXPECT_GT(pixel(frames.front(), 90, y)[1], 120) << y;
  }
  const auto painted = [](const Image& frame) {
    int count = 0;
    for (int i = 0; i < 180 * 320; ++i) {
      count += is_body_color(pixel(frame, i % 180, i / 180)) ? 1 : 0;
    }
    return count;
  };
  EXPECT_EQ(painted(frames.front()), 0);
  EXPECT_GT(painted(frames.back()), 1000);
}

TEST_F(WindowFilm, TheTimeBarGoesBackToAnEarlierSceneAndUndoReturns) {
  open();
  drive("sleep 1.5 mousemove 300 300 mousedown 1 mousemove 400 300 mouseup 1");
  ASSERT_TRUE(becomes_body(350, 300));
  EXPECT_TRUE(eventually([&] { return drive("search --name sketch[*].-.Eddyline"); }));
  point_at("time bar");
  drive("mousedown 1 sleep 0.4 mousemove_relative -- -400 0 sleep 0.4 mouseup 1");
  ASSERT_TRUE(becomes_body(350, 300, false));
  EXPECT_TRUE(shows("Run"));
  drive("sleep 0.4 key ctrl+z");
  EXPECT_TRUE(becomes_body(350, 300));
  EXPECT_EQ(save_and_quit().bodies.size(), 1U);
}

TEST_F(WindowFilm, RemembersItsPanelsAndItsRecording) {
  open();
  click({"tab.Record", "preset.Square"});
  drive("mousemove 300 300 key Tab");
  ASSERT_TRUE(shows("tab.Record", false));
  drive("key Tab");
  ASSERT_TRUE(shows("tab.Record"));
  drive("key ctrl+q");
  EXPECT_EQ(exit_status(), 0);
  open();
  EXPECT_TRUE(shows("preset.Square"));
  drive("key F12");
  ASSERT_TRUE(says("Saved sketch-001.png"));
  EXPECT_EQ(decode(folder / "sketch-001.png").at(0).height, 1080);
}

} // namespace
} // namespace eddyline::test
