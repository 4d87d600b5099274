// Kernels that build an Equation's source from the flow.
#pragma once

#include "sim/lattice/axis_links.hpp"
#include "sim/solvers/poisson/posed_walls.hpp"

namespace eddyline::flow_terms {

template <class Real> using Links = AxisLinks<FlowView<Real>>;

/// The axes' four directions, in opposite pairs: 0 and 1 along x, 2 and 3 along y.
constexpr int axis_direction(int k) { return k < 2 ? (k == 0 ? kE : kW) : (k == 2 ? kN : kS); }

/// Whether a cell is plain, and not on an edge. Nearly all cells are, and
/// their short way lets a GPU start all its loads at once.
template <class Real> EDDY_INLINE bool in_open_fluid(const FlowView<Real>& flow, int x, int y) {
  const CellRange all{0, 0, flow.boundaries.nx, flow.boundaries.ny};
  return all.grown(-1).contains(x, y) && flow.walls.code(x, y) == kPlainCell;
}

/// Each cell's vorticity, and its acceleration by advection, the body force and a bed's drag.
template <class Real> struct Kinematics {
  FlowView<Real> flow;
  Real per_speed;
  bool slips; ///< If set, the velocity jump at a wall is a vortex sheet that is not advected.
  float *vorticity, *along_x, *along_y;

  struct Point {
    Real at, ux, uy;
  };

  /// The nearest known velocity in direction q: a neighbour's or a wall's. `at` is 0 if none.
  [[nodiscard]] EDDY_INLINE Point beside(const Links<Real>& from, int q, bool walls) const {
    const Real way = Real(cx(q) + cy(q));
    if (from.open(q)) {
      const Moments<Real> m = flow.at(from.next(q).x, from.next(q).y);
      return {way, m.ux, m.uy};
    }
    if (walls && from.cut(q)) {
      const Moments<Real> m = wall_flow(flow.boundaries, *from.wall, q, flow.values);
      return {way * from.wall->template fraction<Real>(q), m.ux, m.uy};
    }
    const auto edges = CellEdges<Real>::at(flow.boundaries, flow.values, from.x, from.y);
    if (walls && edges.rule(from.side_of(q)).type == EdgeType::wall) {
      const Real sliding = edges.value(from.side_of(q));
      return {way / 2, cx(q) != 0 ? 0 : sliding, cx(q) != 0 ? sliding : 0};
    }
    return {};
  }

  /// The derivative along q's axis. Beside a wall it comes from a cubic fit. The fit omits a cell
  /// very close to the wall, since that cell's error would be divided by the small distance.
  [[nodiscard]] EDDY_INLINE Point slope(const Links<Real>& cell, Point own, int q,
                                        bool walls) const {
    constexpr auto kNearest = Real(0.4);
    const Point ahead = beside(cell, q, walls);
    const Point behind = beside(cell, opposite(q), walls);
    if (cell.open(q) == cell.open(opposite(q))) {
      const Point& to = ahead.at != 0 ? ahead : own;
      const Point& from = behind.at != 0 ? behind : own;
      const Real run = std::max(to.at - from.at, Real(0.5));
      return {0, (to.ux - from.ux) / run, (to.uy - from.uy) / run};
    }
    const int away = cell.open(q) ? q : opposite(q);
    const Point& wall = cell.open(q) ? behind : ahead;
    std::array<Point, 4> points{wall.at != 0 ? wall : own, own};
    int count = std::abs(wall.at) >= kNearest ? 2 : 1;
    Cell at{cell.x, cell.y};
    for (Real distance = 0; count < 4; distance += Real(cx(away) + cy(away))) {
      const Links<Real> from(flow, at);
      Point next = beside(from, away, walls);
      if (std::abs(next.at) >= kNearest) {
        next.at += distance;
        points[count++] = next;
      }
      if (!from.open(away)) {
        break;
      }
      at = from.next(away);
    }
    return slope_through(points, count);
  }

  /// The derivative at 0 of Newton's interpolating polynomial through the points.
  [[nodiscard]] EDDY_INLINE static Point slope_through(std::array<Point, 4> points, int count) {
    Point sum{};
    Real basis = 1;
    Real basis_slope = 0;
    for (int order = 1; order < count; ++order) {
      for (int i = count - 1; i >= order; --i) {
        const Real run = points[i].at - points[i - order].at;
        points[i].ux = (points[i].ux - points[i - 1].ux) / run;
        points[i].uy = (points[i].uy - points[i - 1].uy) / run;
      }
      basis_slope = basis - (basis_slope * points[order - 1].at);
      basis *= -points[order - 1].at;
      sum = {0, sum.ux + (basis_slope * points[order].ux),
             sum.uy + (basis_slope * points[order].uy)};
    }
    return sum;
  }

  EDDY_INLINE void operator()(int x, int y) const {
    if (in_open_fluid(flow, x, y) && flow.beds == nullptr) {
      const auto central = [&](int q) {
        const Moments<Real> to = flow.stored(x + cx(q), y + cy(q));
        const Moments<Real> from = flow.stored(x - cx(q), y - cy(q));
        return Point{0, (to.ux - from.ux) / 2, (to.uy - from.uy) / 2};
      };
      const Point dx = central(kE);
      const Point dy = central(kN);
      accelerate(x, y, flow.stored(x, y), dx, dy);
      vorticity[node_at(flow, x, y)] = float((dx.uy - dy.ux) * per_speed);
      return;
    }
    if (flow.walls.solid(x, y)) {
      return;
    }
    const Links<Real> cell(flow, {x, y});
    const Moments<Real> m = flow.at(x, y);
    Point dx{};
    Point dy{};
    for (int pass = 0; pass < (slips && cell.wall != nullptr ? 2 : 1); ++pass) {
      dx = slope(cell, {0, m.ux, m.uy}, kE, pass == 0);
      dy = slope(cell, {0, m.ux, m.uy}, kN, pass == 0);
      if (pass == 0) {
        vorticity[cell.index()] = float((dx.uy - dy.ux) * per_speed);
      }
    }
    accelerate(x, y, m, dx, dy);
  }

  EDDY_INLINE void accelerate(int x, int y, const Moments<Real>& m, Point dx, Point dy) const {
    const Real scale = per_speed * per_speed;
    Real push_x = 2 * flow.stored.half_force_x(x, y);
    Real push_y = 2 * flow.stored.half_force_y(x, y);
    if (const BedFlow<Real>* bed = flow.bed_at(x, y)) {
      push_x -= bed->loss_x;
      push_y -= bed->loss_y;
    }
    along_x[node_at(flow, x, y)] = float((push_x - (m.ux * dx.ux) - (m.uy * dy.ux)) * scale);
    along_y[node_at(flow, x, y)] = float((push_y - (m.ux * dx.uy) - (m.uy * dy.uy)) * scale);
  }
};

/// grad p = g - u.grad u - nu curl omega - du/dt, matched along every open link. The last term has
/// no divergence, and counts only where it crosses an inlet or a moving wall.
template <class Real> struct PressureSource {
  FlowView<Real> flow;
  Real per_speed;
  float viscosity; ///< Divided by the reference speed.
  const float *vorticity, *along_x, *along_y;
  double *source, *solution;
  const PosedWalls::Slot* moving; ///< By slot, or null.

  /// The pressure's derivative along q.
  [[nodiscard]] EDDY_INLINE float gradient(const Links<Real>& cell, int q) const {
    const int across = cx(q) != 0 ? kN : kE;
    const auto towards = [&](int way) {
      return vorticity[cell.open(way) ? cell.index(cell.next(way)) : cell.index()];
    };
    const float shear = (towards(across) - towards(opposite(across))) *
                        (cell.open(across) && cell.open(opposite(across)) ? 0.5F : 1);
    return cx(q) != 0 ? float(cx(q)) * (along_x[cell.index()] - (viscosity * shear))
                      : float(cy(q)) * (along_y[cell.index()] + (viscosity * shear));
  }

  [[nodiscard]] EDDY_INLINE double through_edge(const Links<Real>& cell, int q) const {
    const Boundaries<Real>& b = flow.boundaries;
    const int side = cell.side_of(q);
    const Real scale = per_speed * per_speed;
    if (b.edges[side].far) { // The cell's own pressure, carried to the face by the gradient.
      return 2 * double(flow.stored(cell.x, cell.y).density / 3 * scale);
    }
    const EdgeType type = b.type_at(side, cell.x, cell.y);
    if (type == EdgeType::inlet) {
      return double(
          scale *
          CellEdges<Real>::at(b, flow.rates, cell.x, cell.y).inlet_speed_along(side, opposite(q)));
    }
    const Real face = CellEdges<Real>::at(b, flow.values, cell.x, cell.y).value(side) / 3 * scale;
    return is_open(type) ? (2 * double(face)) - double(gradient(cell, q)) : 0;
  }

  /// du/dt along link q, where a moving wall cuts it: the wall's acceleration, less what advection
  /// brings.
  [[nodiscard]] EDDY_INLINE double at_moving_wall(const Links<Real>& cell, int q) const {
    const int slot = cell.wall->body[q - 1];
    if (moving == nullptr || !moving[slot].moves) {
      return 0;
    }
    const Boundaries<Real>& b = flow.boundaries;
    const BodyRates& body = moving[slot].rates;
    const Vec2 way{double(cx(q)), double(cy(q))};
    const auto [x, y] =
        b.arm(b.bodies[slot], cell.wall->x + (way.x / 2), cell.wall->y + (way.y / 2));
    const double spin = body.velocity.turn + double(flow.values.table[b.bodies[slot].spin_column]);
    const Vec2 of_wall = body.acceleration.linear() + (Vec2{-y, x} * body.acceleration.turn) -
                         (Vec2{x, y} * (spin * spin));
    const Vec2 force = Vec2{double(flow.stored.half_force_x(cell.x, cell.y)),
                            double(flow.stored.half_force_y(cell.x, cell.y))} *
                       2;
    const float* along = cx(q) != 0 ? along_x : along_y;
    const float own = along[cell.index()];
    const float behind = cell.open(opposite(q)) ? along[cell.index(cell.next(opposite(q)))] : own;
    return (dot(of_wall - force, way) * double(per_speed * per_speed)) +
           ((way.x + way.y) * double((1.5F * own) - (0.5F * behind)));
  }

  /// In open fluid the viscous term, which is a curl, has no divergence.
  [[nodiscard]] EDDY_INLINE double plain_source(int x, int y) const {
    const int i = node_at(flow, x, y);
    return ((double(along_x[i - 1]) - double(along_x[i + 1])) +
            (double(along_y[node_at(flow, x, y - 1)]) - double(along_y[node_at(flow, x, y + 1)]))) /
           2;
  }

  EDDY_INLINE void operator()(int x, int y) const {
    const int i = node_at(flow, x, y);
    const auto code = [&](int q) { return flow.walls.code(x + cx(q), y + cy(q)); };
    if (in_open_fluid(flow, x, y) && (code(kE) | code(kW) | code(kN) | code(kS)) == kPlainCell) {
      source[i] = plain_source(x, y);
      return;
    }
    if (flow.walls.solid(x, y)) {
      source[i] = solution[i] = 0;
      return;
    }
    const Links<Real> cell(flow, {x, y});
    double sum = 0;
    EDDY_UNROLL
    for (int k = 0; k < 4; ++k) {
      const int q = axis_direction(k);
      if (cell.open(q)) {
        sum -= (double(gradient(cell, q)) + double(gradient({flow, cell.next(q)}, q))) / 2;
      } else if (cell.at_edge(q)) {
        sum += through_edge(cell, q);
      } else {
        const Moments<Real> rise = vent_flow(flow.boundaries, *cell.wall, q, flow.rates);
        sum -= double(((Real(cx(q)) * rise.ux) + (Real(cy(q)) * rise.uy)) * per_speed * per_speed) +
               at_moving_wall(cell, q);
      }
    }
    source[i] = sum;
  }
};

/// The stream function's equation has no walls and no periodic edges. Inside a fixed body the
/// velocity is zero, so the function is constant there, at the value that the surrounding flow
/// gives.
template <class Real> struct StreamSource {
  FlowView<Real> flow;
  Real per_speed;
  double* source;

  [[nodiscard]] EDDY_INLINE double gradient(int x, int y, int q) const {
    if (flow.walls.solid(x, y)) {
      return 0;
    }
    const Moments<Real> m = flow.at(x, y);
    return double(((Real(cy(q)) * m.ux) - (Real(cx(q)) * m.uy)) * per_speed);
  }

  EDDY_INLINE void operator()(int x, int y) const {
    const CellRange all{0, 0, flow.boundaries.nx, flow.boundaries.ny};
    double sum = 0;
    EDDY_UNROLL
    for (int k = 0; k < 4; ++k) {
      if (const int q = axis_direction(k); all.contains(x + cx(q), y + cy(q))) {
        sum -= (gradient(x, y, q) + gradient(x + cx(q), y + cy(q), q)) / 2;
      }
    }
    source[node_at(flow, x, y)] = sum;
  }
};

} // namespace eddyline::flow_terms
