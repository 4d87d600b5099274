#include "sim/formats/import/airfoil_columns.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <functional>

namespace eddyline {
namespace {

enum class Meaning : std::uint8_t { unknown, x, y, z, other_quantity };

/// The words of a name such as `y_upper (mm)` or `Points:x`.
std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words(1);
  for (const char letter : name.substr(0, name.find_first_of("(["))) {
    if ((letter >= 'a' && letter <= 'z') || static_cast<unsigned char>(letter) >= 0x80) {
      words.back() += letter;
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  return words;
}

Meaning meaning_of(std::string_view name) {
  const std::vector<std::string> words = words_of(name);
  const auto has_one_of = [&](std::initializer_list<std::string_view> known) {
    return std::ranges::find_first_of(words, known) != words.end();
  };
  if (has_one_of({"x", "xu", "xl", "xup", "xlo", "xupper", "xlower", "station"})) {
    return Meaning::x;
  }
  if (has_one_of({"alpha", "angle", "aoa", "camber", "cd", "cf", "cl", "cm", "cp", "pressure", "r",
                  "radius", "theta", "thickness", "time", "velocity", "yt"})) {
    return Meaning::other_quantity;
  }
  if (has_one_of({"z", "zu", "zl"})) {
    return Meaning::z;
  }
  return has_one_of(
             {"y", "yu", "yl", "yup", "ylo", "yupper", "ylower", "ordinate", "upper", "lower"})
             ? Meaning::y
             : Meaning::unknown;
}

double range_of(const NumberColumn& column) {
  const auto [least, most] = std::ranges::minmax(column.values);
  return most - least;
}

bool is_monotonic(const NumberColumn& column) {
  return std::ranges::is_sorted(column.values) ||
         std::ranges::is_sorted(column.values, std::greater{});
}

/// Whether the column holds whole numbers in order, with no repeats.
bool could_be_index(const NumberColumn& column) {
  return is_monotonic(column) && std::ranges::adjacent_find(column.values) == column.values.end() &&
         std::ranges::all_of(column.values,
                             [](double value) { return value == std::floor(value); });
}

/// Whether x is in order, and the two sides meet at one end, do not cross, and are not far apart.
bool could_be_sides(const NumberColumn& x, const NumberColumn& upper, const NumberColumn& lower) {
  std::vector<double> gaps(x.values.size());
  std::ranges::transform(upper.values, lower.values, gaps.begin(), std::minus{});
  const auto [least, most] = std::ranges::minmax(gaps);
  const double thickness = std::max(most, -least);
  return is_monotonic(x) && std::min(most, -least) < 0.01 * thickness &&
         thickness <= 1.01 * range_of(x) &&
         std::min(std::abs(gaps.front()), std::abs(gaps.back())) < 0.5 * thickness;
}

std::optional<ColumnChoice> choose_by_name(const std::vector<NumberColumn>& columns) {
  const auto named = [&](Meaning meaning) {
    std::vector<std::size_t> places;
    for (const NumberColumn& column : columns) {
      if (meaning_of(column.name) == meaning) {
        places.push_back(column.place);
      }
    }
    return places;
  };
  // The first two axes that vary are the plane of the section.
  std::vector axes{named(Meaning::x), named(Meaning::y), named(Meaning::z)};
  std::erase(axes, std::vector<std::size_t>{});
  if (axes.size() < 2 || axes[1].size() > 2 || axes[0].size() > axes[1].size()) {
    return std::nullopt;
  }
  ColumnChoice choice{{{axes[0].front(), axes[1].front()}}};
  if (axes[1].size() == 2) {
    choice.sides.push_back({axes[0].back(), axes[1].back()});
  }
  if (axes.size() == 3) {
    choice.warning = "x, y and z all vary; z is left out";
  }
  return choice;
}

std::optional<ColumnChoice> choose_by_value(std::vector<NumberColumn> columns) {
  const auto both_sides = [&] {
    return columns.size() == 3 ? could_be_sides(columns[0], columns[1], columns[2])
                               : columns.size() == 4 && is_monotonic(columns[2]) &&
                                     std::abs(range_of(columns[0]) - range_of(columns[2])) <
                                         0.1 * range_of(columns[0]) &&
                                     could_be_sides(columns[0], columns[1], columns[3]);
  };
  const bool counts_rows =
      columns.size() > 2 && range_of(columns[0]) + 1 == double(columns[0].values.size());
  if (columns.size() > 2 && could_be_index(columns[0]) && (counts_rows || !both_sides())) {
    columns.erase(columns.begin());
  } else if (columns.size() > 2 && could_be_index(columns.back())) {
    columns.pop_back();
  }
  if (columns.size() == 2) {
    return ColumnChoice{{{columns[0].place, columns[1].place}}};
  }
  if (both_sides()) {
    return ColumnChoice{{{columns[0].place, columns[1].place},
                         {columns[columns.size() == 4 ? 2 : 0].place, columns.back().place}}};
  }
  return std::nullopt;
}

} // namespace

bool is_axis_name(std::string_view name) {
  const Meaning meaning = meaning_of(name);
  return meaning == Meaning::x || meaning == Meaning::y || meaning == Meaning::z;
}

bool is_airfoil_heading(std::span<const std::string> names) {
  const auto known = std::ranges::count_if(
      names, [](const std::string& name) { return meaning_of(name) != Meaning::unknown; });
  return known >= 2 || (names.size() > 2 && std::ranges::count(names, "x") == 1);
}

ColumnChoice choose_columns(std::vector<NumberColumn> columns, bool headed,
                            const NumberLines& lines, std::size_t line) {
  if (headed) {
    std::erase_if(columns, [](const NumberColumn& column) { return is_index_name(column.name); });
  }
  // A section cut from a solid model has a third coordinate that is constant except for rounding.
  double longest = 0;
  for (const NumberColumn& column : columns) {
    longest = could_be_index(column) ? longest : std::max(longest, range_of(column));
  }
  const double rounding = columns.size() > 2 ? 1e-4 * longest : 0;
  const auto varies = [&](const NumberColumn& column) { return range_of(column) > rounding; };
  std::vector<Meaning> axes;
  for (const NumberColumn& column : columns) {
    if (varies(column) && is_axis_name(column.name)) {
      axes.push_back(meaning_of(column.name));
    }
  }
  // A flat side is constant too, but it shares its axis with the other side.
  std::erase_if(columns, [&](const NumberColumn& column) {
    return !varies(column) && std::ranges::count(axes, meaning_of(column.name)) == 0;
  });
  if (columns.size() < 2) {
    lines.fail_at(line, "this is not an airfoil: it needs two columns that vary, x and y");
  }
  if (auto choice = headed ? choose_by_name(columns) : choose_by_value(columns)) {
    return *std::move(choice);
  }
  if (!headed) {
    lines.fail_at(
        line,
        fmt::format("it is not clear which of the {} columns are x and y; name them in a heading",
                    columns.size()));
  }
  std::vector<std::string> names;
  std::ranges::transform(columns, std::back_inserter(names), &NumberColumn::name);
  lines.fail_at(line,
                fmt::format("the heading says that the columns are {}; an airfoil needs x and "
                            "y, or x with the upper and the lower y",
                            fmt::join(names, ", ")));
}

} // namespace eddyline
