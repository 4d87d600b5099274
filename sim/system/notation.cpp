#include "sim/system/notation.hpp"

#include "sim/core/text.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <map>

namespace eddyline {
namespace {

constexpr std::size_t kNone = std::string_view::npos;

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

/// Whether the text starts with a spreadsheet error: `#N/A`, or `#`, capitals and then `!` or `?`.
bool starts_with_cell_error(std::string_view text) {
  const std::string_view word = text.substr(0, text.find_first_of(" \t,;\""));
  return word.size() > 2 && word[0] == '#' &&
         word.find_first_of("abcdefghijklmnopqrstuvwxyz") == kNone &&
         (word.starts_with("#N/") || word == "#NV" || word.back() == '!' || word.back() == '?');
}

/// Splits the line into fields, and returns whether the separator occurs.
bool split_at(std::string_view line, char separator, std::vector<std::string_view>& fields) {
  const auto separates = [&](char letter) {
    return separator == ' ' ? is_blank(letter) : letter == separator;
  };
  fields.clear();
  for (std::size_t at = 0; at <= line.size(); ++at) {
    const std::size_t from = at;
    bool quoted = false;
    bool comment = false;
    for (; at < line.size() && (quoted || !separates(line[at])); ++at) {
      quoted = quoted != (line[at] == '"');
      comment = !quoted && (line[at] == '#' || line[at] == '!') && at > 0 &&
                is_blank(line[at - 1]) && !starts_with_cell_error(line.substr(at));
      if (comment) {
        break;
      }
    }
    std::string_view field = trimmed(line.substr(from, at - from));
    if (field.size() >= 2 && field.front() == '"' && field.back() == '"') {
      field = trimmed(field.substr(1, field.size() - 2));
    }
    if (!field.empty() || separator != ' ') {
      fields.push_back(field);
    }
    if (comment) {
      break;
    }
  }
  return fields.size() > 1;
}

/// `whole` is the part before the decimal mark, such as `12,345,678`.
bool is_grouped_in_thousands(std::string_view whole) {
  if (whole.size() < 5 || whole.size() % 4 == 0 || whole[0] == '0') {
    return false;
  }
  for (std::size_t i = 0; i < whole.size(); ++i) {
    if ((whole.size() - i) % 4 == 0 ? whole[i] != whole[whole.size() - 4] : !is_digit(whole[i])) {
      return false;
    }
  }
  return std::string_view(".,' ").find(whole[whole.size() - 4]) != kNone;
}

struct Fit {
  Notation notation;
  double score = 0;
  Columns usual_columns = 0;
};

/// Each row of the most common kind adds to the score the fraction of its fields that are numbers.
Fit fit_of(const Notation& notation, std::span<const std::string> lines, int least_numbers) {
  std::map<Columns, double> scores;
  std::vector<std::string_view> fields;
  std::size_t heading_width = 0;
  Fit best{notation};
  for (const std::string& line : lines) {
    if (line.empty()) {
      continue;
    }
    notation.split(line, fields);
    Columns columns = 0;
    for (std::size_t i = 0; i < fields.size(); ++i) {
      columns |= notation.number(fields[i]) ? column_bit(i) : 0;
    }
    if (columns == 0 || is_comment(line)) {
      heading_width = fields.empty() ? heading_width : fields.size();
    } else if (std::popcount(columns) >= least_numbers) {
      const auto filled = std::ssize(fields) - std::ranges::count(fields, "");
      // A heading of equal width, such as `i,b`, shows that `1,5` is two columns and not 1.5.
      const bool headed = scores.empty() && heading_width > 1 && heading_width == fields.size();
      const double score = scores[columns] +=
          (double(std::popcount(columns)) / double(filled)) + (headed ? 0.01 : 0);
      best = score >= best.score ? Fit{notation, score, columns} : best;
    }
  }
  return best;
}

std::vector<double> numbers_in(const Notation& notation, std::string_view line) {
  std::vector<std::string_view> fields;
  notation.split(line, fields);
  std::vector<double> numbers;
  for (const std::string_view field : fields) {
    if (const auto number = notation.number(field)) {
      numbers.push_back(*number);
    }
  }
  return numbers;
}

} // namespace

std::optional<double> parse_number(std::string_view text) {
  std::array<char, 128> plain{};
  text.remove_prefix(text.starts_with('+') && !text.starts_with("+-") ? 1 : 0);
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

bool is_damaged_number(std::string_view field) {
  constexpr auto kMissing = std::to_array<std::string_view>(
      {"nan", "-nan", "inf", "-inf", "infinity", "-infinity", "n/a", "na", "null", "none", "?"});
  return starts_with_cell_error(field) ||
         std::ranges::count(kMissing, lowercase(std::string(field))) > 0 ||
         (field.find_first_of(".,") != kNone &&
          2 * std::ranges::count_if(field, is_digit) + 1 >= std::ssize(field) && field.size() > 1);
}

bool is_comment(std::string_view line) {
  line = trimmed(line);
  line.remove_prefix(line.starts_with('"') ? 1 : 0);
  return !line.empty() && (line[0] == '#' || line[0] == '%' || line[0] == '!') &&
         !starts_with_cell_error(line);
}

std::vector<std::size_t> columns_in(Columns columns) {
  std::vector<std::size_t> list;
  for (; columns != 0; columns &= columns - 1) {
    list.push_back(std::countr_zero(columns));
  }
  return list;
}

void Notation::split(std::string_view line, std::vector<std::string_view>& fields) const {
  if (is_comment(line)) {
    line.remove_prefix(std::min(line.find_first_not_of(" \t#%!"), line.size()));
  }
  if (separator == ' ' || line.find(separator) == kNone || !split_at(line, separator, fields)) {
    split_at(line, ' ', fields);
  }
  while (!fields.empty() && fields.back().empty()) {
    fields.pop_back();
  }
}

std::optional<double> Notation::number(std::string_view field) const {
  const char other_mark = decimal == '.' ? ',' : '.';
  if (const auto plain = field.find(other_mark) == kNone ? parse_number(field) : std::nullopt) {
    return plain;
  }
  const std::size_t start = field.starts_with('-') || field.starts_with('+') ? 1 : 0;
  const std::size_t end = std::min(field.find(decimal), field.size());
  if (!is_grouped_in_thousands(field.substr(start, end - start))) {
    return std::nullopt;
  }
  std::string digits(field.substr(0, end));
  std::erase(digits, field[end - 4]);
  return parse_number(digits.append(field.substr(end)));
}

NotationChoice choose_notation(std::span<const std::string> lines, int least_numbers) {
  // If two notations fit equally well, the earlier one wins.
  std::vector<Fit> fits;
  for (const char decimal : {'.', ','}) {
    for (const char separator : {';', '\t', ',', ' '}) {
      fits.push_back(fit_of({separator, decimal}, lines, least_numbers));
    }
  }
  const std::size_t best = std::ranges::max_element(fits, {}, &Fit::score) - fits.begin();
  NotationChoice choice{fits[best].notation, fits[best].usual_columns, {}};
  for (std::size_t rival = best + 1; rival < fits.size(); ++rival) {
    if (fits[best].score == 0 || fits[rival].score < fits[best].score) {
      continue;
    }
    for (std::size_t i = 0; i < lines.size(); ++i) {
      if (lines[i].find(',') == kNone || is_comment(lines[i])) {
        continue;
      }
      const std::vector<double> ours = numbers_in(choice.notation, lines[i]);
      const std::vector<double> theirs = numbers_in(fits[rival].notation, lines[i]);
      if (std::min(std::ssize(ours), std::ssize(theirs)) >= least_numbers && ours != theirs) {
        choice.ambiguous = i;
        return choice;
      }
    }
  }
  return choice;
}

} // namespace eddyline
