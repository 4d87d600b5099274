#include "sim/formats/scene/toml.hpp"

#include "sim/core/error.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>

namespace eddyline {
namespace {

constexpr std::size_t kNone = std::string_view::npos;

/// The position where a key's parts or the open brackets first exceed the limit. toml++ recurses
/// for each part of a key with no limit, so a long key would overflow the stack.
std::size_t first_too_deep(std::string_view text) {
  int brackets = 0;
  int parts = 1;
  char last = '\n';
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == ' ' || letter == '\t') {
      continue;
    }
    const bool apart = at > 0 && (text[at - 1] == ' ' || text[at - 1] == '\t');
    if (letter == '.') {
      ++parts;
    } else if ((apart && last != '.') || std::string_view("=,[]{}\n").find(letter) != kNone) {
      parts = 1;
    }
    brackets += int(letter == '[' || letter == '{') - int(letter == ']' || letter == '}');
    if (std::max(parts, brackets) > kDeepestToml) {
      return at;
    }
    if (letter == '#') {
      at = std::min(text.find('\n', at), text.size()) - 1;
    } else if (letter == '"' || letter == '\'') {
      at = end_of_string(text, at);
    }
    last = letter;
  }
  return kNone;
}

} // namespace

std::size_t end_of_string(std::string_view text, std::size_t at) {
  const char quote = text[at];
  const bool multiline = text.substr(at, 3) == std::string(3, quote);
  const std::string_view mark = text.substr(at, multiline ? 3 : 1);
  for (at += mark.size(); at < text.size(); ++at) {
    if (text[at] == '\\' && quote == '"') {
      ++at;
    } else if (text.substr(at).starts_with(mark)) {
      // A multi-line string may have extra quotes just before its closing ones.
      return multiline ? std::min(text.find_first_not_of(quote, at), text.size()) - 1 : at;
    }
  }
  return text.size();
}

std::string too_deep(const std::string& place) {
  return fmt::format("{0}: nested too deeply: the limit is {1} parts in a key, and {1} levels of "
                     "brackets",
                     place, kDeepestToml);
}

toml::table parse_toml(std::string_view text, const std::string& origin) {
  const bool option = origin.starts_with("--set ");
  const auto place = [&](std::size_t line) {
    return option ? origin : fmt::format("{}:{}", origin, line);
  };
  if (text.find('\0') != kNone) {
    throw InputError(origin + ": this is not UTF-8 text; if it is UTF-16 (\"Unicode\" on Windows), "
                              "save it as UTF-8");
  }
  if (const std::size_t at = first_too_deep(text); at != kNone) {
    throw InputError(too_deep(place(std::ranges::count(text.substr(0, at), '\n') + 1)));
  }
  try {
    return toml::parse(text, origin);
  } catch (const toml::parse_error& error) {
    std::string_view line = text;
    for (auto n = error.source().begin.line; n > 1; --n) {
      line.remove_prefix(std::min(line.find('\n'), line.size() - 1) + 1);
    }
    line = line.substr(0, std::min<std::size_t>(line.find_first_of("\r\n"), 100));
    throw InputError(fmt::format("{}: not valid TOML{}: {}", place(error.source().begin.line),
                                 option ? "" : fmt::format(" in {:?}", line), error.description()));
  }
}

} // namespace eddyline
