// The rules at the edges of the domain. All four sides share them.
#pragma once

#include "sim/model/surroundings.hpp"

namespace eddyline {

/// The part of an edge cell's rule that does not depend on the flow, by arriving link. A population
/// from beyond an edge is a copy of one inside, plus a push, plus what an open edge adds.
template <class Real> struct EdgeLinks {
  /// With no flag it copies nothing. A ghost cell is a copy of the edge's row, just outside the
  /// domain. It is mirrored in each slip edge, and takes the pressure of each open one.
  static constexpr unsigned kBounces = 1, kGhost = 2, kSlipsX = 4, kSlipsY = 8;
  std::uint32_t flags = 0; ///< Four bits for each link.
  Populations<Real> push{};

  [[nodiscard]] constexpr bool has(int q, unsigned flag) const {
    return ((flags >> (4 * (q - 1))) & flag) != 0;
  }
};

namespace detail {

template <class Real> EDDY_INLINE Real outflow_through(int side, const Moments<Real>& m) {
  return Real(-inward_sign(side)) * (is_upright(side) ? m.ux : m.uy);
}

/// The excess density on an open edge's face. An outlet is impedance-matched: it adds the acoustic
/// impedance times (the cell's outflow - its running mean). So a plane wave leaves without
/// reflection, and a steady flow sees the edge's set pressure.
///
/// That is true only of a flow that keeps its speed, because a ghost cell copies the velocity. In a
/// hole or a nozzle, the mean goes on changing until the cell itself has the set pressure.
template <class Real, class Around>
EDDY_INLINE Real face_density(int side, Around& around, const CellEdges<Real>& edges) {
  const EdgeRule<Real> edge = edges.rule(side);
  const Moments<Real> own = moments(around.own());
  const Real outflow = outflow_through(side, own);
  const Real set = edges.value(side) - edge.loss_at(outflow);
  if (!edge.absorbs()) {
    return set;
  }
  const double mean = around.mean_outflow(side);
  const Real excess = Real(double(outflow) - mean);
  const Real change =
      edge.holding > 0 ? edge.holding * (own.density - set) : edge.following * excess;
  around.set_mean_outflow(side, mean + double(change + edges.values.outflow_rise));
  const Real wave_speed = Real(kSoundSpeed) - std::clamp(Real(mean), Real(0), Real(0.3));
  return set + (3 * edge.impedance * wave_speed * excess);
}

/// The difference in population q between the ghost cell beyond an open edge and the cell `inside`,
/// divided by the weight. The face's density is the mean of the two cells' densities. Backflow
/// brings no tangential momentum, because a copy of the cell's own momentum would amplify itself.
template <class Real>
EDDY_INLINE Real ghost_change(int side, int q, Real face, const Moments<Real>& inside) {
  const Real tangent = is_upright(side) ? inside.uy : inside.ux;
  const bool backflow = outflow_through(side, inside) < Real(-0.1) * std::abs(tangent);
  return (2 * (face - inside.density)) -
         (backflow ? Real(3 * (is_upright(side) ? cy(q) : cx(q))) * tangent : 0);
}

/// Whether an inlet draws fluid out too fast for `cross_edges` alone.
template <class Real> EDDY_INLINE bool softens(int side, const CellEdges<Real>& edges) {
  return edges.sides.has(side) && edges.b.viscous_rules == 0 &&
         edges.rule(side).type == EdgeType::inlet && edges.value(side) < 0;
}

/// Bounce-back is unstable at a suction inlet, unless the flow is viscous. So this function
/// replaces the bounced populations in `f`: all the mass that leaves a cell returns in equilibrium
/// with the cell's velocity along the edge. The inlet's flux does not change.
template <class Real, class Around>
EDDY_INLINE void soften_suction(Populations<Real>& f, int side, const Around& around,
                                const WallCell* wall, const CellEdges<Real>& edges) {
  const bool upright = is_upright(side);
  const auto link = [&](int inwards, int along) {
    return upright ? direction(inwards * inward_sign(side), along)
                   : direction(along, inwards * inward_sign(side));
  };
  // Unrolled, this rare rule would spill the registers of every fused step.
  EDDY_KEEP_LOOP
  for (int along = -1; along <= 1; ++along) {
    // A diagonal link comes from the next cell along the edge. If a wall or a corner is in the way,
    // it comes from the cell's own mirror image.
    const int low_end = upright ? kBottom : kLeft;
    const bool corner = along != 0 && edges.sides.has(low_end + (along < 0 ? 1 : 0));
    const bool mirrored = corner || edges.mark(side).joint(-along) ||
                          (along != 0 && wall != nullptr && wall->cut(link(0, -along)));
    const int shift = mirrored ? 0 : -along;
    const Populations<Real> source = around.beside(upright ? 0 : shift, upright ? shift : 0);
    const auto column = [&](int way) {
      return source[link(0, way)] + (source[link(-1, way)] + source[link(1, way)]);
    };
    const int q = link(1, along);
    const Real leaving = source[link(-1, 0)] + (source[link(-1, -1)] + source[link(-1, 1)]);
    const Real tangent =
        along == 0 ? 0 : Real(mirrored ? -along : along) * (column(1) - column(-1));
    const Real back = weight<Real>(q) *
                      ((6 * leaving) + (tangent * (3 + (9 * edges.inlet_speed_along(side, q)))));
    const bool shared = along < 0 ? softens(low_end + 1, edges) : softens(low_end, edges);
    const Real share = Real(corner && shared ? 0.5 : 1);
    EDDY_UNROLL
    for (int way = -1; way <= 1; ++way) {
      const Real change = (back - around.own()[link(-1, -way)]) * share;
      f[link(1, way)] = way == along ? f[link(1, way)] + change : f[link(1, way)];
    }
  }
}

/// The mean over the sides in x and in y that count.
template <class Real> EDDY_INLINE Real mean_of(bool counts_x, Real in_x, bool counts_y, Real in_y) {
  return ((counts_x ? in_x : 0) + (counts_y ? in_y : 0)) * Real(counts_x && counts_y ? 0.5 : 1);
}

template <class Real> struct EdgeLink {
  unsigned flags;
  Real push;
};

/// The rule for a link that arrives along q from beyond one edge or, in a corner, two. A corner
/// link belongs to an inlet if there is one, else to a wall. Two edges of one kind share it.
template <class Real>
EDDY_INLINE EdgeLink<Real> through_edge(int q, const WallCell* wall, const CellEdges<Real>& edges) {
  using Links = EdgeLinks<Real>;
  const Sides sides = edges.sides;
  const int side_x = cx(q) > 0 ? kLeft : kRight;
  const int side_y = cy(q) > 0 ? kBottom : kTop;
  const EdgeType type_x = sides.cross_x(q) ? edges.rule(side_x).type : EdgeType::periodic;
  const EdgeType type_y = sides.cross_y(q) ? edges.rule(side_y).type : EdgeType::periodic;

  // The link to the neighbour along the edge on this link's side. There is none in a corner.
  const int along = direction(sides.cross_x(q) ? 0 : -cx(q), sides.cross_y(q) ? 0 : -cy(q));
  const bool neighbour_cut_off =
      along != kRest &&
      ((wall != nullptr && wall->cut(along)) ||
       (sides.cross_x(q) ? edges.mark(side_x).joint(-cy(q)) : edges.mark(side_y).joint(-cx(q))));

  const auto bounce = [&](Real speed) {
    return EdgeLink<Real>{Links::kBounces, 6 * weight<Real>(q) * speed};
  };
  if (type_x == EdgeType::inlet || type_y == EdgeType::inlet) {
    return bounce((type_x == EdgeType::inlet ? edges.inlet_speed_along(side_x, q) : 0) +
                  (type_y == EdgeType::inlet ? edges.inlet_speed_along(side_y, q) : 0));
  }
  if (const bool upright =
          type_x == EdgeType::wall && edges.rule(side_x).holds_at((2 * edges.y) - cy(q));
      upright || (type_y == EdgeType::wall && edges.rule(side_y).holds_at((2 * edges.x) - cx(q)))) {
    // A sliding wall's links pass mass from cell to cell along the wall. Where the wall meets
    // another wall or a body, the last link has zero speed; otherwise the joint would leak mass.
    const EdgeType other = upright ? type_y : type_x;
    const bool joint = neighbour_cut_off || other == EdgeType::wall || other == EdgeType::slip;
    return bounce(joint ? 0
                        : Real(upright ? cy(q) : cx(q)) *
                              (upright ? edges.value(side_x) : edges.value(side_y)));
  }

  // A cell with a wall directly behind it has no flow to extrapolate outwards, and copying the cell
  // would be unstable. The ghost cell holds fluid at rest instead.
  const bool backed_x = wall != nullptr && is_open(type_x) && wall->cut(direction(cx(q), 0));
  const bool backed_y = wall != nullptr && is_open(type_y) && wall->cut(direction(0, cy(q)));
  if (backed_x || backed_y) {
    return {0, weight<Real>(q) *
                   mean_of(backed_x, edges.value(side_x), backed_y, edges.value(side_y))};
  }
  if (neighbour_cut_off) {
    return bounce(0);
  }
  const auto slips = [](EdgeType type) { return type == EdgeType::slip || type == EdgeType::wall; };
  return {Links::kGhost | (slips(type_x) ? Links::kSlipsX : 0U) |
              (slips(type_y) ? Links::kSlipsY : 0U),
          0};
}

} // namespace detail

template <class Real>
EDDY_INLINE EdgeLinks<Real> edge_links(const WallCell* wall, const CellEdges<Real>& edges) {
  EdgeLinks<Real> links;
  EDDY_UNROLL
  for (int q = 1; q < kDirections; ++q) {
    if (edges.sides.cross_x(q) || edges.sides.cross_y(q)) {
      const detail::EdgeLink<Real> link = detail::through_edge(q, wall, edges);
      links.flags |= link.flags << (4 * (q - 1));
      links.push[q] = link.push;
    }
  }
  return links;
}

/// Replaces the populations that a cell has pulled from beyond the sides that it touches. With
/// known sides this has few branches, which matters on a GPU: a patch waits for its slowest cell.
template <class Real, class Around>
EDDY_INLINE void cross_edges(Populations<Real>& f, const EdgeLinks<Real>& links, Around& around,
                             const CellEdges<Real>& edges) {
  using Links = EdgeLinks<Real>;
  const Sides sides = edges.sides;
  const auto ghost_of = [&](int q) {
    return around.beside(sides.cross_x(q) ? 0 : -cx(q), sides.cross_y(q) ? 0 : -cy(q));
  };
  std::array<Real, kSides> faces{};
  Populations<Real> added = links.push;
  bool any_open = false;
  EDDY_UNROLL
  for (int side = 0; side < kSides; ++side) {
    if (sides.has(side) && is_open(edges.rule(side).type)) {
      faces[side] = detail::face_density(side, around, edges);
      any_open = true;
    }
  }
  if (any_open) {
    EDDY_UNROLL
    for (int q = 1; q < kDirections; ++q) {
      if (sides.cross_x(q) || sides.cross_y(q)) {
        const Moments<Real> inside = moments(ghost_of(q));
        const auto change = [&](int side) {
          return detail::ghost_change(side, q, faces[side], inside);
        };
        const Real mean = detail::mean_of(
            sides.cross_x(q) && !links.has(q, Links::kSlipsX), change(cx(q) > 0 ? kLeft : kRight),
            sides.cross_y(q) && !links.has(q, Links::kSlipsY), change(cy(q) > 0 ? kBottom : kTop));
        added[q] = links.has(q, Links::kGhost) ? weight<Real>(q) * mean : added[q];
      }
    }
  }
  EDDY_UNROLL
  for (int q = 1; q < kDirections; ++q) {
    if (sides.cross_x(q) || sides.cross_y(q)) {
      const Populations<Real> ghost = ghost_of(q);
      const auto mirrored = [&](int along_x) {
        const Real plain = ghost[direction(along_x, cy(q))];
        const Real slipped = ghost[direction(along_x, -cy(q))];
        return sides.cross_y(q) && links.has(q, Links::kSlipsY) ? slipped : plain;
      };
      const Real plain = mirrored(cx(q));
      const Real slipped = mirrored(-cx(q));
      const Real bounced = around.own()[opposite(q)];
      const Real copied = sides.cross_x(q) && links.has(q, Links::kSlipsX) ? slipped : plain;
      f[q] =
          (links.has(q, Links::kGhost) ? copied : (links.has(q, Links::kBounces) ? bounced : 0)) +
          added[q];
    }
  }
}

/// Whether `cross_edges`, with no EdgeMark, is the whole rule for a plain cell on this side.
template <class Real>
EDDY_INLINE bool has_plain_rule(int side, int x, int y, const Boundaries<Real>& b) {
  return !(b.edges[side].draws_out && b.viscous_rules == 0) && b.mark_at(side, x, y).bits == 0;
}

} // namespace eddyline
