// The domain's edges and the openings: their controls, and their marks and labels on the canvas.
#include "app/panels/key_editor.hpp"
#include "app/panels/panels.hpp"
#include "app/panels/state/setup_edits.hpp"
#include "sim/scene/driving.hpp"

#include <imgui_internal.h>

namespace eddyline {
namespace {

using namespace widgets;

/// In the order of EdgeType.
constexpr std::array kEdgeColors{IM_COL32(204, 209, 217, 255), IM_COL32(150, 160, 175, 255),
                                 IM_COL32(200, 150, 240, 255), IM_COL32(110, 215, 150, 255),
                                 IM_COL32(100, 180, 245, 255), IM_COL32(245, 200, 100, 255)};

ImU32 color_of(const Edge& rule) { return kEdgeColors[static_cast<std::size_t>(rule.type)]; }

std::string setting(const Signal& signal, std::string_view unit, int digits = 3) {
  return signal.is_timed() ? "changing" : quantity(signal.at(0), unit, digits);
}

/// An opening, or the edge of a pipe, shows what passes through it.
std::string label_of(const Ui& ui, int port) {
  const Scene& scene = ui.shown;
  const Edge& edge = rule_of(scene, port);
  std::string words(port < kSides ? name_of(edge.type) : scene.openings[port - kSides].name);
  const auto measured = std::ranges::find(ui.readout.ports, port, &PortResults::port);
  const bool passes = edge.type == EdgeType::inlet || is_open(edge.type);
  if (passes && measured != ui.readout.ports.end() && (port >= kSides || ui.readout.internal)) {
    const double flow = measured->flow_rate.last;
    return fmt::format("{}: {} {}, {}", words, quantity(std::abs(flow), "m³/s"),
                       flow < 0 ? "out" : "in",
                       quantity(ui.readout.shown_pressure(measured->pressure.last), "Pa"));
  }
  if (edge.type == EdgeType::pressure) {
    words += ", " + setting(edge.pressure, "Pa", 6);
  } else if (edge.speed != 0 || edge.flow_rate) {
    words += fmt::format(
        ", {}{}", edge.flow_rate ? setting(*edge.flow_rate, "m³/s") : setting(edge.speed, "m/s"),
        edge.profile == Profile::parabolic ? ", parabolic" : "");
  }
  if (edge.temperature || edge.heat_flux) {
    words += ", " + (edge.temperature ? setting(*edge.temperature, temperature_unit(scene), 5)
                                      : setting(*edge.heat_flux, "W/m²"));
  }
  if (port < kSides && scene.is_far(port)) {
    return edge.type == EdgeType::slip ? "open air" : words + ", far away";
  }
  return words;
}

/// A solid line for an edge that is where it is drawn, and a faint one for one that is far away.
void draw_edge_line(const Scene& scene, int side, Vec2 from, Vec2 to, Vec2 outwards) {
  const bool far = scene.is_far(side);
  const float width = em(far ? 0.07F : 0.2F);
  const Vec2 shift = outwards * (width / 2);
  const ImU32 color = color_of(scene.edges[side]);
  ImGui::GetBackgroundDrawList()->AddLine(
      to_im(from + shift), to_im(to + shift),
      far ? (color & ~IM_COL32_A_MASK) | IM_COL32(0, 0, 0, 70) : color, width);
}

/// Returns whether it was clicked. The text of an upright one reads upwards.
bool draw_label(const std::string& words, ImU32 color, Vec2 size, bool upright) {
  const bool clicked = ImGui::InvisibleButton("label", to_im(size));
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  draw.AddRectFilled(
      ImGui::GetItemRectMin(), ImGui::GetItemRectMax(),
      ImGui::GetColorU32(ImGui::IsItemHovered() ? ImGuiCol_ButtonHovered : ImGuiCol_WindowBg),
      em(0.6F));
  const Vec2 middle = from_im(ImGui::GetItemRectMin()) + (size / 2);
  const Vec2 corner = middle - (size_of(words) / 2);
  const int first = draw.VtxBuffer.Size;
  draw.PushClipRect({-1e4F, -1e4F}, {1e5F, 1e5F});
  draw.AddText(to_im(corner), color, words.c_str());
  draw.PopClipRect();
  if (upright) {
    const ImVec2 pivot = ImTrunc(to_im(middle));
    ImGui::ShadeVertsTransformPos(&draw, first, draw.VtxBuffer.Size, pivot, 0, -1, pivot);
  }
  return clicked;
}

/// A label beside a place, on its outer side. A click on it opens the port's controls, unless it
/// starts an opening. Returns the room that it takes.
Box place_label(Ui& ui, const Canvas& canvas, int port, Vec2 at, Vec2 outwards, bool upright) {
  const std::string words = label_of(ui, port);
  // The width changes in steps, so that the label stands still while its figures change.
  const double step = port < kSides && !ui.readout.internal ? 1 : em(1.5F);
  const Vec2 flat{std::round(step * std::ceil((size_of(words).x + em(1)) / step)),
                  std::round(em(1.25F))};
  const Vec2 size = upright ? Vec2{flat.y, flat.x} : flat;
  if (size.x > canvas.size.x || size.y > canvas.size.y) {
    return {};
  }
  const Vec2 reach = (size / 2) + Vec2{em(0.38F), em(0.38F)};
  const Vec2 wanted = at + Vec2{outwards.x * reach.x, outwards.y * reach.y} - (size / 2);
  const Vec2 last = canvas.corner + canvas.size - size;
  const Vec2 corner{std::clamp(wanted.x, canvas.corner.x, last.x),
                    std::clamp(wanted.y, canvas.corner.y, last.y)};
  const std::string name = path_of(ui.shown, port);
  ImGui::SetNextWindowPos(to_im(corner));
  ImGui::SetNextWindowSize(to_im(size));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowMinSize, {1, 1});
  ImGui::Begin(fmt::format("port {}", port).c_str(), nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoBackground |
                   ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing |
                   ImGuiWindowFlags_NoBringToFrontOnFocus |
                   (ui.controls.tool == Tool::opening ? ImGuiWindowFlags_NoInputs : 0));
  ImGui::PopStyleVar(2);
  const bool clicked = draw_label(words, color_of(rule_of(ui.shown, port)), size, upright);
  describe(name, port < kSides ? "Click to change this edge" : "Click to change this opening");
  if (clicked && port >= kSides) {
    ui.controls.select({{ItemKind::opening, ui.shown.openings[port - kSides].name}});
    ui.controls.tab = Tab::objects;
  }
  ImGui::SetNextWindowSize({em(21), 0});
  if (port < kSides && begin_menu_below("controls", clicked)) {
    draw_port_controls(ui, port);
    ImGui::Separator();
    KeyEditor(ui, &Scene::domain).draw("surroundings");
    ImGui::EndPopup();
  }
  ImGui::End();
  return {corner, corner + size};
}

/// In the window, where y runs downwards.
Vec2 outwards_of(int side) {
  return is_upright(side) ? Vec2{-1.0 * inward_sign(side), 0} : Vec2{0, 1.0 * inward_sign(side)};
}

void draw_path(const Canvas& canvas, const std::vector<Vec2>& path, Vec2 shift, ImU32 color) {
  ImDrawList& draw = *ImGui::GetBackgroundDrawList();
  for (const Vec2 point : path) {
    draw.PathLineTo(to_im(canvas.to_window(point) + shift));
  }
  draw.PathStroke(color, 0, em(0.32F));
}

/// Returns the room that its label takes.
Box draw_opening(Ui& ui, const Canvas& canvas, int port) {
  const Edge& rule = rule_of(ui.shown, port);
  const std::vector<Vec2>& path = rule.site.path;
  const int side = side_of(ui.shown, port);
  if (path.size() < 2) {
    return {};
  }
  draw_path(canvas, path, side >= 0 ? outwards_of(side) * em(0.16F) : Vec2{}, color_of(rule));
  const Vec2 middle = canvas.to_window((path[path.size() / 2] + path[(path.size() - 1) / 2]) / 2);
  const Vec2 chord = path.back() - path.front();
  const Vec2 outwards =
      side >= 0 ? outwards_of(side) : Vec2{chord.y, chord.x} * (1.4 / length(chord));
  // On an upright edge, labels that are side by side would cover each other.
  const bool alone = side >= 0 && is_upright(side) &&
                     std::ranges::count(ui.shown.openings, side, [&](const Opening& each) {
                       return side_under(each, ui.shown.domain.size);
                     }) == 1;
  return canvas.contains(middle) ? place_label(ui, canvas, port, middle, outwards, alone) : Box{};
}

} // namespace

