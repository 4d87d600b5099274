// The rules at the edges of the domain. All four sides share them.
#pragma once

#include "sim/physics/surroundings.hpp"

namespace eddyline {

namespace detail {

/// An outlet is a matched load: its pressure is the acoustic impedance times the outflow's excess
/// over that cell's running mean, so a plane wave leaves and a steady flow sees zero pressure.
/// The mean follows at this many times sound speed over the domain's length, which damps the
/// longest standing wave critically.
inline constexpr double kOutletRelaxation = 0.55;

template <class Real> EDDY_INLINE Real outflow_through(int side, const Moments<Real>& m) {
  return Real(-inward_sign(side)) * (is_upright(side) ? m.ux : m.uy);
}

/// The excess density on an open edge's face.
template <class Real, class Around>
EDDY_INLINE Real face_density(int side, Around& around, const Boundaries<Real>& b, Real blend) {
  if (b.edges[side].type == EdgeType::pressure) {
    return b.edges[side].drive.at(blend);
  }
  const double mean = around.mean_outflow(side);
  const Real excess =
      Real(double(outflow_through(side, moments(gather<Real>(around, 0, 0)))) - mean);
  const Real rate =
      Real(kOutletRelaxation * kSoundSpeed) / Real(std::max(is_upright(side) ? b.nx : b.ny, 16));
  around.set_mean_outflow(side, mean + double(rate * excess));
  return 3 * (Real(kSoundSpeed) - std::clamp(Real(mean), Real(0), Real(0.3))) * excess;
}

/// How population q of the cell beyond an open edge differs from that of the cell `inside` it,
/// over its weight. The two densities lie either side of the face's. Fluid that flows back in
/// brings no sideways momentum: a copy of the cell's own would feed on itself.
template <class Real>
EDDY_INLINE Real ghost_change(int side, int q, Real face, const Moments<Real>& inside) {
  const Real tangent = is_upright(side) ? inside.uy : inside.ux;
  const bool backflow = outflow_through(side, inside) < Real(-0.1) * std::abs(tangent);
  return (2 * (face - inside.density)) -
         (backflow ? Real(3 * (is_upright(side) ? cy(q) : cx(q))) * tangent : 0);
}

/// c_q . u of an inlet, where link q comes through it.
template <class Real>
EDDY_INLINE Real inlet_speed_along(int side, int q, int x, int y, const Boundaries<Real>& b,
                                   Real blend) {
  const EdgeRule<Real>& edge = b.edges[side];
  const int tangent = is_upright(side) ? cy(q) : cx(q);
  if (b.shut_inlets[edge_index(b.nx, b.ny, side, x, y)] != 0) {
    return 0;
  }
  // The three links of a cell sample the profile as Simpson's rule does: the flux is exact.
  const Real along = Real(is_upright(side) ? y : x) + (Real(0.5) * Real(1 - tangent));
  return edge.drive.at(blend) * profile_shape(edge.profile, along, is_upright(side) ? b.ny : b.nx);
}

/// The population that arrives along q from beyond one edge or, in a corner, two. A corner link
/// belongs to an inlet if there is one, else to a wall, else to the upright open edge.
template <class Real, class Around>
EDDY_INLINE Real through_edge(int q, bool across_x, bool across_y, int x, int y,
                              const WallCell* wall, const std::array<Real, kSides>& faces,
                              const Around& around, const Boundaries<Real>& b, Real blend) {
  const int side_x = cx(q) > 0 ? kLeft : kRight;
  const int side_y = cy(q) > 0 ? kBottom : kTop;
  const EdgeType type_x = across_x ? b.edges[side_x].type : EdgeType::periodic;
  const EdgeType type_y = across_y ? b.edges[side_y].type : EdgeType::periodic;

  // The neighbour along the edge that the link leans towards, if it crosses only one edge.
  const int dx = across_x ? 0 : -cx(q);
  const int dy = across_y ? 0 : -cy(q);
  const bool neighbour_cut_off =
      wall != nullptr && (dx != 0 || dy != 0) && wall->cut(direction(dx, dy));

  const auto bounce = [&](Real speed) {
    return around(opposite(q), 0, 0) + (6 * weight<Real>(q) * speed);
  };
  if (type_x == EdgeType::inlet || type_y == EdgeType::inlet) {
    return bounce((type_x == EdgeType::inlet ? inlet_speed_along(side_x, q, x, y, b, blend) : 0) +
                  (type_y == EdgeType::inlet ? inlet_speed_along(side_y, q, x, y, b, blend) : 0));
  }
  if (type_x == EdgeType::wall || type_y == EdgeType::wall) {
    // A sliding wall's links hand mass on from cell to cell along it. Where it runs into another
    // wall or a body, the last link stands still; otherwise the joint would act as a leak.
    const bool upright = type_x == EdgeType::wall;
    const EdgeType other = upright ? type_y : type_x;
    const bool joint = neighbour_cut_off || other == EdgeType::wall || other == EdgeType::slip;
    return bounce(joint ? 0
                        : Real(upright ? cy(q) : cx(q)) *
                              b.edges[upright ? side_x : side_y].drive.at(blend));
  }

  // With a wall right behind it, a cell has no flow to carry on outwards, and a copy of it would
  // be unstable. It sees fluid at rest instead.
  const bool open_x = is_open(type_x);
  if (wall != nullptr && (open_x || is_open(type_y)) &&
      wall->cut(open_x ? direction(cx(q), 0) : direction(0, cy(q)))) {
    return weight<Real>(q) * b.edges[open_x ? side_x : side_y].drive.at(blend);
  }

  // Slip and open edges both stand a copy of the edge's row of cells just outside it.
  if (neighbour_cut_off) {
    return bounce(0);
  }
  const int mirrored = direction(type_x == EdgeType::slip ? -cx(q) : cx(q),
                                 type_y == EdgeType::slip ? -cy(q) : cy(q));
  Real change = 0;
  if (is_open(type_x) || is_open(type_y)) {
    const Moments<Real> inside = moments(gather<Real>(around, dx, dy));
    change = is_open(type_x) ? ghost_change(side_x, q, faces[side_x], inside)
                             : ghost_change(side_y, q, faces[side_y], inside);
  }
  return around(mirrored, dx, dy) + (weight<Real>(q) * change);
}

} // namespace detail

/// Replaces what a cell has pulled from beyond the edges that it `touches`.
template <class Real, class Around>
EDDY_INLINE void cross_edges(Populations<Real>& f, const std::array<bool, kSides>& touches,
                             Around& around, int x, int y, const WallCell* wall,
                             const Boundaries<Real>& b, Real blend) {
  std::array<Real, kSides> faces{};
  EDDY_UNROLL
  for (int side = 0; side < kSides; ++side) {
    if (touches[side] && is_open(b.edges[side].type)) {
      faces[side] = detail::face_density(side, around, b, blend);
    }
  }
  EDDY_UNROLL
  for (int q = 1; q < kDirections; ++q) {
    const bool across_x = cx(q) != 0 && touches[cx(q) > 0 ? kLeft : kRight];
    const bool across_y = cy(q) != 0 && touches[cy(q) > 0 ? kBottom : kTop];
    if (across_x || across_y) {
      f[q] = detail::through_edge(q, across_x, across_y, x, y, wall, faces, around, b, blend);
    }
  }
}

} // namespace eddyline
