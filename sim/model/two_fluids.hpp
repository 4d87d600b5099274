// One step of two fluids, away from walls. The flow is that of FiveMoments, with a pressure over
// the cell's own density. A link between cells of different density reflects a part of what crosses
// it. docs/method.md gives the reasons.
#pragma once

#include "sim/model/cell_model.hpp"
#include "sim/model/scalars.hpp"
#include "sim/model/surroundings.hpp"

namespace eddyline {

/// Across the surface the phase is 1 / (1 + exp(-distance / kSurfaceWidth)), in cells.
inline constexpr float kSurfaceWidth = 0.75F;

/// What a cell stores after the values of its flow.
struct Surface {
  /// The share of the heavier fluid. It is a multiple of 2^-23, so that its sums are exact.
  float phase;
  float distance; ///< From the surface into that fluid, as it will be when it is next used.
  float normal_x, normal_y, curvature; ///< From the neighbours' distances.
};
static_assert(sizeof(Surface) == kSurfaceValues * sizeof(float));

/// The two fluids in lattice units, in which the heavier has a density of 1.
struct Mixture {
  float light_density = 1;
  float light_viscosity = 0, heavy_viscosity = 0; ///< Dynamic.
  float tension = 0;
  float mobility = 0; ///< How quickly a surface at rest regains its profile.
  /// The force on a cell is pull + its share times the extra pull.
  float pull_x = 0, pull_y = 0, extra_pull_x = 0, extra_pull_y = 0;
  float eddy_constant = 0, eddy_onset = 0; ///< See EddyViscosity. The constant is squared.
  // Both are 1, except while the pressure at the start is found.
  float kept_velocity = 1, moved_phase = 1;

  [[nodiscard]] EDDY_INLINE float density(float share) const {
    return std::fma(share, 1 - light_density, light_density);
  }
  [[nodiscard]] EDDY_INLINE float viscosity(float share) const {
    return std::fma(share, heavy_viscosity - light_viscosity, light_viscosity);
  }
  [[nodiscard]] EDDY_INLINE float force_along(int x, int y, float share) const {
    return std::fma(along(x, y, extra_pull_x, extra_pull_y), share, along(x, y, pull_x, pull_y));
  }
  /// The product with a link's vector, with no multiplication.
  static constexpr float along(int x, int y, float in_x, float in_y) {
    const float first = x > 0 ? in_x : -in_x;
    const float second = y > 0 ? in_y : -in_y;
    return x == 0 ? (y == 0 ? 0 : second) : (y == 0 ? first : first + second);
  }
};

/// To a multiple of 2^-23, for a value within ±0.5.
EDDY_INLINE float rounded_phase(float small) { return (small + 1.5F) - 1.5F; }

/// In a violent flow, a phase may go just past its ends.
EDDY_INLINE float share_of(float phase) { return lesser(greater(phase, 0.F), 1.F); }

EDDY_INLINE float distance_of(float phase) {
  constexpr float kTrace = 1e-4F; // Less than this of a fluid spreads, and makes no drops.
  const float share = share_of(phase);
  return kSurfaceWidth * quick_log((share + kTrace) * quick_inverse((1 + kTrace) - share));
}

/// A surface that has no direction yet.
EDDY_INLINE Surface surface_with(float phase) {
  const float rounded = rounded_phase(phase - 0.5F) + 0.5F;
  return {rounded, distance_of(rounded), 0, 0, 0};
}

/// All that a cell shows its neighbours, besides its populations.
struct Shown {
  float share, ux, uy;
  Surface surface;
};

/// What leaves a cell along one link, less what comes back.
struct LinkFlow {
  float volume;
  /// What the cell loses by it. Fluid with the cell's own phase changes nothing, so compression
  /// leaves a full cell exactly full.
  float phase;
};

/// The model of a cell with two fluids. It stores the five moments, with the pressure itself for
/// the density, and then a Surface. A step is `leaving`, `streamed` and `collide`.
struct TwoFluids {
  using Flow = FiveMoments<Extras::none>;
  static constexpr int kValues = Flow::kValues + kSurfaceValues;
  static constexpr int kPhase = Flow::kValues; ///< Its place among those.
  using Values = std::array<float, kValues>;
  /// A cell's populations, and then what it has Shown.
  static constexpr int kSentValues = kDirections + 3 + kSurfaceValues;
  using Sent = std::array<float, kSentValues>;

