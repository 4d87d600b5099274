// What is measured of two fluids.
#pragma once

#include "sim/lattice/fluid_step.hpp"
#include "sim/lattice/port_flows.hpp"

namespace eddyline {

/// See OneFluid.
struct BothFluids {
  Fluids fluids;

  [[nodiscard]] EDDY_INLINE Transit<float>
  transit(const Lattice<float>& lattice, const StepValues<float>& values, int x, int y) const {
    const StoredSent around(lattice, fluids.mixture, x, y);
    const TwoFluidLinks links = follow_links(lattice, fluids, values, {x, y}, around.view());
    return {links.leaving, links.arriving};
  }
  [[nodiscard]] EDDY_INLINE Vec2 force(const Lattice<float>& lattice, int x, int y) const {
    const float share = share_of(lattice.field.at(TwoFluids::kPhase, x, y));
    return {double(fluids.mixture.force_along(1, 0, share)),
            double(fluids.mixture.force_along(0, 1, share))};
  }
  /// The links give a cell its force. One fluid's populations would have half of it each way.
  [[nodiscard]] EDDY_INLINE Populations<float> weighed(const Lattice<float>& lattice, int x, int y,
                                                       const Populations<float>& f,
                                                       float way) const {
    const float share = share_of(lattice.field.at(TwoFluids::kPhase, x, y));
    return each_direction<float>([&](int q) {
      return (fluids.mixture.density(share) * f[q]) +
             (way * 1.5F * weight<float>(q) * fluids.mixture.force_along(cx(q), cy(q), share));
    });
  }
  [[nodiscard]] EDDY_INLINE Transit<float>
  momenta(const Lattice<float>& lattice, const StepValues<float>& values, int x, int y) const {
    const Transit<float> volumes = transit(lattice, values, x, y);
    return {weighed(lattice, x, y, volumes.leaving, 1),
            weighed(lattice, x, y, volumes.arriving, -1)};
  }
  [[nodiscard]] EDDY_INLINE Populations<float> leaving(const Lattice<float>& lattice, int x,
                                                       int y) const {
    const TwoFluids::Sent sent =
        TwoFluids::leaving(lattice.field.load<TwoFluids>(x, y), fluids.mixture);
    return weighed(lattice, x, y, each_direction<float>([&](int q) { return sent[q]; }), 1);
  }
  [[nodiscard]] EDDY_INLINE double density(const Lattice<float>& lattice, int x, int y) const {
    return double(fluids.mixture.density(share_of(lattice.field.at(TwoFluids::kPhase, x, y))));
  }
};

struct AddFluidTotals {
  Lattice<float> lattice;
  Mixture mixture;

  /// The length of the surface in the square between this cell's centre and three others. An edge
  /// has half a square more.
  [[nodiscard]] EDDY_INLINE double surface_in_square(int x, int y) const {
    const Boundaries<float>& b = lattice.boundaries;
    const int right = b.touches(kRight, x, y) ? x : wrap_once(x + 1, b.nx);
    const int top = b.touches(kTop, x, y) ? y : wrap_once(y + 1, b.ny);
    const auto phase = [&](int column, int row) {
      return lattice.field.at(TwoFluids::kPhase, column, row);
    };
    const std::array phases{phase(x, y), phase(right, y), phase(right, top), phase(x, top)};
    const WallCell* wall = lattice.walls.wall_at(x, y);
    if (wall != nullptr && (wall->cut(kE) || wall->cut(kN) || wall->cut(kNE))) {
      return 0;
    }
    double length = 0;
    Vec2 first;
    bool started = false;
    EDDY_UNROLL
    for (int i = 0; i < 4; ++i) {
      if (const float next = phases[(i + 1) % 4]; (phases[i] > 0.5F) != (next > 0.5F)) {
        const auto from = double(distance_of(phases[i]));
        const double share = from / (from - double(distance_of(next)) + 1e-30);
        const double along = i < 2 ? share : 1 - share;
        const Vec2 end = i % 2 == 0 ? Vec2{along, i / 2.0} : Vec2{i == 1 ? 1.0 : 0.0, along};
        length += started ? std::sqrt(dot(end - first, end - first)) : 0;
        first = end;
        started = !started;
      }
    }
    // The half squares at the low edges are counted here too.
    const bool low_x = b.touches(kLeft, x, y) && (phases[0] > 0.5F) != (phases[3] > 0.5F);
    const bool low_y = b.touches(kBottom, x, y) && (phases[0] > 0.5F) != (phases[1] > 0.5F);
    return (length * (right == x || top == y ? 0.5 : 1)) + (0.5 * (int{low_x} + int{low_y}));
  }

  /// Twice the sum of the squares of the rate of strain.
  [[nodiscard]] EDDY_INLINE float strain_squared(int x, int y) const {
    const Boundaries<float>& b = lattice.boundaries;
    if (lattice.walls.code(x, y) != kPlainCell || x == 0 || y == 0 || x == b.nx - 1 ||
        y == b.ny - 1) {
      return 0;
    }
    const auto slope = [&](int value, int dx, int dy) {
      return (lattice.field.at(value, x + dx, y + dy) - lattice.field.at(value, x - dx, y - dy)) /
             2;
    };
    const float stretch = slope(1, 1, 0) - slope(2, 0, 1);
    const float shear = slope(1, 0, 1) + slope(2, 1, 0);
    return (stretch * stretch) + (shear * shear);
  }

  EDDY_INLINE void operator()(FluidTotals& totals, int x, int y) const {
    if (lattice.walls.solid(x, y)) {
      return;
    }
    const StoredCells<float>& field = lattice.field;
    const float phase = field.at(TwoFluids::kPhase, x, y);
    const double second = field.scalars.first_is_heavier ? 1 - double(phase) : double(phase);
    const Vec2 velocity{double(field.at(1, x, y)), double(field.at(2, x, y))};
    const float density = mixture.density(share_of(phase));
    const float strain = strain_squared(x, y);
    const float eddy = mixture.eddy_constant *
                       greater(std::sqrt(strain) - (mixture.eddy_onset *
                                                    mixture.viscosity(share_of(phase)) / density),
                               0.F);
    const double mass =
        double(mixture.light_density) + (double(phase) * double(1 - mixture.light_density));
    totals.merge({second, Vec2{double(x), double(y)} * second, velocity * second,
                  surface_in_square(x, y), mass, mass * dot(velocity, velocity), velocity * mass,
                  double(density * strain), double(density * strain * eddy)});
  }
};

} // namespace eddyline
