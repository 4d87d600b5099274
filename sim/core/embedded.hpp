// Files that cmake/embed.cmake compiles into the program, so that it runs from anywhere.
#pragma once

#include <algorithm>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace eddyline {

struct EmbeddedFile {
  std::string_view name; ///< The file name without its folder.
  std::string_view bytes;
};

inline std::string_view embedded(std::span<const EmbeddedFile> files, std::string_view name) {
  const auto found = std::ranges::find(files, name, &EmbeddedFile::name);
  if (found == files.end()) {
    throw std::logic_error("not built in: " + std::string(name));
  }
  return found->bytes;
}

} // namespace eddyline
