#pragma once

#include <string>

namespace eddyline {

/// Converts only ASCII letters, whatever the locale.
inline std::string lowercase(std::string text) {
  for (char& letter : text) {
    letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  }
  return text;
}

constexpr bool is_blank(char letter) { return letter == ' ' || letter == '\t'; }

constexpr std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) {
    text.remove_prefix(1);
  }
  while (!text.empty() && is_blank(text.back())) {
    text.remove_suffix(1);
  }
  return text;
}

} // namespace eddyline
