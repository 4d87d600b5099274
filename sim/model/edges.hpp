// The rules at the edges of the domain. All four sides share them.
#pragma once

#include "sim/model/surroundings.hpp"

namespace eddyline {

namespace detail {

template <class Real> EDDY_INLINE Real outflow_through(int side, const Moments<Real>& m) {
  return Real(-inward_sign(side)) * (is_upright(side) ? m.ux : m.uy);
}

/// The excess density on an open edge's face. An outlet is impedance-matched: it adds the acoustic
/// impedance times (the cell's outflow - its running mean). So a plane wave leaves without
/// reflection, and a steady flow sees the edge's set pressure.
template <class Real, class Around>
EDDY_INLINE Real face_density(int side, Around& around, const Boundaries<Real>& b,
                              const StepValues<Real>& values) {
  const EdgeRule<Real>& edge = b.edges[side];
  if (!edge.absorbs()) {
    return values.edges[side];
  }
  const double mean = around.mean_outflow(side);
  const Real excess =
      Real(double(outflow_through(side, moments(gather<Real>(around, 0, 0)))) - mean);
  around.set_mean_outflow(side, mean + double(edge.following * excess));
  const Real wave_speed = Real(kSoundSpeed) - std::clamp(Real(mean), Real(0), Real(0.3));
  return values.edges[side] + (3 * edge.impedance * wave_speed * excess);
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

/// c_q . u for an inlet's velocity u, at the point where link q crosses the inlet.
template <class Real>
EDDY_INLINE Real inlet_speed_along(int side, int q, int x, int y, const Boundaries<Real>& b,
                                   const StepValues<Real>& values) {
  const int tangent = is_upright(side) ? cy(q) : cx(q);
  return values.edges[side] * b.inlets[edge_index(b.nx, b.ny, side, x, y)][1 - tangent];
}

/// Bounce-back is unstable at a suction inlet, unless the flow is viscous. So this function
/// replaces the bounced populations in `f`: all the mass that leaves a cell returns in equilibrium
/// with the cell's velocity along the edge. The inlet's flux does not change.
template <class Real, class Around>
EDDY_INLINE void soften_suction(Populations<Real>& f, int side, const Around& around, int x, int y,
                                const WallCell* wall, const Boundaries<Real>& b,
                                const StepValues<Real>& values) {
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
    const int end = (upright ? kBottom : kLeft) + (along < 0 ? 1 : 0);
    const bool corner = along != 0 && b.touches(end, x, y);
    const bool mirrored = corner || (along != 0 && wall != nullptr && wall->cut(link(0, -along)));
    const int shift = mirrored ? 0 : -along;
    const auto source = [&](int q) { return around(q, upright ? 0 : shift, upright ? shift : 0); };
    const auto column = [&](int way) {
      return source(link(0, way)) + (source(link(-1, way)) + source(link(1, way)));
    };
    const int q = link(1, along);
    const Real leaving = source(link(-1, 0)) + (source(link(-1, -1)) + source(link(-1, 1)));
    const Real tangent =
        along == 0 ? 0 : Real(mirrored ? -along : along) * (column(1) - column(-1));
    const Real back =
        weight<Real>(q) *
        ((6 * leaving) + (tangent * (3 + (9 * inlet_speed_along(side, q, x, y, b, values)))));
    const Real change =
        (back - around(opposite(q), 0, 0)) * Real(corner && b.edges[end].draws_out ? 0.5 : 1);
    EDDY_UNROLL
    for (int way = -1; way <= 1; ++way) {
      f[link(1, way)] = way == along ? f[link(1, way)] + change : f[link(1, way)];
    }
  }
}

/// The population that arrives along q from beyond one edge or, in a corner, two. A corner link
/// belongs to an inlet if there is one, else to a wall. Two edges of one kind share it.
template <class Real, class Around>
EDDY_INLINE Real through_edge(int q, bool across_x, bool across_y, int x, int y,
                              const WallCell* wall, const std::array<Real, kSides>& faces,
                              const Around& around, const Boundaries<Real>& b,
                              const StepValues<Real>& values) {
  const int side_x = cx(q) > 0 ? kLeft : kRight;
  const int side_y = cy(q) > 0 ? kBottom : kTop;
  const EdgeType type_x = across_x ? b.edges[side_x].type : EdgeType::periodic;
  const EdgeType type_y = across_y ? b.edges[side_y].type : EdgeType::periodic;

  // The offset to the neighbour along the edge on the link's side. Zero if it crosses two edges.
  const int dx = across_x ? 0 : -cx(q);
  const int dy = across_y ? 0 : -cy(q);
  const bool neighbour_cut_off =
      wall != nullptr && (dx != 0 || dy != 0) && wall->cut(direction(dx, dy));

  const auto bounce = [&](Real speed) {
    return around(opposite(q), 0, 0) + (6 * weight<Real>(q) * speed);
  };
  if (type_x == EdgeType::inlet || type_y == EdgeType::inlet) {
    return bounce((type_x == EdgeType::inlet ? inlet_speed_along(side_x, q, x, y, b, values) : 0) +
                  (type_y == EdgeType::inlet ? inlet_speed_along(side_y, q, x, y, b, values) : 0));
  }
  if (const bool upright = type_x == EdgeType::wall && b.edges[side_x].holds_at((2 * y) - cy(q));
      upright || (type_y == EdgeType::wall && b.edges[side_y].holds_at((2 * x) - cx(q)))) {
    // A sliding wall's links pass mass from cell to cell along the wall. Where the wall meets
    // another wall or a body, the last link has zero speed; otherwise the joint would leak mass.
    const EdgeType other = upright ? type_y : type_x;
    const bool joint = neighbour_cut_off || other == EdgeType::wall || other == EdgeType::slip;
    return bounce(joint ? 0
                        : Real(upright ? cy(q) : cx(q)) * values.edges[upright ? side_x : side_y]);
  }

  const auto mean_of = [&](bool of_x, bool of_y, const auto& rule) {
    const Real sum = (of_x ? rule(side_x) : 0) + (of_y ? rule(side_y) : 0);
    return of_x && of_y ? sum / 2 : sum;
  };
  // A cell with a wall directly behind it has no flow to extrapolate outwards, and copying the cell
  // would be unstable. The ghost cell holds fluid at rest instead.
  const bool backed_x = wall != nullptr && is_open(type_x) && wall->cut(direction(cx(q), 0));
  const bool backed_y = wall != nullptr && is_open(type_y) && wall->cut(direction(0, cy(q)));
  if (backed_x || backed_y) {
    return weight<Real>(q) *
           mean_of(backed_x, backed_y, [&](int side) { return values.edges[side]; });
  }

  // Slip and open edges both use ghost cells: a copy of the edge's row, just outside the domain.
  if (neighbour_cut_off) {
    return bounce(0);
  }
  const auto slips = [](EdgeType type) { return type == EdgeType::slip || type == EdgeType::wall; };
  const int mirrored = direction(slips(type_x) ? -cx(q) : cx(q), slips(type_y) ? -cy(q) : cy(q));
  Real change = 0;
  if (is_open(type_x) || is_open(type_y)) {
    const Moments<Real> inside = moments(gather<Real>(around, dx, dy));
    change = mean_of(is_open(type_x), is_open(type_y),
                     [&](int side) { return ghost_change(side, q, faces[side], inside); });
  }
  return around(mirrored, dx, dy) + (weight<Real>(q) * change);
}

} // namespace detail

/// Replaces the populations that a cell has pulled from beyond the edges that it `touches`.
template <class Real, class Around>
EDDY_INLINE void cross_edges(Populations<Real>& f, const std::array<bool, kSides>& touches,
                             Around& around, int x, int y, const WallCell* wall,
                             const Boundaries<Real>& b, const StepValues<Real>& values) {
  std::array<Real, kSides> faces{};
  EDDY_UNROLL
  for (int side = 0; side < kSides; ++side) {
    if (touches[side] && is_open(b.edges[side].type)) {
      faces[side] = detail::face_density(side, around, b, values);
    }
  }
  EDDY_UNROLL
  for (int q = 1; q < kDirections; ++q) {
    const bool across_x = cx(q) != 0 && touches[cx(q) > 0 ? kLeft : kRight];
    const bool across_y = cy(q) != 0 && touches[cy(q) > 0 ? kBottom : kTop];
    if (across_x || across_y) {
      f[q] = detail::through_edge(q, across_x, across_y, x, y, wall, faces, around, b, values);
    }
  }
  EDDY_UNROLL
  for (int side = 0; side < kSides; ++side) {
    if (touches[side] && b.edges[side].type == EdgeType::inlet && b.edges[side].draws_out &&
        b.viscous_rules == 0) {
      detail::soften_suction(f, side, around, x, y, wall, b, values);
    }
  }
}

} // namespace eddyline
