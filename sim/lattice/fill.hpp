// Kernels that set the flow, rather than step it.
#pragma once

#include "sim/lattice/block.hpp"
#include "sim/lattice/view.hpp"

#include <numbers>

namespace eddyline {

template <class Real> struct Initialise {
  Lattice<Real> lattice;
  InitialFlow start;

  /// The inlet's, at a cell's centre or half way between two.
  [[nodiscard]] EDDY_INLINE double profile(double along) const {
    const Boundaries<Real>& b = lattice.boundaries;
    const int i = std::max(int(along), 0);
    return double(b.inlets[edge_index(b.nx, b.ny, start.inlet, i, i)][int(2 * (along - i)) + 1]);
  }

  [[nodiscard]] EDDY_INLINE Moments<double> flow(double x, double y) const {
    const Boundaries<Real>& b = lattice.boundaries;
    Moments<double> m{0, start.drift.x, start.drift.y};
    if (start.inlet >= 0) {
      const EdgeRule<Real>& edge = b.edges[start.inlet];
      const bool upright = is_upright(start.inlet);
      (upright ? m.ux : m.uy) = inward_sign(start.inlet) * double(edge.drive.to) *
                                (start.profiled ? profile(upright ? y : x) : 1);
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
    const Relaxation<Real>& r = lattice.relaxation;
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
      lattice.field.at(q, x, y) = Real(f[q]);
    }
  }
};

/// Speeds scale with the time step and pressures with its square.
template <class Real> struct Rescale {
  Lattice<Real> lattice;
  Real ratio;

  EDDY_INLINE void operator()(int x, int y) const {
    Populations<Real> f = lattice.field.load(x, y);
    const Moments<Real> m = moments(f);
    const Populations<Real> before = equilibrium(m);
    const Populations<Real> after =
        equilibrium<Real>({m.density * ratio * ratio, m.ux * ratio, m.uy * ratio});
    EDDY_UNROLL
    for (int q = 0; q < kDirections; ++q) {
      f[q] = after[q] + ((f[q] - before[q]) * ratio);
    }
    lattice.field.store(x, y, f);
  }
};

template <class Real> struct Stir {
  Lattice<Real> lattice;
  Cell corner; ///< Of the cells that the launch covers.
  Vec2 center;
  double radius;
  Vec2 change;

  /// The curl of (change x r) exp(-r^2).
  EDDY_INLINE void operator()(int i, int j) const {
    const int x = corner.x + i;
    const int y = corner.y + j;
    const Vec2 r = (Vec2{double(x), double(y)} - center) / radius;
    const Vec2 push = (change + (Vec2{-r.y, r.x} * (2 * cross(change, r)))) * std::exp(-dot(r, r));
    const Populations<Real> f = lattice.field.load(x, y);
    const Moments<Real> m = moments(f);
    lattice.field.store(x, y,
                        with_moments(f, {m.density, m.ux + Real(push.x), m.uy + Real(push.y)}));
  }
};

/// Sets each outlet cell's running mean to its present outflow, for zero pressure.
template <class Real> struct MatchOutflow {
  Lattice<Real> lattice;

  EDDY_INLINE void operator()(int i, int side) const {
    const Boundaries<Real>& b = lattice.boundaries;
    const Cell cell = edge_cell(b.nx, b.ny, side, i);
    if (cell.x < b.nx && lattice.own.contains(cell.y)) {
      const Moments<Real> m = moments(lattice.field.load(cell.x, cell.y));
      lattice.outflow[edge_index(b.nx, b.ny, side, cell.x, cell.y)] =
          double(detail::outflow_through(side, m));
    }
  }
};

} // namespace eddyline
