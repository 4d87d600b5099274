// How a text file writes its numbers: the separator between fields, and the decimal mark.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace eddyline {

/// One typed number, with a point or a comma for decimals. Fortran's D may stand for E. None if the
/// whole text is not one finite number.
std::optional<double> parse_number(std::string_view text);

/// Whether a field that is not a number seems to stand for one: `O.5`, `NaN` or `#DIV/0!`.
bool is_damaged_number(std::string_view field);

/// Whether a line starts with `#`, `%` or `!`, and not with a spreadsheet's error such as `#N/A`.
bool is_comment(std::string_view line);

/// A set of columns, as a bit for each of the first 64.
using Columns = std::uint64_t;
constexpr Columns column_bit(std::size_t column) { return column < 64 ? Columns{1} << column : 0; }
/// In rising order.
std::vector<std::size_t> columns_in(Columns columns);

struct Notation {
  /// A space stands for any run of spaces and tabs. Those also split a line that has no separator.
  char separator = ' ';
  char decimal = '.';

  /// Empty fields keep their place, except at the end. Quotes, a comment's mark and a comment that
  /// follows the fields are dropped.
  void split(std::string_view line, std::vector<std::string_view>& fields) const;
  /// Digits may be grouped in thousands.
  [[nodiscard]] std::optional<double> number(std::string_view field) const;
};

struct NotationChoice {
  Notation notation;
  Columns usual_columns = 0; ///< Where the commonest kind of row has its numbers.
  /// The index of a line that another notation reads differently, and just as well.
  std::optional<std::size_t> ambiguous;
};

/// The notation that reads most of the lines as rows of one kind, with `least_numbers` or more.
NotationChoice choose_notation(std::span<const std::string> lines, int least_numbers);

} // namespace eddyline
