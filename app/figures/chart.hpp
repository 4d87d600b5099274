#pragma once

#include "app/figures/plot.hpp"
#include "sim/formats/export/image.hpp"

namespace eddyline {

/// The plots side by side, on white.
Image draw_chart(const std::vector<Plot>& plots);

} // namespace eddyline
