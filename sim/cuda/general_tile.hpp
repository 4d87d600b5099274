// The tiled pass wherever there is an edge or a body. A block steps one tile and its halo in
// shared memory, with the same cell functions as the fused scheme.
#pragma once

#include "sim/cuda/wavefront.hpp"

namespace eddyline::cuda {

struct GeneralTileShape {
  int rows;     ///< The tallest range whose halo fits in a block's shared memory.
  int resident; ///< How many blocks the device holds at once.
};

/// Also grants the kernel its shared memory, so it comes before the first launch.
template <class Real> GeneralTileShape prepare_general_tiles();

/// Each range is at most a tile wide and `rows` high.
template <class Real>
void launch_general_tiles(const Pass<Real>& pass, const Blends<Real>& blends,
                          const CellRange* ranges, int count, int rows, cudaStream_t stream);

} // namespace eddyline::cuda
