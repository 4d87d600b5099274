// Everything that is drawn over the flow: the colour bar, probes, the brush, warnings and notices.
#include "app/figures/labels.hpp"
#include "app/panels/panels.hpp"
#include "app/panels/state/body_edits.hpp"
#include "app/panels/widgets.hpp"

namespace eddyline {
namespace {

using namespace widgets;

constexpr ImU32 kInk = IM_COL32(235, 238, 242, 255);
constexpr ImU32 kFaintInk = IM_COL32(235, 238, 242, 120);
constexpr ImU32 kShadow = IM_COL32(0, 0, 0, 150);

void draw_color_bar(ImDrawList& draw, const Scene& scene, const Canvas& canvas) {
  const ColorBar bar(scene, canvas.size, em(1));
  const Vec2 corner = canvas.corner + bar.corner;
  draw.AddRectFilled(to_im(corner - bar.margin), to_im(corner + bar.size + bar.margin), kBackdrop,
                     em(0.3F));
  const auto packed = [&](std::size_t i) {
    return IM_COL32(bar.colors[i][0], bar.colors[i][1], bar.colors[i][2], 255);
  };
  const double step = bar.size.x / static_cast<double>(bar.colors.size() - 1);
  for (std::size_t i = 0; i + 1 < bar.colors.size(); ++i) {
    const Vec2 from = corner + Vec2{step * double(i), 0};
    draw.AddRectFilledMultiColor(to_im(from), to_im(from + Vec2{step, bar.size.y}), packed(i),
                                 packed(i + 1), packed(i + 1), packed(i));
  }
  for (const auto& [words, at, anchor] : bar.labels) {
    const ImVec2 size = ImGui::CalcTextSize(words.c_str());
    draw.AddText(to_im(canvas.corner + at - Vec2{anchor.x * size.x, anchor.y * size.y}), kInk,
                 words.c_str());
  }
}

void draw_ring(ImDrawList& draw, ImVec2 center, float radius, ImU32 color) {
  draw.AddCircle(center, radius, kShadow, 0, em(0.22F));
  draw.AddCircle(center, radius, color, 0, em(0.09F));
}

void draw_probes(ImDrawList& draw, const Scene& scene, const Canvas& canvas) {
  const auto mark = [&](Vec2 world, const std::string& name) {
    const Vec2 at = canvas.to_window(world);
    draw_ring(draw, to_im(at), em(0.3F), kInk);
    const Vec2 corner = at + Vec2{em(0.6F), -em(1.2F)};
    const Vec2 margin{em(0.2F), 0};
    const ImVec2 size = ImGui::CalcTextSize(name.c_str());
    draw.AddRectFilled(to_im(corner - margin), to_im(corner + Vec2{size.x, size.y} + margin),
                       kShadow, em(0.2F));
    draw.AddText(to_im(corner), kInk, name.c_str());
  };
  for (const Probe& probe : scene.probes) {
    mark(probe.at, probe.name);
  }
  for (const LineProbe& line : scene.lines) {
    draw.AddLine(to_im(canvas.to_window(line.from)), to_im(canvas.to_window(line.to)), kInk,
                 em(0.09F));
    mark(line.from, line.name);
  }
  for (const Rake& rake : scene.rakes) {
    const ImVec2 from = to_im(canvas.to_window(rake.from));
    const ImVec2 to = to_im(canvas.to_window(rake.to));
    draw.AddLine(from, to, kFaintInk, em(0.09F));
    draw.AddCircleFilled(from, em(0.17F), kInk);
    draw.AddCircleFilled(to, em(0.17F), kInk);
  }
}

/// The brush, the polygon being drawn, and the selected body's handles.
void draw_tool(ImDrawList& draw, const Ui& ui, const Canvas& canvas, bool pointer_free) {
  const Controls& controls = ui.controls;
  const ImVec2 mouse = ImGui::GetMousePos();
  const ImU32 accent = ImGui::GetColorU32(kAccent);
  const bool hovering = pointer_free && canvas.contains({mouse.x, mouse.y});
  if (hovering && uses_brush(controls.tool)) {
    draw_ring(draw, mouse, static_cast<float>(brush_radius(controls, ui.scene) / canvas.scale()),
              kInk);
  }
  for (std::size_t i = 0; i < controls.corners.size(); ++i) {
    const ImVec2 corner = to_im(canvas.to_window(controls.corners[i]));
    const bool last = i + 1 == controls.corners.size();
    if (!last || hovering) {
      draw.AddLine(corner, last ? mouse : to_im(canvas.to_window(controls.corners[i + 1])), accent,
                   em(0.1F));
    }
    draw.AddCircleFilled(corner, em(i == 0 ? 0.35F : 0.2F), accent);
  }
  if (const std::optional<Box>& box = controls.box) {
    draw.AddRect(to_im(canvas.to_window(box->low)), to_im(canvas.to_window(box->high)), accent, 0,
                 0, em(0.1F));
  }
  if (const Body* body = selected_body(ui.scene, controls);
      body != nullptr && controls.tool == Tool::select) {
    const Handles handles = handles_of(*body, canvas);
    const Vec2 half{em(0.3F), em(0.3F)};
    draw.AddRect(to_im(handles.low), to_im(handles.high), accent, 0, 0, em(0.08F));
    draw.AddLine(to_im(handles.turn), to_im({handles.turn.x, handles.low.y}), accent, em(0.08F));
    draw.AddCircleFilled(to_im(handles.turn), em(0.36F), accent);
    draw.AddRectFilled(to_im(handles.scale - half), to_im(handles.scale + half), accent);
  }
}

/// Draws a box of wrapped text. `anchor` is its position in the canvas, from (0, 0) to (1, 1).
float draw_message(ImDrawList& draw, const Canvas& canvas, Vec2 anchor, float offset,
                   const std::string& words, ImVec4 color) {
  const float wrap =
      std::min(em(46), static_cast<float>(canvas.size.x) - em(anchor.x > 0 ? 20 : 3));
  const ImVec2 text = ImGui::CalcTextSize(words.c_str(), nullptr, false, wrap);
  const Vec2 padding{em(0.5F), em(0.25F)};
  const Vec2 size = Vec2{text.x, text.y} + (padding * 2);
  const Vec2 room = canvas.size - size - Vec2{em(1.4F), em(1.4F)};
  const Vec2 corner =
      canvas.corner + Vec2{em(0.7F) + (anchor.x * room.x), em(0.7F) + (anchor.y * room.y) + offset};
  draw.AddRectFilled(to_im(corner), to_im(corner + size), kBackdrop, em(0.3F));
  draw.AddText(nullptr, 0, to_im(corner + padding), ImGui::GetColorU32(color), words.c_str(),
               nullptr, wrap);
  return static_cast<float>(size.y) + em(0.25F);
}

/// Returns the height that it takes.
float offer_open_air(Ui& ui, const Canvas& canvas, float offset) {
  ImGui::SetNextWindowPos(to_im(canvas.corner + Vec2{em(0.7F), em(0.7F) + offset}));
  ImGui::Begin("open air", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize |
                   ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing);
  if (button("Use open air",
             "Move the inlet, the outlet and the slip sides far away. The flow starts again")) {
    ui.edit([](Scene& next) {
      next.domain.surroundings = Surroundings::open;
      for (Edge& edge : next.edges) {
        edge.profile = Profile::uniform;
      }
    });
  }
  const ImVec2 low = ImGui::GetItemRectMin();
  const ImVec2 high = ImGui::GetItemRectMax();
  ui.controls.canvas_button = {{low.x, low.y}, {high.x, high.y}};
  const float height = ImGui::GetWindowHeight();
  ImGui::End();
  return height + em(0.25F);
}

void draw_divergence(Ui& ui, const Canvas& canvas, Vec2 where) {
  // The box goes on the side of the canvas that is away from the mark.
  const bool low = canvas.to_window(where).y < canvas.corner.y + (canvas.size.y / 2);
  ImGui::SetNextWindowPos(
      to_im(canvas.corner + Vec2{canvas.size.x / 2, canvas.size.y * (low ? 0.72 : 0.28)}),
      ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSize({em(32), 0});
  ImGui::Begin("The flow blew up", nullptr,
               ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoCollapse);
  wrapped(ui.readout.divergence_cause, kPlainText);
  const std::optional<double> good = ui.readout.last_good_time;
  if (good) {
    ui.command_if(button(fmt::format("Go back to {:.3g} s", *good).c_str(),
                         "Return to the last good state, paused. The drawing stays"),
                  Command::rewind);
    ImGui::SameLine();
  } else {
    wrapped("There was no room on the device to keep a last good state.", kCaution);
  }
  Scene::Lattice stable;
  stable.precision = ui.scene.lattice.precision;
  if (ui.scene.lattice != stable) {
    if (button("Go on with stable settings",
               "Automatic collision, speed and Smagorinsky constant")) {
      ui.edit([stable](Scene& next) { next.lattice = stable; });
      ui.commands.push_back(good ? Command::rewind : Command::reset);
      ui.controls.paused = false;
    }
    ImGui::SameLine();
  }
  ui.command_if(button("Start again", "Reset the flow. The drawing stays"), Command::reset);
  ImGui::End();
}

struct Shortcut {
  const char *keys, *does;
};

constexpr auto kFlowKeys = std::to_array<Shortcut>({
    {"Drag", "Use the tool"},
    {"Right-drag", "Erase"},
    {"Shift+drag", "Pan"},
    {"Wheel", "Zoom"},
    {"F", "Fit the domain"},
    {"[  ]", "Narrower or wider brush"},
    {"Space", "Pause or run"},
    {".", "Take one step"},
    {"Home", "Start the flow again"},
    {"1  2  3", "Speed, vorticity, pressure"},
    {"R", "Start or stop a recording"},
    {"F12", "Save a screenshot"},
    {"F1", "Show or hide this list"},
});

constexpr auto kSceneKeys = std::to_array<Shortcut>({
    {"Ctrl+Z", "Undo"},
    {"Ctrl+Y", "Redo"},
    {"Ctrl+D", "Duplicate the body"},
    {"Delete", "Delete the body"},
    {"Ctrl+click", "Type a slider's value"},
    {"Ctrl+O", "Open a file"},
    {"Ctrl+I", "Import a body"},
    {"Ctrl+S", "Save the scene"},
    {"Ctrl+Shift+S", "Save it as"},
    {"Ctrl+K", "Save a checkpoint"},
    {"Ctrl+Q", "Quit"},
});

void cells(std::string_view keys, std::string_view does) {
  ImGui::TableNextColumn();
  colored(keys, kAccent);
  ImGui::TableNextColumn();
  text(does);
  ImGui::SameLine();
  ImGui::Dummy({em(0.8F), 0});
}

/// The list of keyboard shortcuts, if F1 has opened it.
void draw_shortcuts(Controls& controls, const Canvas& canvas) {
  if (!controls.show_keys) {
    return;
  }
  ImGui::SetNextWindowPos(to_im(canvas.corner + (canvas.size / 2)), ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::Begin("Keys", &controls.show_keys,
               ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_NoCollapse);
  if (ImGui::BeginTable("keys", 6, ImGuiTableFlags_SizingFixedFit)) {
    for (std::size_t row = 0; row < kTools.size(); ++row) {
      cells({&kTools[row].key, 1}, kTools[row].name);
      for (const auto list : std::array<std::span<const Shortcut>, 2>{kFlowKeys, kSceneKeys}) {
        row < list.size() ? cells(list[row].keys, list[row].does) : cells("", "");
      }
    }
    ImGui::EndTable();
  }
  ImGui::End();
}

} // namespace

void draw_overlays(Ui& ui, const Canvas& canvas, const Notice& notice, bool pointer_free) {
  ImDrawList& draw = *ImGui::GetBackgroundDrawList();
  draw.PushClipRect(to_im(canvas.corner), to_im(canvas.corner + canvas.size));
  if (ui.scene.in_open_air()) { // Bodies end at the domain's border.
    draw.AddRect(to_im(canvas.to_window({})), to_im(canvas.to_window(grid_size(ui.scene))),
                 IM_COL32(235, 238, 242, 40));
  }
  draw_probes(draw, ui.scene, canvas);
  draw_color_bar(draw, ui.scene, canvas);
  float offset = 0;
  for (const std::string& warning : ui.readout.warnings) {
    offset += draw_message(draw, canvas, {0, 0}, offset, warning, kCaution);
  }
  ui.controls.canvas_button = {};
  if (ui.readout.hemmed_in) {
    offset += offer_open_air(ui, canvas, offset);
  }
  if (!notice.text.empty() &&
      seconds_since(notice.since) < (notice.failure ? 15 : 4 + (double(notice.text.size()) / 12))) {
    draw_message(draw, canvas, {1, 1}, 0, notice.text, notice.failure ? kAlarm : kPlainText);
  } else if (ui.controls.tool != Tool::paint ||
             (!ui.session.can_undo() && !ui.session.can_redo())) {
    draw_message(draw, canvas, {1, 1}, 0,
                 fmt::format("{}.{}", kTools[static_cast<int>(ui.controls.tool)].help,
                             ui.controls.tool == Tool::paint ? " F1 lists the keys." : ""),
                 kFaintText);
  }
  if (!ui.saving.empty()) {
    draw_message(draw, canvas, {0, 0}, offset, ui.saving, kPlainText);
  }
  draw_tool(draw, ui, canvas, pointer_free);
  if (const std::optional<Divergence>& divergence = ui.readout.divergence) {
    draw_ring(draw, to_im(canvas.to_window(divergence->where)), em(1.2F), kInk);
    draw_ring(draw, to_im(canvas.to_window(divergence->where)), em(1.6F), kInk);
    draw_divergence(ui, canvas, divergence->where);
  }
  draw.PopClipRect();
  draw_shortcuts(ui.controls, canvas);
}

} // namespace eddyline
