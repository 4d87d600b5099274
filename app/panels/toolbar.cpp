#include "app/panels/inputs.hpp"
#include "app/panels/panels.hpp"
#include "app/panels/state/fluid_edits.hpp"
#include "sim/scene/combinations.hpp"

namespace eddyline {
namespace {

using namespace widgets;

bool menu_item(const char* name, const char* keys = nullptr) {
  const bool chosen = ImGui::MenuItem(name, keys);
  describe(name);
  return chosen;
}

bool submenu(const char* name, bool enabled = true) {
  const bool open = ImGui::BeginMenu(name, enabled);
  if (!open) {
    describe(name);
  }
  return open;
}

void scene_menu(Ui& ui) {
  if (!begin_menu_below("scene", button("Scene", "Open, import, save and export"))) {
    return;
  }
  const auto item = [&](const char* name, const char* keys, Command which, const char* text = "") {
    ui.command_if(menu_item(name, keys), which, text);
  };
  item("Open…", "Ctrl+O", Command::open);
  ImGui::SetNextWindowSizeConstraints({em(16), 0}, {FLT_MAX, FLT_MAX});
  if (submenu("Open recent", !ui.recent.empty())) {
    for (const std::filesystem::path file : ui.recent) {
      ImGui::PushID(file.c_str());

      ui.command_if(entry(file.filename().string(), false), Command::open_file, file);
      describe({}, file.string());
      ImGui::PopID();
    }
    ImGui::EndMenu();
  }
  item("Import bodies…", "Ctrl+I", Command::import_body);
  item("Import a drawing to scale…", ".dxf, .svg", Command::import_drawing);
  ImGui::Separator();
  item("Save", "Ctrl+S", Command::save);
  item("Save as…", "Ctrl+Shift+S", Command::save_as);
  item("Save a checkpoint…", "Ctrl+K", Command::export_file, ".ckpt");
  if (submenu("Export")) {
    for (const auto& [name, ending] : {std::pair{"Fields for ParaView…", ".vti"},
                                       {"Every level for ParaView…", ".vtm"},
                                       {"Fields for NumPy…", ".npz"},
                                       {"Histories…", ".csv"},
                                       {"Line probes…", ".lines.csv"},
                                       {"Surface pressure and shear…", ".surface.csv"}}) {
      item(name, ending, Command::export_file, ending);
    }
    ImGui::EndMenu();
  }
  ImGui::Separator();
  ui.controls.show_keys = menu_item("Keys", "F1") || ui.controls.show_keys;
  item("Quit", "Ctrl+Q", Command::quit);
  ImGui::EndPopup();
}

void fluid_setting(Ui& ui) {
  if (!ui.scene.second_fluid) {
    std::string help = "Water in air, under gravity. The flow starts again";
    const Refusal refusal(refusal_of_second_fluid(ui.scene), help);
    if (button("Add a second fluid", help.c_str())) {
      ui.edit([budget = ui.budget](Scene& next) { add_second_fluid(next, budget); });
    }
  } else if (const auto chosen = buttons(
                 {"Pour", "What the brush lays. [ and ] change its width"},
                 ui.controls.pours_second ? 1 : 0,
                 std::array{name_of_fluid(ui.scene, false), name_of_fluid(ui.scene, true)}, 2)) {
    ui.controls.pours_second = *chosen == 1;
  }
}

std::string refusal_of_tool(const Scene& scene, Tool tool) {
  if (tool != Tool::heat && tool != Tool::refine) {
    return "";
  }
  return refusal_of(scene, tool == Tool::heat ? Capability::heat : Capability::refinement);
}

/// The setting of the chosen tool, if it has one. It comes last, so that nothing else moves.
void tool_setting(Ui& ui) {
  Controls& controls = ui.controls;
  beside("The widest of the tools' settings, in a row.", em(1.5F));
  if (ImGui::BeginChild("setting", {em(22), ImGui::GetFrameHeight()})) {
    if (controls.tool == Tool::heat) {
      if (const auto chosen =
              buttons({"Paint", "What the brush lays. [ and ] change its width"},
                      static_cast<std::size_t>(controls.paint), words("hot", "cold", "dye"), 3)) {
        controls.paint = static_cast<Paint>(*chosen);
      }
    } else if (controls.tool == Tool::fluid) {
      fluid_setting(ui);
    } else if (controls.tool == Tool::airfoil) {
      controls.naca =
          typed({"NACA code", key_at("airfoil.naca").help}, controls.naca).value_or(controls.naca);
    } else if (controls.tool == Tool::text) {
      const double side = std::min(ui.scene.domain.size.x, ui.scene.domain.size.y);
      if (const auto height =
              slider({"Text height", "The height of a capital", "m"},
                     without_noise(controls.text_height * side), {0.03 * side, 0.8 * side})) {
        controls.text_height = std::clamp(*height / side, 0.005, 2.0);
      }
    } else if (uses_brush(controls.tool)) {
      const double cells =
          2 * brush_radius(controls, ui.scene) / ui.scene.cell_size() / controls.brush;
      if (const auto width =
              slider({"Brush width", "[ and ] change it too", "cells"},
                     std::round(10 * controls.brush * cells) / 10,
                     {kFinestBrush * cells, kWidestBrush * cells, Scale::logarithmic})) {
        controls.brush = std::clamp(*width / cells, kFinestBrush, kWidestBrush);
      }
    }
  }
  ImGui::EndChild();
}

} // namespace

void draw_toolbar(Ui& ui) {
  Controls& controls = ui.controls;
  const float wide_gap = em(1.2F);
  const auto command = [&](Command which, const char* name, const char* help, bool enabled = true,
                           float gap = -1) {
    beside(name, gap);
    ui.command_if(button(name, help, enabled), which);
  };
  scene_menu(ui);
  beside("Gallery");
  controls.show_gallery =
      button("Gallery", "The built-in scenes (Ctrl+L)") || controls.show_gallery;
  beside("Pause", wide_gap);
  if (toggle(controls.paused ? "Run" : "Pause", controls.paused, "Stop or start the flow (Space)",
             kCaution, {em(3.8F), 0})) {
    controls.paused = !controls.paused;
  }
  command(Command::step, "Step", "Pause, or take one step (.)");
  command(Command::reset, "Reset", "Start the flow again. The drawing stays (Home)");
  command(Command::undo, "Undo", "Take back the last change (Ctrl+Z)", ui.session.can_undo(),
          wide_gap);
  command(Command::redo, "Redo", "Make it again (Ctrl+Shift+Z)", ui.session.can_redo());
  command(Command::screenshot, "Screenshot", "Save a PNG in the working folder (F12)", true,
          wide_gap);
  beside("Stop  100.0 s");
  const std::string name = ui.recorded_seconds
                               ? fmt::format("Stop  {:.1f} s###record", *ui.recorded_seconds)
                               : "Record###record";
  ui.command_if(toggle(name.c_str(), ui.recorded_seconds.has_value(), nullptr, kAlarm, {em(6), 0}),
                Command::record);
  describe("Record", "Start or stop a video in the working folder (R)");
  beside("Fit", wide_gap);
  if (button("Fit", "Show the whole domain (F)")) {
    controls.camera = Camera();
  }
  beside("Fill");
  if (button("Fill", "Fill the canvas with the domain (Shift+F)")) {
    controls.camera = Camera(true);
  }
  beside("Stretch");
  if (toggle("Stretch", ui.scene.view.stretch, key_at("view.stretch").help)) {
    ui.set(&Scene::view, &Scene::View::stretch, !ui.scene.view.stretch);
  }
  beside("Snap");
  controls.snap =
      toggle("Snap", controls.snap, "Draw and move in round steps (Q)") != controls.snap;
  tool_setting(ui);
}

void draw_tools(Ui& ui, int columns) {
  Controls& controls = ui.controls;
  const float gap = em(0.15F);
  float y = 0;
  for (int i = 0; i < std::ssize(kTools); ++i) {
    const auto tool = static_cast<Tool>(i);
    std::string help = kTools[i].help;
    const Refusal refusal(refusal_of_tool(ui.scene, tool), help);
    ImGui::SetCursorPos({em(0.35F) + (em(2.05F) * float(i % columns)), y});
    if (toggle(fmt::format("##{}", kTools[i].name).c_str(), controls.tool == tool, nullptr, kAccent,
               {em(1.9F), em(1.75F)})) {
      controls.tool = tool;
    }
    draw_tool_icon(tool);
    describe(fmt::format("tool.{}", kTools[i].name),
             fmt::format("{} ({}). {}", kTools[i].name, kTools[i].key, help));
    const bool ends_a_set =
        columns == 1 && (tool == Tool::select || tool == Tool::opening || tool == Tool::rake);
    y += (i + 1) % columns == 0 ? em(1.75F) + gap + (ends_a_set ? em(0.5F) : 0) : 0;
  }
  if (controls.tool != Tool::polygon) {
    controls.corners.clear();
  }
}

} // namespace eddyline
