// Looks, picked colours and captions.
#include "app/figures/labels.hpp"
#include "app/results/recorder.hpp"
#include "render/headless_context.hpp"
#include "tests/support/program.hpp"

#include <fmt/format.h>

namespace eddyline::test {
namespace {

using Pixel = std::array<int, 3>;

class Looks : public testing::Test {
protected:
  void SetUp() override {
    if (const std::string why = lacks_opengl(); !why.empty()) {
      GTEST_SKIP() << why;
    }
    context_.emplace();
  }

  /// Still fluid, with a disc in the middle.
  static Scene still(const Words& keys) {
    return parse_scene(R"(domain = { size = [40, 20], cells = [40, 20] }
edges = {}
body = [{ shape = "circle", center = [20, 10], radius = 4 }])",
                       "still", keys);
  }
  static Image picture(const Simulation& simulation) {
    DisplayPath path;
    Image image = PictureTaker(path, {400, 200}).take(simulation);
    EXPECT_EQ(glGetError(), GL_NO_ERROR);
    return image;
  }
  static Image picture(const Scene& scene) { return picture(Simulation(scene, open_cpu())); }

private:
  std::optional<HeadlessContext> context_;
};

TEST_F(Looks, EachHasItsOwnPictureAndBodiesThatStandOut) {
  std::set<std::vector<std::uint8_t>> seen;
  for (const std::string_view look : kNames<Look>) {
    SCOPED_TRACE(look);
    Simulation simulation(
        built_in("cylinder", {"domain.cells=[100,50]", fmt::format("view.look={}", look)}),
        open_cpu());
    Schedule(simulation).advance(200);
    EXPECT_TRUE(seen.insert(picture(simulation).rgb).second);
    const Image image = picture(still({fmt::format("view.look={}", look)}));
    int contrast = 0;
    for (int x = 155; x < 170; ++x) {
      contrast = std::max(contrast, std::abs(pixel(image, x, 100)[1] - pixel(image, 20, 100)[1]));
    }
    EXPECT_GT(contrast, 100);
  }
  EXPECT_EQ(pixel(picture(still({"view.look=ink"})), 20, 100), (Pixel{255, 255, 255}));
  EXPECT_EQ(pixel(picture(still({"view.look=smoke", "view.field=none"})), 20, 100),
            (Pixel{0, 0, 0}));
}

TEST_F(Looks, TakePickedColoursAndMaps) {
  const Image image =
      picture(still({"view.background_color=#102030", "view.body_color=#FF8000",
                     "view.smoke_color=#00ff40", "smoke=[{points=[[33,10]],radius=3}]"}));
  EXPECT_EQ(pixel(image, 20, 100), (Pixel{16, 32, 48}));
  EXPECT_EQ(pixel(image, 200, 100), (Pixel{255, 128, 0}));
  EXPECT_EQ(pixel(image, 330, 100), (Pixel{0, 255, 64}));
  EXPECT_EQ(pixel(picture(still({"view.field=speed", "view.colormap=viridis"})), 20, 100),
            (Pixel{68, 1, 84}));
  for (const std::string_view map : kNames<Colormap>) {
    const std::vector<Rgba> colors = palette(still({fmt::format("view.colormap={}", map)}).view);
    EXPECT_NE(colors.front(), colors.back()) << map;
  }
  EXPECT_TRUE(has(message_of([] { still({"view.body_color=red"}); }), "such as \"#ff8800\""));
}

TEST_F(Looks, GlowLightsOnlyWhatIsNear) {
  const Image image = picture(still({"view.glow=1", "view.background_color=#000000"}));
  EXPECT_GT(pixel(image, 250, 100)[1], 8);
  EXPECT_LT(pixel(image, 20, 100)[1], 2);
}

TEST_F(Looks, OppositeSmokesMeetWithoutGreyAndStillFluidHasNoSpeckle) {
  const Image smoke = picture(
      still({"smoke=[{points=[[4,10]],radius=4,hue=0.1},{points=[[10,10]],radius=4,hue=0.55}]"}));
  for (int x = 30; x < 110; ++x) {
    const auto [least, most] = std::ranges::minmax(pixel(smoke, x, 100));
    EXPECT_GT(most - least, 120) << x;
  }
  const Image texture = picture(still({"view.texture=true"}));
  for (int x = 0; x < 140; ++x) {
    EXPECT_EQ(pixel(texture, x, 100), pixel(texture, 0, 0)) << x;
  }
}

TEST_F(Looks, LabelsLieInMarginsAndCoverNothing) {
  const Scene scene = still({"view.caption=A long channel", "view.clock=true", "view.stretch=true",
                             "view.background_color=#204060", "body.body1.radius=90"});
  const Image image = picture(scene);
  const Margins margins(scene.view, 400, 200);
  ASSERT_EQ(image.rgb.size(), 3U * 400 * 200);
  for (int y = 0; y < 200; ++y) {
    EXPECT_EQ(is_body_color(pixel(image, 200, y)), y >= margins.top && y < 200 - margins.bottom)
        << y;
  }
}

TEST(Caption, HasTheFiguresOfItsFrameAndKeepsAllOtherText) {
  Scene scene = tunnel(80, 40, 20);
  scene.bodies = {{"a", Circle{{20, 12}, 3}}, {"b", Circle{{20, 30}, 4}}};
  scene.view.pace = 5;
  scene.view.caption = "{reynolds}{reynolds} {time} {cd} {cl} {Re} {} {{ %s {time";
  Simulation simulation(scene, open_cpu());
  Monitor monitor(simulation);
  Schedule(monitor).advance(600);
  monitor.sample_now();
  const auto& bodies = monitor.bodies();
  EXPECT_EQ(caption_of(simulation), fmt::format("2020 {:.2f} {:.2f} {:.2f} ", simulation.time(),
                                                bodies[0]["cd"].last() + bodies[1]["cd"].last(),
                                                bodies[0]["cl"].last() + bodies[1]["cl"].last()) +
                                        "{Re} {} {{ %s {time");
}

} // namespace
} // namespace eddyline::test
