#include "app/panels/panels.hpp"
#include "app/panels/widgets.hpp"

namespace eddyline {
namespace {

using namespace widgets;

void gap() { ImGui::SameLine(0, em(0.9F)); }

void command(Ui& ui, Command which, const char* name, const char* help, bool enabled = true) {
  ui.command_if(button(name, help, enabled), which);
  ImGui::SameLine();
}

bool in_gallery(std::string_view name) {
  constexpr auto kTestCases = words("channel", "duct", "naca0012", "open-cylinder",
                                    "schaefer-turek-1", "schaefer-turek-2", "taylor-green");
  return std::ranges::count(kTestCases, name) == 0;
}

void scene_menu(Ui& ui) {
  if (button("Scene", "Open a built-in scene or a file, or save this one")) {
    ImGui::OpenPopup("scene");
  }
  if (!ImGui::BeginPopup("scene")) {
    return;
  }
  const auto list = [&](bool gallery) {
    for (const BuiltInScene& scene : built_in_scenes()) {
      if (in_gallery(scene.name) == gallery) {
        if (ImGui::MenuItem(std::string(scene.name).c_str())) {
          ui.built_in_to_open = scene.name;
        }
        tip(std::string(scene.summary).c_str());
      }
    }
  };
  list(true);
  if (ImGui::BeginMenu("Test cases")) {
    list(false);
    ImGui::EndMenu();
  }
  ImGui::Separator();
  const auto item = [&](const char* name, const char* keys, Command which) {
    ui.command_if(ImGui::MenuItem(name, keys), which);
  };
  item("Open…", "Ctrl+O", Command::open);
  item("Import a body…", "Ctrl+I", Command::import_body);
  item("Save", "Ctrl+S", Command::save);
  item("Save as…", "Ctrl+Shift+S", Command::save_as);
  item("Save a checkpoint…", "Ctrl+K", Command::save_checkpoint);
  if (ImGui::BeginMenu("Export")) {
    for (const auto& [name, ending] : {std::pair{"Fields for ParaView…", ".vti"},
                                       {"Every level for ParaView…", ".vtm"},
                                       {"Fields for NumPy…", ".npz"},
                                       {"Force and probe histories…", ".csv"},
                                       {"Line probes…", ".lines.csv"},
                                       {"Surface pressure…", ".surface.csv"}}) {
      if (ImGui::MenuItem(name, ending)) {
        ui.to_export = ending;
      }
    }
    ImGui::EndMenu();
  }
  ImGui::MenuItem("Keys", "F1", &ui.controls.show_keys);
  item("Quit", "Ctrl+Q", Command::quit);
  ImGui::EndPopup();
}

void tools(Ui& ui) {
  Controls& controls = ui.controls;
  for (std::size_t i = 0; i < kTools.size(); ++i) {
    const auto tool = static_cast<Tool>(i);
    const std::string help =
        fmt::format("{} ({}). {}", kTools[i].name, kTools[i].key, kTools[i].help);
    if (toggle(fmt::format("##{}", kTools[i].name).c_str(), controls.tool == tool, help.c_str(),
               kAccent, {em(1.8F), 0})) {
      controls.tool = tool;
    }
    draw_tool_icon(tool);
    ImGui::SameLine(
        0, em(tool == Tool::airfoil || tool == Tool::rake || tool == Tool::pan ? 0.6F : 0.15F));
  }
  if (controls.tool != Tool::polygon) {
    controls.corners.clear();
  }
  ImGui::SetNextItemWidth(em(8.5F));
  if (controls.tool == Tool::airfoil) {
    const auto code = typed("##naca", "NACA " + controls.naca, key_at("airfoil.naca").help);
    if (code) {
      controls.naca = code->substr(std::min(code->find_first_of("0123456789"), code->size()));
    }
    return;
  }
  const double cells =
      2 * brush_radius(ui.controls, ui.scene) / ui.scene.cell_size() / ui.controls.brush;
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
  ui.command_if(toggle(name.c_str(), ui.recorded_seconds.has_value(),
                       "Start or stop a video in the working folder (R)", kAlarm),
                Command::record);
}

} // namespace eddyline
