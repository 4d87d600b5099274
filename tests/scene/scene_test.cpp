#include "sim/core/error.hpp"
#include "sim/scene/driving.hpp"
#include "tests/support/flows.hpp"

namespace eddyline::test {
namespace {

constexpr std::string_view kScene = R"(format = 1
[domain]
size = [2.2, 0.41]
cells = [440, 82]
[fluid]
viscosity = 0.001
[edges]
left = { type = "inlet", speed = 2, profile = "parabolic" }
[[body]]
name = "my.disc"
shape = "circle"
center = [0.2, 0.2]
radius = 0.05
)";

Scene parsed(const std::vector<std::string>& overrides = {}) {
  return parse_scene(kScene, "a.toml", overrides);
}

std::string edited(std::string_view from, std::string_view to) {
  std::string text(kScene);
  for (std::size_t at = text.find(from); at != std::string::npos;
       at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

TEST(SceneFile, FillsInWhatIsLeftOut) {
  const Scene scene = parsed();
  EXPECT_NEAR(scene.reynolds(), 200, 1e-9);
  EXPECT_EQ(scene.edges[kRight].type, EdgeType::outlet);
  EXPECT_EQ(scene.edges[kTop].type, EdgeType::wall);
  EXPECT_EQ(scene.lattice.collision, std::nullopt);
  EXPECT_EQ(parse_scene("", "empty").edges[kLeft], edge_of(EdgeType::inlet));
}

TEST(SceneFile, ReadsAsPeopleSaveIt) {
  for (const std::string& text :
       {edited("\n", "\r\n"), "\xEF\xBB\xBF" + std::string(kScene), edited(" = ", "\t=\t"),
        edited("\n", "\n\n"), edited("\"inlet\"", "'Inlet'"), edited("440,", "440.0,")}) {
    EXPECT_EQ(parse_scene(text, "a.toml"), parsed());
  }
}

TEST(SceneFile, NamesTheFileLineAndKeyOfAFault) {
  const std::vector<std::array<std::string_view, 3>> faults{
      {"viscosity", "viscocity",
       "a.toml:6: fluid.viscocity is an unknown key; the nearest known key is fluid.viscosity"},
      {"[fluid]", "[Fluid]", "a.toml:5: Fluid is an unknown key; the nearest known key is fluid"},
      {"0.001", "0,001", "a.toml:6: not valid TOML in \"viscosity = 0,001\""},
      {"0.001", "\"0,001\"", "a.toml:6: fluid.viscosity must be a number"},
      {"0.001", "-1", "a.toml:6: fluid.viscosity must be greater than zero"},
      {"0.001", "nan", "a.toml:6: fluid.viscosity must be"},
      {"0.001", "0.001\nreynolds = 5", "a.toml:7: fluid.reynolds and fluid.viscosity"},
      {"82]", "200]", "a.toml:4: domain.cells must be square"},
      {"82]", "0]", "a.toml:4: domain.cells must be whole numbers"},
      {"radius = 0.05", "", "a.toml:9: body[0].radius is missing"},
      {"radius = 0.05", "radius = 0", "a.toml:13: body[0].radius must be greater than zero"},
      {"shape", "shap", "a.toml:11: body[0].shap is an unknown key"},
      {"circle", "blob", "a.toml:11: body[0].shape must be one of circle, rectangle"},
      {"[[body]]", "[body]", "a.toml:9: body must be a list of tables"},
      {"\"inlet\"", "\"slip\"", "a.toml:8: edges.left.speed has no meaning"},
      {"[[body]]", "right = \"periodic\"\n[[body]]",
       "a.toml:9: edges.right is periodic, so edges.left must be too"},
      {"[[body]]", "[[probe]]\nat = [3, 0]\n[[body]]",
       "a.toml:10: probe[0].at must be inside the domain"},
      {"[fluid]", "[poisson]\npressure = true\ntolerance = 0\n[fluid]",
       "a.toml:7: poisson.tolerance must be greater than zero"},
      {"format = 1", "format = 2\nnew = 1", "a.toml:1: format is 2"}};
  for (const auto& fault : faults) {
    EXPECT_TRUE(has(
        message_of<InputError>([&] { return parse_scene(edited(fault[0], fault[1]), "a.toml"); }),
        fault[2]));
  }
}

TEST(SceneFile, TakesOverrides) {
  EXPECT_NEAR(parsed({"fluid.reynolds=50"}).viscosity(), 0.004, 1e-15);
  EXPECT_EQ(parsed({"lattice.collision=trt"}).lattice.collision, Collision::trt);
  EXPECT_EQ(parsed({"body.my.disc.spin = .5"}).bodies[0].spin, 0.5);
  EXPECT_EQ(parsed({"body.my.disc.center=[.5, .25]", "fluid.reynolds=50."}),
            parsed({"body.my.disc.center=[0.5, 0.25]", "fluid.reynolds=50"}));
  EXPECT_EQ(parsed({"poisson.pressure=false", "poisson.method=any", "poisson.tolerance=0"}),
            parsed());
  EXPECT_FALSE(built_in("wing", {"view.field=pressure"}).view.range);
  EXPECT_EQ(built_in("wing", {"view.range=2", "view.field=pressure"}).view.range, 2);
  EXPECT_TRUE(parsed({"view.field=rms-speed"}).run.average_fields);
  EXPECT_EQ(parsed({"edges.left.type=wall"}).edges[kLeft], Edge{});
  EXPECT_EQ(parsed({"domain.cells=[880,164]"}).domain.size, parsed().domain.size);
  EXPECT_EQ(parsed({"domain.cells=[64,64]"}).domain.size, (Vec2{0.41, 0.41}));
  EXPECT_EQ(std::get<Airfoil>(built_in("wing", {"body.wing.naca=0015"}).bodies[0].shape).naca,
            "0015");
  for (const auto& fault : std::vector<std::array<std::string, 2>>{
           {"fluid.viscosity=0,05", "--set fluid.viscosity=0,05: fluid.viscosity must be a number"},
           {"fluid.reynold=5", "the nearest known key is fluid.reynolds"},
           {"fluids.reynolds=5", "the nearest known key is fluid"},
           {"body.wing.attack=8", "no body is named \"wing\"; the scene has my.disc"},
           {"reynolds", "write KEY=VALUE"}}) {
    EXPECT_TRUE(has(message_of<InputError>([&] { return parsed({fault[0]}); }), fault[1]));
  }
}

TEST(SceneFile, ACaptionNeedsNoQuotes) {
  for (const std::string caption : {"1.5", "2024-01-01", "true", "1 #2", "{time}", "[a]"}) {
    EXPECT_EQ(parse_scene("", "a", std::vector{"view.caption=" + caption}).view.caption, caption);
  }
}

TEST(SceneFile, ReopensIdentically) {
  for (const BuiltInScene& each : built_in_scenes()) {
    EXPECT_EQ(parse_scene(format_scene(built_in(each.name)), "saved"), built_in(each.name))
        << each.name;
  }
  for (unsigned seed = 0; seed < 30; ++seed) {
    Dice dice(seed);
    Scene scene = box(50, 30, dice.between(1, 100));
    dice.edges(scene);
    for (const char* name : {"a \"b\" \\ 'c'", "line\nbreak", "Flügel = [1] # %s"}) {
      scene.bodies.push_back(dice.body(scene, name));
    }
    scene.probes = {{"p", {dice.between(0, 50), 1e-7}}};
    scene.lines = {{"l", {0, 0}, {50, 30}, 7}};
    scene.lattice = {dice.between(0.01, 0.1), Collision::trt, 0.0, Precision::fp64};
    scene.run = {1e15, 0.0, Start::rest, 0.1, true, true};
    scene.view.field = field_named("rms-speed");
    scene.view.range = 2;
    scene.view.pace = 3;
    EXPECT_EQ(parse_scene(format_scene(scene), "saved"), scene) << format_scene(scene);
  }
}

TEST(SceneFile, RefusesWhatIsMissingOrEndless) {
  EXPECT_TRUE(has(message_of<InputError>([] { return load_scene("cilinder"); }),
                  "no such built-in scene (artery, car, cavity"));
  EXPECT_TRUE(
      has(message_of<InputError>([] { return load_scene("/dev/zero"); }), "limit of 32 MiB"));
}

TEST(Spin, ASpinningSurfaceIsFastestWhereItIsFurthestFromItsPivot) {
  Scene scene = box(8, 8, 1);
  scene.bodies = {{"wing", Airfoil{"0012", 4, {2, 4}}, 10}};
  EXPECT_NEAR(fastest_drive(scene), 30, 0.01);
  scene.bodies = {{"block", Rectangle{{4, 4}, {6, 8}}, 10}};
  EXPECT_DOUBLE_EQ(fastest_drive(scene), 50);
}

} // namespace
} // namespace eddyline::test
