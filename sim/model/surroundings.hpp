// What a cell can meet: the edges of the domain, bodies, and its eight neighbours.
#pragma once

#include "sim/model/arithmetic.hpp"
#include "sim/model/wall_cell.hpp"
#include "sim/scene/kinds.hpp"

#include <algorithm>
#include <concepts>
#include <limits>

namespace eddyline {

/// The values of the rules at one step. See BoundaryTable.
template <class Real> struct StepValues {
  /// A wall's sliding speed, an inlet's mean speed inwards, or an open edge's excess density.
  std::array<Real, kSides> edges;
  const Real* spins;
};

template <class Real> struct EdgeRule {
  EdgeType type;
  bool draws_out = false; ///< An inlet whose speed is negative, or is on its way there.
  /// An open edge resists changes of its outflow with this fraction of the acoustic impedance.
  Real impedance = 0;
  /// In each step, the running mean of the outflow moves this fraction of the way to the outflow.
  Real following = 0;

  /// A wall is slip outside this stretch, which is counted in half cells from the first cell's
  /// centre.
  int holds_from = std::numeric_limits<int>::min(), holds_to = std::numeric_limits<int>::max();
  /// In a FlowView: the edge is only the domain's border, and the fluid goes on past it.
  bool far = false;

  [[nodiscard]] constexpr bool absorbs() const { return impedance > 0; }
  [[nodiscard]] constexpr bool holds_at(int half_cells) const {
    return half_cells >= holds_from && half_cells <= holds_to;
  }
};

/// An inlet cell's speeds divided by the inlet's mean speed, where its three links cross the edge:
/// at the cell's low corner, middle and high corner. The links' weights match Simpson's rule.
template <class Real> using InletLinks = std::array<Real, 3>;

template <class Real> struct BodyMotion {
  Real center_x, center_y; ///< Cell (x, y) has its centre at exactly (x, y).
  /// Across periodic edges, every point of the body is within half a period of this one.
  Real middle_x, middle_y;
  int spin_column = 0; ///< The place of its spin in `StepValues::spins`. Place 0 holds zero.
  Real ux = 0, uy = 0; ///< Velocity of a dragged centre. A bed's includes a body-force term.
  /// In one step, a porous body removes momentum (darcy + forchheimer |u|) u from fluid at speed u.
  Real darcy = 0, forchheimer = 0;
  Real solid_fraction = 1;
};

template <class Real> struct Boundaries {
  int nx, ny;
  std::array<EdgeRule<Real>, kSides> edges;
  const BodyMotion<Real>* bodies;              ///< By slot.
  const InletLinks<Real>* inlets;              ///< By edge_index.
  bool any_porous = false, any_moving = false; ///< Whether any body is porous, or moves.
  /// 1 / (tau - 1/2) selects the rules for viscous flow. 0 selects those that stay stable at any
  /// Reynolds number.
  Real viscous_rules = 0;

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

  /// The vector from a body's centre to a point on the body, or on a periodic copy of the body.
  template <class T>
  [[nodiscard]] EDDY_INLINE std::array<T, 2> arm(const BodyMotion<Real>& body, T x, T y) const {
    if (periodic_x()) {
      x -= T(nx) * std::rint((x - T(body.middle_x)) * quick_inverse(T(nx)));
    }
    if (periodic_y()) {
      y -= T(ny) * std::rint((y - T(body.middle_y)) * quick_inverse(T(ny)));
    }
    return {x - T(body.center_x), y - T(body.center_y)};
  }
  [[nodiscard]] EDDY_INLINE Moments<Real> body_flow(const BodyMotion<Real>& body, Real x, Real y,
                                                    const StepValues<Real>& values) const {
    const std::array<Real, 2> r = arm(body, x, y);
    return {0, body.ux - (values.spins[body.spin_column] * r[1]),
            body.uy + (values.spins[body.spin_column] * r[0])};
  }
};

/// The index of an edge cell in arrays that list the left, right, bottom and top edges in turn.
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

/// The populations that stream into a cell from `sent(q, dx, dy)`: population q of the neighbour at
/// that offset, after its collision.
template <class Real, class Sent> EDDY_INLINE Populations<Real> pull(const Sent& sent) {
  return each_direction<Real>([&](int q) { return sent(q, -cx(q), -cy(q)); });
}

/// All that the rules read of the flow at a cell. Populations are those after a collision.
template <class T, class Real>
concept Neighbourhood = requires(T around, int side) {
  { around.pulled() } -> std::same_as<Populations<Real>>;
  { around.own() } -> std::same_as<Populations<Real>>;
  // Only for a cell on an edge: itself, or the next cell along an edge that it touches.
  { around.beside(0, 1) } -> std::same_as<Populations<Real>>;
  // An outlet advances its cell's running mean by one step.
  around.set_mean_outflow(side, around.mean_outflow(side));
};

} // namespace eddyline
