#include "app/panels/panels.hpp"
#include "app/panels/state/theme.hpp"

#include <initializer_list>

namespace eddyline {
namespace {

/// Draws in a square from -1 to 1, with y down.
class Pen {
public:
  void line(std::initializer_list<ImVec2> points, float weight = 1, ImDrawFlags flags = 0) const {
    trace(points);
    draw_->PathStroke(ink_, flags, weight * em(0.085F));
  }
  void fill(std::initializer_list<ImVec2> clockwise) const {
    trace(clockwise);
    draw_->PathFillConcave(ink_);
  }
  void dot(ImVec2 center, float radius) const {
    draw_->AddCircleFilled(at(center), radius * size_, ink_);
  }
  void ring(ImVec2 center, float radius) const {
    draw_->AddCircle(at(center), radius * size_, ink_, 0, em(0.085F));
  }
  /// `point(t)` for t from -1 to 1.
  template <class Point> void curve(const Point& point, float weight = 1) const {
    for (int i = -16; i <= 16; ++i) {
      draw_->PathLineTo(at(point(static_cast<float>(i) / 16)));
    }
    draw_->PathStroke(ink_, 0, weight * em(0.085F));
  }

private:
  [[nodiscard]] ImVec2 at(ImVec2 point) const {
    return {((ImGui::GetItemRectMin().x + ImGui::GetItemRectMax().x) / 2) + (point.x * size_),
            ((ImGui::GetItemRectMin().y + ImGui::GetItemRectMax().y) / 2) + (point.y * size_)};
  }
  void trace(std::initializer_list<ImVec2> points) const {
    for (const ImVec2 point : points) {
      draw_->PathLineTo(at(point));
    }
  }

