#pragma once

#include "app/drawing/plot.hpp"
#include "sim/io/image.hpp"

namespace eddyline {

/// The plots side by side, on white.
Image draw_chart(const std::vector<Plot>& plots);

} // namespace eddyline
