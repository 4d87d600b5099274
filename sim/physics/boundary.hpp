// Streaming into a cell that touches a body or an edge of the domain. Every rule reads only the
// cell and its eight neighbours, so that any scheme can apply it, and all four sides share it.
#pragma once

#include "sim/physics/d2q9.hpp"
#include "sim/physics/kinds.hpp"
#include "sim/physics/wall_cell.hpp"

#include <algorithm>

namespace eddyline {

/// A value on its way from one setting to another. `blend` runs from 0 to 1.
template <class Real> struct Ramped {
  Real from, to;
  [[nodiscard]] EDDY_INLINE Real at(Real blend) const {
    return blend == 1 ? to : from + (blend * (to - from));
  }
};

template <class Real> struct EdgeRule {
  EdgeType type;
  Profile profile;
  /// A wall's sliding speed, an inlet's mean speed inwards, or a pressure edge's excess density.
  Ramped<Real> drive;
};

template <class Real> struct BodyMotion {
  Real center_x, center_y; ///< Cell (x, y) has its centre at exactly (x, y).
  Ramped<Real> spin;
  Real ux = 0, uy = 0; ///< Of the centre, while the user drags it.
  Real bounce = 0;     ///< A porous body turns this share of each population round, every step.

  [[nodiscard]] EDDY_INLINE Moments<Real> flow_at(Real x, Real y, Real blend) const {
    return {0, ux - (spin.at(blend) * (y - center_y)), uy + (spin.at(blend) * (x - center_x))};
  }
};

template <class Real> struct Boundaries {
  int nx, ny;
  std::array<EdgeRule<Real>, kSides> edges;
  const BodyMotion<Real>* bodies;  ///< By slot.
  const std::uint8_t* shut_inlets; ///< By edge_index: inlet cells that lead nowhere.
  bool any_porous = false;

  [[nodiscard]] constexpr bool periodic_x() const {
    return edges[kLeft].type == EdgeType::periodic;
  }
  [[nodiscard]] constexpr bool periodic_y() const {
    return edges[kBottom].type == EdgeType::periodic;
  }
  /// Whether the cell lies along this side, and the side is not periodic.
  [[nodiscard]] constexpr bool touches(int side, int x, int y) const {
    const int last = is_upright(side) ? nx - 1 : ny - 1;
    return (is_upright(side) ? x : y) == (inward_sign(side) > 0 ? 0 : last) &&
           edges[side].type != EdgeType::periodic;
  }
  [[nodiscard]] constexpr bool touches_any(int x, int y) const {
    return ((x == 0 || x == nx - 1) && !periodic_x()) || ((y == 0 || y == ny - 1) && !periodic_y());
  }
};

/// The place of an edge cell in arrays that run along the left, right, bottom and top in turn.
constexpr int edge_index(int nx, int ny, int side, int x, int y) {
  return is_upright(side) ? (side * ny) + y : (2 * ny) + ((side - kBottom) * nx) + x;
}
constexpr int edge_cell_count(int nx, int ny) { return 2 * (nx + ny); }

struct Cell {
  int x, y;
};

/// The i-th cell along a side.
constexpr Cell edge_cell(int nx, int ny, int side, int i) {
  const int across = inward_sign(side) > 0 ? 0 : (is_upright(side) ? nx : ny) - 1;
  return is_upright(side) ? Cell{across, i} : Cell{i, across};
}

/// An inlet's speed over its mean, `along` cells from the end of an edge `length` cells long.
template <class Real> EDDY_INLINE Real profile_shape(Profile profile, Real along, int length) {
  if (profile == Profile::uniform) {
    return 1;
  }
  const Real s = along / Real(length);
  return 6 * s * (1 - s);
}

/// c_q . u of the wall that link q of a cell meets. For a rigid turn it is the same all along
/// the link.
template <class Real>
EDDY_INLINE Real wall_speed_along(const BodyMotion<Real>& body, int x, int y, int q, Real blend) {
  const Moments<Real> m = body.flow_at(Real(x), Real(y), blend);
  return (Real(cx(q)) * m.ux) + (Real(cy(q)) * m.uy);
}

/// `around(q, dx, dy)` is population q of the neighbour at that offset, after its collision.
template <class Real, class Around> EDDY_INLINE Populations<Real> pull(const Around& around) {
  return each_direction<Real>([&](int q) { return around(q, -cx(q), -cy(q)); });
}

/// All of one neighbour's populations.
template <class Real, class Around>
EDDY_INLINE Populations<Real> gather(const Around& around, int dx, int dy) {
  return each_direction<Real>([&](int q) { return around(q, dx, dy); });
}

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

/// Partial bounce-back, after streaming (Zhu and Ma, 2013). It is a drag of 2 n / (1 - n) times
/// the velocity through the body, for a share n.
template <class Real>
EDDY_INLINE void seep(Populations<Real>& f, const WallCell& cell, const BodyMotion<Real>& body,
                      Real blend) {
  EDDY_UNROLL
  for (int q = 1; q <= kNW; ++q) {
    const Real turned =
        body.bounce * ((f[q] - f[opposite(q)]) -
                       (6 * weight<Real>(q) * wall_speed_along(body, cell.x, cell.y, q, blend)));
    f[q] -= turned;
    f[opposite(q)] += turned;
  }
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

/// The part of a wall cell's rule that does not depend on the flow, by link.
template <class Real> struct CutLinks {
  Populations<Real> twice{}; ///< Twice the share of the link before the wall. 0: it is open.
  Populations<Real> push{};  ///< What the wall's motion adds.
};

template <class Real>
EDDY_INLINE CutLinks<Real> cut_links(const WallCell& wall, const Boundaries<Real>& b, Real blend) {
  CutLinks<Real> links;
  EDDY_UNROLL
  for (int q = 1; q < kDirections; ++q) {
    if (wall.cut(q)) {
      links.twice[q] = 2 * wall.fraction<Real>(q);
      links.push[q] = -6 * weight<Real>(q) *
                      wall_speed_along(b.bodies[wall.body[q - 1]], wall.x, wall.y, q, blend);
    }
  }
  return links;
}

/// a / b, for b from 1 to 2. A GPU's own FP32 division takes these same steps, behind a branch for
/// extreme values that keeps a cell's eight links from overlapping.
template <class Real> EDDY_INLINE Real quotient(Real a, Real b) {
#ifdef __CUDA_ARCH__
  if constexpr (sizeof(Real) == 4) {
    float inverse = 0;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(b));
    inverse = fmaf(inverse, fmaf(-b, inverse, 1), inverse);
    const float guess = a * inverse;
    return fmaf(inverse, fmaf(-b, guess, a), guess);
  }
#endif
  return a / b;
}

/// Linear interpolated bounce-back (Bouzidi, Firdaouss and Lallemand, 2001).
template <class Real, class Around>
EDDY_INLINE void bounce_off_bodies(Populations<Real>& f, const CutLinks<Real>& links,
                                   const Around& around) {
  const Populations<Real> own = gather<Real>(around, 0, 0);
  EDDY_UNROLL
  for (int q = 1; q < kDirections; ++q) {
    const int back = opposite(q);
    const Real twice = links.twice[q];
    const Real bounced = own[q] + links.push[q];
    // A gap one cell wide has no second cell to interpolate with.
    const Real near =
        links.twice[back] == 0 ? (twice * own[q]) + ((1 - twice) * f[q]) + links.push[q] : bounced;
    f[back] = twice > 0 ? near : f[back];
    if (twice >= 1) {
      f[back] = quotient(bounced + ((twice - 1) * own[back]), twice);
    }
  }
}

/// The populations that reach any fluid cell (x, y) in one step. `wall` is null where no link is
/// cut. `around` also holds the cell's `mean_outflow(side)`, which an outlet moves on by a step.
template <class Real, class Around>
EDDY_INLINE Populations<Real> arrive(Around& around, int x, int y, const WallCell* wall,
                                     const Boundaries<Real>& b, Real blend) {
  Populations<Real> f = pull<Real>(around);
  if (b.touches_any(x, y)) {
    cross_edges(f,
                {b.touches(kLeft, x, y), b.touches(kRight, x, y), b.touches(kBottom, x, y),
                 b.touches(kTop, x, y)},
                around, x, y, wall, b, blend);
  }
  if (wall != nullptr) {
    bounce_off_bodies(f, cut_links(*wall, b, blend), around);
    if (wall->porous != 0) {
      detail::seep(f, *wall, b.bodies[wall->porous - 1], blend);
    }
  }
  return f;
}

} // namespace eddyline
