// Lines of numbers, as people and spreadsheets write them.
#pragma once

#include "sim/system/files.hpp"
#include "sim/system/notation.hpp"

namespace eddyline {

/// Reads a text file a line at a time, and splits each into fields. The separator and the decimal
/// mark are chosen once, from the start of the file.
class NumberLines {
public:
  static constexpr std::size_t kLongestLine = 1 << 16;

  /// A data row of this kind of file has at least `least_numbers` numbers. The constructor and all
  /// other members throw InputError on failure.
  NumberLines(std::filesystem::path file, int least_numbers);

  /// Moves to the next line. Returns false at the end of the file.
  bool next();
  [[nodiscard]] std::string_view text() const { return text_; }
  /// The start of the line in quotes, for a message.
  [[nodiscard]] std::string quoted() const;
  [[nodiscard]] bool comment() const { return comment_; }
  /// Empty for a blank line. A comment's words are fields too.
  [[nodiscard]] const std::vector<std::string_view>& fields() const { return fields_; }
  /// The number in each field, if it is one and the line is no comment.
  [[nodiscard]] const std::vector<std::optional<double>>& values() const { return values_; }
  /// The line's numbers if every field is a number. Otherwise empty.
  [[nodiscard]] const std::vector<double>& numbers() const { return numbers_; }
  [[nodiscard]] std::size_t line() const { return line_; }

  [[nodiscard]] const Notation& notation() const { return choice_.notation; }
  /// The columns in which most rows have their numbers.
  [[nodiscard]] Columns usual_columns() const { return choice_.usual_columns; }

  /// "file:line: text", or "file: text" for line 0.
  [[nodiscard]] std::string about(std::size_t line, const std::string& text) const;
  [[noreturn]] void fail(const std::string& problem) const { fail_at(line_, problem); }
  [[noreturn]] void fail_at(std::size_t line, const std::string& problem) const;

private:
  bool read_line(std::size_t line);

  std::filesystem::path path_;
  File file_;
  std::vector<std::string> opening_; ///< The lines that were read ahead to choose the notation.
  NotationChoice choice_;
  std::size_t line_ = 0;
  std::string text_;
  bool comment_ = false;
  std::vector<std::string_view> fields_;
  std::vector<std::optional<double>> values_;
  std::vector<double> numbers_;
};

/// A heading's names in lower case, one for each of `width` columns, or empty if the count is
/// wrong. If one name is missing, the first column is unnamed, as in files from R and pandas.
std::vector<std::string> column_names(std::span<const std::string> heading, std::size_t width);

/// Whether a column of this name only counts or labels the rows.
bool is_index_name(std::string_view name);

} // namespace eddyline
