#pragma once

#include "sim/formats/import/contour.hpp"

#include <filesystem>

namespace eddyline {

/// How dark each pixel of a PNG or JPEG is on a white page. Throws InputError.
Shades darkness_of_bitmap(const std::filesystem::path& file);

} // namespace eddyline
