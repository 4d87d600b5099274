#include "app/window/pointer.hpp"

#include "app/panels/state/body_edits.hpp"
#include "sim/core/text.hpp"
#include "sim/scene/placement.hpp"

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

double degrees_of(Vec2 way) { return std::atan2(way.y, way.x) * 180 / std::numbers::pi; }

/// Adds the item, or replaces the item with the same name.
template <class Item> Edit put(std::vector<Item> Scene::* list, const Item& item) {
  return [=](Scene& next) {
    const auto found = std::ranges::find(next.*list, item.name, &Item::name);
    (found != (next.*list).end() ? *found : (next.*list).emplace_back()) = item;
  };
}

/// The shape that a tool makes from a drag between two points.
Shape dragged_out(Tool tool, Vec2 from, Vec2 to, double pixel, const Scene& scene,
                  const Controls& controls) {
  const double span = tidy(length(to - from), pixel);
  const auto side = [&](double along) {
    return std::max(tidy(std::abs(along), pixel), tidy(pixel, pixel));
  };
  switch (tool) {
  case Tool::circle:
    return Circle{from, span};
  case Tool::rectangle:
    return Rectangle{{tidy((from.x + to.x) / 2, pixel), tidy((from.y + to.y) / 2, pixel)},
                     {side(to.x - from.x), side(to.y - from.y)}};
  case Tool::airfoil:
    return Airfoil{controls.naca, span, from, tidy(-degrees_of(to - from), 1)};
  default:
    return Stroke{{from, to}, tidy(brush_radius(controls, scene), pixel)};
  }
}

constexpr bool drags_out(Tool tool) {
  return tool >= Tool::wall && tool <= Tool::airfoil && tool != Tool::polygon;
}

} // namespace

Edit finish_polygon(const Scene& scene, Controls& controls) {
  std::vector<Vec2> corners = std::exchange(controls.corners, {});
  if (corners.size() < 3) {
    return [](Scene& /*next*/) {};
  }
  controls.selected = unused_name(scene.bodies, "polygon");
  return put(&Scene::bodies, Body{controls.selected, Polygon{std::move(corners)}});
}

Edit Pointer::handle(const InputEvent& event, const Canvas& canvas, const Scene& scene,
                     Controls& controls, bool free) {
  using Kind = InputEvent::Kind;
  if (drag_) {
    if (event.kind == Kind::move) {
      return move(*drag_, event.at, canvas, scene, controls);
    }
    if (event.kind == Kind::release && event.code == drag_->button) {
      const std::string name = drag_->name;
      cancel();
      // The cells are made once, when the box is complete.
      if (const std::optional<Box> box = std::exchange(controls.box, {})) {
        controls.show_refinement = true;
        return [refinement = Refinement{name, box->low, box->high}](Scene& next) {
          next.refinements.push_back(refinement);
          next.view.levels = true;
        };
      }
    }
  } else if (free && canvas.contains(event.at) &&
             !controls.canvas_button.overlaps({event.at, event.at})) {
    if (event.kind == Kind::press && event.code <= GLFW_MOUSE_BUTTON_MIDDLE) {
      Tool tool = event.code == GLFW_MOUSE_BUTTON_RIGHT ? Tool::erase : controls.tool;
      tool = event.code == GLFW_MOUSE_BUTTON_MIDDLE || event.shift ? Tool::pan : tool;
      return press(drag_.emplace(Drag{tool, event.code, event.at, tidy_point(canvas, event.at)}),
                   canvas, scene, controls);
    }
    if (event.kind == Kind::scroll) {
      controls.camera.zoom(scene, std::pow(1.2, event.scroll), canvas.to_world(event.at));
    }
  }
  return {};
}

