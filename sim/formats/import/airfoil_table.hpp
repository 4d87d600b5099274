// The points that an airfoil file lists, among its titles, headings and notes.
#pragma once

#include "sim/core/vec2.hpp"
#include "sim/system/number_lines.hpp"

namespace eddyline {

struct ListedPoint {
  Vec2 at;
  std::size_t line = 0;
  bool after_gap = false; ///< A blank line or a line of words comes before it.
  /// A line in that gap with a number. It is a title between outlines, but an error inside one.
  std::size_t doubtful_line = 0;
};

/// Returns the points in file order. A table with both sides in each row gives one side, and then
/// the other in reverse. Throws InputError at a row that cannot be read.
std::vector<ListedPoint> read_points(NumberLines& lines, std::vector<std::string>& warnings);

} // namespace eddyline
