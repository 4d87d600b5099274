// A vector in a plain table.
#pragma once

#include "sim/system/number_lines.hpp"

namespace eddyline {

/// Collects one column of values, or one row. Titles and headings may come before it, and labels or
/// row numbers may stand beside it. Every function throws InputError, with the line and the cause.
class ValueColumn {
public:
  /// The file must hold `count` values.
  ValueColumn(const NumberLines& lines, int count);

  [[nodiscard]] bool empty() const { return rows_ == 0; }
  /// Adds the current line of `lines`.
  void add_line();
  std::vector<double> release();

private:
  [[nodiscard]] bool at_row() const;
  void add_title();
  [[nodiscard]] std::size_t choose_column() const;

  const NumberLines* lines_;
  std::size_t count_;
  std::vector<std::size_t> places_;          ///< The fields that hold numbers.
  std::vector<std::vector<double>> columns_; ///< The numbers in each of those fields.
  std::size_t rows_ = 0, width_ = 0, first_line_ = 0;
  std::vector<double> across_; ///< The first row's numbers, if it has nothing else.
  /// The last line of text above the rows.
  std::vector<std::string> heading_;
  std::string heading_text_;
  std::size_t heading_line_ = 0;
};

} // namespace eddyline
