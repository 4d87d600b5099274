#include "sim/error.hpp"
#include "sim/import/import.hpp"
#include "sim/scene/outline.hpp"
#include "sim/system/number_lines.hpp"
#include "sim/text.hpp"

#include <fmt/format.h>

#include <utility>

namespace eddyline {
namespace {

struct Row {
  std::vector<double> numbers; ///< Two or three.
  std::size_t line;
  bool after_gap; ///< A blank line or a line of words comes before it.
};

/// Where a heading says that x and y are, among so many columns.
struct Columns {
  std::size_t count, x, y;
};

/// From a line such as `Y(mm),X(mm),note`.
std::optional<Columns> columns_named(const std::vector<std::string_view>& fields) {
  std::array<std::vector<std::size_t>, 2> found;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const std::string name = lowercase(std::string(fields[i])) + " ";
    if ((name[0] == 'x' || name[0] == 'y') && (name[1] < 'a' || name[1] > 'z')) {
      found[name[0] - 'x'].push_back(i);
    }
  }
  return found[0].size() == 1 && found[1].size() == 1
             ? std::optional(Columns{fields.size(), found[0][0], found[1][0]})
             : std::nullopt;
}

/// Printed tables put doubtful values in brackets. None if any field is something else.
std::vector<double> numbers_of(std::vector<std::string_view> fields,
                               std::optional<Columns> columns) {
  if (columns && fields.size() == columns->count) {
    fields = {fields[columns->x], fields[columns->y]};
  }
  std::vector<double> numbers;
  for (std::string_view field : fields) {
    if (field.starts_with('#') || field.starts_with('!')) {
      break;
    }
    if (field.starts_with('(') && field.ends_with(')')) {
      field = field.substr(1, field.size() - 2);
    }
    const std::optional<double> number = parse_number(field);
    if (!number) {
      return {};
    }
    numbers.push_back(*number);
  }
  return numbers;
}

/// A station with dots or dashes for its ordinate.
bool lacks_ordinate(const NumberLines& lines) {
  const auto& fields = lines.fields();
  return fields.size() == 2 && parse_number(fields[0]) &&
         fields[1].find_first_not_of(".-") == std::string_view::npos;
}

std::vector<Row> read_rows(NumberLines& lines) {
  std::vector<Row> rows;
  std::optional<Columns> columns;
  bool gap = false;
  bool wanted = true;
  for (std::size_t bytes = 0; lines.next();) {
    bytes += lines.text().size() + 1;
    if (bytes > kLargestAirfoilFile) {
      lines.fail_at(0, fmt::format("an airfoil file may have {} MiB", kLargestAirfoilFile >> 20));
    }
    const std::vector<double> numbers = numbers_of(lines.fields(), columns);
    if (numbers.size() == 2 && numbers[0] == 999 && numbers[1] == 999) { // MSES's divider.
      gap = true;
    } else if (numbers.size() == 2 || numbers.size() == 3) {
      if (wanted) {
        rows.push_back({numbers, lines.line(), std::exchange(gap, false)});
      }
    } else if (lacks_ordinate(lines)) {
      continue;
    } else if (!rows.empty() && !gap && !lines.fields().empty() &&
               parse_number(lines.fields()[0])) {
      lines.fail(fmt::format("expected x and y, not {:?}", lines.text().substr(0, 60)));
    } else {
      gap = true;
      if (const auto named = columns_named(lines.fields())) {
        columns = named;
      }
      std::string words = lowercase(std::string(lines.text()));
      std::ranges::replace(words, '\t', ' ');
      const auto says = [&](std::string_view part) {
        return words.find(part) != std::string::npos;
      };
      wanted = rows.empty() || says("surface") ||
               (wanted && !says("camber line") && !says("chord line"));
    }
  }
  return rows;
}

/// Leaves two numbers in each row. A third column may be a constant z, a count, or the lower side.
void drop_third_column(std::vector<Row>& rows, const NumberLines& lines) {
  const std::size_t columns = rows.back().numbers.size();
  const auto odd = [&](const Row& row) { return row.numbers.size() != columns; };
  rows.erase(rows.begin(), std::ranges::find_if_not(rows, odd));
  if (const auto row = std::ranges::find_if(rows, odd); row != rows.end()) {
    lines.fail_at(row->line, fmt::format("this line has {} numbers, and the last has {}",
                                         row->numbers.size(), columns));
  }
  if (columns == 2) {
    return;
  }
  const auto steps_by = [&](int column, double step) {
    return std::ranges::adjacent_find(rows, [&](const Row& a, const Row& b) {
             return b.numbers[column] - a.numbers[column] != step;
           }) == rows.end();
  };
  int spare = -1;
  for (const int column : {0, 1, 2}) {
    spare = steps_by(column, 0) || (column == 0 && steps_by(0, 1)) ? column : spare;
  }
  std::vector<Row> lower(rows.rbegin(), rows.rend());
  for (Row& row : rows) {
    row.numbers.erase(row.numbers.begin() + (spare < 0 ? 2 : spare));
  }
  for (Row& row : lower) {
    if (spare < 0) {
      rows.push_back({{row.numbers[0], row.numbers[2]}, row.line, false});
    }
  }
}

/// Lednicer's first line counts the points on the two sides.
void drop_counts(std::vector<Row>& rows, const NumberLines& lines) {
  const double upper = rows[0].numbers[0];
  const double lower = rows[0].numbers[1];
  const auto rest = std::span(rows).subspan(1);
  const bool beyond =
      std::ranges::all_of(rest, [&](const Row& row) { return row.numbers[0] < upper / 2; });
  if (upper < 2 || lower < 2 || upper != std::floor(upper) || lower != std::floor(lower)) {
    return;
  }
  if (upper + lower == static_cast<double>(rest.size())) {
    rows.erase(rows.begin());
  } else if (beyond) {
    lines.fail_at(rows[0].line, fmt::format("this line promises {} and {} points, but {} follow",
                                            upper, lower, rest.size()));
  }
}

/// One element, as its points come in.
class Element {
public:
  [[nodiscard]] bool empty() const { return ring_.empty(); }

