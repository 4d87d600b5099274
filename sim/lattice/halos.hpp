#pragma once

#include "sim/lattice/view.hpp"
#include "sim/ranks/team.hpp"

namespace eddyline {

/// Trades the rows at a slab's seams. A band of rows is contiguous, so nothing is packed.
template <class Device> class Halos {
public:
  Halos(const Team& team, const Slab& slab) : slab_(slab), courier_(team) {}

  /// What the device is given between this and `finish` runs beside the trade. It must not write
  /// the seams' rows or read the halos.
  template <class Real> void start(const Lattice<Real>& lattice, int depth) {
    if (slab_.halo() == 0) {
      return;
    }
    const Boundaries<Real>& b = lattice.boundaries;
    // On two thin slabs the halos share rows, and kernels read those in the lower one.
    const bool overlapping = b.ny < 4 * kHaloRows;
    depth = overlapping ? kHaloRows : depth;
    const std::size_t row = std::size_t{kDirections} * lattice.field.pitch;
    const Rows own = slab_.own;
    parcels_.clear();
    for (const int seam : {kAbove, kBelow}) {
      const bool at_end = seam == kAbove ? own.y1 == b.ny : own.y0 == 0;
      if (at_end && !b.periodic_y() && !overlapping) {
        continue;
      }
      const int out = seam == kAbove ? own.y1 - depth : own.y0;
      const int in = seam == kAbove ? own.y1 : own.y0 - depth;
      const auto rows = [&](int y) {
        return std::span(lattice.field.data + ((y - slab_.rows().first) * row), depth * row);
      };
      parcels_.push_back(parcel(seam, rows(out), rows(in)));
      for (const int side : {kLeft, kRight}) {
        const auto means = [&](int y) {
          return std::span(lattice.outflow + edge_index(b.nx, b.ny, side, 0, wrap(y, b.ny)), depth);
        };
        if (b.edges[side].absorbs()) {
          parcels_.push_back(parcel(seam, means(out), means(in)));
        }
      }
    }
    courier_.start(parcels_);
  }

  void finish() {
    if (slab_.halo() > 0) {
      courier_.finish();
    }
  }

private:
  Slab slab_;
  std::vector<Parcel> parcels_;
  typename Device::Courier courier_;
};

} // namespace eddyline
