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

/// Parses one number, with a point or a comma as the decimal mark. Fortran's D may replace E.
/// Returns none unless the whole text is one finite number.
std::optional<double> parse_number(std::string_view text);

/// Whether a non-numeric field was probably meant to be a number: `O.5`, `NaN` or `#DIV/0!`.
bool is_damaged_number(std::string_view field);

/// Whether a line starts with `#`, `%` or `!`, and not with a spreadsheet's error such as `#N/A`.
bool is_comment(std::string_view line);

/// A set of columns, as a bit for each of the first 64.
using Columns = std::uint64_t;
constexpr Columns column_bit(std::size_t column) { return column < 64 ? Columns{1} << column : 0; }
/// The indices of the columns in the set, in ascending order.
std::vector<std::size_t> columns_in(Columns columns);

struct Notation {
  /// A space means any run of spaces and tabs. Such runs also split a line that has no separator.
  char separator = ' ';
  char decimal = '.';

  /// Splits a line into fields. Empty fields are kept, except at the end of the line. Quotes, a
  /// leading comment mark and a comment after the fields are dropped.
  void split(std::string_view line, std::vector<std::string_view>& fields) const;
  /// Digits may be grouped in thousands.
  [[nodiscard]] std::optional<double> number(std::string_view field) const;
};

struct NotationChoice {
  Notation notation;
  Columns usual_columns = 0; ///< The numeric columns of the most common kind of row.
  /// The index of a line that an equally good notation reads differently.
  std::optional<std::size_t> ambiguous;
};

/// Picks the notation that reads the most lines as rows of one kind, with `least_numbers` or more.
NotationChoice choose_notation(std::span<const std::string> lines, int least_numbers);

} // namespace eddyline
