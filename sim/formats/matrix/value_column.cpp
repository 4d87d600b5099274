#include "sim/formats/matrix/value_column.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace eddyline {
namespace {

/// Whether the column counts up from 0 or from 1, in steps of 1.
bool counts_rows(const std::vector<double>& column) {
  return (column[0] == 0 || column[0] == 1) &&
         std::ranges::adjacent_find(column, [](double a, double b) { return b != a + 1; }) ==
             column.end();
}

} // namespace

ValueColumn::ValueColumn(const NumberLines& lines, int count)
    : lines_(&lines), count_(count), places_(columns_in(lines.usual_columns())),
      columns_(places_.size()) {}

bool ValueColumn::at_row() const {
  const auto& values = lines_->values();
  // A leading label may be a number. An extra number at the end may be part of a split value.
  return !places_.empty() &&
         std::ranges::all_of(places_,
                             [&](std::size_t i) { return i < values.size() && values[i]; }) &&
         (places_.back() + 1 == values.size() || !values[places_.back() + 1] ||
          places_.back() == 63);
}

void ValueColumn::add_line() {
  const NumberLines& lines = *lines_;
  if (lines.fields().empty() || (lines.comment() && !empty())) {
    return;
  }
  if (!at_row()) {
    add_title();
    return;
  }
  if (rows_ == count_) {
    lines.fail(
        fmt::format("there are more values than the matrix's {} rows; the first is on line {}",
                    count_, first_line_));
  }
  if (rows_++ == 0) {
    width_ = lines.fields().size();
    first_line_ = lines.line();
    across_ = lines.numbers();
  }
  for (std::size_t i = 0; i < places_.size(); ++i) {
    columns_[i].push_back(*lines.values()[places_[i]]);
  }
}

void ValueColumn::add_title() {
  const NumberLines& lines = *lines_;
  const auto& fields = lines.fields();
  const bool damaged = !lines.comment() && std::ranges::any_of(places_, [&](std::size_t i) {
    return i < fields.size() && !lines.values()[i] && is_damaged_number(fields[i]);
  });
  // An export's metadata, such as `Rows,6`, looks like labelled rows until the heading is reached.
  const bool after_details = rows_ < count_ && across_.empty() && fields.size() >= width_;
  // pandas writes the heading `,0` when its columns have no names.
  const bool numbers = !lines.numbers().empty() && !(empty() && fields[0].empty());
  if (damaged || numbers || (!empty() && !after_details)) {
    lines.fail(fmt::format("expected {}, not {}",
                           places_.size() > 1
                               ? fmt::format("{} finite numbers, as on most lines", places_.size())
                               : "one finite number",
                           lines.quoted()));
  }
  rows_ = 0;
  columns_.assign(places_.size(), {});
  heading_.assign(fields.begin(), fields.end());
  heading_text_ = lines.quoted();
  heading_line_ = lines.comment() ? 0 : lines.line();
}

std::size_t ValueColumn::choose_column() const {
  const std::vector<std::string> names = column_names(heading_, width_);
  std::vector<std::size_t> left;
  for (std::size_t i = 0; i < places_.size(); ++i) {
    // Only a sorted index column is dropped: an unsorted one may say where each value belongs.
    if (names.empty() || !is_index_name(names[places_[i]]) ||
        !std::ranges::is_sorted(columns_[i])) {
      left.push_back(i);
    }
  }
  if (places_.size() == 1 && !counts_rows(columns_[0])) { // Such as a current, headed `I`.
    return 0;
  }
  if (left.empty()) {
    lines_->fail_at(heading_line_,
                    fmt::format("the heading {} says that the numbers count the rows; a column of "
                                "values is needed",
                                heading_text_));
  }
  if (left.size() == 2 && (counts_rows(columns_[left[0]]) || counts_rows(columns_[left[1]]))) {
    return left[counts_rows(columns_[left[0]]) ? 1 : 0];
  }
  if (left.size() > 1) {
    lines_->fail_at(first_line_,
                    fmt::format("there are {} columns of numbers; keep only the values, with at "
                                "most the row numbers in order beside them",
                                left.size()));
  }
  return left[0];
}

std::vector<double> ValueColumn::release() {
  if (places_.empty()) {
    lines_->fail_at(0, "there is no line of numbers in it");
  }
  if (rows_ == 1 && across_.size() == count_) {
    return std::move(across_);
  }
  if (rows_ == 1 && across_.size() > 2) {
    lines_->fail_at(first_line_, fmt::format("this line has {} values, and the matrix has {} rows",
                                             across_.size(), count_));
  }
  if (rows_ < count_) {
    lines_->fail(fmt::format(
        "the file ends after {} values, and the matrix has {} rows{}", rows_, count_,
        heading_line_ == 0 ? ""
                           : fmt::format("; line {}, {}, is not a number and was read as a heading",
                                         heading_line_, heading_text_)));
  }
  return std::move(columns_[choose_column()]);
}

} // namespace eddyline
