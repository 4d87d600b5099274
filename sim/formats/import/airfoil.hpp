#pragma once

#include "sim/scene/scene.hpp"

#include <span>
#include <string>

namespace eddyline {

/// The uncached implementation of `read_airfoil`.
Imported parse_airfoil(std::span<const std::string> files);

} // namespace eddyline
