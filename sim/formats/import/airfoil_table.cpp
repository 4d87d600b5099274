#include "sim/formats/import/airfoil_table.hpp"

#include "sim/core/text.hpp"
#include "sim/formats/import/airfoil_columns.hpp"
#include "sim/formats/import/import.hpp"

#include <fmt/format.h>

#include <bit>
#include <map>
#include <utility>

namespace eddyline {
namespace {

/// A line of the file that is not blank.
struct Line {
  std::size_t number;
  std::string quoted;
  std::vector<std::string> fields;
  std::vector<std::optional<double>> values;
  Columns columns; ///< The fields that hold numbers.
  bool comment, after_gap;
  bool separated; ///< Has a separator other than spaces, so empty cells keep their position.

  [[nodiscard]] std::optional<double> value(std::size_t place) const {
    return place < values.size() ? values[place] : std::nullopt;
  }
  [[nodiscard]] std::string_view field(std::size_t place) const {
    return place < fields.size() ? fields[place] : std::string_view();
  }
};

/// Collects the lines that may belong to the outline.
class LineList {
public:
  explicit LineList(NumberLines& file) : file_(&file) {
    for (std::size_t bytes = 0; file.next();) {
      bytes += file.text().size() + 1;
      if (bytes > kLargestAirfoilFile) {
        file.fail_at(0, fmt::format("an airfoil file may have {} MiB", kLargestAirfoilFile >> 20));
      }
      add_line();
    }
    if (bracket_line_ != 0 && !has_minus_) {
      file.fail_at(bracket_line_, "a number in brackets may be doubtful or negative; write it with "
                                  "its sign, and without the brackets");
    }
  }

  std::vector<Line> lines;
  /// The file has AeroDyn's layout, whose first point is the reference point of the moment.
  bool has_pivot = false;

private:
  void add_line() {
    const NumberLines& file = *file_;
    const bool divider = file.numbers() == std::vector{999.0, 999.0}; // MSES's element separator.
    if (file.fields().empty() || divider) {
      gap_ = true;
      return;
    }
    Line line{file.line(),
              file.quoted(),
              {file.fields().begin(), file.fields().end()},
              file.values(),
              0,
              file.comment(),
              gap_,
              file.notation().separator != ' ' &&
                  file.text().find(file.notation().separator) != std::string_view::npos};
    for (std::size_t i = 0; i < line.fields.size() && !line.comment; ++i) {
      const std::string_view field = line.fields[i];
      if (field.starts_with('(') && field.ends_with(')')) { // A printed table's doubtful value.
        line.values[i] = file.notation().number(field.substr(1, field.size() - 2));
        bracket_line_ =
            bracket_line_ == 0 && line.values[i].value_or(0) != 0 ? line.number : bracket_line_;
      }
      line.columns |= line.values[i] ? column_bit(i) : 0;
      has_minus_ = has_minus_ || line.values[i].value_or(0) < 0;
    }
    if (std::popcount(line.columns) < 2) {
      read_section_title(lowercase(std::string(file.text())));
      if (line.separated && line.columns == 0 && line.fields.size() > 1 &&
          file.text().back() == file.notation().separator) {
        line.fields.emplace_back(); // The heading of a last column that has no name.
      }
    } else {
      started_ = true;
    }
    gap_ = !wanted_;
    if (wanted_) {
      lines.push_back(std::move(line));
    }
  }

  void read_section_title(std::string words) {
    std::ranges::replace(words, '\t', ' ');
    const auto says = [&](std::string_view part) { return words.find(part) != std::string::npos; };
    has_pivot = has_pivot || (!started_ && says("numcoords"));
    wanted_ =
        !started_ || says("surface") || (wanted_ && !says("camber line") && !says("chord line"));
  }

  const NumberLines* file_;
  bool gap_ = false, started_ = false, wanted_ = true, has_minus_ = false;
  std::size_t bracket_line_ = 0;
};

/// The numeric columns of the most common kind of row. None if fewer than three rows match.
Columns usual_columns(const std::vector<Line>& lines) {
  std::map<Columns, int> counts{{0, 2}};
  for (const Line& line : lines) {
    counts[line.columns] += int(std::popcount(line.columns) >= 2);
  }
  return std::ranges::max_element(counts, {}, [](const auto& each) { return each.second; })->first;
}

class Table {
public:
  Table(const NumberLines& file, std::vector<Line> lines, std::vector<std::string>& warnings)
      : file_(&file), warnings_(&warnings), lines_(std::move(lines)),
        usual_(usual_columns(lines_)) {
    if (usual_ == 0) {
      file.fail_at(0, "this is not an airfoil: it needs at least four lines of x and y");
    }
    first_ = &*std::ranges::find(lines_, usual_, &Line::columns);
    std::vector<std::string> names;
    const Line* heading = find_heading(names);
    for (std::size_t place = 0; place < names.size(); ++place) {
      if (is_axis_name(names[place]) && !first_->field(place).empty() && !first_->value(place)) {
        file.fail_at(first_->number, fmt::format("expected a number for {}, not {:?}", names[place],
                                                 first_->field(place)));
      }
    }
    std::vector<NumberColumn> columns;
    for (const std::size_t place : columns_in(usual_)) {
      columns.push_back({place, heading != nullptr ? names[place] : "", {}});
      for (const Line& line : lines_) {
        if (line.columns == usual_) {
          columns.back().values.push_back(*line.values[place]);
        }
      }
    }
    const std::size_t line = (heading != nullptr ? heading : first_)->number;
    const ColumnChoice choice = choose_columns(std::move(columns), heading != nullptr, file, line);
    if (!choice.warning.empty()) {
      warnings.push_back(file.about(line, choice.warning));
    }
    sides_ = choice.sides;
    named_width_ = names.size();
  }