Edit Pointer::press(Drag& drag, const Canvas& canvas, const Scene& scene, Controls& controls) {
  controls.box.reset();
  const Vec2 point = drag.start;
  const double radius = tidy(brush_radius(controls, scene), brush_radius(controls, scene) / 10);
  switch (drag.tool) {
  case Tool::select:
    pick_up(drag, canvas, scene, controls);
    return {};
  case Tool::paint:
  case Tool::erase:
    drag.name = unused_name(scene.bodies, drag.tool == Tool::erase ? "eraser" : "stroke");
    return put(&Scene::bodies, Body{drag.name, Stroke{{point}, radius, drag.tool == Tool::erase}});
  case Tool::polygon: {
    const auto near = [&](Vec2 corner) { return length(corner - point) < 8 * canvas.scale(); };
    if (!controls.corners.empty() &&
        (near(controls.corners.front()) || near(controls.corners.back()))) {
      return finish_polygon(scene, controls);
    }
    controls.corners.push_back(point);
    return {};
  }
  case Tool::smoke: {
    drag.name = unused_name(scene.smoke, "smoke");
    const double hue = tidy(std::fmod(0.08 + (0.38 * double(scene.smoke.size())), 1), 0.1);
    const SmokeStroke stroke{drag.name, {point}, radius, hue, controls.steady_smoke};
    return [stroke](Scene& next) {
      next.smoke.push_back(stroke);
      next.view.smoke =
          next.view.smoke == SmokeRelease::off ? SmokeRelease::painted : next.view.smoke;
    };
  }
  case Tool::stir:
  case Tool::tracers:
  case Tool::rake:
    grip_ = drag.tool != Tool::rake ? std::optional(Grip{drag.tool, {}, point}) : std::nullopt;
    drag.name = unused_name(scene.rakes, "rake");
    return [tool = drag.tool,
            rake = Rake{drag.name, within(scene, point), within(scene, point)}](Scene& next) {
      if (tool != Tool::stir && next.view.tracers == TracerRelease::off) {
        next.view.tracers = TracerRelease::rakes;
      }
      if (tool == Tool::rake) {
        next.rakes.push_back(rake);
      }
    };
  case Tool::probe:
    controls.watch.probes = true;
    drag.name = unused_name(scene.probes, "probe");
    return put(&Scene::probes, Probe{drag.name, within(scene, point)});
  case Tool::refine:
    drag.name = unused_name(scene.refinements, "refine");
    return {};
  case Tool::line:
    controls.watch.probes = true;
    drag.name = unused_name(scene.lines, "line");
    return put(&Scene::lines, LineProbe{drag.name, within(scene, point), within(scene, point)});
  default:
    drag.name = unused_name(
        scene.bodies,
        drag.tool == Tool::airfoil ? "wing" : lowercase(kTools[static_cast<int>(drag.tool)].name));
    return {};
  }
}

void Pointer::pick_up(Drag& drag, const Canvas& canvas, const Scene& scene, Controls& controls) {
  const Body* body = selected_body(scene, controls);
  if (body != nullptr) {
    const Handles handles = handles_of(*body, canvas);
    if (length(drag.last - handles.turn) < handles.reach) {
      drag.handling = Handling::turn;
    } else if (length(drag.last - handles.scale) < handles.reach) {
      drag.handling = Handling::scale;
    }
  }
  if (drag.handling == Handling::move) {
    const auto hit =
        std::find_if(scene.bodies.rbegin(), scene.bodies.rend(), [&](const Body& each) {
          return !is_eraser(each) && covers(each, drag.start, 4 * canvas.scale());
        });
    body = hit != scene.bodies.rend() ? &*hit : nullptr;
  }
  controls.selected = drag.name = body != nullptr ? body->name : "";
  if (body != nullptr) {
    controls.show_bodies = true;
    drag.held = body->shape;
    grip_ = {Tool::select, body->name, pivot_of(body->shape)};
  }
}

