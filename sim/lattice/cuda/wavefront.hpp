// The tiled pass over plain fluid. Two warps move up a strip, one behind the other. Each keeps the
// rows of half the substeps in registers, and exchanges x neighbours by warp shuffles.
#pragma once

#include "sim/lattice/lattice.hpp"

#include <cuda_runtime_api.h>

namespace eddyline::cuda {

/// Steps in a pass. The registers limit this number: each substep needs nine values per cell.
template <class Real> inline constexpr int kPassDepth = 32 / sizeof(Real);

/// A thread holds 16 bytes of adjacent cells. A warp outputs all except half a tile on each side.
template <class Real> inline constexpr int kThreadCells = 16 / sizeof(Real);
template <class Real> inline constexpr int kStripWidth = (32 * kThreadCells<Real>)-kTileSide;

template <class Real>
void launch_wavefront(const Pass<Real>& pass, const CellRange* strips, int count,
                      cudaStream_t stream);

/// How many strips the device works on at once.
template <class Real> int resident_strips(const Relaxation<Real>& relaxation);

} // namespace eddyline::cuda
