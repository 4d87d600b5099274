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

} // namespace eddyline
