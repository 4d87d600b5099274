#include "render/flow_renderer.hpp"
#include "render/headless_context.hpp"
#include "render/palette.hpp"
#include "sim/device/cpu/device.hpp"
#include "tests/support/program.hpp"

namespace eddyline::test {
namespace {

class Render : public OnEachDevice {
protected:
  void SetUp() override {
    OnEachDevice::SetUp();
    if (const std::string why = lacks_opengl(); !why.empty()) {
      GTEST_SKIP() << why;
    }
    context_.emplace();
  }

  static Image picture(const Simulation& simulation, glm::ivec2 size, DisplayPath&& path = {}) {
    const Target target(size);
    FlowRenderer(path).render(simulation, Camera().frame(simulation.scene(), size), target);
    return target.read();
  }

private:
  std::optional<HeadlessContext> context_;
};

INSTANTIATE_TEST_SUITE_P(On, Render, each_device(), device_name);

TEST_P(Render, BodiesAppearWhereTheLatticeHasThem) {
  for (unsigned seed = 0; seed < 6; ++seed) {
    Dice dice(seed);
    Scene scene = box(67, 41);
    scene.bodies.push_back({"frame", Circle{{30, 25}, 30}, 0, true});
    for (int i = 0; i < 12; ++i) {
      scene.bodies.push_back(dice.body(scene, std::to_string(i)));
      if (i % 3 == 0) {
        scene.bodies[dice.below(i + 1)].cuts.push_back(dice.cut(scene));
        scene.bodies.back().group = "turned";
      }
    }
    scene.groups = {{"turned", Vec2{30, 20}, 40}};
    const Simulation simulation = start(scene);
    const Image image = picture(simulation, {67 * 9, 41 * 9});
    for (int i = 0; i < 67 * 41; ++i) {
      const int x = i % 67;
      const int y = i / 67;
      if (simulation.geometry().wall_at(x, y) == nullptr && !simulation.geometry().solid(x, y)) {
        ASSERT_FALSE(is_body_color(pixel(image, (9 * x) + 4, (9 * (40 - y)) + 4)))
            << seed << ": " << x << ", " << y;
      } else if (simulation.geometry().solid(x, y)) {
        ASSERT_GT(pixel(image, (9 * x) + 4, (9 * (40 - y)) + 4)[2], 100)
            << seed << ": " << x << ", " << y;
      }
    }
  }
}

TEST_P(Render, ColoursFollowTheBarOnAGridLargerThanAnyTexture) {
  Scene scene = tunnel(70000, 25);
  scene.view.field = field_named("speed");
  scene.view.range = 2;
  const std::array<int, 3> shown = pixel(picture(start(scene), {3000, 1}), 1500, 0);
  const std::vector<Rgba> colors = palette(scene.view);
  for (int channel = 0; channel < 3; ++channel) {
    EXPECT_NEAR(shown[channel], colors[colors.size() / 2][channel], 2);
  }
}

TEST_P(Render, EachOverlayAddsToThePictureAndTheHostCopyGivesTheSame) {
  std::vector<std::string> keys{"domain.cells=[200,100]"};
  Image last;
  for (const char* key :
       {"view.field=vorticity", "view.texture=true", "view.smoke=inlet",
        "poisson.stream_function=true", "view.streamlines=true", "view.arrows=true",
        "view.tracers=inlet", "view.forces=true", "view.trail=0", "view.tracer_count=260000",
        "view.field=poisson-pressure", "body.cylinder.solid_fraction=0.5"}) {
    keys.emplace_back(key);
    Simulation simulation = start(built_in("cylinder", keys));
    Schedule(simulation).advance(400);
    const Image image = picture(simulation, {321, 161});
    EXPECT_TRUE(image.rgb == picture(simulation, {321, 161}, {false, {}}).rgb) << key;
    EXPECT_FALSE(image.rgb == std::exchange(last, image).rgb) << key;
    EXPECT_EQ(glGetError(), GL_NO_ERROR) << key;
  }
}

/// Claims to be a GPU, so that interop is tried where it cannot work.
class Impostor final : public CpuDevice {
public:
  Impostor() : CpuDevice(Communicator::alone(), 1) {}
  [[nodiscard]] DeviceKind kind() const override { return DeviceKind::cuda; }
};

TEST_P(Render, FailedInteropLeavesOneNoticeAndNoError) {
  const Scene scene = built_in("cylinder", {"domain.cells=[64,32]"});
  EXPECT_THROW(SharedBuffer(12345), std::runtime_error);
  const Image expected = picture(start(scene), {64, 32});
  if (!gpu()) {
    const Simulation simulation(scene, std::make_shared<Impostor>());
    const Target target({64, 32});
    DisplayPath path;
    FlowRenderer renderer(path);
    const Framing whole = Camera().frame(scene, target.size());
    renderer.render(simulation, whole, target);
    EXPECT_TRUE(has(path.notice, "__NV_PRIME_RENDER_OFFLOAD=1"));
    EXPECT_TRUE(has(std::exchange(path.notice, {}), "host copy"));
    EXPECT_TRUE(target.read().rgb == expected.rgb);
    renderer.render(simulation, whole, target);
    EXPECT_EQ(path.notice, "");
  }
}

TEST(Camera, AVideosFrameLiesInTheViewAndInTheDomain) {
  const Scene scene = box(400, 100);
  Dice dice(1);
  for (int i = 0; i < 200; ++i) {
    Camera camera(i % 2 == 0);
    camera.zoom(scene, dice.between(0.5, 4), {dice.between(0, 400), dice.between(0, 100)});
    const Framing view = camera.frame(scene, {300 + dice.below(900), 200 + dice.below(700)}, 20);
    const Framing frame =
        camera.crop(scene, view, i % 3 == 0 ? glm::ivec2{1080, 1920} : glm::ivec2{1920, 1080});
    EXPECT_NEAR(frame.pixel_size().x, frame.pixel_size().y, 1e-9);
    const Vec2 low{frame.low.x - std::max(view.low.x, 0.0),
                   frame.low.y - std::max(view.low.y, 0.0)};
    const Vec2 high{std::min(view.high.x, 400.0) - frame.high.x,
                    std::min(view.high.y, 100.0) - frame.high.y};
    EXPECT_GT(std::min({low.x, low.y, high.x, high.y}), -1e-9);
    EXPECT_LT(std::min(low.x + high.x, low.y + high.y), 1e-9); // No larger one would fit.
  }
}

TEST(Camera, ZoomKeepsThePointUnderThePointer) {
  const Scene scene = box(400, 300);
  Camera camera;
  const Vec2 place{0.7, 0.4};
  const Vec2 world = camera.frame(scene, {900, 500}).to_world(place);
  camera.zoom(scene, 3, world);
  EXPECT_LT(length(camera.frame(scene, {900, 500}).to_world(place) - world), 1e-9);
  EXPECT_NEAR(camera.frame(scene, {900, 500}).metres_per_pixel(), 0.2, 1e-12);
}

} // namespace
} // namespace eddyline::test
