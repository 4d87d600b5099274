// What a saved scene keeps, and what it needs.
#include "app/panels/state/session.hpp"
#include "sim/formats/scene/imports.hpp"
#include "sim/formats/scene/scene_file.hpp"
#include "tests/support/flows.hpp"

#include <cstdlib>

namespace eddyline::test {
namespace {

constexpr std::string_view kWithNotes = "\xEF\xBB\xBF# My tunnel.\r\n\r\n"
                                        R"(# The size
domain = { size = [20, 12], cells = [40, 24] } # from the drawing

[fluid] # water
viscosity = 0.05   # from the data sheet
# viscosity = 0.04

[edges.left]
type = "inlet"
speed = 1 # measured
[view]
caption = """not # a comment
"really" \""" # nor this"""" # but this is

# The first body
[[body]]
name = 'a#b'
shape = "rectangle"
center = [7, 6]
size = [1, 1]
angle = 0 # try 45

# The second body
[[body]]
shape = "polygon"
points = [
  [1, 1], # the nose
  # the tail
  [2, 1], [2, 2],
]

# The end)";

Session opened(const std::filesystem::path& file) {
  return {load_scene(file), [](const Scene& /*scene*/) {}};
}

TEST(SavedScene, KeepsEveryCommentInItsPlace) {
  const Folder folder;
  Session session = opened(folder.write("a.toml", kWithNotes));
  session.edit([](Scene& scene) {
    scene.fluid.viscosity = 0.07;
    std::swap(scene.bodies[0], scene.bodies[1]);
  });
  session.save_as(folder / "a.toml");
  const std::string saved = contents(folder / "a.toml");
  EXPECT_TRUE(saved.starts_with("# My tunnel.\n\n# The size\nformat = 1\n"));
  for (const char* part : {"[domain] # from the drawing\n", "[fluid] # water\n",
                           "viscosity = 0.07   # from the data sheet\n# viscosity = 0.04\n",
                           "\"uniform\" } # measured\n", "# but this is\n",
                           "# The first body\n[[body]]\n# angle = 0 # try 45\nname = \"a#b\"\n",
                           "# The second body\n[[body]]\nname = \"body2\"\n",
                           "#   [1, 1], # the nose\n# the tail\npoints = [\n", "\n\n# The end\n"}) {
    EXPECT_TRUE(has(saved, part));
  }
  EXPECT_EQ(load_scene(folder / "a.toml").scene.view, session.scene().view);
  EXPECT_EQ(load_scene(folder / "a.toml").scene.bodies, session.scene().bodies);
  session.save_as(folder / "b.toml");
  EXPECT_EQ(contents(folder / "b.toml"), saved);

  session.edit([](Scene& scene) { scene.bodies.clear(); });
  session.save_as(folder / "b.toml");
  for (const char* note : {"first body", "try 45", "second body", "the nose", "the tail"}) {
    EXPECT_TRUE(has(contents(folder / "b.toml"), note));
  }
}

TEST(SavedScene, CommentsNeverChangeTheScene) {
  for (const BuiltInScene& earlier : built_in_scenes()) {
    const Scene scene = built_in("car");
    const std::string text = with_comments_of(earlier.text, format_scene(scene));
    EXPECT_EQ(parse_scene(text, "saved"), scene) << earlier.name;
    EXPECT_TRUE(has(text, earlier.summary));
  }
}

TEST(SavedScene, KnowsWhenItsFileHasChangedOnDisk) {
  const Folder folder;
  Session session = opened(folder.write("a.toml", "fluid.reynolds = 10\n"));
  EXPECT_FALSE(changed_on_disk(session.document()));
  session.edit([](Scene& scene) { scene.fluid.density = 2; });
  folder.write("a.toml", "fluid.reynolds = 20\n");
  EXPECT_TRUE(changed_on_disk(session.document()));
  session.save_as(folder / "a.toml");
  session.undo();
  EXPECT_FALSE(changed_on_disk(session.document()));
}

TEST(SavedScene, OpensAloneOnTheSameGridAndFollowsAFileThatIsChanged) {
  const Folder folder;
  const Folder elsewhere;
  const auto write_foil = [&](const std::string& half) {
    folder.write("foil.dat", "1 0\n0.5 " + half + "\n0 0\n0.5 -" + half + "\n1 0\n");
  };
  const auto section = [](const std::filesystem::path& file) {
    return std::get<Airfoil>(load_scene(file).scene.bodies.at(0).shape).section;
  };
  write_foil("0.2");
  Session session = opened(folder.write(
      "a.toml", "[[body]]\nshape = 'airfoil'\nchord = 0.5\nleading_edge = [0.5, 0.5]\nfile = '" +
                    (folder / "foil.dat").string() + "'\n"));
  const Imported thick = section(folder / "a.toml");
  session.save_as(folder / "a.toml");
  const std::string saved = contents(folder / "a.toml");
  EXPECT_FALSE(has(saved, folder.path().string()));
  const Scene sent = load_scene(elsewhere.write("a.toml", saved)).scene;
  EXPECT_FALSE(sent.domain.automatic);
  EXPECT_EQ(sent.domain.nx, session.scene().domain.nx);
  EXPECT_EQ(section(elsewhere / "a.toml"), thick);

  write_foil("0.1");
  EXPECT_NE(section(folder / "a.toml"), thick);
  // An outline with no hash stands whatever the file holds.
  EXPECT_EQ(section(folder.write("b.toml", format_scene(session.scene()))), thick);
  EXPECT_TRUE(has(message_of([&] { session.save_as(folder / "foil.dat"); }), "the input"));
}

TEST(SavedScene, NamesNoFileByWayOfTheUsersHome) {
  const char* variable = secure_getenv("HOME");
  if (variable == nullptr || std::string_view(variable) == "/") {
    GTEST_SKIP() << "needs a home folder";
  }
  const std::filesystem::path home = std::filesystem::weakly_canonical(variable);
  EXPECT_EQ(shareable_name(home / "foils/a.dat", home / "scenes"), "../foils/a.dat");
  EXPECT_EQ(shareable_name(home / "foils/a.dat", home.parent_path() / "colleague"), "a.dat");
  EXPECT_EQ(shareable_name("/data/alice/a.dat", "/scratch/run"), "a.dat");
}

} // namespace
} // namespace eddyline::test
