// What the next step would move through the edges and the openings.
#pragma once

#include "sim/lattice/loads.hpp"
#include "sim/lattice/next_step.hpp"

namespace eddyline {

/// The cells along the edges of what a block shows.
template <class Real> struct ShownEdges {
  const Lattice<Real>& lattice;
  const StepValues<Real>& values;
  const ShownCells<Real>& shown;

  /// A corner link belongs to two edges. It counts for the one with the higher claim.
  static constexpr int claim(EdgeType type) {
    if (type == EdgeType::inlet) {
      return 3;
    }
    return is_open(type) ? 2 : static_cast<int>(type == EdgeType::periodic);
  }

  [[nodiscard]] EDDY_INLINE Cell in_block(Cell cell) const {
    return {cell.x + shown.corner.x, cell.y + shown.corner.y};
  }
  [[nodiscard]] EDDY_INLINE bool is_own_fluid(Cell cell) const {
    return cell.x < shown.boundaries.nx && shown.own.contains(cell.y) &&
           !lattice.walls.solid(in_block(cell).x, in_block(cell).y);
  }

  /// The mass that leaves a fluid cell along the links across a side, less what comes back. The sum
  /// over the edges is therefore exactly the domain's loss.
  template <class Cells>
  [[nodiscard]] EDDY_INLINE double outflow(const Cells& cells, int side, Cell cell) const {
    const Boundaries<Real>& b = shown.boundaries;
    const int own_claim = claim(b.type_at(side, cell.x, cell.y));
    if (own_claim == 0) {
      return 0;
    }
    const auto [x, y] = in_block(cell);
    const auto [leaving, arriving] = cells.transit(lattice, values, x, y);
    double net = 0;
    EDDY_UNROLL
    for (int q = 1; q < kDirections; ++q) {
      const int upright = cx(q) > 0 ? kLeft : kRight;
      const int horizontal = cy(q) > 0 ? kBottom : kTop;
      const int own_side = is_upright(side) ? upright : horizontal;
      const bool crosses = (is_upright(side) ? cx(q) : cy(q)) != 0 && own_side == side;
      const int other = is_upright(side) ? horizontal : upright;
      const bool in_corner =
          (is_upright(side) ? cy(q) : cx(q)) != 0 && b.touches(other, cell.x, cell.y);
      const int rival = in_corner ? claim(b.type_at(other, cell.x, cell.y)) : 0;
      if (crosses && (rival < own_claim || (rival == own_claim && !is_upright(other)))) {
        net += double(leaving[opposite(q)]) - double(arriving[q]);
      }
    }
    return net;
  }
};

template <class Real, class Cells = OneFluid> struct AddEdgeFluxes {
  Lattice<Real> lattice;
  StepValues<Real> values;
  ShownCells<Real> shown;
  Cells cells{};

  EDDY_INLINE void operator()(EdgeFluxes& fluxes, int i, int side) const {
    const ShownEdges<Real> edges{lattice, values, shown};
    const Cell cell = edge_cell(shown.boundaries.nx, shown.boundaries.ny, side, i);
    const auto [x, y] = edges.in_block(cell);
    const double net = edges.is_own_fluid(cell)
                           ? edges.outflow(cells, side, cell) * cells.density(lattice, x, y)
                           : 0;
    EDDY_UNROLL
    for (int each = 0; each < kSides; ++each) {
      fluxes.out[each] += each == side ? net : 0;
    }
  }
};

/// All that a sample sums, in one launch: the wall cells, then their links, and then the cells
/// along the edges. A small grid waits for the slowest warp, so no warp has two kinds of work.
template <class Real, class Cells = OneFluid> struct AddSamples {
  LoadSums<Real> sums;
  ShownCells<Real> shown;
  int wall_records;
  Cells cells{};

  static constexpr int kLinks = kDirections - 1;
  [[nodiscard]] constexpr int first_link() const { return 32 * divide_up(wall_records, 32); }
  [[nodiscard]] constexpr int first_edge_cell() const { return (1 + kLinks) * first_link(); }
  [[nodiscard]] constexpr int count() const {
    return first_edge_cell() + edge_cell_count(shown.boundaries.nx, shown.boundaries.ny);
  }

  EDDY_INLINE void operator()(int i, int /*row*/) const {
    if (i >= first_edge_cell()) {
      add_edge_cell(i - first_edge_cell());
      return;
    }
    const int link = i - first_link();
    const int record = link < 0 ? i : link / kLinks;
    if (record >= wall_records) {
      return;
    }
    const WallCell& wall = sums.lattice.walls.record(record);
    if ((link < 0 || wall.cut(1 + (link % kLinks))) && sums.lattice.own.contains(wall.y) &&
        sums.lattice.walls.in_use(wall) && sums.share.counts(wall.x, wall.y)) {
      const AddBodyLoads<Real, Cells> body{sums, cells};
      link < 0 ? body.add_exchange(wall) : body.add_pressure(wall, 1 + (link % kLinks));
    }
  }

  EDDY_INLINE void add_edge_cell(int index) const {
    const Boundaries<Real>& b = shown.boundaries;

    const auto [side, cell] = edge_place(b.nx, b.ny, index);
    const ShownEdges<Real> edges{sums.lattice, sums.values, shown};
    const Cell stored = edges.in_block(cell);
    if (!edges.is_own_fluid(cell) || !sums.share.counts(stored.x, stored.y)) {
      return;
    }
    const EdgeType type = b.type_at(side, cell.x, cell.y);
    const int port = b.mark_at(side, cell.x, cell.y).port(side);
    if (type == EdgeType::wall) {
      AddEdgeLoads<Real, Cells>{sums, cells}(side, stored);
    }
    if (port != side || edges.claim(type) > 0) {
      const int out = outward_link(side);
      const Vec2 face = Vec2{double(stored.x), double(stored.y)} + (link_of(out) * 0.5);
      const bool held = b.rule_of(side, b.mark_at(side, cell.x, cell.y)).holding > 0;
      const double density = double(sums.lattice.field.flow(stored.x, stored.y).density) -
                             (held ? 0 : sums.rise(stored, opposite(out)) / 2);
      sums.add_flow(port, -edges.outflow(cells, side, cell), density + sums.still.at(face),
                    sums.span_on(side, sums.lattice.walls.wall_at(stored.x, stored.y)));
    }
  }
};

} // namespace eddyline
