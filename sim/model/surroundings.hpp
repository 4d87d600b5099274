// What a cell can meet: the edges of the domain, bodies, and its eight neighbours.
#pragma once

#include "sim/core/vec2.hpp"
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
  const Real* table; ///< By column: zero, then the same for each opening, and then the spins.
  Real outflow_rise; ///< How much the flow through an outlet is known to rise in this step.
};

constexpr int column_of_port(int opening) { return opening - kSides + 1; }
constexpr int port_of_column(int column) { return column + kSides - 1; }

/// How a cell of an edge differs from the rest of that edge. With no bit set, it does not.
struct EdgeMark {
  /// At a joint, the next cell along the edge has another rule.
  static constexpr std::uint16_t kColumn = 255, kJointBelow = 256, kJointAbove = 512;
  std::uint16_t bits = 0;

  static constexpr EdgeMark of_opening(int port) { return {std::uint16_t(column_of_port(port))}; }
  /// That of the cell's opening, or 0.
  [[nodiscard]] constexpr int column() const { return bits & kColumn; }
  [[nodiscard]] constexpr int port(int side) const {
    return column() != 0 ? port_of_column(column()) : side;
  }
  /// `way` is +1 for the next cell along +x or +y, -1 for the one before, or 0.
  [[nodiscard]] constexpr bool joint(int way) const {
    return way != 0 && (bits & (way > 0 ? kJointAbove : kJointBelow)) != 0;
  }
  bool operator==(const EdgeMark&) const = default;
};

/// A wall cell with links that end on an opening of the body. Link q is at index q - 1.
template <class Real> struct VentCell {
  int x, y;
  std::array<std::uint8_t, 8> columns{}; ///< 0 for a link that ends on no opening.
  std::array<Real, 8> ux{}, uy{};        ///< The velocity, over the opening's mean speed.

  [[nodiscard]] constexpr int column(int q) const { return columns[q - 1]; }
  /// The mass that a link brings in one step, over the mean speed.
  [[nodiscard]] constexpr Real width(int q) const {
    return -6 * weight<Real>(q) * ((Real(cx(q)) * ux[q - 1]) + (Real(cy(q)) * uy[q - 1]));
  }
};

template <class Real> struct EdgeRule {
  EdgeType type;
  bool draws_out = false; ///< An inlet whose speed may be negative.
  /// An open edge resists changes of its outflow with this fraction of the acoustic impedance.
  Real impedance = 0;
  /// In each step, the running mean of the outflow moves this fraction of the way to the outflow.
  Real following = 0;
  /// If not 0, that mean follows the cell's excess density instead, at this rate. See
  /// `face_density`.
  Real holding = 0;
  /// Fluid that comes in by an open edge pays this share of its dynamic pressure.
  Real entry_loss = 0;

  /// A wall is slip outside this stretch, which is counted in half cells from the first cell's
  /// centre.
  int holds_from = std::numeric_limits<int>::min(), holds_to = std::numeric_limits<int>::max();
  /// In a FlowView: the edge is only the domain's border, and the fluid goes on past it.
  bool far = false;
  bool divided = false; ///< The edge has openings, so its cells have EdgeMarks.

  [[nodiscard]] constexpr bool absorbs() const { return impedance > 0; }
  /// That loss as a density, for a speed outwards.
  [[nodiscard]] constexpr Real loss_at(Real outflow) const {
    return outflow < 0 ? Real(1.5) * entry_loss * outflow * outflow : 0;
  }
  /// Whether any cell of the edge may keep a running mean.
  [[nodiscard]] constexpr bool has_means() const { return absorbs() || divided; }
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
  int spin_column = 0; ///< The place of its spin in `StepValues::table`.
  Real ux = 0, uy = 0; ///< The velocity of its centre.
  /// In one step, a porous body removes momentum (darcy + forchheimer |u|) u from fluid at speed u.
  Real darcy = 0, forchheimer = 0;
  Real solid_fraction = 1;
  /// The mass that each of its wall cells gains in a step, to make up for what interpolation loses.
  Real seepage = 0;
  Real turn = 0; ///< The rate at which a moving body turns. It adds to the spin.

  /// For a moving body.
  constexpr void follow(Vec2 center, Vec2 middle, Vec2 velocity, double rate) {
    center_x = Real(center.x);
    center_y = Real(center.y);
    middle_x = Real(middle.x);
    middle_y = Real(middle.y);
    ux = Real(velocity.x);
    uy = Real(velocity.y);
    turn = Real(rate);
  }
  [[nodiscard]] constexpr bool moves() const {
    return spin_column != 0 || ux != 0 || uy != 0 || turn != 0;
  }
};

