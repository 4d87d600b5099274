#include "sim/system/number_lines.hpp"

#include "sim/core/error.hpp"
#include "sim/core/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>
#include <utility>

namespace eddyline {
namespace {

/// Text that is copied from a web page or a PDF has a typographic minus and no-break spaces.
void use_plain_signs(std::string& text) {
  constexpr auto kSigns = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{"\u2212", "-"}, {"\u2013", "-"}, {"\u00A0", " "}, {"\u202F", " "}, {"\uFEFF", ""}});
  std::string plain;
  for (std::string_view rest = text; !rest.empty();) {
    const auto* const sign = std::ranges::find_if(
        kSigns, [&](const auto& each) { return rest.starts_with(each.first); });
    const bool found = sign != kSigns.end();
    plain += found ? sign->second : rest.substr(0, 1);
    rest.remove_prefix(found ? sign->first.size() : 1);
  }
  text = std::move(plain);
}

/// pandas heads unnamed columns `,0,1`, which would pass for numbers. This gives them names.
void name_numbered_columns(std::string& line) {
  if (line.starts_with(",0") || line.starts_with(";0")) {
    std::string numbered;
    std::string named = "index";
    for (int column = 0; numbered.size() < line.size(); ++column) {
      numbered += fmt::format("{}{}", line[0], column);
      named += fmt::format("{}column{}", line[0], column);
    }
    line = numbered == line ? named : line;
  }
}

} // namespace

NumberLines::NumberLines(std::filesystem::path file, int least_numbers)
    : path_(std::move(file)), file_(open_to_read(path_)) {
  constexpr std::size_t kOpeningBytes = 1 << 17;
  for (std::size_t bytes = 0; bytes < kOpeningBytes && read_line(opening_.size() + 1);) {
    bytes += opening_.emplace_back(text_).size() + 1;
  }
  if (!opening_.empty()) {
    name_numbered_columns(opening_.front());
  }
  choice_ = choose_notation(opening_, least_numbers);
  if (choice_.ambiguous) {
    text_ = opening_[*choice_.ambiguous];
    fail_at(*choice_.ambiguous + 1,
            fmt::format("a comma in {} may be a decimal mark or a separator; write decimals with a "
                        "point, leave thousands unmarked, and put spaces between columns",
                        quoted()));
  }
}

std::string NumberLines::quoted() const { return fmt::format("{:?}", text().substr(0, 60)); }

std::string NumberLines::about(std::size_t line, const std::string& text) const {
  return line > 0 ? fmt::format("{}:{}: {}", path_.string(), line, text)
                  : fmt::format("{}: {}", path_.string(), text);
}

void NumberLines::fail_at(std::size_t line, const std::string& problem) const {
  throw InputError(about(line, problem));
}

bool NumberLines::read_line(std::size_t line) {
  text_.clear();
  int letter = getc_unlocked(file_.get());
  if (letter == EOF) {
    if (std::ferror(file_.get()) != 0) {
      fail_at(line - 1, "cannot be read: " + std::generic_category().message(errno));
    }
    return false;
  }
  bool ascii = true;
  for (; letter != EOF && letter != '\n' && letter != '\r'; letter = getc_unlocked(file_.get())) {
    if (letter == 0) {
      fail_at(line, "this is not plain text; unpack it or, if it is UTF-16, save it as UTF-8");
    }
    if (text_.size() == kLongestLine) {
      fail_at(line,
              fmt::format("the line is longer than the limit of {} characters", kLongestLine));
    }
    ascii = ascii && letter < 0x80;
    text_ += static_cast<char>(letter);
  }
  if (letter == '\r') {
    if (letter = getc_unlocked(file_.get()); letter != '\n') {
      static_cast<void>(std::ungetc(letter, file_.get()));
    }
  }
  if (!ascii) {
    use_plain_signs(text_);
  }
  return true;
}

bool NumberLines::next() {
  fields_.clear();
  values_.clear();
  numbers_.clear();
  if (line_ < opening_.size()) {
    text_ = std::move(opening_[line_]);
  } else if (!read_line(line_ + 1)) {
    return false;
  }
  ++line_;
  comment_ = is_comment(text_);
  notation().split(text_, fields_);
  bool only_numbers = true;
  for (const std::string_view field : fields_) {
    if (const auto value =
            values_.emplace_back(comment_ ? std::nullopt : notation().number(field))) {
      numbers_.push_back(*value);
    } else {
      only_numbers = only_numbers && field.empty();
    }
  }
  if (!only_numbers) {
    numbers_.clear();
  }
  return true;
}

std::vector<std::string> column_names(std::span<const std::string> heading, std::size_t width) {
  std::vector<std::string> names;
  for (const std::string& field : heading) {
    if (!field.starts_with('(') && !field.starts_with('[')) { // Skips a unit, as in `x (mm)`.
      names.push_back(lowercase(field));
    }
  }
  if (!names.empty() && names.size() + 1 == width) {
    names.insert(names.begin(), "");
  }
  return names.size() == width ? names : std::vector<std::string>{};
}

bool is_index_name(std::string_view name) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"", "i", "id", "idx", "index", "n", "no", "no.", "node", "nr", "number", "point", "row"});
  return std::ranges::count(kNames, name) > 0 || name.starts_with("unnamed");
}

} // namespace eddyline