void draw_port_controls(Ui& ui, int port) {
  const Scene& scene = ui.scene;
  const Edge& edge = rule_of(scene, port);
  const double speed = scene.reference.speed;
  const auto find = [port](Scene& next) {
    return port < port_count(next) ? &rule_of(next, port) : nullptr;
  };
  KeyEditor keys(ui, edge, find);
  const std::string indent = port < kSides ? "  " : "";
  ImGui::PushID(port);
  if (!edge.site.body.empty()) {
    keys.leave_out("type"); // It can only be an inlet.
  } else if (const auto chosen = keys.ask("type", {port < kSides ? kSideNames[port] : ""})) {
    ui.edit([port, type = EdgeType(std::get<std::size_t>(*chosen))](Scene& next) {
      set_port_type(next, port, type);
    });
  }
  const double area = span_of(scene, port) * scene.domain.depth;
  for (const Key& key : keys_of<Edge>()) {
    const std::string name = indent + About(key).label;
    const bool of_scalar =
        std::ranges::count(words("temperature", "heat_flux", "dye"), key.name()) > 0;
    if (!key.applies_to(edge.type) ||
        (key.name() == "far" && (port >= kSides || !scene.in_open_air())) ||
        (key.name() == "flow_rate" && port < kSides && scene.has_far_edge()) ||
        (of_scalar && port < kSides && scene.is_far(port) && edge.type != EdgeType::inlet)) {
      keys.leave_out(key.name());
    } else if (key.name() == "speed" && edge.flow_rate) {
      About about(keys.leave_out("speed"), name);
      about.spare = em(1.6F);
      if (const auto given = number(about, kNoValue, peak_inflow(scene, port))) {
        ui.edit([find, given](Scene& next) {
          find(next)->flow_rate.reset();
          find(next)->speed = *given;
        });
      }
    } else if (key.name() == "speed") {
      keys.draw("speed",
                {name,
                 {},
                 Span{edge.type == EdgeType::inlet && port < kSides ? 0 : -2 * speed, 2 * speed}});
    } else if (key.name() == "flow_rate") {
      keys.draw("flow_rate", {name, peak_inflow(scene, port) * area});
    } else if (key.name() == "pressure") {
      // The slider is centred on the pressure of the other open ports, which may be far from zero.
      Scene others;
      others.edges = scene.edges;
      others.openings = scene.openings;
      rule_of(others, port) = {};
      const double datum = still_pressure(others, 0).datum;
      const double range = 2 * scene.pressure_scale();
      keys.draw("pressure", {name, {}, Span{datum - range, datum + range}});
    } else if (of_scalar) {
      keys.draw(key.name(), {name, std::string("none")});
    } else if (key.name() == "contact_angle") {
      keys.draw(key.name(), {name, edge.type == EdgeType::wall
                                       ? scene.second_fluid.value_or(SecondFluid{}).contact_angle
                                       : 90});
    } else if (key.name() == "far") {
      label("");
      keys.draw("far", {"Far away"});
    } else if (key.name() != "type") {
      keys.draw(key.name(), {name});
    }
  }
  ImGui::PopID();
}

