// A whole tiled pass over a strip of plain fluid.
#pragma once

#include "sim/lattice/lattice.hpp"

namespace eddyline::cpu {

inline constexpr int kPassDepth = 8;
/// The rows that a walk holds then take a third of a megabyte.
template <class Real> constexpr int kStripWidth = 4096 / sizeof(Real);

/// The strip is one of a TilePlan's.
template <class Real> void walk_strip(const Pass<Real>& pass, const CellRange& strip);

} // namespace eddyline::cpu
