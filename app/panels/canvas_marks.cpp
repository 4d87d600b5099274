// What is drawn over the flow for the tools: probes, the selection, the ruler and the brush.
#include "app/panels/panels.hpp"
#include "app/panels/state/handles.hpp"
#include "app/panels/widgets.hpp"
#include "sim/scene/surface.hpp"

namespace eddyline {
namespace {

using namespace widgets;

constexpr ImU32 kInk = IM_COL32(235, 238, 242, 255);
constexpr ImU32 kFaintInk = IM_COL32(235, 238, 242, 120);
constexpr ImU32 kShadow = IM_COL32(0, 0, 0, 150);

/// Draws in window coordinates, with a dark rim, so that it shows on any field.
struct Marker {
  ImDrawList& draw = *ImGui::GetBackgroundDrawList();
  ImU32 accent = ImGui::GetColorU32(kAccent);

  void line(Vec2 from, Vec2 to, ImU32 color) const {
    draw.AddLine(to_im(from), to_im(to), kShadow, em(0.22F));
    draw.AddLine(to_im(from), to_im(to), color, em(0.09F));
  }
  void box(Vec2 low, Vec2 high, ImU32 color) const {
    draw.AddRect(to_im(low), to_im(high), kShadow, 0, 0, em(0.22F));
    draw.AddRect(to_im(low), to_im(high), color, 0, 0, em(0.08F));
  }
  void ring(Vec2 center, Vec2 radii, ImU32 color) const {
    draw.AddEllipse(to_im(center), to_im(radii), kShadow, 0, 0, em(0.22F));
    draw.AddEllipse(to_im(center), to_im(radii), color, 0, 0, em(0.09F));
  }
  void ring(Vec2 center, float radius, ImU32 color) const {
    ring(center, {em(radius), em(radius)}, color);
  }
  void dot(Vec2 center, float radius, ImU32 color) const {
    draw.AddCircleFilled(to_im(center), em(radius + 0.07F), kShadow);
    draw.AddCircleFilled(to_im(center), em(radius), color);
  }
  void name(Vec2 at, const std::string& words) const {
    const Vec2 corner = at + Vec2{em(0.6F), -em(1.3F)};
    const Vec2 margin{em(0.25F), em(0.05F)};
    draw.AddRectFilled(to_im(corner - margin), to_im(corner + size_of(words) + margin), kBackdrop,
                       em(0.2F));
    draw.AddText(to_im(corner), kInk, words.c_str());
  }
};

void draw_items(const Marker& marker, const Ui& ui, const Canvas& canvas) {
  const Scene& scene = ui.shown;
  for (const Probe& probe : scene.probes) {
    marker.ring(canvas.to_window(probe.at), 0.3F, kInk);
    marker.name(canvas.to_window(probe.at), probe.name);
  }
  for (const LineProbe& line : scene.lines) {
    marker.line(canvas.to_window(line.from), canvas.to_window(line.to), kInk);
    marker.ring(canvas.to_window(line.from), 0.3F, kInk);
    marker.name(canvas.to_window(line.from), line.name);
  }
  for (const Rake& rake : scene.rakes) {
    marker.line(canvas.to_window(rake.from), canvas.to_window(rake.to), kFaintInk);
    marker.dot(canvas.to_window(rake.from), 0.17F, kInk);
    marker.dot(canvas.to_window(rake.to), 0.17F, kInk);
  }
  if (ui.controls.tool != Tool::select) {
    return;
  }
  // These leave no mark of their own in the flow, so they show only while they can be selected.
  for (const SmokeStroke& smoke : scene.smoke) {
    marker.ring(canvas.to_window(smoke.points.front()), 0.2F, kFaintInk);
    for (std::size_t i = 1; i < smoke.points.size(); ++i) {
      marker.draw.AddLine(to_im(canvas.to_window(smoke.points[i - 1])),
                          to_im(canvas.to_window(smoke.points[i])), kFaintInk, em(0.09F));
    }
  }
  for (const Region& region : scene.regions) {
    const auto* stroke = std::get_if<Stroke>(&region.shape);
    for (const Ring& ring :
         stroke != nullptr ? Rings{stroke->points} : surface_of({"", region.shape})) {
      for (const Vec2 point : ring) {
        marker.draw.PathLineTo(to_im(canvas.to_window(point)));
      }
      marker.draw.PathStroke(kFaintInk, stroke != nullptr ? 0 : ImDrawFlags_Closed, em(0.09F));
      marker.ring(canvas.to_window(ring.front()), 0.2F, kFaintInk);
    }
  }
  for (const Refinement& box : scene.refinements) {
    marker.box(canvas.to_window(box.from), canvas.to_window(box.to), kFaintInk);
  }
}

/// It runs from an anchor that is beside where the pivot is drawn.
void draw_spring(const Marker& marker, Vec2 anchor, Vec2 end) {
  constexpr int kBends = 12;
  const Vec2 way = end - anchor;
  const Vec2 across = Vec2{-way.y, way.x} * (em(0.35F) / std::max(length(way), 1e-9));
  Vec2 last = anchor;
  for (int i = 1; i <= kBends + 2; ++i) {
    const Vec2 next = anchor + (way * (i / (kBends + 2.0))) +
                      (across * (i == 1 || i > kBends ? 0 : (2 * (i % 2)) - 1));
    marker.line(std::exchange(last, next), next, kInk);
  }
  marker.line(anchor - (across * 2), anchor + (across * 2), kInk);
}

void draw_coil(const Marker& marker, Vec2 center, double degrees) {
  constexpr int kPieces = 60;
  Vec2 last = center;
  for (int i = 1; i <= kPieces; ++i) {
    const double share = double(i) / kPieces;
    const Vec2 next =
        center + rotated({em(1.1F) * share, 0}, (900 * share) - (degrees * (1 - share)));
    marker.line(std::exchange(last, next), next, kInk);
  }
}

/// Each pin and spring, and the path of the body whose results are shown. With the select tool, a
/// selected body also shows where it is drawn.
void draw_motion(const Marker& marker, const Ui& ui, const Canvas& canvas) {
  const Scene& scene = ui.shown;
  for (const MovingUnit& unit : moving_units(scene)) {
    const Body& first = scene.bodies[unit.bodies.front()];
    const auto pose = ui.readout.poses.find(first.name);
    if (pose == ui.readout.poses.end()) {
      continue;
    }
    const Mobility& mobility = *unit.mobility;
    const Vec2 pivot = canvas.to_window(unit.pivot + pose->second.shift);
    const Item item =
        first.carried ? Item{ItemKind::group, first.group} : Item{ItemKind::body, first.name};
    if (const auto& loads = ui.readout.loads; loads && loads->subject.name == item.name) {
      for (const Vec2 travel : loads->path) {
        marker.draw.PathLineTo(to_im(canvas.to_window(unit.pivot + travel)));
      }
      marker.draw.PathStroke(kFaintInk, 0, em(0.09F));
    }
    for (const std::size_t body : unit.bodies) {
      if (ui.controls.tool != Tool::select || !ui.controls.selection.contains(item)) {
        break;
      }
      for (const Ring& ring : surface_of(scene.bodies[body])) {
        std::ranges::for_each(
            ring, [&](Vec2 at) { marker.draw.PathLineTo(to_im(canvas.to_window(at))); });
        marker.draw.PathStroke(kFaintInk, ImDrawFlags_Closed, em(0.07F));
      }
    }
    for (int axis = 0; axis < kAngle; ++axis) {
      if (mobility.spring[axis]) {
        const Vec2 back = Vec2{1.0 - axis, 0.0 + axis} * (2 * unit.size());
        draw_spring(marker, canvas.to_window(unit.pivot - back), pivot);
      }
    }
    if (mobility.spring.angle) {
      draw_coil(marker, pivot, pose->second.degrees);
    }
    if (!mobility.free[0] || !mobility.free[1] || mobility.spring.any()) {
      marker.dot(pivot, 0.17F, marker.accent);
    }
  }
}

void draw_snap_grid(const Marker& marker, const Canvas& canvas) {
  constexpr ImU32 kRule = IM_COL32(235, 238, 242, 16);
  const Vec2 step = canvas.snap_steps();
  const Vec2 first = canvas.snapped(canvas.framing.low);
  const Vec2 end = canvas.corner + canvas.size;
  for (int i = 0; first.x + (i * step.x) < canvas.framing.high.x; ++i) {
    const double x = canvas.to_window(first + (step * i)).x;
    marker.draw.AddLine(to_im({x, canvas.corner.y}), to_im({x, end.y}), kRule);
  }
  for (int i = 0; first.y + (i * step.y) < canvas.framing.high.y; ++i) {
    const double y = canvas.to_window(first + (step * i)).y;
    marker.draw.AddLine(to_im({canvas.corner.x, y}), to_im({end.x, y}), kRule);
  }
}

void draw_selection(const Marker& marker, const Handles& handles) {
  marker.box(handles.low, handles.high, marker.accent);
  if (handles.turn && handles.scale) {
    const Vec2 half{em(0.3F), em(0.3F)};
    marker.line(*handles.turn, {handles.turn->x, handles.low.y}, marker.accent);
    marker.dot(*handles.turn, 0.36F, marker.accent);
    marker.draw.AddRectFilled(to_im(*handles.scale - half), to_im(*handles.scale + half),
                              marker.accent);
  }
  for (const Vec2 point : handles.points) {
    marker.dot(point, 0.26F, marker.accent);
  }
  if (const std::optional<Vec2> pivot = handles.pivot) {
    for (const Vec2 arm : {Vec2{em(0.3F), 0}, Vec2{0, em(0.3F)}}) {
      marker.draw.AddLine(to_im(*pivot - arm), to_im(*pivot + arm), IM_COL32(20, 70, 130, 255),
                          em(0.09F));
    }
  }
}

void draw_ruler(const Marker& marker, const Scene& scene, const Canvas& canvas, Vec2 from,
                Vec2 to) {
  const Vec2 way = to - from;
  marker.line(canvas.to_window(from), canvas.to_window(to), marker.accent);
  marker.dot(canvas.to_window(from), 0.2F, marker.accent);
  marker.dot(canvas.to_window(to), 0.2F, marker.accent);
  marker.name(canvas.to_window((from + to) / 2),
              fmt::format("{} at {}°, {} cells", quantity(length(way), "m"),
                          fixed_number(to_degrees(std::atan2(way.y, way.x)), 1),
                          plain_number(length(way) / scene.cell_size(), 3)));
}

} // namespace

void draw_canvas_marks(const Ui& ui, const Canvas& canvas, bool pointer_free) {
  const Controls& controls = ui.controls;
  const Marker marker;
  const Vec2 mouse = from_im(ImGui::GetMousePos());
  const bool hovering = pointer_free && canvas.contains(mouse) && !is_covered(mouse);
  if (controls.snap) {
    draw_snap_grid(marker, canvas);
  }
  draw_items(marker, ui, canvas);
  draw_motion(marker, ui, canvas);
  if (hovering && uses_brush(controls.tool)) {
    const double radius = brush_radius(controls, ui.scene);
    marker.ring(mouse, {radius / canvas.scales().x, radius / canvas.scales().y}, kInk);
  }
  for (std::size_t i = 0; i < controls.corners.size(); ++i) {
    const Vec2 corner = canvas.to_window(controls.corners[i]);
    if (const bool last = i + 1 == controls.corners.size(); !last || hovering) {
      marker.line(corner, last ? mouse : canvas.to_window(controls.corners[i + 1]), marker.accent);
    }
    marker.dot(corner, i == 0 ? 0.35F : 0.2F, marker.accent);
  }
  if (controls.box) {
    marker.box(canvas.to_window(controls.box->low), canvas.to_window(controls.box->high),
               marker.accent);
  }
  if (controls.ruler) {
    draw_ruler(marker, ui.scene, canvas, controls.ruler->first, controls.ruler->second);
  }
  if (controls.tool == Tool::select && !controls.selection.empty() && &ui.shown == &ui.scene) {
    draw_selection(marker, Handles(ui.scene, controls.selection, canvas));
  }
  if (const std::optional<Divergence>& divergence = ui.readout.divergence;
      divergence && divergence->cause.empty()) {
    marker.ring(canvas.to_window(divergence->where), 1.2F, kInk);
    marker.ring(canvas.to_window(divergence->where), 1.6F, kInk);
  }
}

} // namespace eddyline
