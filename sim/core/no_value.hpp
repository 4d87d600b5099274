#pragma once

#include <limits>

namespace eddyline {

inline constexpr double kNoValue = std::numeric_limits<double>::quiet_NaN();

} // namespace eddyline
