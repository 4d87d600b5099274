#pragma once

#include "sim/io/image.hpp"
#include "sim/scene/scene.hpp"

namespace eddyline {

/// Adds the colour bar, the clock and the caption that the scene's view asks for.
Image labelled(Image picture, const Scene& scene, double time);

/// With enough decimals to move at the scene's pace.
std::string format_time(const Scene& scene, double time);

} // namespace eddyline
