#include "sim/formats/import/time_table.hpp"

#include "sim/core/text.hpp"
#include "sim/scene/signal.hpp"
#include "sim/system/number_lines.hpp"
#include "sim/system/unit_names.hpp"

#include <fmt/format.h>

#include <map>

namespace eddyline {
namespace {

/// A column's heading, such as "Time (ms)".
struct ColumnHeading {
  std::string name, unit;
};

/// Where spaces part the fields, a unit is a field of its own.
std::vector<ColumnHeading> split_heading(std::span<const std::string_view> fields) {
  std::vector<ColumnHeading> columns;
  for (const std::string_view field : fields) {
    const std::size_t open = field.find_first_of("([");
    if (open != 0 || columns.empty() || !columns.back().unit.empty()) {
      columns.push_back({lowercase(std::string(trimmed(field.substr(0, open)))), ""});
    }
    if (open != std::string_view::npos) {
      const std::string_view rest = field.substr(open + 1);
      const std::string_view unit = trimmed(rest.substr(0, rest.find_first_of(")]")));
      columns.back().unit = unit == "t" ? "" : unit; // As in "u(t)".
    }
  }
  return columns;
}

bool is_time_name(std::string_view name) {
  return name == "t" || name.starts_with("time") || name.starts_with("t_") ||
         name.starts_with("t/") || name == "zeit" || name == "seconds";
}

/// Where spaces part the fields, a name may have several words. Each then ends at its unit.
std::vector<ColumnHeading> joined_words(const std::vector<ColumnHeading>& words) {
  std::vector<ColumnHeading> columns;
  for (const ColumnHeading& word : words) {
    if (columns.empty() || !columns.back().unit.empty()) {
      columns.push_back(word);
    } else {
      columns.back() = {columns.back().name + " " + word.name, word.unit};
    }
  }
  return columns;
}

/// That of "time_ms", "t/ms", "Q mL/s", "u_mm_per_s", or of R's "Speed..cm.s.". Empty if none.
std::string unit_in_name(std::string name) {
  std::ranges::replace_if(
      name,
      [](char letter) { return std::string_view("_ .").find(letter) != std::string_view::npos; },
      '/');
  if (const std::size_t per = name.find("/per/"); per != std::string::npos) {
    name.erase(per, 4);
  }
  name.erase(name.find_last_not_of('/') + 1);
  for (std::size_t at = 0; (at = name.find('/', at)) != std::string::npos;) {
    if (is_unit_name(name.substr(++at))) {
      return name.substr(at);
    }
  }
  return "";
}

/// Whether it names the time or units, as no mere title or remark does.
bool is_telling(const std::vector<ColumnHeading>& columns) {
  const auto tells = [](const ColumnHeading& column) {
    return is_time_name(column.name) || is_unit_name(column.unit) ||
           !unit_in_name(column.name).empty();
  };
  return std::ranges::any_of(columns, tells) ||
         std::ssize(columns) - std::ranges::count(columns, "", &ColumnHeading::unit) > 1;
}

/// The rows of numbers in a file, and the heading above them.
class TableText {
public:
  explicit TableText(const std::filesystem::path& file) : lines_(file, 2) {
    while (places_.size() >= 2 && lines_.next()) {
      add_line();
    }
    if (lines_of_rows_.empty()) {
      lines_.fail_at(0, "there are no rows with two numbers: a time and a value");
    }
  }

  /// Of the columns of numbers: the one with the times, and the one with the values.
  [[nodiscard]] std::pair<std::size_t, std::size_t> choose_columns() const {
    std::vector<std::size_t> left;
    for (std::size_t i = 0; i < places_.size(); ++i) {
      const bool counts =
          !heading_.empty() && is_index_name(heading_of(i).name) && heading_of(i).unit.empty();
      if (!counts || places_.size() - i + left.size() <= 2) {
        left.push_back(i);
      }
    }
    if (left.size() != 2) {
      lines_.fail_at(
          lines_of_rows_.at(0),
          fmt::format("there are {} columns of numbers; keep only the time and the value",
                      left.size()));
    }
    const bool swapped =
        is_time_name(heading_of(left[1]).name) && !is_time_name(heading_of(left[0]).name);
    return swapped ? std::pair{left[1], left[0]} : std::pair{left[0], left[1]};
  }

  /// In SI units, by the unit that the column's heading names.
  [[nodiscard]] std::vector<double> column(std::size_t index, std::string_view si) const {
    const std::string unit = heading_of(index).unit;
    for (const auto& [loose, line] : loose_units_) {
      if (unit.empty() && size_of_unit(loose, si).value_or(1) != 1) {
        lines_.fail_at(line, fmt::format("it is not clear whether {:?} is the unit of a column; "
                                         "head them as in \"time (s), value ({})\"",
                                         loose, si));
      }
    }
    const std::optional<double> size = size_of_unit(unit, si);
    if (!size && !unit.empty() && unit != "-") {
      lines_.fail_at(heading_line_,
                     fmt::format("Eddyline cannot turn the unit {:?} into {}", unit, si));
    }
    std::vector<double> values = columns_[index];
    for (double& value : values) {
      value *= size.value_or(1);
    }
    return values;
  }

