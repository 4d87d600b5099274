#pragma once

#include "sim/scene/outline.hpp"

namespace eddyline {

/// Of a body as it lies in the flow, less its cuts. It is good to about 1e-4, however thin.
/// With `within`, it is that of the part in this box.
Bulk bulk_of(const Body& body, const std::optional<Box>& within = {});

/// Gives each moving body its bulk. Where the bodies of a group overlap, the first one has that
/// part.
void update_bulks(Scene& scene);

/// Where the sides of the rings cross a level line, from the left.
std::vector<double> crossings_at(const Rings& rings, double y);

} // namespace eddyline