Edit Pointer::carry(const Drag& drag, Vec2 point) {
  Motion motion{pivot_of(drag.held)};
  const Vec2 from = drag.start - motion.pivot;
  const Vec2 to = point - motion.pivot;
  if (drag.handling == Handling::move) {
    motion.shift = to - from;
  } else if (drag.handling == Handling::turn) {
    motion.degrees = tidy(degrees_of(to) - degrees_of(from), 1);
  } else {
    motion.scale = std::max(dot(to, from) / dot(from, from), 0.02);
  }
  grip_ = {Tool::select, drag.name, motion.pivot + motion.shift, motion.degrees};
  return edit_body(drag.name,
                   [held = drag.held, motion](Body& body) { body.shape = moved(held, motion); });
}

Edit Pointer::move(Drag& drag, Vec2 at, const Canvas& canvas, const Scene& scene,
                   Controls& controls) {
  const Vec2 from = std::exchange(drag.last, at);
  const Vec2 point = tidy_point(canvas, at);
  if (from == at) {
    return {};
  }
  if (drags_out(drag.tool) && length(point - drag.start) > 3 * canvas.scale()) {
    controls.selected = drag.name;
    controls.show_bodies = drag.tool == Tool::airfoil; // For its angle of attack.
    return put(&Scene::bodies, Body{drag.name, dragged_out(drag.tool, drag.start, point,
                                                           canvas.scale(), scene, controls)});
  }
  switch (drag.tool) {
  case Tool::pan:
    controls.camera.pan(scene, canvas.to_world(from) - canvas.to_world(at));
    return {};
  case Tool::select:
    return drag.name.empty() ? Edit() : carry(drag, point);
  case Tool::paint:
  case Tool::erase:
    return edit_body(drag.name,
                     [point](Body& body) { std::get<Stroke>(body.shape).points.push_back(point); });
  case Tool::smoke:
    return [name = drag.name, point](Scene& next) {
      if (!next.smoke.empty() && next.smoke.back().name == name) {
        next.smoke.back().points.push_back(point);
      }
    };
  case Tool::stir:
  case Tool::tracers:
    grip_ = {drag.tool, {}, point};
    return {};
  case Tool::refine: {
    Box box;
    box.include(within(scene, drag.start));
    box.include(within(scene, point));
    const bool seen = std::min(box.size().x, box.size().y) > 3 * canvas.scale();
    controls.box = seen ? std::optional(box) : std::nullopt;
    return {};
  }
  case Tool::rake:
    return put(&Scene::rakes, Rake{drag.name, within(scene, drag.start), within(scene, point)});
  case Tool::probe:
    return put(&Scene::probes, Probe{drag.name, within(scene, point)});
  case Tool::line:
    return put(&Scene::lines,
               LineProbe{drag.name, within(scene, drag.start), within(scene, point)});
  default:
    return {};
  }
}

void Stirrer::update(Simulation& simulation, const std::optional<Grip>& grip, double brush_radius) {
  const double seconds = simulation.time() - last_time_;
  if (!grip || !last_ || seconds < 0) {
    drag_ = {};
  } else if (seconds == 0) {
    return; // The flow is paused, or has not stepped since the last frame.
  } else if (grip->tool == Tool::tracers) {
    drag_.release = grip->at;
  } else {
    // Mouse motion is jerky, so the velocity is averaged with the previous one.
    const Vec2 velocity = (drag_.velocity + ((grip->at - last_->at) / seconds)) / 2;
    const double turned =
        std::remainder(grip->degrees - last_->degrees, 360) * std::numbers::pi / 180;
    const double turn = (drag_.turn + (turned / seconds)) / 2;
    const Scene& scene = simulation.scene();
    drag_ = {grip->body, length(velocity) > 0.01 * scene.reference.speed ? velocity : Vec2{},
             std::abs(turn) > 0.001 / scene.convective_time() ? turn : 0};
    if (grip->tool == Tool::stir && grip->at != last_->at) {
      simulation.stir(grip->at, 2 * brush_radius, drag_.velocity);
    }
  }
  simulation.set_drag(grip && grip->tool == Tool::stir ? Drag{} : drag_);
  last_ = grip;
  last_time_ = simulation.time();
}

} // namespace eddyline