template <class Real> struct Boundaries {
  int nx, ny;
  std::array<EdgeRule<Real>, kSides> edges;
  const BodyMotion<Real>* bodies;              ///< By slot.
  const InletLinks<Real>* inlets;              ///< By `place_on_edge`.
  bool any_porous = false, any_moving = false; ///< Whether any body is porous, or moves.
  /// 1 / (tau - 1/2) selects the rules for viscous flow. 0 selects those that stay stable at any
  /// Reynolds number.
  Real viscous_rules = 0;
  Real half_force_x = 0, half_force_y = 0; ///< As in the Relaxation.

  const EdgeMark* marks = nullptr;          ///< By `place_on_edge`.
  const EdgeRule<Real>* openings = nullptr; ///< By column.
  std::array<int, kSides> first_on_edge{};  ///< The edge_index of each side's first cell.
  const VentCell<Real>* vents = nullptr;    ///< By row, and then by column.
  int vent_count = 0;
  bool any_seepage = false;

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

  /// A cell's edge_index in the whole block, also if these are the boundaries of a part of it.
  [[nodiscard]] constexpr int place_on_edge(int side, int x, int y) const {
    return first_on_edge[side] + (is_upright(side) ? y : x);
  }
  [[nodiscard]] EDDY_INLINE EdgeMark mark_at(int side, int x, int y) const {
    return edges[side].divided ? marks[place_on_edge(side, x, y)] : EdgeMark{};
  }
  [[nodiscard]] EDDY_INLINE EdgeRule<Real> rule_of(int side, EdgeMark mark) const {
    if (mark.column() != 0) {
      return openings[mark.column()];
    }
    return edges[side];
  }
  [[nodiscard]] EDDY_INLINE EdgeType type_at(int side, int x, int y) const {
    return rule_of(side, mark_at(side, x, y)).type;
  }
  /// Null unless a link of the cell ends on an opening.
  [[nodiscard]] EDDY_INLINE const VentCell<Real>* vent_at(const WallCell& wall) const {
    EDDY_KEEP_LOOP
    for (int low = 0, high = vent_count; low < high;) {
      const int middle = (low + high) / 2;
      const int ahead =
          vents[middle].y != wall.y ? vents[middle].y - wall.y : vents[middle].x - wall.x;
      if (ahead == 0) {
        return vents + middle;
      }
      low = ahead < 0 ? middle + 1 : low;
      high = ahead < 0 ? high : middle;
    }
    return nullptr;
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
    const Real spin = values.table[body.spin_column] + body.turn;
    return {0, body.ux - (spin * r[1]), body.uy + (spin * r[0])};
  }
  /// A bed acts before the collision adds the body force, so it must allow for half of that.
  [[nodiscard]] EDDY_INLINE Moments<Real> bed_flow(const WallCell& cell,
                                                   const StepValues<Real>& values) const {
    const Moments<Real> grains =
        body_flow(bodies[cell.porous - 1], Real(cell.x), Real(cell.y), values);
    return {0, grains.ux - half_force_x, grains.uy - half_force_y};
  }
};

/// A set of the domain's sides.
struct Sides {
  unsigned bits = 0;

