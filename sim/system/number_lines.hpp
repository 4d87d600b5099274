// Lines of numbers, as people and spreadsheets write them.
#pragma once

#include "sim/system/files.hpp"

#include <optional>
#include <vector>

namespace eddyline {

/// A number with a point or, where fields are set apart by something else, a comma. Fortran's D
/// may stand for E. None if the whole text is not one finite number.
std::optional<double> parse_number(std::string_view text);

/// Reads a text file a line at a time, and splits each at spaces, tabs, semicolons or commas.
class NumberLines {
public:
  static constexpr std::size_t kLongestLine = 1 << 16;

  /// Throws InputError, as does everything here.
  explicit NumberLines(std::filesystem::path file);

  /// False at the end of the file.
  bool next();
  [[nodiscard]] std::string_view text() const { return text_; }
  /// Empty for a blank line. Quotes round a field are dropped.
  [[nodiscard]] const std::vector<std::string_view>& fields() const { return fields_; }
  /// The line's fields, if it has some and all are numbers; otherwise nothing.
  [[nodiscard]] const std::vector<double>& numbers() const { return numbers_; }
  [[nodiscard]] std::size_t line() const { return line_; }

  [[noreturn]] void fail(const std::string& problem) const { fail_at(line_, problem); }
  [[noreturn]] void fail_at(std::size_t line, const std::string& problem) const;

private:
  bool read_line();
  void split();

  std::filesystem::path path_;
  File file_;
  std::size_t line_ = 0;
  std::string text_;
  std::vector<std::string_view> fields_;
  std::vector<double> numbers_;
};

} // namespace eddyline
