// The kernels for each FlowEdit, and for a change of the time step or of the CellModel.
#pragma once

#include "sim/lattice/axis_links.hpp"
#include "sim/lattice/flow_edits.hpp"
#include "sim/lattice/lattice.hpp"

#include <numbers>

namespace eddyline {

template <class Real> struct Initialise {
  Lattice<Real> lattice;
  InitialFlow start;

  /// The inlet's profile, at a cell's centre or half way between two centres.
  [[nodiscard]] EDDY_INLINE double profile(double along) const {
    const Boundaries<Real>& b = lattice.boundaries;
    const int i = std::max(int(along), 0);
    return double(b.inlets[edge_index(b.nx, b.ny, start.inlet, i, i)][int(2 * (along - i)) + 1]);
  }

  [[nodiscard]] EDDY_INLINE Moments<double> flow(double x, double y) const {
    const Boundaries<Real>& b = lattice.boundaries;
    Moments<double> m{0, start.drift.x, start.drift.y};
    if (start.inlet >= 0) {
      const bool upright = is_upright(start.inlet);
      (upright ? m.ux : m.uy) = inward_sign(start.inlet) * double(Real(start.inlet_speed)) *
                                (start.profiled ? profile(upright ? y : x) : 1);
    }
    const Vec2 stream{m.ux, m.uy};
    EDDY_KEEP_LOOP
    for (std::size_t i = 0; i < start.dipoles.size() && start.dipoles[i].radius > 0; ++i) {
      // The gradient of (stream . r) r^2 / (r^4 + 1), which is smooth at the centre.
      const Vec2 r = (Vec2{x, y} - start.dipoles[i].center) / start.dipoles[i].radius;
      const double squared = dot(r, r);
      const double fade = 1 / (1 + (squared * squared));
      const Vec2 added =
          ((stream * squared) + (r * (2 * dot(stream, r) * ((2 * fade) - 1)))) * fade;
      m = {m.density - (3 * dot(stream, added)), m.ux + added.x, m.uy + added.y};
    }
    if (start.taylor_green != 0) {
      const double phase_x = 2 * std::numbers::pi * (x + 0.5) / b.nx;
      const double phase_y = 2 * std::numbers::pi * (y + 0.5) / b.ny;
      const double u = start.taylor_green;
      const double v = u * b.ny / b.nx;
      m.ux -= u * std::cos(phase_x) * std::sin(phase_y);
      m.uy += v * std::sin(phase_x) * std::cos(phase_y);
      m.density = -0.75 * ((u * u * std::cos(2 * phase_x)) + (v * v * std::cos(2 * phase_y)));
    }
    if (start.shear != 0) {
      const double from_layer = (b.ny / 4.0) - std::abs(y + 0.5 - (b.ny / 2.0));
      const double layers = from_layer / (start.shear_wavelength / 28);
      const double phase = 2 * std::numbers::pi * (x + 0.5) / start.shear_wavelength;
      // A slight wave, with no divergence, and a fainter one twice as long that pairs the billows.
      const double swell = 0.04 * start.shear * std::exp(-layers * layers / 20);
      const double lean = (y + 0.5 > b.ny / 2.0 ? -1 : 1) * layers * 28 / (20 * std::numbers::pi);
      m.ux += (start.shear * std::tanh(layers)) -
              (swell * lean * (std::cos(phase) + (0.2 * std::cos(phase / 2))));
      m.uy += swell * (std::sin(phase) + (0.1 * std::sin(phase / 2)));
    }
    const double dx = (x - start.eddy_center.x) / start.eddy_radius;
    const double dy = (y - start.eddy_center.y) / start.eddy_radius;
    if (const double squared = (dx * dx) + (dy * dy); start.eddy_speed != 0 && squared < 40) {
      const double swirl = start.eddy_speed * std::exp((1 - squared) / 2);
      m.ux -= swirl * dy;
      m.uy += swirl * dx;
    }
    return m;
  }

  /// The equilibrium, and the viscous stress that goes with the velocity's gradient. Without the
  /// stress, the first steps would leave an error of first order.
  EDDY_INLINE void operator()(int x, int y) const {
    if (lattice.field.scalars.phase) { // The fluids have their places and their pressure already.
      const Moments<double> m = flow(x, y);
      lattice.field.add_flow(x, y, {0, Real(m.ux), Real(m.uy)});
      return;
    }
    const Relaxation<Real>& r = lattice.field.relaxation;
    Populations<double> f = equilibrium(flow(x, y));
    const Moments<double> east = flow(x + 0.5, y);
    const Moments<double> west = flow(x - 0.5, y);
    const Moments<double> north = flow(x, y + 0.5);
    const Moments<double> south = flow(x, y - 0.5);
    const double stretch = ((east.ux - west.ux) - (north.uy - south.uy)) / 2;
    const double shear = (north.ux - south.ux) + (east.uy - west.uy);
    EDDY_UNROLL
    for (int q = 0; q < kDirections; ++q) {
      const double strain =
          (((cx(q) * cx(q)) - (cy(q) * cy(q))) * stretch) + (cx(q) * cy(q) * shear);
      const double push = (cx(q) * double(r.half_force_x)) + (cy(q) * double(r.half_force_y));
      f[q] += 3 * weight<double>(q) * (push + ((1 - double(r.tau)) * strain));
    }
    for (int value = lattice.field.first_of(kHeat); value < lattice.field.values; ++value) {
      lattice.field.at(value, x, y) = 0;
    }
    lattice.field.set_leaving(x, y, each_direction<Real>([&](int q) { return Real(f[q]); }));
  }
};

template <class Real> struct Rescale {
  StoredCells<Real> field;
  WallMap walls;
  Real ratio;

  EDDY_INLINE void operator()(int x, int y) const {
    with_storage(field.relaxation, [&]<class M>(M) {
      field.store(x, y, M::rescaled(field.template load<M>(x, y), ratio));
    });
    if (field.scalars.heat && walls.owner(x, y) != 0) {
      const ScalarCell<Real> cell = field.scalar_at(kHeat, x, y);
      field.set_scalar(kHeat, x, y, {cell[0], cell[1] * ratio, cell[2] * ratio, cell[3]});
    }
  }
};

/// Copies cells to an array of another CellModel, or with other scalars. A new scalar starts at
/// zero.
template <class Real> struct Convert {
  StoredCells<Real> from, to;

  EDDY_INLINE void operator()(int x, int y) const {
    EDDY_UNROLL
    for (int scalar = 0; scalar < kScalars; ++scalar) {
      if (to.scalars.has(scalar)) {
        to.set_scalar(scalar, x, y,
                      from.scalars.has(scalar) ? from.scalar_at(scalar, x, y) : ScalarCell<Real>{});
      }
    }
    if (from.first_of(kHeat) != to.first_of(kHeat)) {
      to.set_leaving(x, y, from.leaving(x, y));
      return;
    }
    for (int value = 0; value < to.first_of(kHeat); ++value) {
      to.at(value, x, y) = from.at(value, x, y);
    }
  }
};

struct RescaleOutflow {
  double* means;
  double ratio;
  EDDY_INLINE void operator()(int i, int /*row*/) const { means[i] *= ratio; }
};

template <class Real> struct AddEddies {
  Lattice<Real> lattice;
  Cell corner; ///< Of the cells that the launch covers.
  Stir stir;

  /// The curl of (change x r) exp(-r^2).
  EDDY_INLINE void operator()(int i, int j) const {
    const int x = corner.x + i;
    const int y = corner.y + j;
    const Vec2 change = stir.change;
    const Vec2 r = (Vec2{double(x), double(y)} - stir.center) / stir.radius;
    const Vec2 push = (change + (Vec2{-r.y, r.x} * (2 * cross(change, r)))) * std::exp(-dot(r, r));
    lattice.field.add_flow(x, y, {0, Real(push.x), Real(push.y)});
  }
};

/// The blend is the mean of the first unchanged cells along a fan of rays, each weighted by
/// one over its distance. This is exact where the flow varies linearly.
template <class Real> struct BlendInwards {
  Lattice<Real> lattice;
  Cell corner; ///< Of the cells that the launch covers.
  SmoothOver patch;

  EDDY_INLINE void operator()(int i, int j) const {
    constexpr int kRays = 48;
    const int x = corner.x + i;
    const int y = corner.y + j;
    if (patch.share(x, y) == 0 || lattice.walls.solid(x, y)) {
      return;
    }
    Moments<double> sum{0, 0, 0};
    double weights = 0;
    EDDY_KEEP_LOOP
    for (int ray = 0; ray < kRays; ++ray) {
      const float angle = float(ray) * (2 * std::numbers::pi_v<float> / kRays);
      const float along_x = std::cos(angle);
      const float along_y = std::sin(angle);
      const auto reached = [&](int far) {
        return Cell{x + int(std::rint(float(far) * along_x)),
                    y + int(std::rint(float(far) * along_y))};
      };
      int far = 1;
      while (patch.share(reached(far).x, reached(far).y) > 0) {
        far += 1 + (far / 16);
      }
      if (const auto [u, v] = reached(far);
          CellRange{0, 0, lattice.boundaries.nx, lattice.boundaries.ny}.contains(u, v) &&
          !lattice.walls.solid(u, v)) {
        const Moments<Real> m = lattice.field.flow(u, v);
        sum = {sum.density + (double(m.density) / far), sum.ux + (double(m.ux) / far),
               sum.uy + (double(m.uy) / far)};
        weights += 1.0 / far;
      }
    }
    if (weights > 0) {
      const double share = patch.share(x, y) / 255.0;
      const auto mixed = [&](Real own, double total) {
        return Real(double(own) + (share * ((total / weights) - double(own))));
      };
      const Moments<Real> own = lattice.field.flow(x, y);
      lattice.field.set_flow(
          x, y, {mixed(own.density, sum.density), mixed(own.ux, sum.ux), mixed(own.uy, sum.uy)});
    }
  }
};

/// Applies a SubtractGradient if `potential` is true, and otherwise a SetPressure.
template <class Real> struct Correct {
  Lattice<Real> lattice;
  bool potential;
  Real speed;
  const double* solution;
  using Links = AxisLinks<Lattice<Real>>;

  /// The velocity along an axis, less the potential's gradient. Between two walls it is zero.
  [[nodiscard]] EDDY_INLINE Real projected(const Links& cell, int forwards, Real now) const {
    double rise = 0;
    int faces = 0;
    EDDY_UNROLL
    for (int way = 1; way >= -1; way -= 2) {
      const int q = way > 0 ? forwards : opposite(forwards);
      const double own = solution[cell.index()];
      if (cell.open(q) || cell.at_open_edge(q)) {
        rise += way * ((cell.open(q) ? solution[cell.index(cell.next(q))] : -own) - own);
        ++faces;
      }
    }
    return faces > 0 ? now - (speed * Real(rise / faces)) : 0;
  }

  EDDY_INLINE void operator()(int x, int y) const {
    if (lattice.walls.solid(x, y)) {
      return;
    }
    const Links cell(lattice, {x, y});
    Moments<Real> m = lattice.field.flow(x, y);
    if (potential) {
      // A jet through a new gap, or round a sharp tip, may be too fast for this time step. So its
      // speed is limited here. It then speeds up by itself, while the time step is shortened.
      const auto size = [](Real ux, Real uy) { return std::sqrt((ux * ux) + (uy * uy)); };
      const Real most = std::max({Real(0.2), 3 * speed, size(m.ux, m.uy)});
      const Real ux = projected(cell, kE, m.ux);
      const Real uy = projected(cell, kN, m.uy);
      const Real share = most / std::max(size(ux, uy), most);
      m = {m.density, share * ux, share * uy};
    } else {
      m.density = 3 * speed * speed * Real(solution[cell.index()]);
    }
    lattice.field.set_flow(x, y, m);
  }
};

/// Sets each outlet cell's running mean to its present outflow, so that it adds no pressure.
template <class Real> struct MatchOutflow {
  Lattice<Real> lattice;

  EDDY_INLINE void operator()(int i, int side) const {
    const Boundaries<Real>& b = lattice.boundaries;
    const Cell cell = edge_cell(b.nx, b.ny, side, i);
    if (cell.x < b.nx && lattice.own.contains(cell.y)) {
      const Moments<Real> m = moments(lattice.field.leaving(cell.x, cell.y));
      lattice.outflow[edge_index(b.nx, b.ny, side, cell.x, cell.y)] =
          double(detail::outflow_through(side, m));
    }
  }
};

} // namespace eddyline
