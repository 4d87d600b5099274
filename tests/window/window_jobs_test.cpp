// Whole jobs in the real window, with the mouse and the keyboard alone.
#include "sim/scene/outline.hpp"
#include "tests/support/dxf.hpp"
#include "tests/support/window.hpp"

namespace eddyline::test {
namespace {

class WindowJob : public Window {
protected:
  WindowJob() { size = "1440x810"; }

  /// The rows of numbers in a CSV file.
  [[nodiscard]] std::vector<std::vector<double>> rows_of(const std::string& file) const {
    std::string text = contents(folder / file);
    std::ranges::replace(text, ',', ' ');
    std::istringstream lines(text.substr(text.find('\n') + 1));
    std::vector<std::vector<double>> rows;
    for (std::string line; std::getline(lines, line);) {
      std::istringstream numbers(line);
      rows.emplace_back(std::istream_iterator<double>(numbers), std::istream_iterator<double>());
    }
    return rows;
  }
};

TEST_F(WindowJob, AWingAndItsFlapFromTwoFilesGiveAPolarInAir) {
  folder.write("wing.dat", "75 0\n45 6\n15 7\n3 4\n0 0\n3 -3\n15 -4\n45 -2\n75 0\n");
  folder.write("flap.dat", "100 -8\n85 -4\n76 -4\n73 -7\n76 -10\n85 -10\n100 -8\n");
  open();
  click({"Scene", "Import bodies…", "wing.dat"});
  point_at("flap.dat");
  drive("keydown ctrl wait click 1 wait keyup ctrl");
  click({"Open"});
  ASSERT_TRUE(says("Imported 2 files"));
  click({"flap"});
  fill_in("airfoil.deflection", "15");
  click({"tab.Flow", "fluid.material", "air"});
  fill_in("Body size", "10 mm");
  fill_in("reference.speed", "6 cm/s");
  click({"tab.Study"});
  fill_in("Over", "0,10");
  click({"Run sweep"});
  ASSERT_TRUE(shows("Stop"));
  ASSERT_TRUE(eventually([&] { return !place_of("Clear").empty(); }, 400));
  click({"sweep polar.Save"});
  type("polar");
  ASSERT_TRUE(says("polar.png"));
  EXPECT_EQ(decode(folder / "polar.png").at(0).width, 1200);
  click({"sweep polar.Save", ".csv", "Save"});
  ASSERT_TRUE(says("sketch-polar.csv"));
  EXPECT_TRUE(contents(folder / "sketch-polar.csv").starts_with("cd,cl: section\n"));
  const auto polar = rows_of("sketch-polar.csv");
  ASSERT_EQ(polar.size(), 2U);
  EXPECT_GT(polar[0].at(1), 0.05);
  EXPECT_GT(polar[1].at(1), polar[0].at(1) + 0.2);

  drive("key ctrl+s");
  ASSERT_TRUE(says("Saved sketch.toml"));
  const Scene scene = load_scene(folder / "sketch.toml").scene;
  EXPECT_NEAR(scene.reynolds(), 39.7, 0.1);
  EXPECT_EQ(std::get<Airfoil>(scene.bodies.at(1).shape).deflection, 15);
  click({"Gallery", "gallery.empty"});
  EXPECT_TRUE(shows("sweep polar.Save", false)); // The plots go with their scene.
}

TEST_F(WindowJob, APipeFromADrawingGetsAnOpeningThatPulses) {
  folder.write("tee.dxf",
               dxf_text("0 SECTION 2 HEADER 9 $INSUNITS 70 4 0 ENDSEC 0 SECTION 2 ENTITIES "
                        "0 LWPOLYLINE 70 1 10 0 20 8 10 12 20 8 10 12 20 0 10 16 20 0 10 16 20 8 "
                        "10 30 20 8 10 30 20 12 10 0 20 12 0 ENDSEC"));
  folder.write("pulse.csv", "Time (ms);Q (mL/s)\n0;1\n250;3\n1000;1\n");
  open();
  click({"Scene", "Import bodies…", "tee.dxf", "Open", "body.inverted", "Fit the domain"});
  ASSERT_TRUE(shows("pressure drop"));
  drive("mousemove 700 500 key o wait mousemove 540 590 wait click 1");
  ASSERT_TRUE(shows("opening.inlet1"));
  click({"edge.flow_rate.time", "From a table…", "pulse.csv", "Open", "edge.flow_rate.repeat"});
  ASSERT_TRUE(shows("edge.flow_rate.curve"));
  const Opening opening = save_and_quit().openings.at(0);
  EXPECT_LT(length(opening.from - Vec2{0.012, 0}) + length(opening.to - Vec2{0.016, 0}), 1e-6);
  EXPECT_NEAR(opening.rule.flow_rate.value().at(1.25), 3e-6, 1e-15);
}

TEST_F(WindowJob, APostInWaterGivesItsDragInNewtonsAndACaptionedVideo) {
  folder.write("sketch.toml", "domain.cells = [160, 80]\n");
  open();
  drive("key c mousemove 300 400 mousedown 1 mousemove 340 400 mouseup 1 wait");
  click({"fluid.material", "water"});
  fill_in("Body size", "20 mm");
  fill_in("reference.speed", "5 mm/s");
  fill_in("domain.depth", "10 cm");
  click({"tab.View", "Flat out", "Plots", "Forces"});
  drive("key Escape wait");
  ASSERT_TRUE(eventually([&] { return !place_of("settled").empty(); }, 400));
  click({"forces.Save"});
  type("drag.csv");
  ASSERT_TRUE(says("drag.csv"));
  // Qu and others give a drag coefficient of 1.317. This grid has 13 cells across the post.
  EXPECT_NEAR(rows_of("drag.csv").back().at(1) / (1.317 * 0.5 * 998.2 * 0.005 * 0.005 * 0.02 * 0.1),
              1, 0.08);

  click({"tab.Record"});
  fill_in("view.caption", "A post in water");
  click({"Start recording"});
  ASSERT_TRUE(eventually([&] { return contents(folder / "sketch-001.mp4").size() > 5000; }));
  click({"Stop recording"});
  ASSERT_TRUE(says("frames to sketch-001.mp4"));
  const Image frame = decode(folder / "sketch-001.mp4").back();
  int inked = 0;
  for (int i = 0; i < 160 * 36; ++i) {
    inked += pixel(frame, i % 160, i / 160)[0] > 150 ? 1 : 0;
  }
  EXPECT_GT(inked, 200);
  EXPECT_NEAR(bounds_of(save_and_quit().bodies.at(0)).size().y, 0.02, 1e-6);
}

TEST_F(WindowJob, SelectsSeveralThingsAndChangesAnEdgeOnTheCanvas) {
  open();
  drive("key space key p mousemove 300 300 click 1 key k mousemove 250 250 mousedown 1 mousemove "
        "250 350 mouseup 1 wait");
  drive("key ctrl+s");
  ASSERT_TRUE(says("Saved sketch.toml"));
  const Scene before = load_scene(folder / "sketch.toml").scene;
  click({"probe-velocity.×"});
  drive("key v mousemove 150 150 mousedown 1 mousemove 500 500 sleep 0.3 mouseup 1 key shift+Right "
        "key ctrl+d wait");
  click({"probe2"});
  fill_in("probe.name", "wake");
  click({"edges.bottom", "edge.type", "wall"});
  drive("key Escape wait");
  ASSERT_TRUE(shows("edge.type", false));
  const Scene scene = save_and_quit();
  ASSERT_EQ(scene.probes.size() + scene.rakes.size(), 4U);
  EXPECT_NEAR(scene.probes[0].at.x - before.probes[0].at.x, 0.02, 1e-6);
  EXPECT_NEAR(scene.rakes[0].to.x - before.rakes[0].to.x, 0.02, 1e-6);
  EXPECT_EQ(scene.probes[1].name, "wake");
  EXPECT_EQ(scene.edges[kBottom].type, EdgeType::wall);
}

TEST_F(WindowJob, ANarrowWindowKeepsItsButtonsAndAPausedOneRests) {
  size = "800x500";
  open();
  for (const char* control : {"Undo", "Record", "tool.Pan", "tab.Poisson", "tab.Record"}) {
    ASSERT_TRUE(shows(control)) << control;
    EXPECT_LT(std::stoi(place_of(control)), 780) << control;
  }
  click({"Scene"});
  ASSERT_TRUE(shows("Open recent"));
  drive("key Escape wait");
  ASSERT_TRUE(shows("Open recent", false));
  click({"Pause"});
  ASSERT_TRUE(shows("Run"));
  EXPECT_TRUE(eventually([&] {
    const long before = processor_ticks();
    return drive("sleep 1") && processor_ticks() == before;
  }));
}

TEST_F(WindowJob, RemembersItsFolderAndItsRecentScenes) {
  std::filesystem::create_directory(folder / "shelf");
  folder.write("shelf/other.toml", kSceneText);
  open();
  drive("key ctrl+o");
  point_at("shelf/");
  drive("click 1 wait key Return");
  click({"other.toml", "Open"});
  ASSERT_TRUE(eventually([&] { return drive("search --name other.-.Eddyline"); }));
  crash();
  open();
  drive("key ctrl+o");
  EXPECT_TRUE(shows("other.toml"));
  click({"Cancel", "Scene"});
  ASSERT_TRUE(shows("Open recent"));
  drive("mousemove " + place_of("Open recent")); // It opens under the pointer.
  click({"other.toml"});
  EXPECT_TRUE(eventually([&] { return drive("search --name other.-.Eddyline"); }));
  EXPECT_EQ(shared_state(), Words{});
}

} // namespace
} // namespace eddyline::test