  template <class Real> static constexpr Sides touched(const Boundaries<Real>& b, int x, int y) {
    return {unsigned{b.touches(kLeft, x, y)} | (unsigned{b.touches(kRight, x, y)} << 1U) |
            (unsigned{b.touches(kBottom, x, y)} << 2U) | (unsigned{b.touches(kTop, x, y)} << 3U)};
  }
  [[nodiscard]] constexpr bool has(int side) const { return ((bits >> side) & 1U) != 0; }
  /// Whether the link that arrives along q comes from beyond an upright side, or a level one.
  [[nodiscard]] constexpr bool cross_x(int q) const {
    return cx(q) != 0 && has(cx(q) > 0 ? kLeft : kRight);
  }
  [[nodiscard]] constexpr bool cross_y(int q) const {
    return cy(q) != 0 && has(cy(q) > 0 ? kBottom : kTop);
  }
};

/// The rules that one cell meets at the edges, in one step.
template <class Real> struct CellEdges {
  const Boundaries<Real>& b;
  const StepValues<Real>& values;
  int x, y;
  Sides sides;
  /// The EdgeMark of each side. A caller that knows that there are none leaves this zero, and the
  /// compiler then drops all that openings need.
  std::uint64_t marks = 0;

  [[nodiscard]] EDDY_INLINE static CellEdges at(const Boundaries<Real>& all,
                                                const StepValues<Real>& now, int column, int row) {
    CellEdges edges{all, now, column, row, Sides::touched(all, column, row)};
    EDDY_UNROLL
    for (int side = 0; side < kSides; ++side) {
      if (edges.sides.has(side)) {
        edges.marks |= std::uint64_t{all.mark_at(side, column, row).bits} << (16 * side);
      }
    }
    return edges;
  }

  [[nodiscard]] EDDY_INLINE EdgeMark mark(int side) const {
    return {std::uint16_t(marks >> (16 * side))};
  }
  [[nodiscard]] EDDY_INLINE EdgeRule<Real> rule(int side) const {
    return b.rule_of(side, mark(side));
  }
  [[nodiscard]] EDDY_INLINE Real value(int side) const {
    if (mark(side).column() != 0) {
      return values.table[mark(side).column()];
    }
    return values.edges[side];
  }
  /// c_q . u for an inlet's velocity u, at the point where link q crosses the inlet.
  [[nodiscard]] EDDY_INLINE Real inlet_speed_along(int side, int q) const {
    const int tangent = is_upright(side) ? cy(q) : cx(q);
    return value(side) * b.inlets[b.place_on_edge(side, x, y)][1 - tangent];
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

/// The link that leaves a cell, or the domain, straight through a side.
constexpr int outward_link(int side) {
  return is_upright(side) ? direction(-inward_sign(side), 0) : direction(0, -inward_sign(side));
}
constexpr int side_towards(int q) {
  return cx(q) != 0 ? kLeft + int{cx(q) > 0} : kBottom + int{cy(q) > 0};
}

/// The i-th cell along a side.
constexpr Cell edge_cell(int nx, int ny, int side, int i) {
  const int across = inward_sign(side) > 0 ? 0 : (is_upright(side) ? nx : ny) - 1;
  return is_upright(side) ? Cell{across, i} : Cell{i, across};
}

struct EdgePlace {
  int side;
  Cell cell;
};
/// The inverse of `edge_index`.
constexpr EdgePlace edge_place(int nx, int ny, int index) {
  const int side = index < 2 * ny ? index / ny : kBottom + ((index - (2 * ny)) / nx);
  return {side, edge_cell(nx, ny, side, index - edge_index(nx, ny, side, 0, 0))};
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

/// A Neighbourhood may declare that no edge has an opening. The rules are then compiled shorter.
template <class T> inline constexpr bool kHasWholeEdges = requires { requires T::kWholeEdges; };

} // namespace eddyline
