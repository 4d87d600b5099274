// Which columns of an airfoil's table are its coordinates.
#pragma once

#include "sim/system/number_lines.hpp"

namespace eddyline {

struct NumberColumn {
  std::size_t place; ///< The index of its field in a row.
  std::string name;  ///< In lower case.
  std::vector<double> values;
};

/// The field indices of x and y in a row.
struct CoordinatePlaces {
  std::size_t x, y;
};

struct ColumnChoice {
  /// One for a list of points; two for a table with both sides in each row.
  std::vector<CoordinatePlaces> sides;
  std::string warning{};
};

/// Whether a name in lower case is that of a coordinate, such as `x/c` or `y upper`.
bool is_axis_name(std::string_view name);

/// Whether these names are the heading of a table, and not the words of a title.
bool is_airfoil_heading(std::span<const std::string> names);

/// Chooses by the names if the columns are `headed`, and otherwise by the values. If the choice is
/// not clear, throws an InputError that refers to `line`.
ColumnChoice choose_columns(std::vector<NumberColumn> columns, bool headed,
                            const NumberLines& lines, std::size_t line);

} // namespace eddyline
