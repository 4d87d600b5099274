#include "sim/io/matrix_market.hpp"

#include "sim/capacity.hpp"
#include "sim/system/number_lines.hpp"
#include "sim/text.hpp"

#include <fmt/format.h>

namespace eddyline {
namespace {

/// While it is read, sorted, renumbered and solved.
constexpr double kBytesPerEntry = 56, kBytesPerRow = 100;

struct Banner {
  bool present = false, array = false, pattern = false, symmetric = false;
};

bool is_comment(const NumberLines& lines) {
  return lines.fields().empty() || lines.fields()[0].starts_with('%') ||
         lines.fields()[0].starts_with('#');
}

Banner parse_banner(const NumberLines& lines) {
  Banner banner{true};
  for (const std::string_view field : std::span(lines.fields()).subspan(1)) {
    const std::string word = lowercase(std::string(field));
    banner.array = banner.array || word == "array";
    banner.pattern = banner.pattern || word == "pattern";
    banner.symmetric = banner.symmetric || word == "symmetric";
    constexpr auto kKnown =
        std::to_array<std::string_view>({"matrix", "vector", "coordinate", "array", "real",
                                         "double", "integer", "pattern", "general", "symmetric"});
    if (std::ranges::find(kKnown, word) == kKnown.end()) {
      lines.fail(fmt::format("cannot read a matrix that is {:?}: it must be real, integer or "
                             "pattern, and general or symmetric",
                             field));
    }
  }
  return banner;
}

/// Reads past comments and titles, up to the first line of numbers.
Banner read_heading(NumberLines& lines) {
  Banner banner;
  while (lines.next() && lines.numbers().empty()) {
    const std::string first =
        lines.fields().empty() ? "" : lowercase(std::string(lines.fields()[0]));
    if (!banner.present && (first == "%%matrixmarket" || first == "%matrixmarket")) {
      banner = parse_banner(lines);
    }
  }
  if (lines.numbers().empty()) {
    lines.fail_at(0, "there is no line of numbers in it");
  }
  return banner;
}

bool next_data(NumberLines& lines) {
  while (lines.next()) {
    if (!is_comment(lines)) {
      return true;
    }
  }
  return false;
}

bool is_count(double number) { return number >= 0 && number == std::floor(number); }

struct Size {
  int rows;
  std::size_t entries;
};

Size read_size(const NumberLines& lines, const Banner& banner, std::size_t free_bytes) {
  if (banner.array) {
    lines.fail("this is a dense array; a matrix must be in coordinate form");
  }
  const std::vector<double>& size = lines.numbers();
  if (size.size() != 3 || !std::ranges::all_of(size, is_count) || size[0] == 0) {
    lines.fail("the first numbers must be the rows, the columns and the count of entries");
  }
  if (size[0] != size[1]) {
    lines.fail(fmt::format("the matrix is not square: {} rows and {} columns", size[0], size[1]));
  }
  const double entries = size[2] * (banner.symmetric ? 2 : 1);
  const double needed = (entries * kBytesPerEntry) + (size[0] * kBytesPerRow);
  if (needed > static_cast<double>(free_bytes)) {
    lines.fail(fmt::format("{} rows and {} entries need {} of memory, and {} is free", size[0],
                           size[2], format_bytes(needed), format_bytes(double(free_bytes))));
  }
  if (std::max(entries, size[0]) > kMostMatrixEntries) {
    lines.fail(fmt::format("the limit is {:.0f} rows or entries", kMostMatrixEntries));
  }
  return {static_cast<int>(size[0]), static_cast<std::size_t>(size[2])};
}

Entry read_entry(const NumberLines& lines, const Banner& banner, int rows) {
  const std::vector<double>& numbers = lines.numbers();
  if (numbers.size() != (banner.pattern ? 2 : 3)) {
    lines.fail(fmt::format("expected a row, a column{}, not {:?}",
                           banner.pattern ? " and no value" : " and a finite value",
                           lines.text().substr(0, 60)));
  }
  for (const int i : {0, 1}) {
    if (!is_count(numbers[i]) || numbers[i] < 1 || numbers[i] > rows) {
      lines.fail(fmt::format("{} {} is out of range: indices run from 1 to {}",
                             i == 0 ? "row" : "column", numbers[i], rows));
    }
  }
  return {static_cast<int>(numbers[0]) - 1, static_cast<int>(numbers[1]) - 1,
          banner.pattern ? 1 : numbers[2]};
}

/// Takes no memory for rows that the header claims and the file does not fill.
void require_diagonal(const NumberLines& lines, const std::vector<Entry>& entries, int rows) {
  std::vector<double> diagonal(std::min<std::size_t>(rows, entries.size() + 1));
  for (const Entry& entry : entries) {
    if (entry.row == entry.column && entry.row < std::ssize(diagonal)) {
      diagonal[entry.row] += entry.value;
    }
  }
  if (const auto zero = std::ranges::find(diagonal, 0); zero != diagonal.end()) {
    lines.fail_at(0, zero_on_diagonal(zero - diagonal.begin()));
  }
}

} // namespace

MatrixFile read_matrix(const std::filesystem::path& file, std::size_t free_bytes) {
  NumberLines lines(file);
  const Banner banner = read_heading(lines);
  const Size size = read_size(lines, banner, free_bytes);
  std::vector<Entry> entries;
  bool below = false;
  bool above = false;
  for (std::size_t count = 0; count < size.entries; ++count) {
    if (!next_data(lines)) {
      lines.fail(fmt::format("the file ends after {} of its {} entries", count, size.entries));
    }
    const Entry entry = entries.emplace_back(read_entry(lines, banner, size.rows));
    below = below || entry.row > entry.column;
    above = above || entry.row < entry.column;
    if (banner.symmetric && entry.row != entry.column) {
      entries.push_back({entry.column, entry.row, entry.value});
      if (below && above) {
        lines.fail("a symmetric file holds one triangle, and this one has entries in both");
      }
    }
  }
  if (next_data(lines)) {
    lines.fail(fmt::format("there is more here than the header's {} entries", size.entries));
  }
  require_diagonal(lines, entries, size.rows);
  MatrixFile result{compress(size.rows, entries), {}};
  if (!banner.present && below != above) {
    result.warning = fmt::format(
        "{} has no banner and only its {} triangle, and is read as it stands. If it is symmetric, "
        "add the first line \"%%MatrixMarket matrix coordinate real symmetric\"",
        file.string(), below ? "lower" : "upper");
  }
  return result;
}

std::vector<double> read_vector(const std::filesystem::path& file, int count) {
  NumberLines lines(file);
  const Banner banner = read_heading(lines);
  if (banner.present && !banner.array) {
    lines.fail("a vector must be a Matrix Market array, or one number a line");
  }
  const std::vector<double>& size = lines.numbers();
  if (banner.present && size != std::vector<double>{double(count), 1} &&
      size != std::vector<double>{1, double(count)}) {
    lines.fail(fmt::format("the size must be {} 1, to match the matrix", count));
  }
  std::vector<double> values;
  for (bool more = !banner.present || next_data(lines); more; more = next_data(lines)) {
    if (lines.numbers().size() != 1) {
      lines.fail(fmt::format("expected one finite number, with a point for decimals, not {:?}",
                             lines.text().substr(0, 60)));
    }
    if (std::ssize(values) == count) {
      lines.fail(fmt::format("there are more values than the matrix's {} rows", count));
    }
    values.push_back(lines.numbers()[0]);
  }
  if (std::ssize(values) < count) {
    lines.fail(fmt::format("the file ends after {} values, and the matrix has {} rows",
                           values.size(), count));
  }
  return values;
}

void write_vector(std::span<const double> values, const std::filesystem::path& file) {
  AtomicFile out(file);
  if (lowercase(file.extension()) == ".mtx") {
    out.write(fmt::format("%%MatrixMarket matrix array real general\n{} 1\n", values.size()));
  }
  for (const double value : values) {
    out.write(fmt::format("{}\n", value));
  }
  out.commit();
}

} // namespace eddyline
