#include "app/window/pointer.hpp"

#include "app/panels/state/fluid_edits.hpp"
#include "app/panels/state/heat_edits.hpp"
#include "app/panels/state/motion_edits.hpp"
#include "app/panels/state/opening_edits.hpp"
#include "sim/core/text.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

namespace eddyline {
namespace {

/// Rounds to a decimal that is far finer than a pixel, so that saved scenes are easy to read.
double tidy(double value, double pixel) {
  const double scale = std::pow(10, std::ceil(-std::log10(pixel / 10)));
  return std::round(value * scale) / scale;
}

/// The point under the pointer. Only the tools that do not draw freehand snap.
Vec2 point_for(Tool tool, const Canvas& canvas, const Controls& controls, Vec2 at) {
  const Vec2 world = canvas.to_world(at + Vec2{0.5, 0.5}); // The middle of the pixel.
  const bool freehand =
      (uses_brush(tool) && tool != Tool::wall) || tool == Tool::tracers || tool == Tool::select;
  return controls.snap && !freehand
             ? canvas.snapped(world)
             : Vec2{tidy(world.x, canvas.scale()), tidy(world.y, canvas.scale())};
}

double degrees_of(Vec2 way) { return to_degrees(std::atan2(way.y, way.x)); }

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

/// The text that lies at a point, or else a new one with no letters yet.
Body text_at(Vec2 point, const Scene& scene, const Poses& poses, const Controls& controls) {
  for (const Body& body : scene.bodies) {
    if (const Vec2 drawn = on_drawn_body(body.name, point, poses);
        std::holds_alternative<Text>(body.shape) && bounds_of(body).overlaps({drawn, drawn})) {
      return body;
    }
  }
  const double height = controls.text_height * std::min(scene.domain.size.x, scene.domain.size.y);
  return {unused_name(scene.bodies, "text"), Text{"", point, tidy(height, height / 10)}};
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
  const std::string name = unused_name(scene.bodies, "polygon");
  controls.select({{ItemKind::body, name}});
  return put(&Scene::bodies, Body{name, Polygon{std::move(corners)}});
}

Edit Pointer::handle(const InputEvent& event, const Canvas& canvas, const Scene& scene,
                     const Poses& poses, Controls& controls, bool free) {
  using Kind = InputEvent::Kind;
  poses_ = poses;
  if (drag_) {
    if (event.kind == Kind::move) {
      return move(*drag_, event.at, canvas, scene, controls);
    }
    if (event.kind == Kind::release && event.code == drag_->button) {
      Edit last = release(*drag_, scene, controls);
      cancel();
      return last;
    }
  } else if (free && canvas.contains(event.at) && !widgets::is_covered(event.at)) {
    if (event.kind == Kind::press && event.code <= GLFW_MOUSE_BUTTON_MIDDLE) {
      Tool tool = event.code == GLFW_MOUSE_BUTTON_RIGHT ? Tool::erase : controls.tool;
      tool = event.code == GLFW_MOUSE_BUTTON_MIDDLE || event.shift ? Tool::pan : tool;
      Drag& drag = drag_.emplace(
          Drag{tool, event.code, event.at, point_for(tool, canvas, controls, event.at)});
      if (tool == Tool::select) {
        drag.selecting.emplace(event.at, event.control, canvas, scene, poses, controls);
        if (const std::optional<Pull>& pull = drag.selecting->pull()) {
          grip_ = {Tool::select, pull->body, pull->target, 0, pull->point};
        }
      }
      return press(drag, canvas, scene, controls);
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
  case Tool::ruler:
    controls.ruler.reset();
    return {};
  case Tool::paint:
    drag.name = unused_name(scene.bodies, "stroke");
    return put(&Scene::bodies, Body{drag.name, Stroke{{point}, radius}});
  case Tool::erase:
    return drag.eraser.emplace(scene, point, radius).move_to(point, poses_);
  case Tool::opening:
    drag.opening = dragged_opening(scene, point, point, em(1.2F) * canvas.scale());
    controls.opening = drag.opening ? drag.opening->rule.site.path : std::vector<Vec2>{};
    return {};
  case Tool::text:
    return {};
  case Tool::polygon: {
    const auto near = [&](Vec2 corner) { return length(canvas.to_window(corner) - drag.last) < 8; };
    if (!controls.corners.empty() &&
        (near(controls.corners.front()) || near(controls.corners.back()))) {
      return finish_polygon(scene, controls);
    }
    controls.corners.push_back(point);
    return {};
  }
  case Tool::heat:
    drag.name = unused_name(scene.regions, "region");
    return start_painting(controls.paint, drag.name, point, radius, poses_);
  case Tool::fluid:
    drag.name = unused_name(scene.regions, "region");
    return start_pouring(controls.pours_second, drag.name, point, radius);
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
    return [tool = drag.tool, rake = Rake{drag.name, within(scene, point), within(scene, point)},
            colors = controls.stirs_smoke](Scene& next) {
      if (tool == Tool::stir && colors && next.view.smoke == SmokeRelease::off) {
        next.view.smoke = SmokeRelease::painted;
      }
      if (tool != Tool::stir && next.view.tracers == TracerRelease::off) {
        next.view.tracers = TracerRelease::rakes;
      }
      if (tool == Tool::rake) {
        next.rakes.push_back(rake);
      }
    };
  case Tool::probe:
    controls.watch.show("probe-velocity");
    drag.name = unused_name(scene.probes, "probe");
    controls.select({{ItemKind::probe, drag.name}});
    return put(&Scene::probes, Probe{drag.name, within(scene, point)});
  case Tool::refine:
    drag.name = unused_name(scene.refinements, "refine");
    return {};
  case Tool::line:
    controls.watch.show("line-velocity");
    drag.name = unused_name(scene.lines, "line");
    controls.select({{ItemKind::line, drag.name}});
    return put(&Scene::lines, LineProbe{drag.name, within(scene, point), within(scene, point)});
  default:
    drag.name = unused_name(
        scene.bodies,
        drag.tool == Tool::airfoil ? "wing" : lowercase(kTools[static_cast<int>(drag.tool)].name));
    return {};
  }
}

Edit Pointer::release(const Drag& drag, const Scene& scene, Controls& controls) const {
  if (drag.eraser) {
    return drag.eraser->finish();
  }
  controls.opening.clear();
  if (std::optional<Opening> opening = drag.opening) {
    opening->name = unused_name(scene.openings, std::string(name_of(opening->rule.type)));
    controls.select({{ItemKind::opening, opening->name}});
    controls.tab = Tab::objects;
    return put(&Scene::openings, *opening);
  }
  if (drag.tool == Tool::text) {
    controls.typing = text_at(drag.start, scene, poses_, controls);
  } else if (drag.selecting) {
    drag.selecting->release(controls);
  } else if (const std::optional<Box> box = std::exchange(controls.box, {})) {
    // The finer cells are made once, when the box is complete.
    controls.select({{ItemKind::refine, drag.name}});
    controls.tab = Tab::objects;
    return [refinement = Refinement{drag.name, box->low, box->high}](Scene& next) {
      next.refinements.push_back(refinement);
      next.view.levels = true;
    };
  }
  return {};
}

Edit Pointer::move(Drag& drag, Vec2 at, const Canvas& canvas, const Scene& scene,
                   Controls& controls) {
  const Vec2 from = std::exchange(drag.last, at);
  const Vec2 point = point_for(drag.tool, canvas, controls, at);
  if (from == at) {
    return {};
  }
  if (drags_out(drag.tool) && length(point - drag.start) > 3 * canvas.scale()) {
    controls.select({{ItemKind::body, drag.name}});
    controls.tab =
        drag.tool == Tool::airfoil ? Tab::objects : controls.tab; // For its angle of attack.
    return put(&Scene::bodies, Body{drag.name, dragged_out(drag.tool, drag.start, point,
                                                           canvas.scale(), scene, controls)});
  }
  switch (drag.tool) {
  case Tool::pan:
    controls.camera.pan(scene, canvas.to_world(from) - canvas.to_world(at));
    return {};
  case Tool::select: {
    Edit edit = drag.selecting->move(at, point, canvas, controls);
    if (grip_ && grip_->held) {
      grip_->at = point;
    } else if (const Body* body = drag.selecting->carried()) {
      const Motion& motion = drag.selecting->motion();
      grip_ = {Tool::select, body->name, motion.pivot + motion.shift, motion.degrees};
    }
    return edit;
  }
  case Tool::opening:
    drag.opening = dragged_opening(scene, drag.start, point, em(1.2F) * canvas.scale());
    controls.opening = drag.opening ? drag.opening->rule.site.path : std::vector<Vec2>{};
    return {};
  case Tool::ruler:
    controls.ruler = {drag.start, point};
    return {};
  case Tool::erase:
    return drag.eraser->move_to(point, poses_);
  case Tool::paint:
    return edit_item(&Scene::bodies, drag.name,
                     [point](Body& body) { std::get<Stroke>(body.shape).points.push_back(point); });
  case Tool::heat:
  case Tool::fluid:
    return edit_item(&Scene::regions, drag.name, [point](Region& region) {
      std::get<Stroke>(region.shape).points.push_back(point);
    });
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

void Stirrer::color(Simulation& simulation, const std::optional<Grip>& grip, double brush_radius) {
  const std::optional<Vec2> from = std::exchange(colored_, {});
  if (!grip || grip->tool != Tool::stir) {
    hue_ += from ? 0.27 : 0; // The next stroke starts in another colour.
    return;
  }
  colored_ = grip->at;
  const Vec2 start = from.value_or(grip->at);
  const int pieces = int(std::clamp(std::ceil(length(grip->at - start) / brush_radius), 1.0, 32.0));
  const Vec2 piece = (grip->at - start) / pieces;
  for (int i = 0; i < pieces; ++i) {
    hue_ = std::fmod(hue_ + (length(piece) / (120 * brush_radius)), 1);
    simulation.fields().markers().puff(
        simulation.device(), simulation.scene(),
        {"", {start + (piece * i), start + (piece * (i + 1))}, brush_radius, hue_});
  }
}

void Stirrer::update(Simulation& simulation, const std::optional<Grip>& grip, double brush_radius) {
  const double seconds = simulation.time() - last_time_;
  Drag drag;
  if (!grip || !last_ || seconds < 0) {
    speed_ = {};
  } else if (seconds == 0) {
    return; // The flow is paused, or has not stepped since the last frame.
  } else if (grip->tool == Tool::tracers) {
    drag.release = grip->at;
  } else if (grip->held) {
    drag.hold = {grip->body, *grip->held, grip->at};
  } else {
    // Mouse motion is jerky, so the velocity is averaged with the previous one.
    const Vec2 velocity = (speed_.velocity + ((grip->at - last_->at) / seconds)) / 2;
    const double turned = to_radians(std::remainder(grip->degrees - last_->degrees, 360));
    const double turn = (speed_.turn + (turned / seconds)) / 2;
    const Scene& scene = simulation.scene();
    speed_ = {length(velocity) > 0.01 * scene.reference.speed ? velocity : Vec2{},
              std::abs(turn) > 0.001 / scene.convective_time() ? turn : 0};
    if (grip->tool == Tool::stir && grip->at != last_->at) {
      simulation.stir(grip->at, 2 * brush_radius, speed_.velocity);
    } else if (grip->tool != Tool::stir && speed_ != WallSpeed{}) {
      drag.bodies = {{grip->body, speed_}};
    }
  }
  simulation.set_drag(std::move(drag));
  last_ = grip;
  last_time_ = simulation.time();
}

} // namespace eddyline
