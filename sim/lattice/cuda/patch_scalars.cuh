// Steps the heat and dye of a patch. They read what all of a cell's neighbours have sent, and the
// flow's substep writes over that. So they go first, and the flow waits for them.
#pragma once

#include "sim/lattice/cuda/patch_loading.cuh"
#include "sim/lattice/scalar_step.hpp"

namespace eddyline::cuda {

/// The `Around` of a cell of a patch, before a substep.
template <class Real> struct PatchVicinity {
  typename Patch<Real>::Places places;
  const Real* scalar;
  int width, cells;

  __device__ PatchVicinity(const Patch<Real>& patch, int place, int i, int substep)
      : places(patch.places(i, substep - 1)), scalar(&patch.scalar(place, i, substep - 1)),
        width(patch.width), cells(patch.cells) {}

  [[nodiscard]] EDDY_INLINE Real sent(int q, int dx, int dy) const {
    return places.at(q, (dy * width) + dx);
  }
  [[nodiscard]] EDDY_INLINE ScalarCell<Real> held(int dx, int dy) const {
    const Real* first = scalar + (dy * width) + dx;
    return {first[0], first[cells], first[2 * cells], first[3 * cells]};
  }
};

/// `rule(scalar, around)` gives the cell's new values. The last substep also writes them to the
/// pass's target.
template <class Real, class Rule>
__device__ __forceinline__ void carry_cell(const Pass<Real>& pass, const Patch<Real>& patch, int i,
                                           int substep, const Rule& rule) {
  const ScalarSet scalars = pass.target.scalars;
#pragma unroll 1
  for (int scalar = 0; scalar < kScalars; ++scalar) {
    if (!scalars.has(scalar)) {
      continue;
    }
    const int place = place_of(scalar, scalars);
    const ScalarCell<Real> cell = rule(scalar, PatchVicinity<Real>(patch, place, i, substep));
#pragma unroll
    for (int value = 0; value < kScalarValues; ++value) {
      patch.scalar(place + value, i, substep) = cell[value];
    }
    if (const Cell at = patch.place(i); substep == kPassDepth<Real>) {
      pass.target.set_scalar(scalar, patch.held.x0 + at.x, patch.held.y0 + at.y, cell);
    }
  }
}

/// The `turn`-th of the listed cells, or -1.
template <class Real> __device__ int listed_cell(const Patch<Real>& patch, int turn) {
  for (int kind = 0; kind < kKinds; turn -= lists.counts[kind++]) {
    if (turn < lists.counts[kind]) {
      return lists.listed(patch, kind, turn);
    }
  }
  return -1;
}

/// Every thread of the block calls this. The first warps take only the listed cells, whose rules
/// are long. Call it from one place: as a function of its own, it would read the pass from memory
/// and not from the constants.
template <class Real>
__device__ __forceinline__ void carry_patch(const Pass<Real>& pass, const Patch<Real>& patch,
                                            int substep) {
  const Lattice<Real>& lattice = pass.lattice;
  const Rows rows = patch.rows_at(substep);
  int listed = 0;
  for (const int count : lists.counts) {
    listed += count;
  }
  const int threads = static_cast<int>(blockDim.x);
  const int for_listed = min(32 * divide_up(listed, 32), threads / 64 * 32);
  const bool special = static_cast<int>(threadIdx.x) < for_listed;
  const int turns = special ? listed : rows.count() * patch.width;
#pragma unroll 1
  for (int turn = static_cast<int>(threadIdx.x) - (special ? 0 : for_listed); turn < turns;
       turn += special ? for_listed : threads - for_listed) {
    const int i = special ? listed_cell(patch, turn) : (rows.y0 * patch.width) + turn;
    const Cell at = patch.place(i);
    if (patch.depth_inside(at) < substep) {
      continue;
    }
    const Cell cell{lists.stored_x[at.x], lists.stored_y[at.y]};
    if (patch.mark(i) == Mark::plain) {
      carry_cell(pass, patch, i, substep, [&](int scalar, const PatchVicinity<Real>& around) {
        return carried(around, lattice.transport.diffusivity[scalar]);
      });
    } else if (special || patch.mark(i) == Mark::porous || lattice.walls.solid(cell.x, cell.y)) {
      carry_cell(pass, patch, i, substep, [&](int scalar, const PatchVicinity<Real>& around) {
        return carrying_cell(lattice, pass.values[substep - 1], scalar, cell, around).stepped();
      });
    }
  }
}

} // namespace eddyline::cuda