  [[noreturn]] void fail_at_row(std::size_t row, const std::string& problem) const {
    lines_.fail_at(lines_of_rows_[row], problem);
  }

private:
  void add_line() {
    const auto& values = lines_.values();
    const auto& fields = lines_.fields();
    const auto has_number = [&](std::size_t i) { return i < values.size() && values[i]; };
    if (fields.empty() || (lines_.comment() && !lines_of_rows_.empty())) {
      return;
    }
    if (std::ranges::all_of(places_, has_number) && !has_number(places_.back() + 1)) {
      if (doubtful_line_) {
        lines_.fail_at(*doubtful_line_, "this is neither a heading nor a whole row of numbers");
      }
      if (lines_of_rows_.size() == kMostTableRows) {
        lines_.fail(fmt::format("there are more rows than the limit of {}", kMostTableRows));
      }
      lines_of_rows_.push_back(lines_.line());
      for (std::size_t i = 0; i < places_.size(); ++i) {
        columns_[i].push_back(values[places_[i]].value_or(0));
      }
      return;
    }
    const bool damaged =
        !lines_.comment() &&
        (has_number(places_[0]) || std::ranges::any_of(places_,
                                                       [&](std::size_t i) {
                                                         return i < fields.size() && !values[i] &&
                                                                is_damaged_number(fields[i]);
                                                       })) &&
        fields.size() > 1;
    if (damaged || !lines_of_rows_.empty()) {
      lines_.fail(fmt::format("expected {} finite numbers, as on most lines, not {}",
                              places_.size(), lines_.quoted()));
    }
    // A note such as "Rate, 1000" may stand above a heading, but not where a row could.
    doubtful_line_ =
        !lines_.comment() && std::ranges::any_of(places_, has_number) && fields.size() > 1
            ? std::optional(lines_.line())
            : std::nullopt;
    take_heading(split_heading(fields));
  }

  void take_heading(std::vector<ColumnHeading> columns) {
    const std::size_t width = places_.back() + 1;
    const char separator = lines_.notation().separator;
    const bool of_words =
        separator == ' ' || lines_.text().find(separator) == std::string_view::npos;
    if (of_words && columns.size() > width) {
      const bool starts_well = is_time_name(columns[0].name) &&
                               std::ranges::all_of(std::span(columns).subspan(width),
                                                   &std::string::empty, &ColumnHeading::unit);
      if (joined_words(columns).size() == width) {
        columns = joined_words(columns);
      } else if (!starts_well || !heading_.empty()) { // It is a title.
        for (const ColumnHeading& word : columns) {
          loose_units_.try_emplace(word.unit, lines_.line());
        }
        return;
      }
    }
    if (columns.size() + 1 == width) { // R and pandas leave the first column unnamed.
      columns.insert(columns.begin(), {});
    }
    const auto is_unit = [](const ColumnHeading& column) {
      return column.name.empty() || is_unit_name(column.name);
    };
    if (!heading_.empty() && columns.size() == heading_.size() &&
        std::ranges::all_of(columns, is_unit)) {
      for (std::size_t i = 0; i < columns.size(); ++i) { // A row of units, under the names.
        heading_[i].unit = columns[i].unit + columns[i].name;
      }
    } else if (columns.size() >= width && (is_telling(columns) || !is_telling(heading_))) {
      heading_ = std::move(columns);
    } else {
      return;
    }
    heading_line_ = lines_.line();
  }

  [[nodiscard]] ColumnHeading heading_of(std::size_t index) const {
    const ColumnHeading heading = heading_.empty() ? ColumnHeading{} : heading_[places_[index]];
    return {heading.name, heading.unit.empty() ? unit_in_name(heading.name) : heading.unit};
  }

  NumberLines lines_;
  std::vector<std::size_t> places_ = columns_in(lines_.usual_columns());
  std::vector<std::vector<double>> columns_{places_.size()};
  std::vector<std::size_t> lines_of_rows_;
  std::vector<ColumnHeading> heading_;
  std::size_t heading_line_ = 0;
  std::map<std::string, std::size_t>
      loose_units_; ///< What titles have in brackets, and their lines.
  std::optional<std::size_t> doubtful_line_;
};

} // namespace

std::vector<Vec2> read_time_table(const std::filesystem::path& file, std::string_view unit) {
  const TableText text(file);
  const auto [time_column, value_column] = text.choose_columns();
  const std::vector<double> times = text.column(time_column, "s");
  const std::vector<double> values = text.column(value_column, unit);
  std::vector<Vec2> rows;
  for (std::size_t i = 0; i < times.size(); ++i) {
    if (i > 0 && times[i] < times[i - 1]) {
      text.fail_at_row(i, fmt::format("the times are out of order: {:g} s comes after {:g} s",
                                      times[i], times[i - 1]));
    }
    rows.push_back({times[i], values[i]});
  }
  if (rows.size() < 2 || rows.front().x == rows.back().x) {
    text.fail_at_row(0, "a table needs rows for at least two different times");
  }
  return rows;
}

} // namespace eddyline