  /// Whether the outline has come round, and the next point does not bring it nearer its start.
  [[nodiscard]] bool ends_before(Vec2 next, bool after_gap) const {
    return closed() && (after_gap || ring_.back() == ring_.front()) &&
           length(next - ring_.front()) >= length(ring_.back() - ring_.front()) &&
           next != ring_.back();
  }

  void add(Vec2 point) {
    // A jump back over the whole chord: the second side starts where the first did.
    const double width = box_.size().x;
    if (ring_.size() >= 4 && std::abs(ring_.back().x - ring_.front().x) > 0.95 * width &&
        std::abs(point.x - ring_.front().x) < 0.05 * width) {
      std::ranges::reverse(ring_);
    }
    if (ring_.empty() || point != ring_.back()) {
      ring_.push_back(point);
      box_.include(point);
    }
  }

  Ring take(const NumberLines& lines, std::size_t line) {
    if (!closed() || !(std::abs(area_of(ring_)) > 1e-6 * dot(box_.size(), box_.size()))) {
      lines.fail_at(line,
                    "the points up to here do not go round an airfoil: both sides are needed");
    }
    if (ring_.back() == ring_.front()) {
      ring_.pop_back();
    }
    return std::exchange(*this, {}).ring_;
  }

private:
  /// A blunt trailing edge leaves a gap.
  [[nodiscard]] bool closed() const {
    return ring_.size() >= 4 && length(ring_.back() - ring_.front()) < 0.25 * length(box_.size());
  }

  Ring ring_;
  Box box_;
};

void read_elements(const std::filesystem::path& file, Rings& rings) {
  NumberLines lines(file);
  std::vector<Row> rows = read_rows(lines);
  if (rows.size() < 4) {
    lines.fail_at(0, "this is not an airfoil: it needs at least four lines of x and y");
  }
  drop_third_column(rows, lines);
  drop_counts(rows, lines);
  Element element;
  std::size_t last_line = 0;
  for (const Row& row : rows) {
    const Vec2 point{row.numbers[0], row.numbers[1]};
    if (element.ends_before(point, row.after_gap)) {
      rings.push_back(element.take(lines, last_line));
    }
    element.add(point);
    last_line = row.line;
  }
  rings.push_back(element.take(lines, last_line));
}

} // namespace

Rings read_airfoil(std::span<const std::string> files) {
  Rings rings;
  for (const std::string& file : files) {
    read_elements(file, rings);
  }
  const double chord = bounds_of(Outline{{}, rings}).size().x;
  Vec2 nose{Box::kFar, 0};
  for (const Ring& ring : rings) {
    nose = std::min(nose, std::ranges::min(ring, {}, &Vec2::x),
                    [](Vec2 a, Vec2 b) { return a.x < b.x; });
  }
  for (Ring& ring : rings) {
    std::ranges::transform(ring, ring.begin(), [&](Vec2 point) { return (point - nose) / chord; });
  }
  return rings;
}

} // namespace eddyline
