// The collision operators. Every fused multiply-add is explicit and compiler contraction is off, so
// all schemes round identically.
#pragma once

#include "sim/model/arithmetic.hpp"
#include "sim/scene/kinds.hpp"

#include <algorithm>

namespace eddyline {

/// The terms that are added to the plain collision. Each value includes the one before it.
enum class Extras : std::uint8_t { none, force, eddy_viscosity };

/// A relaxation rate omega, as the two factors that the collisions use.
template <class Real> struct Rate {
  Real keep;    ///< 1 - omega
  Real twelfth; ///< omega / 12
};

template <class Real> struct Relaxation {
  Collision collision;
  Extras extras;
  Rate<Real> even; ///< Sets the viscosity.
  Rate<Real> odd;  ///< TRT's second rate.
  Real tau;
  Real eddy_factor; ///< 36 times the square of the Smagorinsky constant.
  Real eddy_tau;    ///< Tau, minus the part of the eddy viscosity that is below the onset.
  Real half_force_x, half_force_y;
};

/// Smagorinsky's model: nu = nu0 + constant^2 max(|S| - onset nu0, 0), for a rate of strain S.
struct EddyViscosity {
  double constant = 0, onset = 0;
  bool operator==(const EddyViscosity&) const = default;
};

/// With (tau_even - 1/2)(tau_odd - 1/2) = 3/16, bounce-back is exact in a straight channel.
inline constexpr double kMagic = 3.0 / 16;

/// The last two bits of omega / 12 are cleared so that keep + 12 twelfth is exactly 1. Otherwise
/// each step would scale the momentum by a rounding error, which acts as drag in slow, wide flows.
template <class Real> Rate<Real> exact_rate(double tau) {
  const Real rough = Real(1 / (12 * tau));
  const Real split = rough * 5; // Veltkamp's split
  const Real twelfth = split - (split - rough);
  return {1 - (12 * twelfth), twelfth};
}

template <class Real>
Relaxation<Real> make_relaxation(Collision collision, double tau, EddyViscosity eddy,
                                 double force_x, double force_y) {
  const Extras forced = force_x != 0 || force_y != 0 ? Extras::force : Extras::none;
  // Adding minus zero changes no bit, so without a force the forced formulas give the plain ones'
  // bits.
  const auto half = [](double force) { return force != 0 ? Real(force / 2) : Real(-0.0); };
  return {collision,
          eddy.constant > 0 ? Extras::eddy_viscosity : forced,
          exact_rate<Real>(tau),
          exact_rate<Real>(0.5 + (kMagic / (tau - 0.5))),
          Real(tau),
          Real(36 * eddy.constant * eddy.constant),
          Real(tau - (eddy.constant * eddy.constant * eddy.onset * (tau - 0.5))),
          half(force_x),
          half(force_y)};
}

namespace detail {

/// sum + scale * term, for a constant `scale`. A plain addition uses adders that may be idle.
template <class Real> EDDY_INLINE Real add_scaled(Real sum, int scale, Real term) {
  if (scale == 1 || scale == -1) {
    return scale > 0 ? sum + term : sum - term;
  }
  return std::fma(Real(scale), term, sum);
}

template <class Real> EDDY_INLINE Rate<Real> rate(Real omega) {
  return {1 - omega, omega * (Real(1) / 12)};
}

/// A traceless momentum flux.
template <class Real> struct Stress {
  Real normal; ///< xx - yy
  Real shear;  ///< xy
};

template <class Real> EDDY_INLINE Stress<Real> flux(const Populations<Real>& f) {
  return {(f[kE] + f[kW]) - (f[kN] + f[kS]), (f[kNE] + f[kSW]) - (f[kNW] + f[kSE])};
}

/// The part of a flux that is not in equilibrium.
template <class Real> EDDY_INLINE Stress<Real> stress(const Stress<Real>& flux, Real ux, Real uy) {
  return {std::fma(uy, uy, std::fma(-ux, ux, flux.normal)), std::fma(-ux, uy, flux.shear)};
}

/// Solves the EddyViscosity model for 2 tau, with S = -3 stress / (2 tau).
template <class Real>
EDDY_INLINE Real twice_eddy_tau(const Stress<Real>& s, const Relaxation<Real>& r) {
  const Real size = quick_root(std::fma(Real(0.25) * s.normal, s.normal, s.shear * s.shear));
  const Real twice =
      r.eddy_tau + quick_root(std::fma(r.eddy_factor, size, r.eddy_tau * r.eddy_tau));
  return std::max(twice, 2 * r.tau);
}

/// BGK and TRT, one pair of opposite directions at a time. `u` includes half the force.
template <class M, class Real>
EDDY_INLINE void relax_pairs(Populations<Real>& f, const Moments<Real>& u,
                             const Relaxation<Real>& r) {
  using std::fma;
  constexpr bool kTwoRates = M::kCollision == Collision::trt;
  Rate<Real> even = r.even;
  Rate<Real> odd = kTwoRates ? r.odd : r.even;
  if constexpr (M::kEddy) {
    even = odd = rate(2 * quick_inverse(twice_eddy_tau(stress(flux(f), u.ux, u.uy), r)));
    if constexpr (kTwoRates) {
      odd = rate(fma(Real(8), even.keep, Real(8)) * quick_inverse(7 + even.keep));
    }
  }
  // The odd parts gain 3 w c.(omega u + (1 - omega / 2) F). These terms use the diagonals' w.
  Real push_x = odd.twelfth * u.ux;
  Real push_y = odd.twelfth * u.uy;
  if constexpr (M::kForced) {
    const Real share = Real(1) / 6 - odd.twelfth;
    push_x = fma(share, r.half_force_x, push_x);
    push_y = fma(share, r.half_force_y, push_y);
  }
  // The even parts gain omega w (density - 3/2 u.u + 9/2 (c.u)^2), again with the diagonals' w.
  const Real curve = Real(1.5) * even.twelfth;
  const Real base = fma(even.twelfth * (Real(1) / 3), u.density,
                        (Real(-0.5) * even.twelfth) * fma(u.ux, u.ux, u.uy * u.uy));
  const auto relax = [&](int q, int times, Real along, Real push) {
    const auto scale = Real(times);
    const Real gain = fma((scale * curve) * along, along, scale * base);
    Real& forth = f[q];
    Real& back = f[opposite(q)];
    if constexpr (kTwoRates) {
      const Real sum = fma(Real(0.5) * even.keep, forth + back, gain);
      const Real difference = fma(Real(0.5) * odd.keep, forth - back, scale * push);
      forth = sum + difference;
      back = sum - difference;
    } else {
      forth = fma(even.keep, forth, add_scaled(gain, times, push));
      back = fma(even.keep, back, add_scaled(gain, -times, push));
    }
  };
  f[kRest] = fma(even.keep, f[kRest], 16 * base);
  relax(kE, 4, u.ux, push_x);
  relax(kN, 4, u.uy, push_y);
  relax(kNE, 1, u.ux + u.uy, push_x + push_y);
  relax(kNW, 1, u.uy - u.ux, push_y - push_x);
}

/// Half of the stress that the regularized collision leaves.
template <class M, class Real>
EDDY_INLINE Stress<Real> relax_stress(const Stress<Real>& before, const Relaxation<Real>& r) {
  Real half_keep = Real(0.5) * r.even.keep;
  if constexpr (M::kEddy) {
    half_keep = Real(0.5) - quick_inverse(twice_eddy_tau(before, r));
  }
  return {half_keep * before.normal, half_keep * before.shear};
}

/// Recursive regularization (Malaspinas, 2015): the populations are rebuilt from density,
/// velocity and stress alone. The stress's trace is dropped too, which adds a bulk viscosity
/// that damps sound and leaves the flow as it is. `u` includes half the force.
template <bool Forced, class Real>
EDDY_INLINE Populations<Real> regularized(const Moments<Real>& u, const Stress<Real>& half_stress,
                                          const Relaxation<Real>& r) {
  using std::fma;
  constexpr Real kTwelfth = Real(1) / 12;
  const Real normal = half_stress.normal; // The xx stress, and minus the yy one.
  const Real half_shear = half_stress.shear;

  // Hermite coefficients of second order, then a quarter of each higher raw moment.
  const Real xx = u.ux * u.ux;
  const Real yy = u.uy * u.uy;
  const Real xy = u.ux * u.uy;
  const Real a_xx = xx + normal;
  const Real a_yy = yy - normal;
  const Real spread_x = fma(Real(0.25), a_xx, kTwelfth);
  const Real spread_y = fma(Real(0.25), a_yy, kTwelfth);
  Real m_xyy = fma(u.ux, spread_y, u.uy * half_shear);
  Real m_xxy = fma(u.uy, spread_x, u.ux * half_shear);
  const Real a_xy = fma(Real(2), half_shear, xy);
  const Real m_xxyy = fma(
      2 * xy, half_shear,
      fma(xx, fma(Real(-0.25), normal, kTwelfth), fma(yy, spread_x, u.density * (Real(1) / 36))));
  Real jx = u.ux;
  Real jy = u.uy;
  if constexpr (Forced) {
    jx += r.half_force_x;
    jy += r.half_force_y;
    m_xyy = fma(kTwelfth, r.half_force_x, m_xyy);
    m_xxy = fma(kTwelfth, r.half_force_y, m_xxy);
  }

  const Real common = fma(Real(-2), m_xxyy, u.density * (Real(1) / 6));
  const Real mean_x = fma(Real(0.5), a_xx, common);
  const Real mean_y = fma(Real(0.5), a_yy, common);
  Populations<Real> f{};
  const auto set = [&](int q, Real mean, Real scale, Real difference) {
    f[q] = fma(scale, difference, mean);
    f[opposite(q)] = fma(-scale, difference, mean);
  };
  f[kRest] = fma(Real(-2), mean_x + mean_y, fma(Real(-4), m_xxyy, u.density));
  set(kE, mean_x, Real(0.5), fma(Real(-4), m_xyy, jx));
  set(kN, mean_y, Real(0.5), fma(Real(-4), m_xxy, jy));
  set(kNE, fma(Real(0.25), a_xy, m_xxyy), 1, m_xxy + m_xyy);
  set(kNW, fma(Real(-0.25), a_xy, m_xxyy), 1, m_xxy - m_xyy);
  return f;
}

} // namespace detail
} // namespace eddyline
