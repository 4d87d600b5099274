#include "sim/core/error.hpp"
#include "sim/formats/checkpoint/checkpoint.hpp"
#include "sim/formats/import/import.hpp"
#include "sim/scene/outline.hpp"
#include "sim/scene/placement.hpp"
#include "tests/support/program.hpp"

#include <fmt/format.h>

#include <numbers>

namespace eddyline::test {
namespace {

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

void expect_mask(const Imported& imported, double roughness) {
  const Rings& rings = imported.rings();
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
  EXPECT_TRUE(encloses(read_silhouette(folder / "a.png", 0.6, true).rings(), {0.4, 0}));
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
        has(message_of<InputError>([&] { read_silhouette(cut, 0.5, false); }), "cut short"));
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

TEST(Picture, AJpegIsReadUpToItsEndMarker) {
  if (const std::string why = lacks_ffmpeg(); !why.empty()) {
    GTEST_SKIP() << why;
  }
  const Folder folder;
  save_png(mask(), folder / "a.png");
  ASSERT_EQ(run({tool("ffmpeg"), "-i", "a.png", "-q:v", "2", "a.jpg"}, folder.path()).status, 0);
  // As in a phone's motion photo. The video's bytes may look like any marker.
  const std::string video = "ftypmp42\xFF\xD9\xFF\xDA" + std::string(100000, 'v');
  const std::string jpeg = contents(folder / "a.jpg");
  expect_mask(read_silhouette(folder.write("whole.jpg", jpeg + video), 0.6, false), 0.4);
  const auto cut = folder.write("cut.jpg", jpeg.substr(0, 2 * jpeg.size() / 3) + "\xFF\xD9");
  EXPECT_TRUE(has(message_of<InputError>([&] { read_silhouette(cut, 0.6, false); }), "cut short"));
}

TEST(Import, IsDoneAgainOnlyWhenTheFileOrItsSettingsChange) {
  const Folder folder;
  save_png(mask(), folder / "a.png");
  folder.write("wing.dat", "1 0\n.5 .1\n0 0\n.5 -.1\n1 0\n");
  const auto scene_file = folder.write("a.toml", R"(body = [
  { name = "logo", shape = "image", file = "a.png", center = [1, 0.5], width = 0.2 },
  { shape = "airfoil", file = "wing.dat", chord = 0.2, leading_edge = [0.3, 0.5] }])");
  const auto imports = [&](const std::string& assignment) {
    const Scene scene = load_scene(scene_file, std::array{assignment}).scene;
    return std::pair{std::get<Picture>(scene.bodies[0].shape).silhouette,
                     std::get<Airfoil>(scene.bodies[1].shape).section};
  };
  const auto [first_logo, first_wing] = imports("body.logo.angle=0");
  const auto [logo, wing] = imports("body.logo.angle=5");
  EXPECT_EQ(&logo.rings(), &first_logo.rings());
  EXPECT_EQ(&wing.rings(), &first_wing.rings());
  EXPECT_NE(imports("body.logo.invert=true").first, logo);
  EXPECT_NE(imports("body.logo.threshold=0.7").first, logo);

  // The same size, at once, and under the old time stamp.
  const auto stamp = last_write_time(folder / "wing.dat");
  last_write_time(folder.write("wing.dat", "1 0\n.5 .2\n0 0\n.5 -.1\n1 0\n"), stamp);
  EXPECT_EQ(bounds_of(imports("body.logo.angle=5").second.rings()[0]).high.y, 0.2);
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
  Scene stated = scene;
  stated.lattice.precision = Precision::fp32;
  EXPECT_EQ(Checkpoint(folder / "a.ckpt").scene(), stated);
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
