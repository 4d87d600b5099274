#include "sim/system/number_lines.hpp"

#include "sim/error.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace eddyline {
namespace {

/// Commas are decimal marks in `1;0,5` and `1 0,5`, and set fields apart in `1,0.5` and `1, 2`.
bool commas_separate(std::string_view line) {
  if (line.find(';') != std::string_view::npos) {
    return false;
  }
  line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
  line = line.substr(0, line.find_last_not_of(" \t") + 1);
  const auto has = [&](std::string_view part) { return line.find(part) != std::string_view::npos; };
  return !(has(" ") || has("\t")) || has(".") || has(", ") || has(",\t") || has(" ,") || has("\",");
}

} // namespace

std::optional<double> parse_number(std::string_view text) {
  std::array<char, 128> plain{};
  text.remove_prefix(text.starts_with('+') ? 1 : 0);
  if (text.size() > plain.size()) {
    return std::nullopt;
  }
  const char* end = std::ranges::transform(text, plain.data(), [](char letter) {
                      return letter == ',' ? '.' : (letter == 'D' || letter == 'd' ? 'e' : letter);
                    }).out;
  double value = 0;
  const auto [stop, error] = std::from_chars(plain.data(), end, value);
  return error == std::errc{} && stop == end && std::isfinite(value) ? std::optional(value)
                                                                     : std::nullopt;
}

NumberLines::NumberLines(std::filesystem::path file)
    : path_(std::move(file)), file_(open_to_read(path_)) {}

void NumberLines::fail_at(std::size_t line, const std::string& problem) const {
  throw InputError(line > 0 ? fmt::format("{}:{}: {}", path_.string(), line, problem)
                            : fmt::format("{}: {}", path_.string(), problem));
}

bool NumberLines::read_line() {
  text_.clear();
  int letter = getc_unlocked(file_.get());
  if (letter == EOF) {
    if (std::ferror(file_.get()) != 0) {
      fail("cannot be read: " + std::generic_category().message(errno));
    }
    return false;
  }
  ++line_;
  for (; letter != EOF && letter != '\n' && letter != '\r'; letter = getc_unlocked(file_.get())) {
    if (letter == 0) {
      fail("this is not plain text; unpack it, or save it as UTF-8");
    }
    if (text_.size() == kLongestLine) {
      fail(fmt::format("the line is longer than the limit of {} characters", kLongestLine));
    }
    text_ += static_cast<char>(letter);
  }
  if (letter == '\r') {
    if (letter = getc_unlocked(file_.get()); letter != '\n') {
      static_cast<void>(std::ungetc(letter, file_.get()));
    }
  }
  if (line_ == 1 && text_.starts_with("\xEF\xBB\xBF")) {
    text_.erase(0, 3);
  }
  return true;
}

void NumberLines::split() {
  const std::string_view line = text_;
  const bool commas = line.find(',') != std::string_view::npos && commas_separate(line);
  const auto gap = [&](char letter) {
    return letter == ' ' || letter == '\t' || letter == ';' || (commas && letter == ',');
  };
  for (std::size_t at = 0; at < line.size(); ++at) {
    const bool quoted = line[at] == '"';
    const std::size_t from = quoted ? ++at : at;
    while (at < line.size() && (quoted ? line[at] != '"' : !gap(line[at]))) {
      ++at;
    }
    if (at > from) {
      fields_.push_back(line.substr(from, at - from));
    }
  }
}

bool NumberLines::next() {
  fields_.clear();
  numbers_.clear();
  if (!read_line()) {
    return false;
  }
  split();
  for (const std::string_view field : fields_) {
    const std::optional<double> number = parse_number(field);
    if (!number) {
      numbers_.clear();
      break;
    }
    numbers_.push_back(*number);
  }
  return true;
}

} // namespace eddyline
