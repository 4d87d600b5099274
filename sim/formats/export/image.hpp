#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

namespace eddyline {

/// Rows of 8-bit RGB with no padding, the top row first.
struct Image {
  int width = 0, height = 0;
  std::vector<std::uint8_t> rgb;
};

void save_png(const Image& image, const std::filesystem::path& file);

} // namespace eddyline
