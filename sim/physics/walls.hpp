// The rules at a body: curved walls, and porous beds.
#pragma once

#include "sim/physics/surroundings.hpp"

namespace eddyline {

/// c_q . u of the wall that link q of a cell meets. For a rigid turn it is the same all along
/// the link.
template <class Real>
EDDY_INLINE Real wall_speed_along(const BodyMotion<Real>& body, int x, int y, int q, Real blend) {
  const Moments<Real> m = body.flow_at(Real(x), Real(y), blend);
  return (Real(cx(q)) * m.ux) + (Real(cy(q)) * m.uy);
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

} // namespace eddyline