  EDDY_INLINE static Sent leaving(const Values& cell, const Mixture& fluids) {
    const float share = share_of(cell[kPhase]);
    const Populations<float> f = Flow::leaving<float>(
        {cell[0] * quick_inverse(fluids.density(share)), cell[1], cell[2], cell[3], cell[4]}, {});
    return {f[0],  f[1],    f[2],    f[3],    f[4],    f[5],    f[6],    f[7],   f[8],
            share, cell[1], cell[2], cell[5], cell[6], cell[7], cell[8], cell[9]};
  }

  /// `around(value, dx, dy)` is one of the Sent values of a cell or its neighbours.
  template <class Around> EDDY_INLINE static Shown shown(const Around& around, int dx, int dy) {
    const auto at = [&](int value) { return around(kDirections + value, dx, dy); };
    return {at(0), at(1), at(2), {at(3), at(4), at(5), at(6), at(7)}};
  }

  /// Along link q, whose ends send `out` and `back`. `way` is the link's length along x and y,
  /// which a mirror shortens. Seen from the other end, the volume has the same bits but for its
  /// sign.
  EDDY_INLINE static LinkFlow through(int q, Cell way, const Shown& own, const Shown& next,
                                      float out, float back, const Mixture& fluids) {
    using std::fma;
    const auto along = [&](float x, float y) { return Mixture::along(cx(q), cy(q), x, y); };
    const float w = weight<float>(q);
    const float own_density = fluids.density(own.share);
    const float next_density = fluids.density(next.share);
    const float per_sum = quick_inverse(own_density + next_density);
    // Momentum that the flow carries along is no pressure, and passes as it is.
    const float ux = own.ux + next.ux;
    const float uy = own.uy + next.uy;
    const float speed = along(ux, uy);
    const float carried = fma((w * 1.125F) * speed, speed, (w * -0.375F) * fma(ux, ux, uy * uy));
    const float force = fma(
        (0.5F * fluids.tension) * (own.surface.curvature + next.surface.curvature),
        next.share - own.share, fluids.force_along(way.x, way.y, 0.5F * (own.share + next.share)));
    const float volume =
        fma(3 * w, force, (own_density * (out - carried)) - (next_density * (back - carried))) *
        (2 * per_sum);

    // This is zero between any two cells of the surface's true profile.
    const float one = own.surface.phase;
    const float other = next.surface.phase;
    const float rise = along(own.surface.normal_x + next.surface.normal_x,
                             own.surface.normal_y + next.surface.normal_y) *
                       (0.25F / kSurfaceWidth);
    const float steepness = rise * fma(rise * rise, fma(rise * rise, 0.0757F, -0.3111F), 0.9988F);
    const float excess = fma(steepness, fma(-2.F, one * other, one + other), one - other);
    // The mobility rises with the flow, which keeps the phase from going below zero.
    const float mobility = fma(1.5F, std::abs(volume), 6 * w * fluids.mobility);
    return {volume, rounded_phase(fma(mobility, excess, (0.5F * volume) * (other - one)))};
  }