void draw_edge_labels(Ui& ui, const Canvas& canvas) {
  const Scene& scene = ui.shown;
  const Vec2 low = canvas.to_window({0, grid_size(scene).y});
  const Vec2 high = canvas.to_window({grid_size(scene).x, 0});
  const Vec2 end = canvas.corner + canvas.size;
  const auto inside = [&](Vec2 at) {
    return Vec2{std::clamp(at.x, canvas.corner.x, end.x), std::clamp(at.y, canvas.corner.y, end.y)};
  };
  const auto ends = [&](int side) {
    return Box{{side == kRight ? high.x : low.x, side == kBottom ? high.y : low.y},
               {side == kLeft ? low.x : high.x, side == kTop ? low.y : high.y}};
  };
  for (int side = 0; side < kSides; ++side) {
    if (span_of(scene, side) > 0) {
      draw_edge_line(scene, side, ends(side).low, ends(side).high, outwards_of(side));
    }
  }
  std::vector<Box> taken;
  for (int port = kSides; port < port_count(scene); ++port) {
    taken.push_back(draw_opening(ui, canvas, port));
  }
  draw_path(canvas, ui.controls.opening, {}, ImGui::GetColorU32(kAccent));
  for (int side = 0; side < kSides; ++side) {
    // An edge that is all covered needs no label. One with openings has it where there is room.
    const auto [from, to] = ends(side);
    for (const double share : {0.5, 0.85, 0.15}) {
      const Vec2 at = inside(from) + ((inside(to) - inside(from)) * share);
      const Vec2 room = is_upright(side) ? Vec2{em(1.5F), em(4)} : Vec2{em(4), em(1.5F)};
      if (span_of(scene, side) > 0 && Box{canvas.corner, end}.overlaps({from, to}) &&
          std::ranges::none_of(
              taken, [&](const Box& box) { return box.overlaps({at - room, at + room}); })) {
        place_label(ui, canvas, side, at, outwards_of(side), is_upright(side));
        break;
      }
    }
  }
}

} // namespace eddyline
