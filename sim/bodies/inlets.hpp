// How each inlet's flow is shared among its cells.
#pragma once

#include "sim/bodies/edge_map.hpp"
#include "sim/bodies/geometry.hpp"
#include "sim/bodies/mouths.hpp"

#include <bitset>

namespace eddyline {

struct Inlets {
  EdgeMap edges;
  std::vector<Mouth> mouths{}; ///< By port.
  /// By edge_index. Each open stretch has its own profile, and the flux of its exact length.
  std::vector<InletLinks<double>> links{};
  /// The cells of this rank that an opening on a body reaches, by row and then by column.
  std::vector<VentCell<double>> vents{};
  /// The number of inlet cells whose fluid has no exit or no source. Their links are zero.
  int sealed_cells = 0;
  int fluid_cells = 0;
  std::bitset<256> sealed_vents{}; ///< By column.
  /// Some fluid has no open port, so the inlets' speeds decide whether it is sealed.
  bool depends_on_speeds = false;
};

Inlets lay_out_inlets(const Scene& scene, const Geometry& geometry, const GridFrame& frame);

} // namespace eddyline
