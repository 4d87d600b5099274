#pragma once

#include <array>
#include <cstdint>

namespace eddyline {

enum class Tool : std::uint8_t {
  select,
  paint,
  erase,
  wall,
  circle,
  rectangle,
  polygon,
  airfoil,
  text,
  opening,
  stir,
  smoke,
  heat,
  fluid,
  tracers,
  rake,
  probe,
  line,
  refine,
  ruler,
  pan
};

enum class Paint : std::uint8_t { hot, cold, dye };

struct ToolInfo {
  char key;
  const char *name, *help;
};

/// In the order of the enumerators.
inline constexpr auto kTools = std::to_array<ToolInfo>({
    {'V', "Select",
     "Click anything and drag it. Ctrl+click, or drag a box, for several. The arrow keys nudge"},
    {'B', "Brush", "Drag to paint, right-drag to erase, scroll to zoom"},
    {'E', "Eraser", "Drag to erase. The right button always erases"},
    {'W', "Line", "Drag out a straight wall, as wide as the brush"},
    {'C', "Circle", "Drag from its centre"},
    {'X', "Rectangle", "Drag from one corner to the other"},
    {'G', "Polygon", "Click each corner, then the first again or Enter. Escape gives up"},
    {'A', "Airfoil", "Drag from its nose to its tail. Type its NACA code in the tool bar"},
    {'I', "Text", "Click, and type a word. It becomes a body"},
    {'O', "Opening", "Drag along an edge or a body's wall, or click the mouth of a pipe"},
    {'S', "Stir", "Drag to push the fluid about, and to colour it"},
    {'D', "Smoke", "Drag to paint smoke into the flow"},
    {'U', "Heat and dye",
     "Drag to paint hot, cold or dye into the flow. Click a body to make it hot or cold"},
    {'J', "Two fluids", "Drag to paint either fluid, such as water or air, into the flow"},
    {'T', "Tracers", "Hold the button to release tracers at the pointer"},
    {'K', "Rake", "Drag out a line that releases tracers, or click for a point"},
    {'P', "Probe", "Click to measure the flow at a point"},
    {'L', "Line probe", "Drag to measure the flow along a line"},
    {'N', "Refine", "Drag out a box of finer cells"},
    {'M', "Ruler", "Drag to measure a length and its angle"},
    {'H', "Pan", "Drag to move the view. So does the middle button, or Shift. The wheel zooms"},
});

constexpr bool uses_brush(Tool tool) {
  return tool == Tool::paint || tool == Tool::erase || tool == Tool::wall || tool == Tool::stir ||
         tool == Tool::smoke || tool == Tool::heat || tool == Tool::fluid;
}

} // namespace eddyline
