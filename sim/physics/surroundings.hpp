// What a cell can meet: the edges of the domain, bodies, and its eight neighbours.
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
  Real ux = 0, uy = 0; ///< Of the centre in a drag. A bed's also allows for a body force.
  Real bounce = 0;     ///< A porous body turns this share of each population round, every step.

  // The momentum that a bed takes in a step, over the velocity through it: before it acts, after,
  // and the mean of the two.
  [[nodiscard]] EDDY_INLINE Real drag_of_arriving() const { return 2 * bounce; }
  [[nodiscard]] EDDY_INLINE Real drag_of_leaving() const { return 2 * bounce / (1 - (2 * bounce)); }
  [[nodiscard]] EDDY_INLINE Real drag_of_mean() const { return 2 * bounce / (1 - bounce); }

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

/// `around(q, dx, dy)` is population q of the neighbour at that offset, after its collision.
template <class Real, class Around> EDDY_INLINE Populations<Real> pull(const Around& around) {
  return each_direction<Real>([&](int q) { return around(q, -cx(q), -cy(q)); });
}

/// All of one neighbour's populations.
template <class Real, class Around>
EDDY_INLINE Populations<Real> gather(const Around& around, int dx, int dy) {
  return each_direction<Real>([&](int q) { return around(q, dx, dy); });
}

} // namespace eddyline
