// Where outlines cross themselves or each other. Both are found by filling them on a fine grid,
// which copes with edges that coincide.
#pragma once

#include "sim/scene/scene.hpp"

#include <optional>

namespace eddyline {

/// A point inside a loop that runs against the rest of the ring, if such loops hold more than
/// `share` of its area.
std::optional<Vec2> reversed_loop(const Ring& ring, double share);

/// The outline of all that the rings enclose, to a part in 4,000 of its width and of its height.
/// None if nothing is enclosed twice. Throws InputError if it has too many points.
std::optional<Rings> union_if_overlapping(const Rings& rings);

} // namespace eddyline
