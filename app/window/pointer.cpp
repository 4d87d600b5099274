#include "app/window/pointer.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

namespace eddyline {
namespace {

/// Rounds to a decimal that is far finer than a pixel, so that saved scenes are easy to read.
double tidy(double value, double pixel) {
  const double scale = std::pow(10, std::ceil(-std::log10(pixel / 10)));
  return std::round(value * scale) / scale;
}

Vec2 tidy_point(const Canvas& canvas, Vec2 at) {
  const Vec2 world = canvas.to_world(at + Vec2{0.5, 0.5}); // The middle of the pixel.
  return {tidy(world.x, canvas.scale()), tidy(world.y, canvas.scale())};
}

Vec2 within(const Scene& scene, Vec2 point) {
  return {std::clamp(point.x, 0.0, scene.domain.size.x),
          std::clamp(point.y, 0.0, scene.domain.size.y)};
}

} // namespace

Edit Pointer::handle(const InputEvent& event, const Canvas& canvas, const Scene& scene,
                     Controls& controls, bool free) {
  using Kind = InputEvent::Kind;
  if (drag_) {
    if (event.kind == Kind::move) {
      return move(*drag_, event.at, canvas, scene, controls);
    }
    if (event.kind == Kind::release && event.code == drag_->button) {
      drag_.reset();
    }
  } else if (free && canvas.contains(event.at)) {
    if (event.kind == Kind::press && event.code <= GLFW_MOUSE_BUTTON_MIDDLE) {
      return press(event, canvas, scene, controls);
    }
    if (event.kind == Kind::scroll) {
      controls.camera.zoom(scene, std::pow(1.2, event.scroll), canvas.to_world(event.at));
    }
  }
  return {};
}

Edit Pointer::press(const InputEvent& event, const Canvas& canvas, const Scene& scene,
                    Controls& controls) {
  Tool tool = event.code == GLFW_MOUSE_BUTTON_RIGHT ? Tool::erase : controls.tool;
  if (event.code == GLFW_MOUSE_BUTTON_MIDDLE || event.shift) {
    tool = Tool::pan;
  }
  Drag& drag = drag_.emplace(Drag{tool, event.code, event.at, {}});
  const Vec2 point = tidy_point(canvas, event.at);
  if (tool == Tool::paint || tool == Tool::erase) {
    drag.name = unused_name(scene.bodies, tool == Tool::erase ? "eraser" : "stroke");
    const double radius = brush_radius(controls, scene);
    const Body body{drag.name, Stroke{{point}, tidy(radius, radius / 10), tool == Tool::erase}};
    return [body](Scene& next) { next.bodies.push_back(body); };
  }
  if (tool == Tool::pan) {
    return {};
  }
  controls.watch.probes = true;
  if (tool == Tool::probe) {
    drag.name = unused_name(scene.probes, "probe");
    return [probe = Probe{drag.name, within(scene, point)}](Scene& next) {
      next.probes.push_back(probe);
    };
  }
  drag.name = unused_name(scene.lines, "line");
  return [line = LineProbe{drag.name, within(scene, point), within(scene, point)}](Scene& next) {
    next.lines.push_back(line);
  };
}

Edit Pointer::move(Drag& drag, Vec2 at, const Canvas& canvas, const Scene& scene,
                   Controls& controls) {
  const Vec2 from = std::exchange(drag.last, at);
  if (drag.tool == Tool::pan) {
    controls.camera.pan(scene, canvas.to_world(from) - canvas.to_world(at));
  }
  if (drag.tool == Tool::pan || from == at) {
    return {};
  }
  return [tool = drag.tool, name = drag.name, point = tidy_point(canvas, at)](Scene& next) {
    const auto last_is_ours = [&](const auto& list) {
      return !list.empty() && list.back().name == name;
    };
    if (tool == Tool::probe && last_is_ours(next.probes)) {
      next.probes.back().at = within(next, point);
    } else if (tool == Tool::line && last_is_ours(next.lines)) {
      next.lines.back().to = within(next, point);
    } else if (auto* stroke = last_is_ours(next.bodies)
                                  ? std::get_if<Stroke>(&next.bodies.back().shape)
                                  : nullptr) {
      stroke->points.push_back(point);
    }
  };
}

void handle_key(const InputEvent& event, Ui& ui) {
  Controls& controls = ui.controls;
  const auto pressed = [&](int key, bool control = false, bool repeats = false) {
    return event.code == key && event.control == control && (repeats || !event.repeat);
  };
  const auto bind = [&](bool hit, Command command) {
    if (hit) {
      ui.commands.push_back(command);
    }
  };
  bind(pressed(GLFW_KEY_Z, true, true), event.shift ? Command::redo : Command::undo);
  bind(pressed(GLFW_KEY_Y, true, true), Command::redo);
  bind(pressed(GLFW_KEY_S, true), event.shift ? Command::save_as : Command::save);
  bind(pressed(GLFW_KEY_O, true), Command::open);
  bind(pressed(GLFW_KEY_R), Command::record);
  bind(pressed(GLFW_KEY_F12), Command::screenshot);
  bind(pressed(GLFW_KEY_PERIOD, false, true), Command::step);
  bind(pressed(GLFW_KEY_HOME), Command::reset);

  const std::array kToolKeys{GLFW_KEY_B, GLFW_KEY_E, GLFW_KEY_H, GLFW_KEY_P, GLFW_KEY_L};
  for (int i = 0; i < std::ssize(kToolKeys); ++i) {
    controls.tool = pressed(kToolKeys[i]) ? static_cast<Tool>(i) : controls.tool;
  }
  for (int i = 0; i <= static_cast<int>(Quantity::pressure); ++i) {
    if (pressed(GLFW_KEY_1 + i)) {
      ui.edit([i](Scene& next) { show_field(next, static_cast<Quantity>(i)); });
    }
  }
  if (pressed(GLFW_KEY_SPACE)) {
    controls.paused = !controls.paused;
  } else if (pressed(GLFW_KEY_F)) {
    controls.camera = {};
  } else if (pressed(GLFW_KEY_LEFT_BRACKET, false, true) ||
             pressed(GLFW_KEY_RIGHT_BRACKET, false, true)) {
    controls.brush = std::clamp(controls.brush * (event.code == GLFW_KEY_LEFT_BRACKET ? 0.8 : 1.25),
                                kFinestBrush, kWidestBrush);
  }
}

} // namespace eddyline
