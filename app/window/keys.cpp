#include "app/window/keys.hpp"

#include "app/panels/state/body_edits.hpp"
#include "app/window/pointer.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

namespace eddyline {

void handle_key(const InputEvent& event, Ui& ui) {
  Controls& controls = ui.controls;
  const auto pressed = [&](int key, bool control = false, bool repeats = false) {
    return event.code == key && event.control == control && (repeats || !event.repeat);
  };
  ui.command_if(pressed(GLFW_KEY_Z, true, true), event.shift ? Command::redo : Command::undo);
  ui.command_if(pressed(GLFW_KEY_Y, true, true), Command::redo);
  ui.command_if(pressed(GLFW_KEY_S, true), event.shift ? Command::save_as : Command::save);
  ui.command_if(pressed(GLFW_KEY_O, true), Command::open);
  ui.command_if(pressed(GLFW_KEY_I, true), Command::import_body);
  ui.command_if(pressed(GLFW_KEY_R, true), Command::recover);
  ui.command_if(pressed(GLFW_KEY_K, true), Command::save_checkpoint);
  ui.command_if(pressed(GLFW_KEY_R), Command::record);
  ui.command_if(pressed(GLFW_KEY_F12), Command::screenshot);
  ui.command_if(pressed(GLFW_KEY_PERIOD, false, true), Command::step);
  ui.command_if(pressed(GLFW_KEY_HOME), Command::reset);

  for (std::size_t i = 0; i < kTools.size(); ++i) {
    controls.tool = pressed(kTools[i].key) ? static_cast<Tool>(i) : controls.tool;
  }
  for (int i = 0; i <= static_cast<int>(field_named("pressure")); ++i) {
    if (pressed(GLFW_KEY_1 + i)) {
      ui.edit([i](Scene& next) { show_field(next, static_cast<Field>(i)); });
    }
  }
  if (pressed(GLFW_KEY_SPACE)) {
    controls.paused = !controls.paused;
  } else if (pressed(GLFW_KEY_D, true)) {
    duplicate_selected(ui);
  } else if (pressed(GLFW_KEY_DELETE) || pressed(GLFW_KEY_BACKSPACE)) {
    delete_selected(ui);
  } else if (pressed(GLFW_KEY_ENTER)) {
    ui.edit(finish_polygon(ui.scene, controls));
  } else if (pressed(GLFW_KEY_ESCAPE)) {
    controls.corners.clear();
    controls.selected.clear();
    controls.show_keys = false;
  } else if (pressed(GLFW_KEY_F1)) {
    controls.show_keys = !controls.show_keys;
  } else if (pressed(GLFW_KEY_F)) {
    controls.camera = {};
  } else if (pressed(GLFW_KEY_LEFT_BRACKET, false, true) ||
             pressed(GLFW_KEY_RIGHT_BRACKET, false, true)) {
    controls.brush = std::clamp(controls.brush * (event.code == GLFW_KEY_LEFT_BRACKET ? 0.8 : 1.25),
                                kFinestBrush, kWidestBrush);
  }
}

} // namespace eddyline
