// The inspector's panels, drawn with no display.
#include "app/panels/gallery.hpp"
#include "app/panels/panels.hpp"
#include "app/panels/widgets.hpp"
#include "sim/scene/keys.hpp"
#include "tests/support/flows.hpp"

#include <imgui_internal.h>

namespace eddyline::test {
namespace {

/// The names of the controls that the panels draw, with every fold open and each item selected.
std::set<std::string> controls_for(const Scene& scene) {
  const Owned<ImGuiContext, ImGui::DestroyContext> context(ImGui::CreateContext());
  widgets::Feedback feedback;
  feedback.places.emplace();
  ImGuiIO& io = ImGui::GetIO();
  io.UserData = &feedback;
  io.IniFilename = nullptr;
  io.DisplaySize = {400, 20000};
  io.BackendFlags |= ImGuiBackendFlags_RendererHasTextures;
  const Session session({scene, "scene", {}}, [](const Scene&) {});
  const Readout readout;
  Controls controls;
  for (const Item& item : items_of(scene)) {
    controls.select({item});
    controls.poisson_page = PoissonPage((int(controls.poisson_page) + 1) % 3);
    Ui ui{session, scene, scene, readout, controls};
    ImGui::NewFrame();
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize(io.DisplaySize);
    ImGui::Begin("panels");
    for (const Panel& panel : kPanels) {
      ImGui::LogToBuffer(9); // Logging opens every fold.
      ImGui::PushID(panel.name);
      panel.draw(ui);
      ImGui::PopID();
      ImGui::LogFinish();
    }
    ImGui::End();
    ImGui::EndFrame();
    EXPECT_TRUE(ui.edits.empty());
  }
  std::set<std::string> names;
  for (const auto& [name, place] : *feedback.places) {
    names.insert(name);
  }
  return names;
}

TEST(Panels, HaveAControlForEveryKey) {
  std::set<std::string> names = controls_for(parse_scene(R"(
domain = { cells = [40, 20], surroundings = "open" }
edges = { left = "inlet", top = "pressure" }
poisson.method = "sor"
view.field = "temperature"
region = [{ shape = "circle", center = [1, 0.5], radius = 0.1, dye = 1 }]
opening = [{ from = [0.5, 0], to = [1, 0], flow_rate = "t" }]
refine = [{ from = [0.5, 0.5], to = [1, 1] }]
probe = [{ at = [1, 0.5] }]
line = [{ from = [1, 0], to = [1, 1] }]
rake = [{ from = [0, 0], to = [0, 1] }]
smoke = [{ points = [[1, 0.5]], radius = 0.1 }]
body = [
  { shape = "circle", center = [0.5, 0.5], radius = 0.1, group = "g" },
  { shape = "rectangle", center = [1, 0.5], size = [0.1, 0.1], conductivity = 1 },
  { shape = "polygon", points = [[1, 0.1], [1.2, 0.1], [1.1, 0.2]] },
  { shape = "stroke", points = [[1.5, 0.8]], radius = 0.05, cuts = [{ points = [[1.5, 0.8]], radius = 0.01 }] },
  { shape = "drawing", file = "a.dxf", outline = [[[1, 0.7], [1.1, 0.7], [1, 0.8]]] },
  { shape = "text", text = "a", center = [0.3, 0.8], height = 0.1 },
  { shape = "airfoil", chord = 0.2, leading_edge = [1.3, 0.5] },
  { shape = "airfoil", chord = 0.2, leading_edge = [1.3, 0.7], file = "a.dat", outline = [[[0, 0], [1, 0], [0.5, 0.2]]] },
  { shape = "image", file = "a.svg", center = [1.7, 0.3], width = 0.1, outline = [[[0, 0], [1, 0], [0.5, 0.2]]] },
])",
                                                         "a"));
  names.merge(controls_for(parse_scene(R"(
second_fluid = {}
region = [{ shape = "circle", center = [1, 0.5], radius = 0.1, second_fluid = true }]
edges.left = "inlet"
domain.cells = [40, 20]
body = [{ shape = "circle", center = [0.5, 0.5], radius = 0.1 }])",
                                       "b")));
  names.merge(controls_for(parse_scene(R"(
domain.cells = [40, 20]
body = [{ shape = "circle", center = [0.5, 0.5], radius = 0.1, free = ["x", "y", "angle"] },
        { shape = "circle", center = [1.5, 0.5], radius = 0.1, move.x = 0 }])",
                                       "c")));
  EXPECT_TRUE(names.contains("motion.free.angle"));
  for (const Key& key : all_keys()) {
    if (key.table() == "motion" && key.member.type == KeyType::custom) {
      continue; // Each of its axes has a control.
    }
    // A tool chooses the shape, and saving writes the other two.
    const bool set_otherwise =
        key.name() == "shape" || key.name() == "outline" || key.name() == "file_hash";
    EXPECT_TRUE(set_otherwise || names.contains(std::string(key.path))) << key.path;
  }
}

TEST(Gallery, HasAPictureAndATitleForEveryScene) {
  for (const BuiltInScene& scene : built_in_scenes()) {
    SCOPED_TRACE(scene.name);
    const Image picture = decode_png(gallery_picture(scene.name));
    EXPECT_EQ(picture.width, 2 * picture.height);
    EXPECT_TRUE(has(scene.text, fmt::format("\n# {}: {}\n", scene.subject, scene.title)));
  }
}

} // namespace
} // namespace eddyline::test
