#include "app/panels/panels.hpp"
#include "app/panels/widgets.hpp"

namespace eddyline {
namespace {

using namespace widgets;

void gap() { ImGui::SameLine(0, em(1.1F)); }

void command(Ui& ui, Command which, const char* name, const char* help, bool enabled = true) {
  if (button(name, help, enabled)) {
    ui.commands.push_back(which);
  }
  ImGui::SameLine();
}

void scene_menu(Ui& ui) {
  if (button("Scene", "Open a built-in scene or a file, or save this one")) {
    ImGui::OpenPopup("scene");
  }
  if (!ImGui::BeginPopup("scene")) {
    return;
  }
  for (const BuiltInScene& scene : built_in_scenes()) {
    if (ImGui::MenuItem(std::string(scene.name).c_str())) {
      ui.built_in_to_open = scene.name;
    }
    tip(std::string(scene.summary).c_str());
  }
  ImGui::Separator();
  const auto item = [&](const char* name, const char* keys, Command which) {
    if (ImGui::MenuItem(name, keys)) {
      ui.commands.push_back(which);
    }
  };
  item("Open…", "Ctrl+O", Command::open);
  item("Save", "Ctrl+S", Command::save);
  item("Save as…", "Ctrl+Shift+S", Command::save_as);
  item("Quit", "Ctrl+Q", Command::quit);
  ImGui::EndPopup();
}

void tools(Ui& ui) {
  constexpr std::array<std::array<const char*, 2>, 5> kTools{
      {{"Paint", "Drag to paint an obstacle (B)"},
       {"Erase", "Drag to erase (E). The right button always erases"},
       {"Pan", "Drag to move the view (H). So does the middle button, or Shift. The wheel zooms"},
       {"Probe", "Click to measure the flow at a point (P)"},
       {"Line", "Drag to measure the flow along a line (L)"}}};
  for (std::size_t i = 0; i < kTools.size(); ++i) {
    if (toggle(kTools[i][0], ui.controls.tool == static_cast<Tool>(i), kTools[i][1])) {
      ui.controls.tool = static_cast<Tool>(i);
    }
    ImGui::SameLine();
  }
  const double cells =
      2 * brush_radius(ui.controls, ui.scene) / ui.scene.cell_size() / ui.controls.brush;
  ImGui::SetNextItemWidth(em(9));
  if (const auto width =
          slider("##brush", ui.controls.brush * cells, kFinestBrush * cells, kWidestBrush * cells,
                 Scale::logarithmic, "brush {:.3g} cells", "The brush's width ([ and ])")) {
    ui.controls.brush = std::clamp(*width / cells, kFinestBrush, kWidestBrush);
  }
}

} // namespace

void draw_toolbar(Ui& ui) {
  scene_menu(ui);
  gap();
  if (toggle("Pause", ui.controls.paused, "Stop or start the flow (Space)", kCaution)) {
    ui.controls.paused = !ui.controls.paused;
  }
  ImGui::SameLine();
  command(ui, Command::step, "Step", "Pause, or take one step (.)");
  command(ui, Command::reset, "Reset", "Start the flow again. The drawing stays (Home)");
  gap();
  tools(ui);
  gap();
  command(ui, Command::undo, "Undo", "Take back the last change (Ctrl+Z)", ui.session.can_undo());
  command(ui, Command::redo, "Redo", "Make it again (Ctrl+Shift+Z)", ui.session.can_redo());
  gap();
  command(ui, Command::screenshot, "Screenshot", "Save a PNG in the working folder (F12)");
  const std::string name = ui.recorded_seconds
                               ? fmt::format("Stop  {:.1f} s###record", *ui.recorded_seconds)
                               : "Record###record";
  if (toggle(name.c_str(), ui.recorded_seconds.has_value(),
             "Start or stop a video in the working folder (R)", kAlarm)) {
    ui.commands.push_back(Command::record);
  }
}

} // namespace eddyline
