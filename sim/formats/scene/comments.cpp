
#include "sim/formats/scene/scene_file.hpp"
#include "sim/formats/scene/toml.hpp"

#include <fmt/format.h>

#include <map>

namespace eddyline {
namespace {

struct Line {
  std::string_view code, comment;
  [[nodiscard]] bool has_code() const {
    return code.find_first_not_of(" \t") != std::string_view::npos;
  }
  [[nodiscard]] bool blank() const { return !has_code() && comment.empty(); }
  [[nodiscard]] bool only_comment() const { return !has_code() && !comment.empty(); }
};

/// toml++ drops comments, so this finds them: each starts at a # that is not in a string.
std::vector<Line> lines_of(std::string_view text) {
  text.remove_prefix(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
  std::vector<Line> lines;
  for (std::size_t start = 0, at = 0; start < text.size();) {
    const std::size_t end = std::min(text.find('\n', start), text.size());
    for (at = std::max(at, start); at < end && text[at] != '#'; ++at) {
      at = text[at] == '"' || text[at] == '\'' ? end_of_string(text, at) : at;
    }
    std::string_view line = text.substr(start, end - start);
    line.remove_suffix(line.ends_with('\r') ? 1 : 0);
    const std::size_t code = std::min(at - start, line.size());
    lines.push_back({line.substr(0, code), line.substr(code)});
    start = end + 1;
  }
  return lines;
}

using KeyPath = std::vector<std::string>;

/// A key or a table's heading, and its lines, counted from 0.
struct Place {
  KeyPath key;
  std::size_t first, last;
};

/// A table comes before its keys. Keys inside `{ }` count only with `inside_braces`.
void find_places(const toml::node& node, const KeyPath& key, bool inside_braces,
                 std::vector<Place>& places) {
  const auto below = [&](std::string_view name) {
    KeyPath longer = key;
    longer.emplace_back(name);
    return longer;
  };
  if (node.is_array_of_tables()) {
    int number = 0;
    for (const toml::node& entry : *node.as_array()) {
      const std::string usual = fmt::format("{}{}", key.back(), ++number);
      const auto name = (*entry.as_table())["name"];
      find_places(entry,
                  below(name.is_integer() ? std::to_string(name.value_or(std::int64_t{0}))
                                          : name.value_or(usual)),
                  inside_braces, places);
    }
    return;
  }
  if (!key.empty()) {
    const toml::source_region& source = node.source();
    places.push_back(
        {key, source.begin.line - 1U, (node.is_array() ? source.end : source.begin).line - 1U});
  }
  if (const toml::table* table = node.as_table();
      table != nullptr && (inside_braces || !table->is_inline())) {
    for (const auto& [name, value] : *table) {
      find_places(value, below(name.str()), inside_braces, places);
    }
  }
}

std::vector<Place> places_in(std::string_view text, bool inside_braces) {
  std::vector<Place> places;
  find_places(toml::parse(text), {}, inside_braces, places);
  return places;
}

/// A TOML text to which comments are added.
class Annotated {
public:
  explicit Annotated(std::string_view text) : lines_(lines_of(text)), notes_(lines_.size()) {
    for (const Place& place : places_in(text, true)) {
      places_.emplace(place.key, place);
    }
  }

  // The caller appends whole lines to these two strings, and to those of `above` and `below`.
  std::string top, bottom;

  std::string& above(const KeyPath& key) {
    const auto found = places_.find(key);
    return found != places_.end() ? notes_[found->second.first].above : below(key);
  }
  std::string& below(KeyPath key) {
    for (; !key.empty(); key.pop_back()) {
      if (const auto found = places_.find(key); found != places_.end()) {
        return notes_[found->second.last].below;
      }
    }
    return bottom;
  }

  /// False if the key is gone, or its line has a comment already.
  bool put_beside(const KeyPath& key, const Line& line) {
    const auto found = places_.find(key);
    if (found == places_.end() || !notes_[found->second.first].beside.empty()) {
      return false;
    }
    notes_[found->second.first].beside =
        fmt::format("{}{}", line.code.substr(line.code.find_last_not_of(" \t") + 1), line.comment);
    return true;
  }

  [[nodiscard]] std::string text() const {
    std::string whole = top;
    for (std::size_t i = 0; i < lines_.size(); ++i) {
      whole += fmt::format("{}{}{}\n{}", notes_[i].above, lines_[i].code, notes_[i].beside,
                           notes_[i].below);
    }
    return bottom.empty() ? whole : whole + "\n" + bottom;
  }

private:
  struct Notes {
    std::string above, beside, below;
  };

  std::vector<Line> lines_;
  std::vector<Notes> notes_;
  std::map<KeyPath, Place> places_;
};

} // namespace

std::string with_comments_of(std::string_view earlier, std::string_view text) {
  if (earlier.find('#') == std::string_view::npos) {
    return std::string(text);
  }
  const std::vector<Line> lines = lines_of(earlier);
  std::map<std::size_t, Place> by_line;
  for (const Place& place : places_in(earlier, false)) {
    by_line.insert_or_assign(place.first, place);
  }
  Annotated out(text);
  for (std::size_t at = 0; at < lines.size(); ++at) {
    if (lines[at].comment.empty()) {
      continue;
    }
    const auto next = by_line.upper_bound(at);
    const Place* before = next != by_line.begin() ? &std::prev(next)->second : nullptr;
    if (lines[at].has_code()) {
      // A comment that cannot stay on its line moves together with that line's old text.
      if (before == nullptr || before->first != at || !out.put_beside(before->key, lines[at])) {
        (before != nullptr ? out.above(before->key) : out.top) +=
            fmt::format("# {}{}\n", lines[at].code, lines[at].comment);
      }
      continue;
    }
    const bool follows_code = at > 0 && lines[at - 1].has_code();
    std::string paragraph = fmt::format("{}\n", lines[at].comment);
    while (at + 1 < lines.size() && lines[at + 1].only_comment()) {
      paragraph += fmt::format("{}\n", lines[++at].comment);
    }
    const bool blank_follows = at + 1 < lines.size() && lines[at + 1].blank();
    const std::string spaced = blank_follows ? paragraph + "\n" : paragraph;
    if (before == nullptr) {
      out.top += spaced;
    } else if (at < before->last) {
      out.above(before->key) += paragraph;
    } else if (follows_code && (blank_follows || next == by_line.end())) {
      out.below(before->key) += paragraph;
    } else {
      (next != by_line.end() ? out.above(next->second.key) : out.bottom) += spaced;
    }
  }
  return out.text();
}

} // namespace eddyline
