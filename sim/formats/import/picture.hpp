// From a picture file to shades, and from those to outlines.
#pragma once

#include "sim/scene/scene.hpp"

#include <filesystem>

namespace eddyline {

/// The uncached implementation of `read_silhouette`.
Imported trace_picture(const std::filesystem::path& file, double threshold, bool invert);

} // namespace eddyline