  ImDrawList* draw_ = ImGui::GetWindowDrawList();
  ImU32 ink_ = ImGui::GetColorU32(ImGuiCol_Text);
  float size_ = em(0.5F);
};

} // namespace

void draw_tool_icon(Tool tool) {
  const Pen pen;
  switch (tool) {
  case Tool::select:
    return pen.fill({{-0.55F, -1},
                     {0.7F, 0.25F},
                     {0.15F, 0.3F},
                     {0.45F, 0.9F},
                     {0.18F, 1},
                     {-0.13F, 0.42F},
                     {-0.55F, 0.8F}});
  case Tool::paint:
    return pen.curve([](float t) { return ImVec2(t, (-0.5F * std::sin(3.4F * t)) - (0.3F * t)); },
                     2.6F);
  case Tool::erase:
    pen.line({{0.25F, -0.9F}, {1, -0.15F}, {0, 0.85F}, {-0.5F, 0.85F}, {-1, 0.35F}}, 1,
             ImDrawFlags_Closed);
    return pen.fill({{0.25F, -0.9F}, {1, -0.15F}, {0.3F, 0.55F}, {-0.45F, -0.2F}});
  case Tool::wall:
    return pen.line({{-0.85F, 0.85F}, {0.85F, -0.85F}}, 2.2F);
  case Tool::circle:
    return pen.dot({0, 0}, 0.85F);
  case Tool::rectangle:
    return pen.fill({{-0.9F, -0.65F}, {0.9F, -0.65F}, {0.9F, 0.65F}, {-0.9F, 0.65F}});
  case Tool::polygon:
    return pen.fill({{-0.3F, -0.9F}, {0.95F, -0.45F}, {0.55F, 0.9F}, {-0.95F, 0.5F}});
  case Tool::airfoil:
    return pen.fill({{-1.2F, -0.15F},
                     {-1.05F, -0.42F},
                     {-0.6F, -0.52F},
                     {0.1F, -0.3F},
                     {1.25F, 0.45F},
                     {0, 0.2F},
                     {-0.95F, 0.12F}});
  case Tool::text:
    pen.line({{-0.8F, -0.8F}, {0.8F, -0.8F}}, 2.2F);
    return pen.line({{0, -0.8F}, {0, 0.95F}}, 2.2F);
  case Tool::opening:
    pen.line({{-0.1F, -1}, {-0.1F, -0.5F}}, 2.2F);
    pen.line({{-0.1F, 0.5F}, {-0.1F, 1}}, 2.2F);
    pen.line({{-1, 0}, {0.6F, 0}});
    return pen.fill({{0.4F, -0.35F}, {1.05F, 0}, {0.4F, 0.35F}});
  case Tool::stir:
    return pen.curve([](float t) {
      return ImVec2(0.5F * (t + 1.1F) * std::cos(5.5F * t), 0.5F * (t + 1.1F) * std::sin(5.5F * t));
    });
  case Tool::smoke:
    for (const float y : {-0.6F, 0.0F, 0.6F}) {
      pen.curve([y](float t) { return ImVec2(t, y + (0.18F * std::sin(4 * t))); });
    }
    return;
  case Tool::heat:
    pen.line({{-0.2F, 0.3F}, {-0.2F, -0.95F}, {0.2F, -0.95F}, {0.2F, 0.3F}});
    pen.line({{0.5F, -0.6F}, {0.85F, -0.6F}});
    pen.line({{0.5F, -0.15F}, {0.85F, -0.15F}});
    return pen.dot({0, 0.58F}, 0.45F);
  case Tool::fluid:
    pen.fill({{0, -1}, {0.52F, 0}, {-0.52F, 0}});
    return pen.dot({0, 0.32F}, 0.62F);
  case Tool::tracers:
    for (const ImVec2 place : {ImVec2{-0.8F, 0},
                               {-0.05F, -0.35F},
                               {0, 0.4F},
                               {0.75F, -0.7F},
                               {0.8F, 0},
                               {0.7F, 0.75F}}) {
      pen.dot(place, 0.2F);
    }
    return;
  case Tool::rake:
    pen.line({{-0.7F, -1}, {-0.7F, 1}}, 1.4F);
    for (const float y : {-0.65F, 0.0F, 0.65F}) {
      pen.line({{-0.7F, y}, {0.3F, y}});
      pen.dot({0.75F, y}, 0.18F);
    }
    return;
  case Tool::probe:
    pen.ring({0, 0}, 0.8F);
    return pen.dot({0, 0}, 0.25F);
  case Tool::line:
    pen.ring({-0.65F, 0.65F}, 0.35F);
    pen.ring({0.65F, -0.65F}, 0.35F);
    return pen.line({{-0.4F, 0.4F}, {0.4F, -0.4F}});
  case Tool::refine:
    pen.line({{-0.9F, -0.9F}, {0.9F, -0.9F}, {0.9F, 0.9F}, {-0.9F, 0.9F}}, 1, ImDrawFlags_Closed);
    for (const auto& [at, from] : {std::pair{0.0F, -0.9F}, {0.45F, 0.0F}}) {
      pen.line({{at, from}, {at, 0.9F}});
      pen.line({{from, at}, {0.9F, at}});
    }
    return;
  case Tool::ruler:
    pen.line({{-1.1F, -0.45F}, {1.1F, -0.45F}, {1.1F, 0.45F}, {-1.1F, 0.45F}}, 1,
             ImDrawFlags_Closed);
    for (const float x : {-0.55F, 0.0F, 0.55F}) {
      pen.line({{x, -0.45F}, {x, x == 0 ? 0.15F : -0.05F}});
    }
    return;
  case Tool::pan:
    for (const ImVec2 way : {ImVec2{1, 0}, {-1, 0}, {0, 1}, {0, -1}}) {
      pen.line({{0, 0}, way});
      pen.line({{(0.65F * way.x) - (0.3F * way.y), (0.65F * way.y) + (0.3F * way.x)},
                way,
                {(0.65F * way.x) + (0.3F * way.y), (0.65F * way.y) - (0.3F * way.x)}});
    }
    return;
  }
}

} // namespace eddyline
