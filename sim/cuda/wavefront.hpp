// The tiled pass over plain fluid. A warp marches up a strip with every time level's rows in
// registers, and trades x neighbours by shuffles.
#pragma once

#include "sim/lattice/view.hpp"

#include <cuda_runtime_api.h>

namespace eddyline::cuda {

/// Steps in a pass. Registers set it: nine values a cell for each level.
template <class Real> inline constexpr int kPassDepth = 32 / sizeof(Real);

template <class Real>
void launch_wavefront(const Pass<Real>& pass, const CellRange* strips, int count,
                      cudaStream_t stream);

/// How many warps of it the device holds at once.
template <class Real> int resident_wavefront_warps(const Relaxation<Real>& relaxation);

} // namespace eddyline::cuda
