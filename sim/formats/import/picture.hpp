// From a picture file to shades, and from those to outlines.
#pragma once

#include "sim/scene/scene.hpp"

#include <filesystem>

namespace eddyline {

/// What `read_silhouette` returns, traced afresh.
Imported trace_picture(const std::filesystem::path& file, double threshold, bool invert);

} // namespace eddyline
