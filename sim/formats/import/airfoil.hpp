#pragma once

#include "sim/scene/scene.hpp"

#include <span>
#include <string>

namespace eddyline {

/// What `read_airfoil` returns, read afresh.
Imported parse_airfoil(std::span<const std::string> files);

} // namespace eddyline