  [[nodiscard]] std::vector<ListedPoint> points() const {
    std::vector<ListedPoint> points = points_of(sides_.front());
    if (sides_.size() == 2) {
      const std::vector<ListedPoint> lower = points_of(sides_.back());
      points.insert(points.end(), lower.rbegin(), lower.rend());
      std::ranges::for_each(points, [](ListedPoint& point) { point.after_gap = false; });
    }
    return points;
  }

private:
  /// The nearest heading above the first row. That row may leave trailing columns of notes empty.
  const Line* find_heading(std::vector<std::string>& names) const {
    const std::size_t width = first_->fields.size();
    for (const Line* line = first_; line != lines_.data();) {
      --line;
      names = column_names(line->fields,
                           line->separated ? std::max(width, line->fields.size()) : width);
      if (line->columns == 0 && is_airfoil_heading(names)) {
        return line;
      }
    }
    names.clear();
    return nullptr;
  }

  /// Whether the line's fields are in the same columns as those of the other rows. Unused cells may
  /// be empty, or hold notes.
  [[nodiscard]] bool is_aligned(const Line& line) const {
    return line.columns == usual_ || line.fields.size() == first_->fields.size() ||
           (line.fields.size() <= named_width_ && line.separated);
  }

  /// A printed table has dots or a dash for a missing ordinate, and one side may be longer.
  [[nodiscard]] bool lacks_point(const Line& line, CoordinatePlaces side) const {
    const std::string_view y = line.field(side.y);
    if (y.empty()) {
      return sides_.size() == 2 && std::popcount(line.columns) >= 2;
    }
    return line.value(side.x) && y.find_first_not_of(".-") == std::string_view::npos;
  }

  /// Whether the line was meant as a row: each coordinate is a number, a mistyped number, or empty.
  [[nodiscard]] bool is_damaged_row(const Line& line, CoordinatePlaces side) const {
    const auto meant_as_number = [&](std::size_t place) {
      return line.value(place) || line.field(place).empty() || is_damaged_number(line.field(place));
    };
    return line.fields.size() == first_->fields.size() && meant_as_number(side.x) &&
           meant_as_number(side.y) && !(line.field(side.x).empty() && line.field(side.y).empty());
  }

  [[nodiscard]] std::vector<ListedPoint> points_of(CoordinatePlaces side) const {
    std::vector<ListedPoint> points;
    bool gap = false;
    const Line* doubtful = nullptr;
    for (const Line& line : lines_) {
      gap = gap || line.after_gap;
      const auto x = line.value(side.x);
      const auto y = line.value(side.y);
      if (line.comment) {
        gap = true;
      } else if (is_aligned(line) && x && y) {
        points.push_back({{*x, *y},
                          line.number,
                          std::exchange(gap, false),
                          doubtful != nullptr ? doubtful->number : 0});
        doubtful = nullptr;
      } else if (is_aligned(line) && lacks_point(line, side)) {
        continue;
      } else if (is_damaged_row(line, side) ||
                 (x && !points.empty() && !gap && line.fields.size() > 1)) {
        file_->fail_at(line.number, "expected x and y, as in the other rows, not " + line.quoted);
      } else {
        gap = true;
        doubtful =
            x || y || (!points.empty() && is_damaged_number(line.field(0))) ? &line : doubtful;
      }
    }
    if (!points.empty()) {
      warn_if_row(points.front().line - 1, side, points);
      warn_if_row(points.back().line + 1, side, points);
    }
    return points;
  }

  /// Warns if a line next to the points has a similar number, and so may be a mistyped point.
  void warn_if_row(std::size_t number, CoordinatePlaces side,
                   const std::vector<ListedPoint>& points) const {
    const auto line = std::ranges::find(lines_, number, &Line::number);
    if (line == lines_.end() || (is_aligned(*line) && lacks_point(*line, side))) {
      return;
    }
    Box box;
    std::ranges::for_each(points, [&](const ListedPoint& point) { box.include(point.at); });
    const Vec2 end = (number < points.front().line ? points.front() : points.back()).at;
    const auto near = [&](std::optional<double> value, double to, double size) {
      return value && std::abs(*value - to) < 0.25 * size;
    };
    if (near(line->value(side.x), end.x, box.size().x) ||
        near(line->value(side.y), end.y, box.size().y)) {
      warnings_->push_back(
          file_->about(number, line->quoted + " is not a row of x and y, and is left out"));
    }
  }

  const NumberLines* file_;
  std::vector<std::string>* warnings_;
  std::vector<Line> lines_;
  Columns usual_;
  const Line* first_ = nullptr; ///< The first row of the usual kind.
  std::vector<CoordinatePlaces> sides_;
  std::size_t named_width_ = 0;
};

} // namespace

std::vector<ListedPoint> read_points(NumberLines& lines, std::vector<std::string>& warnings) {
  LineList list(lines);
  std::vector<ListedPoint> points = Table(lines, std::move(list.lines), warnings).points();
  if (list.has_pivot && !points.empty()) {
    points.erase(points.begin());
  }
  return points;
}

} // namespace eddyline
