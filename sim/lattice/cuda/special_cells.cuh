// Steps a patch's cells that have a cut link or lie on an edge, in warps of their own.
#pragma once

#include "sim/lattice/cuda/patch_loading.cuh"

namespace eddyline::cuda {

/// Each kind's list is cut into batches of one cell for each thread of a warp. Up to this many
/// warps take the batches in turn, and none takes more than kMostBatches.
constexpr int special_warps_of(int threads) { return threads / 32 * 3 / 4; }
constexpr int kMostBatches = 14;

/// The Neighbourhood of a cell on an edge, in a substep.
template <class Real> struct EdgeNeighbours {
  const Patch<Real>& patch;
  const Populations<Real>& streamed;
  const Populations<Real>& sent;
  Cell at;
  int upright, level; ///< The cell's records along the sides that it touches.
  int substep;

  [[nodiscard]] __device__ Populations<Real> pulled() const { return streamed; }
  [[nodiscard]] __device__ Populations<Real> own() const { return sent; }
  [[nodiscard]] __device__ Populations<Real> beside(int dx, int dy) const {
    return dx == 0 && dy == 0 ? sent : patch.sent(dx == 0 ? upright + dy : level + dx, substep - 1);
  }
  [[nodiscard]] __device__ double mean_outflow(int side) const {
    return patch.mean_outflow(patch.edge_cell(side, at));
  }
  __device__ void set_mean_outflow(int side, double value) const {
    patch.mean_outflow(patch.edge_cell(side, at)) = value;
  }
};

/// A thread's special cell.
template <class Real> struct Special {
  int kind = 0, i = 0;
  int last_substep = -1;
  int upright = -1, level = -1; ///< See EdgeNeighbours.
  CutLinks<Real> walls;
  std::uint32_t edge_flags = 0; ///< With `walls.push`, these are the cell's EdgeLinks.
  Populations<Real> own;        ///< What the cell has sent.

  [[nodiscard]] __device__ Cell stored(const Patch<Real>& patch) const {
    const Cell at = patch.place(i);
    return {lists.stored_x[at.x], lists.stored_y[at.y]};
  }

  __device__ void select(int batch, const Boundaries<Real>& b, const Patch<Real>& patch) {
    for (kind = 0; 32 * batch >= lists.counts[kind]; ++kind) {
      batch -= divide_up(lists.counts[kind], 32);
    }
    last_substep = -1;
    if (const int k = (32 * batch) + static_cast<int>(threadIdx.x % 32); k < lists.counts[kind]) {
      i = lists.listed(patch, kind, k);
      const Cell at = patch.place(i);
      const auto [x, y] = stored(patch);
      const Sides sides = Sides::touched(b, x, y);
      const auto record = [&](int side) {
        return sides.has(side) ? patch.edge_cell(side, at)
                               : (sides.has(side + 1) ? patch.edge_cell(side + 1, at) : -1);
      };
      last_substep = patch.depth_inside(at);
      upright = record(kLeft);
      level = record(kBottom);
    }
  }

  /// Calls `visit` with the Sides of an edge kind, as a constant.
  template <class Visit> __device__ __forceinline__ void with_sides(const Visit& visit) const {
    static_assert(kEdgeKinds == 8);
    const auto one_of_two = [&](int first) __attribute__((always_inline)) {
      kind == first ? visit(sides_of(first)) : visit(sides_of(first + 1));
    };
    if (kind < 4) {
      kind < 2 ? one_of_two(0) : one_of_two(2);
    } else {
      kind < 6 ? one_of_two(4) : one_of_two(6);
    }
  }

  [[nodiscard]] __device__ bool changes(Changing changing) const {
    return (changing.bits & (kind < kEdgeKinds ? sides_of(kind).bits : Changing::kWalls)) != 0;
  }

  /// Works out the part of the rules that does not depend on the flow.
  __device__ __forceinline__ void plan(const Lattice<Real>& lattice, const Patch<Real>& patch,
                                       const StepValues<Real>& values) {
    const Boundaries<Real>& b = lattice.boundaries;
    const Cell cell = stored(patch);
    if (kind == kWallKind) {
      walls = cut_links(*lattice.walls.wall_at(cell.x, cell.y), b, values);
    } else if (kind < kEdgeKinds) {
      const EdgeLinks<Real> links =
          edge_links(nullptr, CellEdges<Real>{b, values, cell.x, cell.y, sides_of(kind)});
      edge_flags = links.flags;
      walls.push = links.push;
    }
  }

  /// Calls `visit(mean outflow, its index in the block)` for each outlet that the cell touches.
  template <class Visit>
  __device__ void for_outlets(const Boundaries<Real>& b, const Patch<Real>& patch,
                              const Visit& visit) const {
    if (kind != kWallKind) {
      const auto [x, y] = stored(patch);
#pragma unroll
      for (int side = 0; side < kSides; ++side) {
        if (b.edges[side].has_means() && b.touches(side, x, y)) {
          visit(patch.mean_outflow(patch.edge_cell(side, patch.place(i))),
                edge_index(b.nx, b.ny, side, x, y));
        }
      }
    }
  }

  __device__ void show_neighbours(const Patch<Real>& patch, int substep) const {
    if (upright >= 0) {
      patch.sent(upright, substep) = own;
    }
    if (level >= 0) {
      patch.sent(level, substep) = own;
    }
  }

  __device__ void start(const Lattice<Real>& lattice, const Patch<Real>& patch) {
    own = patch.places(i, 0).get();
    show_neighbours(patch, 0);
    for_outlets(lattice.boundaries, patch,
                [&](double& kept, int index) { kept = lattice.outflow[index]; });
  }

  /// The last substep writes the cell to the pass's target.
  __device__ __forceinline__ void step(const Pass<Real>& pass, const Patch<Real>& patch,
                                       int substep) {
    const Lattice<Real>& lattice = pass.lattice;
    const Boundaries<Real>& b = lattice.boundaries;
    const StepValues<Real>& values = pass.values[substep - 1];
    const typename Patch<Real>::Places places = patch.places(i, substep);
    Populations<Real> f = places.get();
    EdgeNeighbours<Real> around{patch, f, own, patch.place(i), upright, level, substep};
    if (kind < kEdgeKinds) {
      with_sides([&](Sides sides) __attribute__((always_inline)) {
        // Only the plan depends on where the cell is.
        cross_edges(f, EdgeLinks<Real>{edge_flags, walls.push}, around,
                    CellEdges<Real>{b, values, 0, 0, sides});
      });
    } else if (kind == kWallKind) {
      bounce_off_bodies(f, own, walls, b);
      if (b.any_porous || b.any_seepage) {
        const auto [x, y] = stored(patch);
        const WallCell* wall = lattice.walls.wall_at(x, y);
        add_seepage(f, *wall, b);
        patch.slow_in_bed(f, wall, pass, i, substep);
      }
    } else {
      const auto [x, y] = stored(patch);
      const WallCell* wall = lattice.walls.wall_at(x, y);
      f = stream(around, x, y, wall, b, values);
      patch.slow_in_bed(f, wall, pass, i, substep);
      walls = {}; // This frees their registers for the general rule.
    }
    if (substep < kPassDepth<Real>) {
      const Relaxation<Real> r = patch.relaxation_at(lattice.field, i, substep);
      with_model(r, [&]<class M>(M model) { own = M::leaving(collided(model, f, r), r); });
      places.put(own);
      show_neighbours(patch, substep);
    } else {
      const auto [x, y] = stored(patch);
      pass.target.collide_into(x, y, f, patch.relaxation_at(pass.target, i, substep));
      for_outlets(b, patch, [&](double kept, int index) { pass.target_outflow[index] = kept; });
    }
  }
};

/// This warp takes every `warps`-th batch. With one batch and steady rules, it plans them once.
/// `begin_substep` must meet the other warps.
template <class Real, class Begin>
__device__ __forceinline__ void step_special_cells(const Pass<Real>& pass, const Patch<Real>& patch,
                                                   int first, int batches, int warps,
                                                   const Begin& begin_substep) {
  const Lattice<Real>& lattice = pass.lattice;
  const bool alone = first + warps >= batches;
  Special<Real> cell;
  Populations<Real> set_aside[kMostBatches];
#pragma unroll 1
  for (int batch = first, turn = 0; batch < batches; batch += warps, ++turn) {
    cell.select(batch, lattice.boundaries, patch);
    if (cell.last_substep >= 0) {
      cell.start(lattice, patch);
    }
    if (!alone) {
      set_aside[turn] = cell.own;
    }
  }
#pragma unroll 1
  for (int substep = 1; substep <= kPassDepth<Real>; ++substep) {
    begin_substep(substep);
#pragma unroll 1
    for (int batch = first, turn = 0; batch < batches; batch += warps, ++turn) {
      if (!alone) {
        cell.select(batch, lattice.boundaries, patch);
        cell.own = set_aside[turn];
      }
      if (substep <= cell.last_substep) {
        if (substep == 1 || !alone || cell.changes(pass.changing)) {
          cell.plan(lattice, patch, pass.values[substep - 1]);
        }
        cell.step(pass, patch, substep);
      }
      if (!alone) {
        set_aside[turn] = cell.own;
      }
    }
  }
}

} // namespace eddyline::cuda
