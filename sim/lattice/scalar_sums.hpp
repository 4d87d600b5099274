// The heat that the next step would bring in at each body and each port, and the scalars' totals.
#pragma once

#include "sim/device/exact_parts.hpp"
#include "sim/lattice/port_flows.hpp"
#include "sim/lattice/scalar_step.hpp"

namespace eddyline {

/// For the wall cells, and then the cells along the edges.
template <class Real> struct AddHeatFlows {
  AddSamples<Real> sample;

  [[nodiscard]] constexpr int count() const {
    return sample.wall_records +
           edge_cell_count(sample.shown.boundaries.nx, sample.shown.boundaries.ny);
  }

  EDDY_INLINE void add(FixedHeat& sum, double flow, double length) const {
    const double cell = sample.sums.share.cell;
    add_rounded(sum.flow, flow * cell / (sample.sums.out.kelvins * FixedHeat::kFlowUnit));
    add_rounded(sum.length, length * cell / FixedHeat::kUnit);
  }

  /// Returns false if nothing is counted there. `side` stays -1 for a wall cell.
  EDDY_INLINE bool find(int i, Cell& cell, int& side, int& port) const {
    const LoadSums<Real>& sums = sample.sums;
    if (i < sample.wall_records) {
      const WallCell& wall = sums.lattice.walls.record(i);
      cell = {wall.x, wall.y};
      return sums.lattice.own.contains(wall.y) && sums.lattice.walls.in_use(wall) && wall.any_cut();
    }
    const Boundaries<Real>& b = sample.shown.boundaries;
    const EdgePlace place = edge_place(b.nx, b.ny, i - sample.wall_records);
    const ShownEdges<Real> edges{sums.lattice, sums.values, sample.shown};
    side = place.side;
    port = b.mark_at(side, place.cell.x, place.cell.y).port(side);
    cell = edges.in_block(place.cell);
    return edges.is_own_fluid(place.cell);
  }

  EDDY_INLINE void operator()(int i, int /*row*/) const {
    const LoadSums<Real>& sums = sample.sums;
    Cell at{};
    int side = -1;
    int port = 0;
    if (!find(i, at, side, port) || !sums.share.counts(at.x, at.y)) {
      return;
    }
    const StoredVicinity<Real> around(sums.lattice, kHeat, at);
    const CarryingCell<Real> cell =
        carrying_cell(sums.lattice, sums.values, kHeat, at, around.view());
    const Faces<Real> faces = cell.faces();
    if (side >= 0) {
      if (cell.own.leads_along(outward_link(side))) {
        add(sums.out.port_heat[port], faces[side].inflow(cell.value()), double(cell.span_on(side)));
      }
      return;
    }
    const WallCell& wall = *cell.own.wall;
    for (side = 0; side < kSides; ++side) {
      if (const int q = outward_link(side); wall.cut(q)) {
        add(sums.out.body_heat[wall.body[q - 1]], double(faces[side].conducted),
            wall.wall_length<double>(q));
      }
    }
    cell.for_vents([&](int vent, const Face<Real>& face) {
      add(sums.out.port_heat[vent], face.inflow(cell.value()), 0);
    });
  }
};

/// For one row of one tile.
template <class Real> struct AddBodyTemperatures {
  LoadSums<Real> sums;

  EDDY_INLINE void operator()(int column, int y) const {
    const Lattice<Real>& lattice = sums.lattice;
    const double area = sums.share.cell * sums.share.cell / FixedHeat::kUnit;
    const int end = std::min((column + 1) * kTileSide, lattice.boundaries.nx);
    for (int x = column * kTileSide; x < end;) {
      const int owner = lattice.walls.owner(x, y);
      double temperature = 0;
      int cells = 0;
      for (; x < end && lattice.walls.owner(x, y) == owner; ++x) {
        if (lattice.transport.conducts(owner) && sums.share.counts(x, y)) {
          temperature += double(lattice.field.scalar_at(kHeat, x, y)[0]);
          ++cells;
        }
      }
      if (cells > 0) {
        add_rounded(sums.out.body_heat[owner - 1].temperature,
                    temperature * area / sums.out.kelvins);
        add_rounded(sums.out.body_heat[owner - 1].area, cells * area);
      }
    }
  }
};

template <class Real> struct AddScalarTotals {
  Lattice<Real> lattice;
  ExactParts parts;
  double per_dye;

  EDDY_INLINE void operator()(ScalarTotals& totals, int x, int y) const {
    const StoredCells<Real>& field = lattice.field;
    const bool fluid = !lattice.walls.solid(x, y);
    if (field.scalars.heat && (fluid || lattice.transport.conducts(lattice.walls.owner(x, y)))) {
      const auto temperature = double(field.at(field.first_of(kHeat), x, y));
      totals.heat += fluid ? temperature : 0;
      totals.coldest = std::min(totals.coldest, temperature);
      totals.hottest = std::max(totals.hottest, temperature);
      totals.broken += std::isfinite(temperature) ? 0 : 1;
    }
    if (field.scalars.dye && fluid) {
      const auto dye = double(field.at(field.first_of(kDye), x, y));
      parts.add(dye * per_dye, totals.dye, totals.dye_rest);
      totals.broken += std::isfinite(dye) ? 0 : 1;
    }
  }
};

} // namespace eddyline
