// The tiled pass wherever there is an edge or a body. A block steps a patch of cells and its halo
// in shared memory, with the same cell functions as the fused scheme.
#pragma once

#include "sim/lattice/cuda/wavefront.hpp"

#include <vector>

namespace eddyline::cuda {

struct PatchShape {
  int width, height; ///< The largest size of a patch.
  int threads;
  int resident; ///< How many blocks the device holds at once.
};

/// The shapes that fit the device's shared memory, smallest first. This call also grants that
/// memory to the kernel, so it must come before the first launch.
template <class Real> std::vector<PatchShape> patch_shapes();

template <class Real>
void launch_patches(const Pass<Real>& pass, const CellRange* ranges, int count,
                    const PatchShape& shape, cudaStream_t stream);

} // namespace eddyline::cuda