  /// `rises` has the distance at the end of each link, less the cell's own.
  EDDY_INLINE static Surface surface_of(const Surface& own, float gain,
                                        const Populations<float>& rises, const Mixture& fluids) {
    using std::fma;

    const float rising = rises[kNE] - rises[kSW];
    const float falling = rises[kNW] - rises[kSE];
    const float x = fma(0.25F, rising - falling, rises[kE] - rises[kW]) * (1.F / 3);
    const float y = fma(0.25F, rising + falling, rises[kN] - rises[kS]) * (1.F / 3);
    const float twist = 0.5F * ((rises[kNE] + rises[kSW]) - (rises[kNW] + rises[kSE]));
    const float squared = fma(x, x, y * y);
    const float per_size = quick_inverse(quick_root(squared + 1e-4F));
    const float bend =
        fma(x * y, twist, -fma(y * y, rises[kE] + rises[kW], (x * x) * (rises[kN] + rises[kS])));
    const float of_contour = lesser(greater(bend * (per_size * (per_size * per_size)), -1.F), 1.F);
    // That of the surface itself.
    const float curvature =
        of_contour * quick_inverse(greater(fma(own.distance, of_contour, 1.F), 0.5F));
    // The next step finds the curvature from this distance, and the one after that uses it. Without
    // the look ahead, that delay would make ripples grow.
    const float moved = gain * fluids.moved_phase;
    return {own.phase + moved, distance_of(fma(2.5F, moved, own.phase)), x * per_size, y * per_size,
            curvature};
  }

  /// `share` is the cell's share before the step.
  EDDY_INLINE static Values arrived(const Populations<float>& f, float share, const Surface& s,
                                    const Mixture& fluids) {
    const Stored<Flow, float> m = Flow::arrived(f);
    return {m[0] * fluids.density(share),
            m[1],
            m[2],
            m[3],
            m[4],
            s.phase,
            s.distance,
            s.normal_x,
            s.normal_y,
            s.curvature};
  }

  /// What streams into a cell that has no wall and no edge.
  template <class Around>
  EDDY_INLINE static Values streamed(const Around& around, const Mixture& fluids) {
    const Shown own = shown(around, 0, 0);
    Populations<float> f{around(kRest, 0, 0)};
    Populations<float> rises{};
    float gain = 0;
    EDDY_UNROLL
    for (int q = 1; q < kDirections; ++q) {
      const Shown next = shown(around, cx(q), cy(q));
      const float out = around(q, 0, 0);
      const LinkFlow link =
          through(q, {cx(q), cy(q)}, own, next, out, around(opposite(q), cx(q), cy(q)), fluids);
      f[opposite(q)] = out - link.volume;
      gain -= link.phase;
      rises[q] = next.surface.distance - own.surface.distance;
    }
    return arrived(f, own.share, surface_of(own.surface, gain, rises, fluids), fluids);
  }

  EDDY_INLINE static Values collide(Values cell, const Mixture& fluids) {
    using std::fma;
    // Air that water squeezes out of a gap can outrun any time step, for a moment.
    constexpr float kFastest = 0.3F;
    const float share = share_of(cell[kPhase]);
    const float per_density = quick_inverse(fluids.density(share));
    const float excess_tau = 3 * fluids.viscosity(share) * per_density;
    Relaxation<float> r{};
    const float speed = quick_root(fma(cell[1], cell[1], cell[2] * cell[2]));
    // The light side of a moving surface gets a viscosity, or its velocity would alternate from row
    // to row. It has too little mass to slow the heavier fluid.
    const float skin =
        greater(fma(-8.F, share, 1.F), 0.F) * fma(-fluids.light_density, per_density, 1.F);
    r.tau = 0.5F + fma(3 * speed, skin, excess_tau);
    r.eddy_factor = 36 * fluids.eddy_constant;
    r.eddy_tau = fma(-fluids.eddy_constant * fluids.eddy_onset, excess_tau, r.tau);
    const detail::Stress<float> left = detail::relax_stress<FiveMoments<Extras::eddy_viscosity>>(
        detail::stress<float>({cell[3], cell[4]}, cell[1], cell[2]), r);
    const float kept = speed > kFastest ? kFastest * quick_inverse(speed) : fluids.kept_velocity;
    cell[1] *= kept;
    cell[2] *= kept;
    cell[3] = left.normal * kept;
    cell[4] = left.shear * kept;
    return cell;
  }
};

} // namespace eddyline
