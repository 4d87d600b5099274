// Finds where outlines cross themselves or each other. Both tests fill the outlines on a fine grid,
// which also works for edges that coincide.
#pragma once

#include "sim/scene/scene.hpp"

namespace eddyline {

/// A point inside a loop that winds opposite to the rest of the ring, if such loops hold more than
/// the fraction `share` of the ring's area.
std::optional<Vec2> reversed_loop(const Ring& ring, double share);

/// The outline of the union of the rings, accurate to 1/4000 of its width and of its height. None
/// if no area is enclosed twice. Throws InputError if the union has too many points.
std::optional<Rings> union_if_overlapping(const Rings& rings);

} // namespace eddyline
