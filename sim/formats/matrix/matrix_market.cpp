#include "sim/formats/matrix/matrix_market.hpp"

#include "sim/core/text.hpp"
#include "sim/formats/matrix/value_column.hpp"
#include "sim/run/capacity.hpp"

#include <fmt/format.h>

namespace eddyline {
namespace {

/// The memory that a matrix needs while it is read, sorted, renumbered and solved.
constexpr double kBytesPerEntry = 56, kBytesPerRow = 100;

struct Banner {
  bool present = false, array = false, pattern = false, symmetric = false;
};

/// Returns an empty Banner for any other line. A spreadsheet may have added separators and quotes.
Banner parse_banner(const NumberLines& lines) {
  std::string text = lowercase(std::string(lines.text()));
  std::ranges::replace_if(
      text, [](char letter) { return std::string_view("%,;\"").find(letter) != std::string::npos; },
      ' ');
  std::vector<std::string_view> words;
  Notation{}.split(text, words);
  if (words.size() < 2 || words[0] != "matrixmarket" ||
      (words[1] != "matrix" && words[1] != "vector" && !lines.text().starts_with("%%"))) {
    return {};
  }
  constexpr auto kKnown =
      std::to_array<std::string_view>({"matrix", "vector", "coordinate", "array", "real", "double",
                                       "integer", "pattern", "general", "symmetric"});
  for (const std::string_view word : std::span(words).subspan(1)) {
    if (std::ranges::find(kKnown, word) == kKnown.end()) {
      lines.fail(fmt::format("cannot read a matrix that is {:?}: it must be real, integer or "
                             "pattern, and general or symmetric",
                             word));
    }
  }
  const auto says = [&](std::string_view word) { return std::ranges::count(words, word) > 0; };
  return {true, says("array"), says("pattern"), says("symmetric")};
}

/// Reads past comments and titles, up to the line that gives the size.
Banner read_heading(NumberLines& lines, Banner banner = {}) {
  while (lines.next() && lines.numbers().empty()) {
    banner = banner.present ? banner : parse_banner(lines);
    if (const auto& values = lines.values();
        values.size() == 3 && values[1] && (values[0] || values[2])) {
      lines.fail("expected the rows, the columns and the count of entries, not " + lines.quoted());
    }
  }
  if (lines.numbers().empty()) {
    lines.fail_at(0, "there is no line of numbers in it");
  }
  return banner;
}

bool next_data(NumberLines& lines) {
  while (lines.next()) {
    if (!lines.comment() && !lines.fields().empty()) {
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

/// `shape` holds the count of rows and of columns, or only of rows for an entry with one index.
Entry read_entry(const NumberLines& lines, const Banner& banner, std::span<const int> shape) {
  const std::vector<double>& numbers = lines.numbers();
  if (numbers.size() != shape.size() + (banner.pattern ? 0 : 1)) {
    lines.fail(fmt::format("expected a row{} and {} value, not {}",
                           shape.size() > 1 ? ", a column" : "", banner.pattern ? "no" : "a finite",
                           lines.quoted()));
  }
  for (std::size_t i = 0; i < shape.size(); ++i) {
    if (!is_count(numbers[i]) || numbers[i] < 1 || numbers[i] > shape[i]) {
      lines.fail(fmt::format("{} {} is out of range: the first line of numbers gives the size, so "
                             "indices run from 1 to {}",
                             i == 0 ? "row" : "column", numbers[i], shape[i]));
    }
  }
  return {static_cast<int>(numbers[0]) - 1, shape.size() > 1 ? static_cast<int>(numbers[1]) - 1 : 0,
          banner.pattern ? 1 : numbers.back()};
}

/// Calls `read()` on each of the `count` lines of data that must remain.
template <class Read> void for_each_entry(NumberLines& lines, std::size_t count, const Read& read) {
  for (std::size_t done = 0; done < count; ++done) {
    if (!next_data(lines)) {
      lines.fail(fmt::format("the file ends after {} of its {} entries", done, count));
    }
    read();
  }
  if (next_data(lines)) {
    lines.fail(fmt::format("there is more here than the header's {} entries", count));
  }
}

/// Starts at the size line. The vector may be a column, a row, or one-dimensional.
std::vector<double> read_market_vector(NumberLines& lines, const Banner& banner, int count) {
  std::vector<double> size = lines.numbers();
  const double entries = banner.array ? count : size.back();
  size.resize(size.size() - (banner.array ? 0 : 1));
  const double rows = count;
  if ((size != std::vector{rows, 1.0} && size != std::vector{1.0, rows} &&
       size != std::vector{rows}) ||
      !is_count(entries) || entries > kMostMatrixEntries) {
    lines.fail(fmt::format("the size must be {} 1, to match the matrix{}", count,
                           banner.array ? "" : ", and then the count of entries"));
  }
  const std::vector<int> shape(size.begin(), size.end());
  std::vector<double> values(banner.array ? 0 : count);
  for_each_entry(lines, static_cast<std::size_t>(entries), [&] {
    if (!banner.array) {
      const Entry entry = read_entry(lines, banner, shape);
      values[entry.row + entry.column] += entry.value;
    } else if (lines.numbers().size() == 1) {
      values.push_back(lines.numbers()[0]);
    } else {
      lines.fail("expected one finite number, not " + lines.quoted());
    }
  });
  return values;
}

/// Allocates no memory for rows that the header declares but the file does not contain.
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
  NumberLines lines(file, 2);
  const Banner banner = read_heading(lines);
  const Size size = read_size(lines, banner, free_bytes);
  std::vector<Entry> entries;
  bool below = false;
  bool above = false;
  for_each_entry(lines, size.entries, [&] {
    const Entry entry =
        entries.emplace_back(read_entry(lines, banner, std::array{size.rows, size.rows}));
    below = below || entry.row > entry.column;
    above = above || entry.row < entry.column;
    if (banner.symmetric && entry.row != entry.column) {
      entries.push_back({entry.column, entry.row, entry.value});
      if (below && above) {
        lines.fail("a symmetric file holds one triangle, and this one has entries in both");
      }
    }
  });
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
  NumberLines lines(file, 1);
  ValueColumn column(lines, count);
  while (lines.next()) {
    if (const Banner banner = column.empty() ? parse_banner(lines) : Banner{}; banner.present) {
      return read_market_vector(lines, read_heading(lines, banner), count);
    }
    column.add_line();
  }
  return column.release();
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
