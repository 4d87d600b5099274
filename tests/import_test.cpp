#include "sim/error.hpp"
#include "sim/import/import.hpp"
#include "sim/io/checkpoint.hpp"
#include "sim/scene/outline.hpp"
#include "sim/scene/placement.hpp"
#include "tests/support/program.hpp"

#include <fmt/format.h>

#include <numbers>

namespace eddyline::test {
namespace {

Rings airfoil(const Folder& folder, std::string_view text) {
  return read_airfoil(std::array{folder.write("wing.dat", text).string()});
}

// NOLINTBEGIN(bugprone-suspicious-missing-comma): the longer files take several lines.
TEST(Airfoil, ReadsAsPeopleHaveIt) {
  const Folder folder;
  for (const std::string_view form :
       {"NACA 1 2412\n1 0\n.6 .1\n0.2 0.1\n0 0\n0.2 -.05\n0.6 -5.0E-02\n1.0 0.0",
        "\xEF\xBB\xBF# 30 "
        "30\r\n\r\n1\t0\r\n\r\n.6\t.1\r\n\r\n.2\t.1\r\n0\t0\r\n.2\t-.05\r\n.6\t-."
        "05\r\n\r\n1\t0\r\n\r\nProse, 2 lines.\r\n",
        "Lednicer\n4. 4.\n \n0 0\n.2 .1\n.6 .1\n1 0\n\n0 0\n.2 -.05\n.6 -.05\n1 0\n",
        "no counts\n0 0\n.2 .1\n.6 .1\n1 0\n0 0\n.2 -.05\n.6 -.05\n1 0\n",
        "per cent\n100.000 0.000\n60 10\n20 10\n0 0\n20 -5\n60 -5\n100 0\n",
        "MSES\n-2.0 3.0 -2.5 3.5\n1 0\n.6 .1\n.2 .1\n0 0\n.2 -.05\n.6 -.05\n1 0\n",
        "printed\n1.0 ......\n1 (0.0)\n.6 .1\n.2 .1\n0 ....\n0 0\n.2 -.05\n.6 -.05\n1 0\n",
        "Name,A\nChord(mm),150\n,\nAirfoil "
        "surface,\nX(mm),Y(mm)\n150,0\n90,15\n30,15\n0,0\n30,-7.5\n"
        "90,-7.5\n150,0\n,\nCamber\tline,\nX(mm),Y(mm)\n0,0\n75,4\n150,0\n,\nChord "
        "line,\n0,0\n150,0\n",
        "x;y\n1;0\n0,6;0,1\n0,2;0,1\n0;0\n0,2;-0,05\n0,6;-0,05\n1;0\n",
        "x,y,z\n1,0,0\n.6,.1,0\n.2,.1,0\n0,0,0\n.2,-.05,0\n.6,-.05,0\n1,0,0\n",
        "Y(mm),X(mm),note\n0,1,a\n.1,.6,b\n.1,.2,c\n0,0,d\n-.05,.2,e\n-.05,.6,f\n0,1,g\n",
        "station upper lower\n0 0 0\n20 10 -5\n60 10 -5\n100 0 0\n"}) {
    const Rings rings = airfoil(folder, form);
    ASSERT_EQ(rings.size(), 1U) << form;
    EXPECT_EQ(rings[0].size(), 6U) << form;
    EXPECT_NEAR(std::abs(area_of(rings[0])), 0.105, 1e-12) << form;
    EXPECT_NEAR(bounds_of(rings[0]).high.y, 0.1, 1e-12) << form;
  }
}
// NOLINTEND(bugprone-suspicious-missing-comma)

TEST(Airfoil, ElementsShareOneScale) {
  const Folder folder;
  const std::string main = "1 0\n.5 .1\n0 0\n.5 -.1\n1 0\n";
  const std::string flap = "2 -.2\n1.6 0\n1.2 -.1\n1.6 -.2\n1.98 -.21\n";
  const Rings apart =
      read_airfoil(std::array{folder.write("a", main).string(), folder.write("b", flap).string()});
  ASSERT_EQ(apart.size(), 2U);
  EXPECT_EQ(apart[1][0], (Vec2{1, -0.1}));
  for (const std::string divider : {"# Flap at 30\n", "\n", "999.0 999.0\n", ""}) {
    EXPECT_EQ(airfoil(folder, fmt::format("{}{}{}", main, divider, flap)), apart) << divider;
  }
}

TEST(Airfoil, FaultsAreNamed) {
  const Folder folder;
  const auto refusal = [&](std::string_view text) {
    return message_of<InputError>([&] { airfoil(folder, text); });
  };
  EXPECT_TRUE(has(refusal("just words\n"), "not an airfoil"));
  EXPECT_TRUE(has(refusal("0 0\n.2 .1\n.6 .1\n1 0\n"),
                  "wing.dat:4: the points up to here do not go round"));
  EXPECT_TRUE(
      has(refusal("1 0\n.6 .1\n.2 O.1\n0 0\n.2 -.1\n1 0\n"), "wing.dat:3: expected x and y"));
  EXPECT_TRUE(
      has(refusal("9 9\n0 0\n.2 .1\n.6 .1\n1 0\n0 0\n"), "promises 9 and 9 points, but 5 follow"));
  EXPECT_TRUE(has(refusal(std::string(5 << 20, '\n')), "4 MiB"));
}

/// A black disc with a hole, left of the middle, and a bar along the top.
Image mask() {
  Image image{120, 80, {}};
  for (int y = 0; y < 80; ++y) {
    for (int x = 0; x < 120; ++x) {
      const double radius = std::hypot(x + 0.5 - 40, y + 0.5 - 45);
      image.rgb.insert(image.rgb.end(), 3, y < 4 || (radius < 30 && radius > 10) ? 60 : 255);
    }
  }
  return image;
}

void expect_mask(const Rings& rings, double roughness) {
  const auto at = [](double x, double y) { return Vec2{x - 60, 40 - y} / 120; };
  ASSERT_EQ(rings.size(), 3U);
  EXPECT_TRUE(encloses(rings, at(20, 45)));
  EXPECT_TRUE(encloses(rings, at(0.01, 0.01)));
  EXPECT_FALSE(encloses(rings, at(40, 45)));
  EXPECT_FALSE(encloses(rings, at(100, 78)));
  double perimeter = 0;
  for (std::size_t i = 0; i < rings[0].size(); ++i) {
    EXPECT_NEAR(120 * length(rings[0][i] - at(40, 45)), 30, roughness);
    perimeter += 120 * length(rings[0][i] - rings[0][(i + 1) % rings[0].size()]);
  }
  EXPECT_NEAR(perimeter / (60 * std::numbers::pi), 1, 0.015); // Steps would make it 1.27.
}

TEST(Picture, AMaskBecomesSmoothOutlines) {
  const Folder folder;
  save_png(mask(), folder / "a.png");
  expect_mask(read_silhouette(folder / "a.png", 0.6, false), 0.35);
  EXPECT_TRUE(encloses(read_silhouette(folder / "a.png", 0.6, true), {0.4, 0}));
  EXPECT_TRUE(has(message_of([&] { read_silhouette(folder / "a.png", 0.2, false); }), "threshold"));
  if (const std::string why = lacks_ffmpeg(); !why.empty()) {
    GTEST_SKIP() << why;
  }
  const std::vector<Words> others{
      {"-q:v", "2", "b.JPG"},
      {"-pix_fmt", "gray16be", "b.png"},
      {"-pix_fmt", "pal8", "c.png"},
      {"-vf", "format=rgba,geq=r=0:g=0:b=0:a='255-r(X,Y)'", "-flags", "+ildct", "d.png"}};
  for (const Words& options : others) {
    Words words{tool("ffmpeg"), "-i", "a.png"};
    words.insert(words.end(), options.begin(), options.end());
    ASSERT_EQ(run(words, folder.path()).status, 0);
    SCOPED_TRACE(options.back());
    expect_mask(read_silhouette(folder / options.back(), 0.6, false), 0.4);
    const std::string whole = contents(folder / options.back());
    const auto cut = folder.write("cut.png", whole.substr(0, 2 * whole.size() / 3));
    EXPECT_TRUE(
        has(message_of<InputError>([&] { read_silhouette(cut, 0.5, false); }), "cannot import"));
  }
}

TEST(Picture, OneThatIsTooLargeOrNoPictureIsRefused) {
  const Folder folder;
  using namespace std::string_view_literals;
  // A JPEG's first segments, for 30000 by 30000 pixels.
  const auto huge = folder.write(
      "huge.jpg",
      "\xFF\xD8\xFF\xC0\0\x0B\x08\x75\x30\x75\x30\x01\x01\x11\0\xFF\xDA\0\x08\x01\x01\0\0\x3F\0\0\0\xFF\xD9"sv);
  EXPECT_TRUE(has(message_of<InputError>([&] { read_silhouette(huge, 0.5, false); }),
                  "30000x30000 pixels"));
  EXPECT_TRUE(has(message_of([&] { read_silhouette(folder.write("a.png", "BM"), 0.5, false); }),
                  "not a PNG"));
  EXPECT_TRUE(
      has(message_of([&] { read_silhouette(folder.write("a.svg", "<svg"), 0.5, false); }), "XML"));
}

TEST(Picture, AnSvgIsWhatIsDrawnAndNotItsPage) {
  const Folder folder;
  const Rings rings = read_silhouette(folder.write("a.SVG", R"svg(
<svg xmlns="http://www.w3.org/2000/svg" width="210mm" height="297mm" viewBox="0 0 210 297">
<style>.leaf { fill: #9c3 }</style><path d="M0 0h200v200z" style="fill:none"/>
<g transform="matrix(0 2 -2 0 50 60)"><path class="leaf" fill-rule="evenodd" d="M0 0h10v20H0zm5 2a2 2 0 100 4 2 2 0 000-4"/></g>
</svg>)svg"),
                                      0.5, false);
  const Box box = bounds_of(Outline{{}, rings});
  EXPECT_NEAR(box.size().x, 1, 0.002);
  EXPECT_NEAR(box.size().y, 0.5, 0.002);
  EXPECT_TRUE(encloses(rings, {-0.3, 0}));
  EXPECT_FALSE(encloses(rings, {0.3, 0}));
}

TEST(Picture, ASceneFindsItsFilesAndACheckpointNeedsNone) {
  const Folder folder;
  create_directory(folder / "other");
  save_png(mask(), folder / "my mask.png");
  folder.write("wing.dat", "1 0\n.5 .1\n0 0\n.5 -.1\n1 0\n");
  const Scene scene =
      load_scene(folder.write("a.toml", R"(domain = { size = [120, 80], cells = [120, 80] }
[[body]]
shape = "image"
file = "my mask.png"
center = [60, 40]
width = 120
[[body]]
shape = "airfoil"
file = ["wing.dat"]
chord = 20
leading_edge = [90, 30]
)"))
          .scene;
  Simulation simulation(scene, open_cpu());
  EXPECT_NEAR(simulation.geometry().solid_cells(), (800 * std::numbers::pi) + 480 + 40, 30);
  save_scene(scene, folder / "other/b.toml");
  EXPECT_TRUE(has(contents(folder / "other/b.toml"), "file = \"../my mask.png\""));
  EXPECT_EQ(load_scene(folder / "other/b.toml").scene, scene);

  save_checkpoint(Monitor(simulation), folder / "a.ckpt");
  remove(folder / "my mask.png");
  EXPECT_EQ(Checkpoint(folder / "a.ckpt").scene(), scene);
  EXPECT_TRUE(has(message_of<InputError>([&] { load_scene(folder / "a.toml"); }),
                  "a.toml:4: body[0].file"));
  save_scene(scene, folder / "c.toml");
  EXPECT_EQ(load_scene(folder / "c.toml").scene, scene);
}

TEST(Placement, EveryShapeMovesAsItsOutlineDoes) {
  Dice dice(4);
  for (int round = 0; round < 50; ++round) {
    const Body body = dice.body(box(50, 50), "body");
    const Motion motion{pivot_of(body.shape),
                        {dice.between(-9, 9), 3},
                        dice.between(-180, 180),
                        dice.between(0.5, 2)};
    const Body there{"body", moved(body.shape, motion)};
    for (int i = 0; i < 50; ++i) {
      const Vec2 offset{dice.between(-6, 6), dice.between(-6, 6)};
      EXPECT_EQ(covers(body, motion.pivot + offset, 0),
                covers(there,
                       motion.pivot + motion.shift + rotated(offset * motion.scale, motion.degrees),
                       0));
    }
  }
}

} // namespace
} // namespace eddyline::test
