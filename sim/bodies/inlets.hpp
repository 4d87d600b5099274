// How each inlet's flow is shared among its cells.
#pragma once

#include "sim/bodies/geometry.hpp"
#include "sim/model/surroundings.hpp"

namespace eddyline {

struct Inlets {
  /// By edge_index. Each open stretch has its own profile, and the flux of its exact length.
  std::vector<InletLinks<double>> links;
  /// The number of inlet cells whose fluid has no exit or no source. Their links are zero.
  int sealed_cells = 0;
  int fluid_cells = 0;
};

Inlets lay_out_inlets(const Geometry& geometry, const std::array<Edge, kSides>& edges);

} // namespace eddyline
