// Painting, recording and files in the real window.
#include "tests/support/window.hpp"

#include <nlohmann/json.hpp>

namespace eddyline::test {
namespace {

TEST_F(Window, AKeyListsTheKeysOverTheFlow) {
  open();
  drive("mousemove 300 220 mousedown 1 mousemove 300 380 mouseup 1");
  ASSERT_TRUE(becomes_body(300, 300));
  drive("key F1");
  ASSERT_TRUE(becomes_body(300, 300, false));
  drive("key Escape");
  EXPECT_TRUE(becomes_body(300, 300));
}

TEST_F(Window, KeysGoByTheCharacterOnAnyLayout) {
  for (const std::string layout : {"fr", "dvorak"}) {
    SCOPED_TRACE(layout);
    folder.write("sketch.toml", kSceneText);
    set_keyboard(layout);
    open();
    // The last is the key that is Q on a US keyboard.
    drive("key space key ctrl+" + std::string(layout == "fr" ? "a" : "apostrophe"));
    drive("key b mousemove 150 300 click 1 key bracketright key bracketright key bracketleft");
    drive("mousemove 450 300 click 1 key 3 mousemove 300 200"); // The pointer would hide the dot.
    ASSERT_TRUE(becomes_body(450, 300));
    const Scene scene = save_and_quit();
    ASSERT_EQ(scene.bodies.size(), 2U);
    EXPECT_NEAR(std::get<Stroke>(scene.bodies[1].shape).radius /
                    std::get<Stroke>(scene.bodies[0].shape).radius,
                1.25, 0.05);
    EXPECT_EQ(scene.view.field, field_named("pressure"));
  }
}

TEST(Wayland, AtScale2TheWindowFitsTheScreen) {
  if (const std::string why = lacks(on_path("weston"), "weston") + lacks_opengl(); !why.empty()) {
    GTEST_SKIP() << why;
  }
  const Folder folder;
  const std::string home = "XDG_RUNTIME_DIR=" + folder.path().string();
  // A screen of 1600x1000 pixels.
  const Process server({home, "weston", "--backend=headless-backend.so", "--no-config",
                        "--socket=screen", "--width=800", "--height=500", "--scale=2"},
                       folder.path());
  ASSERT_TRUE(eventually([&] { return exists(folder / "screen"); })) << server.err();
  const Process app({"-u", "DISPLAY", home, "XDG_STATE_HOME=" + folder.path().string(),
                     "WAYLAND_DISPLAY=screen", "WAYLAND_DEBUG=client", program(), "cavity"},
                    folder.path());
  // The window tells the server that all of it is opaque, in points.
  constexpr std::string_view kRegion = ".add(0, 0, ";
  ASSERT_TRUE(eventually([&] { return has(app.err(), ".commit()") && has(app.err(), kRegion); }))
      << app.err();
  const std::string log = app.err();
  std::istringstream size(log.substr(log.find(kRegion) + kRegion.size()));
  int width = 0;
  int height = 0;
  char comma = 0;
  size >> width >> comma >> height;
  EXPECT_TRUE(width > 600 && width <= 800 && height > 375 && height < 500)
      << width << "x" << height;
}

TEST_F(Window, DragsOutABoxOfFinerCellsAndPaintsAcrossItsSeam) {
  open();
  drive("key n mousemove 200 250 mousedown 1 mousemove 330 350 mouseup 1 wait");
  drive("key b mousemove 300 300 mousedown 1 mousemove 420 300 mouseup 1");
  ASSERT_TRUE(becomes_body(310, 300));
  ASSERT_TRUE(becomes_body(400, 300));
  const Scene scene = save_and_quit();
  ASSERT_EQ(scene.refinements.size(), 1U);
  EXPECT_TRUE(scene.in_open_air() && scene.view.levels);
  const Vec2 start = std::get<Stroke>(scene.bodies.at(0).shape).points.front();
  EXPECT_TRUE((Box{scene.refinements[0].from, scene.refinements[0].to}.overlaps({start, start})));
}

TEST_F(Window, OffersOpenAirToABlockedTunnelAndPaintsNothingUnderThatButton) {
  open({"--set", "domain.surroundings=closed", "--set", "fluid.reynolds=40", "--set",
        "body=[{shape='circle',center=[0.9,0.5],radius=0.1}]"});
  click({"warnings", "Use open air"});
  const Scene scene = save_and_quit();
  EXPECT_TRUE(scene.in_open_air());
  EXPECT_EQ(scene.bodies.size(), 1U);
}

TEST_F(Window, PaintsIntoTheFlowAndRecordsIt) {
  open();
  drive("key r");
  const auto recorded = [&] { return contents(folder / "sketch-001.mp4").size(); };
  ASSERT_TRUE(eventually([&] { return recorded() > 1000; }));
  drive(
      "mousemove 200 220 mousedown 1 mousemove 200 380 mouseup 1"); // One jump: no gap is allowed.
  ASSERT_TRUE(becomes_body(200, 300));
  // The video's size and pace hold through a resize, down to no room for the flow at all.
  drive("search --name Eddyline windowsize 1 1 sleep 0.3 windowsize 800 500");
  const std::size_t before = recorded();
  ASSERT_TRUE(eventually([&] { return recorded() > before + 20000; }));
  drive("key r");
  ASSERT_TRUE(says("frames to sketch-001.mp4"));
  const Scene scene = save_and_quit();
  ASSERT_EQ(scene.bodies.size(), 1U);

  const auto& stroke = std::get<Stroke>(scene.bodies[0].shape);
  const std::vector<Image> frames = decode(folder / "sketch-001.mp4");
  ASSERT_GT(frames.size(), 30U);
  ASSERT_EQ(frames.back().width, 1280);
  ASSERT_EQ(frames.back().height, 720);
  // The frame is as high as the domain, and lies in its middle.
  const auto x = static_cast<int>(640 + ((stroke.points[0].x - 1) * 720));
  EXPECT_FALSE(is_body_color(pixel(frames.front(), x, 360)));
  for (int y = 240; y <= 480; y += 8) {
    EXPECT_TRUE(is_body_color(pixel(frames.back(), x, y))) << y;
  }
  // The stroke's upper end sheds clockwise vorticity, which is blue, and its lower end orange.
  const auto warmth = [&](Vec2 end, int outwards) {
    const auto rgb = pixel(
        frames.back(), x, 720 - static_cast<int>((end.y + (outwards * 1.5 * stroke.radius)) * 720));
    return rgb[0] - rgb[2];
  };
  EXPECT_LT(warmth(stroke.points.front(), 1), -30);
  EXPECT_GT(warmth(stroke.points.back(), -1), 30);
}

TEST_F(Window, ErasesUndoesAndRedoes) {
  open();
  drive("mousemove 200 250 mousedown 1 mousemove 400 250 mouseup 1");
  ASSERT_TRUE(becomes_body(300, 250));
  drive("mousemove 300 200 mousedown 3 mousemove 300 300 mouseup 3");
  EXPECT_TRUE(becomes_body(300, 250, false));
  drive("key ctrl+z");
  EXPECT_TRUE(becomes_body(300, 250));
  drive("key ctrl+z");
  EXPECT_TRUE(becomes_body(220, 250, false));
  drive("key ctrl+shift+z key space key F12");
  EXPECT_TRUE(says("Saved sketch-001.png"));
  EXPECT_EQ(save_and_quit().bodies.size(), 1U);
}

TEST_F(Window, DraggingASliderSetsReynoldsAndPaintsNothing) {
  open();
  point_at("fluid.reynolds.slider");
  drive("mousedown 1 sleep 0.3 mousemove 300 300 sleep 0.5 mouseup 1 wait");
  const Scene scene = save_and_quit();
  EXPECT_TRUE(scene.bodies.empty());
  EXPECT_EQ(scene.reynolds(), 0.1);
}

TEST_F(Window, PaintsUnderThePointerAtAnyScaleZoomAndPan) {
  for (const char* scale : {"1", "1.5", "2"}) {
    folder.write("sketch.toml", kSceneText);
    open({"--scale", scale});
    drive(
        "mousemove 370 320 click --repeat 11 --delay 20 4 mousedown 2 mousemove 350 335 mouseup 2 "
        "mousemove 383 341 click 1 mousemove 5 595");
    ASSERT_TRUE(becomes_body(383, 341)) << scale;
    const auto reach = [&](int dx, int dy) {
      int pixels = 0;
      while (is_body_color(shown(383 + (pixels * dx), 341 + (pixels * dy)))) {
        ++pixels;
      }
      return pixels;
    };
    // The brush's outline lies over the dot for a frame or two.
    EXPECT_TRUE(eventually([&] {
      return reach(1, 0) > 8 && std::abs(reach(1, 0) - reach(-1, 0)) <= 1 &&
             std::abs(reach(0, 1) - reach(0, -1)) <= 1;
    })) << scale;
    EXPECT_EQ(save_and_quit().bodies.size(), 1U);
  }
}

TEST_F(Window, ReportsABlowUpAndKeepsTheDrawing) {
  open({"--set", "lattice.collision=bgk", "--set", "lattice.smagorinsky=0", "--set",
        "fluid.reynolds=1e6"});
  drive("click 1");
  EXPECT_TRUE(says("too little viscosity for the bgk collision"));
  EXPECT_EQ(save_and_quit().bodies.size(), 1U);
}

TEST_F(Window, KeepsTheDrawingWhenAFileIsBadOrFfmpegIsMissing) {
  folder.write("bad.toml", "[fluid]\nreynolds = -1\n");
  open({}, "EDDYLINE_FFMPEG=/nowhere/ffmpeg");
  drive("click 1 key r");
  EXPECT_TRUE(says("cannot start ffmpeg"));
  drive("key ctrl+o wait type --args 1 bad.toml key Return");
  EXPECT_TRUE(says("bad.toml:2: fluid.reynolds"));
  EXPECT_EQ(save_and_quit().bodies.size(), 1U);
}

TEST_F(Window, DrawsEachShapeAndMovesOne) {
  open();
  const auto drag = [&](const std::string& key, const std::string& from, const std::string& to) {
    drive("key " + key + " mousemove " + from + " mousedown 1 mousemove " + to + " mouseup 1");
  };
  drag("c", "150 210", "170 210");
  drag("x", "200 180", "260 210");
  drag("w", "300 180", "340 220");
  drag("a", "100 380", "200 400");
  drive("key g mousemove 400 350 click 1 mousemove 460 350 click 1 mousemove 430 400 click 1 key "
        "Return");
  drag("k", "105 200", "105 340");
  drag("d", "500 200", "520 220");
  drag("s", "500 300", "520 330");
  ASSERT_TRUE(becomes_body(430, 365));
  drag("v", "150 210", "150 280");
  EXPECT_TRUE(becomes_body(142, 272)); // Beside the pointer, which covers the middle.
  EXPECT_TRUE(becomes_body(150, 210, false));
  drive("key ctrl+d mousemove 230 195 click 1 key Delete");
  EXPECT_TRUE(becomes_body(222, 187, false));
  const Scene scene = save_and_quit();
  std::vector<std::string> names;
  std::ranges::transform(scene.bodies, std::back_inserter(names), &Body::name);
  ASSERT_EQ(names, (Words{"circle1", "line1", "wing1", "polygon1", "circle2"}));
  EXPECT_NEAR(std::get<Airfoil>(scene.bodies[2].shape).attack, 11.3, 0.1);
  EXPECT_EQ(scene.rakes.size() + scene.smoke.size(), 2U);
}

TEST_F(Window, ImportsAFileAndRefusesABadOne) {
  folder.write("bad.png", "\x89PNG and no more");
  folder.write("diamond.dat", "1 0\n0.5 0.2\n0 0\n0.5 -0.2\n1 0\n");
  open();
  drive("key ctrl+i wait type --args 1 bad.png key Return");
  EXPECT_TRUE(says("cannot import"));
  drive("sleep 0.5 key ctrl+i wait type --args 1 diamond.dat key Return");
  EXPECT_TRUE(says("Imported diamond.dat"));
  drive("sleep 0.5");
  EXPECT_EQ(save_and_quit().bodies.size(), 1U);
  EXPECT_TRUE(has(contents(folder / "sketch.toml"), "file = \"diamond.dat\""));
}

TEST_F(Window, AsksBeforeItLetsWorkGoAndOffersItBackAfterACrash) {
  open();
  drive("mousemove 200 250 click 1 key ctrl+q wait key Escape wait");
  ASSERT_TRUE(becomes_body(200, 250));
  ASSERT_TRUE(eventually([&] { return has_recovery_copy(); }));
  crash();
  EXPECT_EQ(shared_state(), Words{});
  open();
  ASSERT_TRUE(becomes_body(200, 250, false));
  drive("key ctrl+r");
  ASSERT_TRUE(becomes_body(200, 250));
  drive("key ctrl+q wait key Return");
  EXPECT_EQ(exit_status(), 0);
  EXPECT_EQ(load_scene(folder / "sketch.toml").scene.bodies.size(), 1U);
  EXPECT_FALSE(has_recovery_copy());
}

TEST_F(Window, KeepsCommentsAndAsksBeforeItReplacesAChangedFile) {
  folder.write("sketch.toml", "# My notes\n" + std::string(kSceneText));
  open();
  drive("mousemove 200 250 click 1 key ctrl+s");
  ASSERT_TRUE(says("Saved sketch.toml"));
  const std::string edited = contents(folder / "sketch.toml") + "# From an editor\n";
  EXPECT_TRUE(edited.starts_with("# My notes\n"));
  folder.write("sketch.toml", edited);
  drive("key ctrl+s wait key Escape wait mousemove 100 400 click 1");
  ASSERT_TRUE(becomes_body(100, 400));
  drive("key ctrl+s wait key Return wait type --args 1 other key Return");
  ASSERT_TRUE(says("other.toml"));
  EXPECT_EQ(contents(folder / "sketch.toml"), edited);

  folder.write("other.toml", edited);
  drive("sleep 0.5 key ctrl+s wait key y");
  EXPECT_TRUE(
      eventually([&] { return load_scene(folder / "other.toml").scene.bodies.size() == 2; }));
}

TEST_F(Window, ASlowMachineRecordsEveryFrameAtThePace) {
  // No machine keeps this pace, and this encoder reads nothing until it is told to.
  const auto encoder = folder.write("slow", R"(#!/bin/sh
while [ ! -e go ]; do sleep 0.1; echo >>sketch-001.mp4; done
exec ')" + tool("ffmpeg") + "' \"$@\"\n");
  open({"--set", "view.pace=300", "--set", "domain.cells=[40,20]", "--set", "fluid.reynolds=5",
        "--set", "lattice.speed=0.002"},
       "EDDYLINE_FFMPEG=" + encoder.string());
  drive("sleep 1.5 key space key Home sleep 0.3 key r sleep 0.3 key space sleep 2 key space "
        "sleep 0.5 key r sleep 5 key ctrl+k wait key Return");
  ASSERT_TRUE(says("sketch.ckpt"));
  drive("sleep 0.3 key ctrl+q");
  folder.write("go", "");
  EXPECT_EQ(exit_status(), 0);
  const double time =
      eddyline({"run", "sketch.ckpt", "--steps=0", "--json"}, folder.path()).json()["time"];
  EXPECT_NEAR(double(decode(folder / "sketch-001.mp4").size()), 0.5 + (time * 30 / 300), 1);
}

TEST_F(Window, SavesACheckpointAndOpensIt) {
  open();
  drive("mousemove 200 250 click 1 key ctrl+s key ctrl+k wait key Return");
  ASSERT_TRUE(says("sketch.ckpt"));
  drive("sleep 0.5 key ctrl+z key ctrl+s");
  ASSERT_TRUE(becomes_body(200, 250, false));
  drive("key ctrl+o wait type --args 1 sketch.ckpt key Return");
  const auto steps =
      eddyline({"run", "sketch.ckpt", "--steps=0", "--json"}, folder.path()).json()["steps"];
  EXPECT_GT(steps, 0);
  EXPECT_TRUE(says("Opened sketch.ckpt at step " + steps.dump() + ", paused"));
  drive("mousemove 400 400");
  EXPECT_TRUE(becomes_body(200, 250));
}

TEST_F(Window, ARecordingSkipsAheadToALaterCheckpoint) {
  eddyline({"run", "sketch.toml", "--set", "run.until=100", "--set", "domain.surroundings=closed",
            "--save", "later.ckpt"},
           folder.path());
  open();
  drive("key space key r sleep 0.5 key ctrl+o wait type --args 1 later.ckpt key Return");
  ASSERT_TRUE(says("Opened later.ckpt"));
  drive("sleep 2 key r");
  ASSERT_TRUE(says(" to sketch-001.mp4"));
  // It is paused throughout, so there is at most a frame of each flow.
  EXPECT_LE(decode(folder / "sketch-001.mp4").size(), 2U);
}

} // namespace
} // namespace eddyline::test
