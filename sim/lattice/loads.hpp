// The force and moment on each body, and on each edge that is a wall.
//
// They come from momentum exchange in the wall's own frame. The populations are stored without
// their weights, so this is the force of the gauge pressure.
#pragma once

#include "sim/device/atomic.hpp"
#include "sim/lattice/block.hpp"
#include "sim/lattice/lattice.hpp"

namespace eddyline {

constexpr Vec2 link_of(int q) { return {double(cx(q)), double(cy(q))}; }

/// The populations that leave a cell, and those that arrive in it, in the next step.
template <class Real> struct Transit {
  Populations<Real> leaving, arriving;
};

/// How the measurements read the cells of one fluid. BothFluids has the same functions.
struct OneFluid {
  /// As volumes, after the drag of a porous body.
  template <class Real>
  [[nodiscard]] EDDY_INLINE static Transit<Real>
  transit(const Lattice<Real>& lattice, const StepValues<Real>& values, int x, int y) {
    return {lattice.field.leaving(x, y), stream_into(lattice, x, y, values, nullptr)};
  }
  /// As momenta, before that drag.
  template <class Real>
  [[nodiscard]] EDDY_INLINE static Transit<Real>
  momenta(const Lattice<Real>& lattice, const StepValues<Real>& values, int x, int y) {
    StoredNeighbours<Real> around(lattice, x, y, nullptr);
    return {around.own(),
            stream(around, x, y, lattice.walls.wall_at(x, y), lattice.boundaries, values)};
  }
  template <class Real>
  [[nodiscard]] EDDY_INLINE static Populations<Real> leaving(const Lattice<Real>& lattice, int x,
                                                             int y) {
    return lattice.field.leaving(x, y);
  }
  template <class Real>
  [[nodiscard]] EDDY_INLINE static Vec2 force(const Lattice<Real>& lattice, int x, int y) {
    const Relaxation<Real> r = lattice.field.relaxation_at(x, y);
    return Vec2{double(r.half_force_x), double(r.half_force_y)} * 2;
  }
  template <class Real>
  [[nodiscard]] static constexpr double density(const Lattice<Real>& /*lattice*/, int /*x*/,
                                                int /*y*/) {
    return 1;
  }
};

/// The flow that the loads are measured in, and their totals.
template <class Real> struct LoadSums {
  Lattice<Real> lattice;
  StepValues<Real> values;
  StillDensity still;
  LoadShare share;
  double per_magnitude;
  FixedSums out;

  EDDY_INLINE void add(int index, const Load& load) const {
    FixedLoad* loads = out.loads;
    const double per_force = per_magnitude * share.cell;
    add_rounded(loads[index].fx, load.fx * (per_force / FixedLoad::kForceUnit));
    add_rounded(loads[index].fy, load.fy * (per_force / FixedLoad::kForceUnit));
    add_rounded(loads[index].moment,
                load.moment * (per_force * share.cell / FixedLoad::kMomentUnit));
    if (load.pressure_x != 0) {
      add_pressure(index, load.pressure_x);
    }
  }
  EDDY_INLINE void add_pressure(int index, double force_x) const {
    add_rounded(out.loads[index].pressure_x,
                force_x * (per_magnitude * share.cell / FixedLoad::kForceUnit));
  }

  /// `density` is the mean excess density along `span` cells of the port.
  EDDY_INLINE void add_flow(int port, double inflow, double density, double span) const {
    const double per_force = per_magnitude * share.cell / FixedLoad::kForceUnit;
    add_rounded(out.flows[port].inflow, inflow * per_force);
    add_rounded(out.flows[port].pressure, density * span * per_force);
    add_rounded(out.flows[port].length, span * share.cell / FixedFlow::kLengthUnit);
  }

  /// The length of edge that a cell stands for: up to its neighbours, or up to a body.
  [[nodiscard]] EDDY_INLINE static double span_on(int side, const WallCell* wall) {
    const auto reach = [&](int q) {
      return wall != nullptr && wall->cut(q) ? wall->fraction<double>(q) : 0.5;
    };
    return is_upright(side) ? reach(kS) + reach(kN) : reach(kW) + reach(kE);
  }

  /// Whether the next cell along q is fluid, with no wall or edge between. `wall` may be null.
  [[nodiscard]] EDDY_INLINE bool leads_on(Cell cell, const WallCell* wall, int q) const {
    const Sides sides = Sides::touched(lattice.boundaries, cell.x, cell.y);
    return (wall == nullptr || !wall->cut(q)) && !sides.cross_x(opposite(q)) &&
           !sides.cross_y(opposite(q));
  }

  [[nodiscard]] EDDY_INLINE Cell next(Cell cell, int q) const {
    const Boundaries<Real>& b = lattice.boundaries;
    return {(cell.x + cx(q) + b.nx) % b.nx, (cell.y + cy(q) + b.ny) % b.ny};
  }

  /// How much the density rises from a cell to the next one along q, or `otherwise` if that is out
  /// of reach.
  [[nodiscard]] EDDY_INLINE double rise(Cell cell, int q, double otherwise = 0) const {
    if (!leads_on(cell, lattice.walls.wall_at(cell.x, cell.y), q)) {
      return otherwise;
    }
    const Cell there = next(cell, q);
    return double(lattice.field.flow(there.x, there.y).density) -
           double(lattice.field.flow(cell.x, cell.y).density);
  }

  /// How much the density rises from a cell to where its link q meets the wall. Beside a sheared
  /// wall the density has an error that alternates from cell to cell. So this is the mean of two
  /// linear extrapolations: from the first two cells, and from the second and the third.
  [[nodiscard]] EDDY_INLINE double rise_to_wall(const WallCell& wall, int q) const {
    const Cell cell{wall.x, wall.y};
    const int back = opposite(q);
    if (!leads_on(cell, &wall, back)) {
      return 0;
    }
    const double first = rise(cell, back);
    const double second = rise(next(cell, back), back, first);
    const double reach = wall.fraction<double>(q);
    return (((1 - reach) * first) - ((1 + reach) * second)) / 2;
  }
};

/// The links measure the force on a staircase half way along them. The slivers of fluid between
/// that staircase and the true wall are then added.
template <class Real, class Cells> struct AddBodyLoads {
  const LoadSums<Real>& sums;
  const Cells& cells;

  /// One wall cell, with the populations that leave it and arrive in it in the next step.
  struct Exchange {
    const WallCell* wall;
    Vec2 center;
    Populations<Real> leaving, arriving;
  };

  /// A force at a point, with its moment about the body's pivot.
  [[nodiscard]] EDDY_INLINE Load load_at(int slot, Vec2 at, Vec2 force, double pressure_x) const {
    const Boundaries<Real>& b = sums.lattice.boundaries;
    const std::array<double, 2> arm = b.arm(b.bodies[slot], at.x, at.y);
    return {force.x, force.y, cross({arm[0], arm[1]}, force), pressure_x};
  }

  /// The momentum that goes out along a link and comes back.
  [[nodiscard]] EDDY_INLINE Vec2 bounced(const Exchange& cell, int q) const {
    return link_of(q) * (double(cell.leaving[q]) + double(cell.arriving[opposite(q)]) +
                         (2 * weight<double>(q) * sums.still.at(cell.center + (link_of(q) * 0.5))));
  }

  [[nodiscard]] EDDY_INLINE Load on_link(const Exchange& cell, int q) const {
    const Boundaries<Real>& b = sums.lattice.boundaries;
    const Vec2 pull =
        (sums.still.slope * (1.0 / 3)) + cells.force(sums.lattice, cell.wall->x, cell.wall->y);
    const double reach = cell.wall->template fraction<double>(q);
    Vec2 force = bounced(cell, q) + (pull * (6 * weight<double>(q) * (reach - 0.5)));
    if (b.any_moving) {
      const Moments<Real> surface = surface_flow(b, *cell.wall, q, sums.values);
      const double net = double(cell.leaving[q]) - double(cell.arriving[opposite(q)]);
      force = force - (Vec2{double(surface.ux), double(surface.uy)} * net);
    }
    return load_at(cell.wall->body[q - 1], cell.center + (link_of(q) * reach), force, 0);
  }

  EDDY_INLINE void add_bed(const Exchange& cell) const {
    const WallCell& wall = *cell.wall;
    const BedFlow<Real> bed = flow_in_bed(
        cell.arriving, wall,
        under_forces(sums.lattice.boundaries, sums.lattice.field.relaxation_at(wall.x, wall.y)),
        sums.values);
    // A bed that misses the cell's centre may cross only one of its two middle lines.
    const auto part = [](int filled) {
      return filled > 0 ? filled * (1.0 / WallCell::kWholeCell) : 1;
    };
    const int slot = wall.porous - 1;
    const double grains = double(sums.lattice.boundaries.bodies[slot].solid_fraction) *
                          part(wall.filled[0]) * part(wall.filled[1]);
    const Vec2 buoyancy = sums.still.slope * (-grains / 3);
    sums.add(load_index(slot),
             load_at(slot, cell.center, Vec2{double(bed.loss_x), double(bed.loss_y)} + buoyancy,
                     buoyancy.x));
  }

  /// Where a wall runs into an edge of the domain, it has a share of the link through the corner,
  /// and the pressure on the edge acts on the end of the sliver.
  EDDY_INLINE void add_ends(const Exchange& cell) const {
    const WallCell& wall = *cell.wall;
    const double density = double(moments(cell.leaving).density);
    EDDY_KEEP_LOOP
    for (int end = 0; end < 2 * kSides; ++end) {
      const int side = end / 2;
      const int way = end % 2 == 0 ? 1 : -1;
      const int out = outward_link(side);
      const int q = is_upright(side) ? direction(0, way) : direction(way, 0);
      if (sums.lattice.boundaries.touches(side, wall.x, wall.y) && wall.cut(q)) {
        const int corner = direction(cx(q) + cx(out), cy(q) + cy(out));
        const Vec2 at = cell.center + (link_of(corner) * 0.5);
        const double pressure = (density + sums.still.at(at)) / 3;
        const double reach = wall.fraction<double>(q);
        const Vec2 force =
            bounced(cell, corner) - (link_of(out) * (pressure * (reach - (1.0 / 3))));
        sums.add(load_index(wall.body[q - 1]),
                 load_at(wall.body[q - 1], at, force,
                         pressure / 6 * (cx(q) + (cx(out) * (1 - (2 * reach))))));
      }
    }
  }

  /// The density is extrapolated to where the cut link meets the wall. The links' weights then make
  /// the sum of the pressures an integral over the true outline.
  EDDY_INLINE void add_pressure(const WallCell& wall, int q) const {
    const VentCell<Real>* vent = sums.lattice.boundaries.vent_at(wall);
    const int column = vent != nullptr ? vent->column(q) : 0;
    if (cx(q) == 0 && column == 0) {
      return;
    }
    const Vec2 at = Vec2{double(wall.x), double(wall.y)} + (link_of(q) * wall.fraction<double>(q));
    const double density = double(sums.lattice.field.flow(wall.x, wall.y).density) +
                           sums.rise_to_wall(wall, q) + sums.still.at(at);
    sums.add_pressure(load_index(wall.body[q - 1]), 2 * weight<double>(q) * cx(q) * density);
    if (column != 0) {
      sums.add_flow(port_of_column(column), double(sums.values.table[column] * vent->width(q)),
                    density, 6 * weight<double>(q));
    }
  }

  /// What a moving wall or an opening lets through is meant, and is no leak.
  EDDY_INLINE void add_leak(const Exchange& cell) const {
    const WallCell& wall = *cell.wall;
    const Boundaries<Real>& b = sums.lattice.boundaries;
    const VentCell<Real>* vent = b.vent_at(wall);
    const Sides sides = Sides::touched(b, wall.x, wall.y);
    double lost = 0;
    EDDY_KEEP_LOOP
    for (int q = 1; q < kDirections; ++q) {
      if (wall.cut(q) && !sides.cross_x(opposite(q)) && !sides.cross_y(opposite(q)) &&
          !b.bodies[wall.body[q - 1]].moves() && (vent == nullptr || vent->column(q) == 0)) {
        lost += double(cell.leaving[q]) - double(cell.arriving[opposite(q)]);
      }
    }
    sums.add_flow(sums.out.leak_port + wall.main_body(), 0, lost, 1);
  }

  EDDY_INLINE void add_exchange(const WallCell& wall) const {
    const Lattice<Real>& lattice = sums.lattice;
    const Transit<Real> f = cells.momenta(lattice, sums.values, wall.x, wall.y);
    const Exchange cell{&wall, {double(wall.x), double(wall.y)}, f.leaving, f.arriving};
    if (wall.porous != 0) {
      add_bed(cell);
    }
    if (lattice.boundaries.touches_any(wall.x, wall.y)) {
      add_ends(cell);
    }
    if (sums.out.leak_port >= 0 && wall.any_cut()) {
      add_leak(cell);
    }
    add_links(cell);
  }

  /// The links of a cell on one body are added to the totals together.
  EDDY_INLINE void add_links(const Exchange& cell) const {
    const WallCell wall = *cell.wall;
    const Exchange copy{&wall, cell.center, cell.leaving, cell.arriving}; // It stays in registers.
    unsigned left = 0;
    EDDY_UNROLL
    for (int q = 1; q < kDirections; ++q) {
      left |= unsigned{wall.cut(q)} << q;
    }
    EDDY_KEEP_LOOP
    while (left != 0) {
      const int slot = cell.wall->body[lowest_bit(left) - 1];
      Load sum;
      EDDY_UNROLL
      for (int q = 1; q < kDirections; ++q) {
        if (wall.cut(q) && wall.body[q - 1] == slot) {
          sum.add(on_link(copy, q));
          left &= ~(1U << q);
        }
      }
      sums.add(load_index(slot), sum);
    }
  }
};

/// The moment is about the middle of the domain's edge.
template <class Real, class Cells> struct AddEdgeLoads {
  const LoadSums<Real>& sums;
  const Cells& cells;

  /// For a fluid cell along a wall.
  EDDY_INLINE void operator()(int side, Cell cell) const {
    const Lattice<Real>& lattice = sums.lattice;
    const CellRange& domain = sums.share.domain;
    const WallCell* wall = lattice.walls.wall_at(cell.x, cell.y);
    const Populations<Real> leaving = cells.leaving(lattice, cell.x, cell.y);
    const int out = outward_link(side);
    if (wall != nullptr && wall->cut(out)) {
      return; // A body lies on the wall here.
    }
    const Vec2 at = Vec2{double(cell.x), double(cell.y)} + (link_of(out) * 0.5);
    double normal = (2 * double(leaving[out])) + (sums.still.at(at) / 3);
    double shear =
        -double(CellEdges<Real>::at(lattice.boundaries, sums.values, cell.x, cell.y).value(side)) *
        cells.density(lattice, cell.x, cell.y) / 3;
    const double span = sums.span_on(side, wall);
    EDDY_KEEP_LOOP
    for (int way = -1; way <= 1; way += 2) {
      const int along = is_upright(side) ? direction(0, way) : direction(way, 0);
      const double diagonal =
          2 * double(leaving[direction(cx(out) + cx(along), cy(out) + cy(along))]);
      normal += diagonal;
      // The two diagonals meet the wall a cell apart, so they also feel the pressure's gradient.
      shear += way * (diagonal - (sums.rise(cell, along) / 36));
    }
    const Vec2 pressed = link_of(out) * (normal * span);
    const Vec2 force = pressed + ((is_upright(side) ? Vec2{0, 1} : Vec2{1, 0}) * (shear * span));
    const Vec2 arm = is_upright(side) ? Vec2{0, cell.y - ((domain.y0 + domain.y1 - 1) / 2.0)}
                                      : Vec2{cell.x - ((domain.x0 + domain.x1 - 1) / 2.0), 0};
    sums.add(side, {force.x, force.y, cross(arm, force), pressed.x});
  }
};

} // namespace eddyline
