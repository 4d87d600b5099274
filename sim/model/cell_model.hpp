// What a cell stores, and how a step changes it. Every model streams nine populations.
#pragma once

#include "sim/model/collision.hpp"

#include <concepts>

namespace eddyline {

/// The values that a cell of model M stores. Between steps they are those after a collision.
template <class M, class Real> using Stored = std::array<Real, M::kValues>;

/// A step is `leaving`, the streaming, `arrived` and `collide`. A model is a type, so that the
/// inner loops contain no branch.
template <class M>
concept CellModel = requires(Stored<M, float> cell, Populations<float> f, Relaxation<float> r) {
  // The populations that the cell sends to its neighbours.
  { M::leaving(cell, r) } -> std::same_as<Populations<float>>;
  // All that the collision needs of the populations that have streamed in.
  { M::arrived(f) } -> std::same_as<decltype(cell)>;
  { M::collide(cell, r) } -> std::same_as<decltype(cell)>;

  // The rest serve measurements and edits. The cell that comes nearest to sending `f`:
  { M::sending(f, r) } -> std::same_as<decltype(cell)>;
  // The velocity is the mean of the velocities before and after the step's body force.
  { M::flow(cell, r) } -> std::same_as<Moments<float>>;
  // It keeps the stress.
  { M::with_flow(cell, Moments<float>{}, r) } -> std::same_as<decltype(cell)>;
  // For a time step that is longer by a ratio. Speeds scale with it, and pressures with its square.
  { M::rescaled(cell, 1.0F) } -> std::same_as<decltype(cell)>;
};

/// BGK and TRT store all nine populations.
template <Collision Kind, Extras With> struct NinePopulations {
  static constexpr int kValues = kDirections;
  static constexpr Collision kCollision = Kind;
  static constexpr bool kForced = With != Extras::none, kEddy = With == Extras::eddy_viscosity;
  template <class Real> using Values = Populations<Real>;

  template <class Real>
  EDDY_INLINE static Populations<Real> leaving(const Values<Real>& f,
                                               const Relaxation<Real>& /*r*/) {
    return f;
  }
  template <class Real> EDDY_INLINE static Values<Real> arrived(const Populations<Real>& f) {
    return f;
  }
  template <class Real>
  EDDY_INLINE static Values<Real> collide(Values<Real> f, const Relaxation<Real>& r) {
    Moments<Real> u = moments(f);
    if constexpr (kForced) {
      u.ux += r.half_force_x;
      u.uy += r.half_force_y;
    }
    detail::relax_pairs<NinePopulations>(f, u, r);
    return f;
  }

  template <class Real>
  EDDY_INLINE static Values<Real> sending(const Populations<Real>& f,
                                          const Relaxation<Real>& /*r*/) {
    return f;
  }
  template <class Real>
  EDDY_INLINE static Moments<Real> flow(const Values<Real>& f, const Relaxation<Real>& r) {
    const Moments<Real> m = moments(f);
    return {m.density, m.ux - r.half_force_x, m.uy - r.half_force_y};
  }
  template <class Real>
  EDDY_INLINE static Values<Real> with_flow(const Values<Real>& f, const Moments<Real>& m,
                                            const Relaxation<Real>& r) {
    const Populations<Real> before = equilibrium(moments(f));
    const Populations<Real> after =
        equilibrium<Real>({m.density, m.ux + r.half_force_x, m.uy + r.half_force_y});
    return each_direction<Real>([&](int q) { return f[q] + (after[q] - before[q]); });
  }
  template <class Real>
  EDDY_INLINE static Values<Real> rescaled(const Values<Real>& f, Real ratio) {
    const Moments<Real> m = moments(f);
    const Populations<Real> before = equilibrium(m);
    const Populations<Real> after =
        equilibrium<Real>({m.density * ratio * ratio, m.ux * ratio, m.uy * ratio});
    return each_direction<Real>([&](int q) { return after[q] + ((f[q] - before[q]) * ratio); });
  }
};

/// The regularized collision rebuilds the populations from five numbers, so a cell stores only
/// those: its density, its velocity, and half of its Stress.
template <Extras With> struct FiveMoments {
  static constexpr int kValues = 5;
  static constexpr bool kForced = With != Extras::none, kEddy = With == Extras::eddy_viscosity;
  template <class Real> using Values = std::array<Real, kValues>;

  template <class Real>
  EDDY_INLINE static Populations<Real> leaving(const Values<Real>& m, const Relaxation<Real>& r) {
    return detail::regularized<kForced, Real>(flow(m, r), {m[3], m[4]}, r);
  }
  /// Before the collision, the last four are the momentum and its whole flux.
  template <class Real> EDDY_INLINE static Values<Real> arrived(const Populations<Real>& f) {
    const Moments<Real> m = moments(f);
    const detail::Stress<Real> flux = detail::flux(f);
    return {m.density, m.ux, m.uy, flux.normal, flux.shear};
  }
  template <class Real>
  EDDY_INLINE static Values<Real> collide(const Values<Real>& m, const Relaxation<Real>& r) {
    const Real ux = kForced ? m[1] + r.half_force_x : m[1];
    const Real uy = kForced ? m[2] + r.half_force_y : m[2];
    const detail::Stress<Real> left =
        detail::relax_stress<FiveMoments>(detail::stress<Real>({m[3], m[4]}, ux, uy), r);
    return {m[0], ux, uy, left.normal, left.shear};
  }

  template <class Real>
  EDDY_INLINE static Values<Real> sending(const Populations<Real>& f, const Relaxation<Real>& r) {
    const Moments<Real> m = NinePopulations<Collision::bgk, With>::flow(f, r);
    const detail::Stress<Real> stress = detail::stress(detail::flux(f), m.ux, m.uy);
    return {m.density, m.ux, m.uy, stress.normal / 2, stress.shear / 2};
  }
  template <class Real>
  EDDY_INLINE static Moments<Real> flow(const Values<Real>& m, const Relaxation<Real>& /*r*/) {
    return {m[0], m[1], m[2]};
  }
  template <class Real>
  EDDY_INLINE static Values<Real> with_flow(const Values<Real>& m, const Moments<Real>& flow,
                                            const Relaxation<Real>& /*r*/) {
    return {flow.density, flow.ux, flow.uy, m[3], m[4]};
  }
  template <class Real>
  EDDY_INLINE static Values<Real> rescaled(const Values<Real>& m, Real ratio) {
    return {m[0] * ratio * ratio, m[1] * ratio, m[2] * ratio, m[3] * ratio, m[4] * ratio};
  }
};

/// How many values a cell stores.
constexpr int values_of(Collision collision) {
  return collision == Collision::regularized ? FiveMoments<Extras::none>::kValues : kDirections;
}

/// What a cell stores once the populations `f` have streamed into it and collided.
template <CellModel M, class Real>
EDDY_INLINE Stored<M, Real> collided(M /*model*/, const Populations<Real>& f,
                                     const Relaxation<Real>& r) {
  return M::collide(M::arrived(f), r);
}

namespace detail {

template <Extras With, class Visit> EDDY_INLINE void with_kind(Collision collision, Visit& visit) {
  if (collision == Collision::regularized) {
    visit(FiveMoments<With>{});
  } else if (collision == Collision::bgk) {
    visit(NinePopulations<Collision::bgk, With>{});
  } else {
    visit(NinePopulations<Collision::trt, With>{});
  }
}

} // namespace detail

/// Calls `visit` with the CellModel that `r` asks for.
template <class Real, class Visit>
EDDY_INLINE void with_model(const Relaxation<Real>& r, Visit visit) {
  if (r.extras == Extras::none) {
    detail::with_kind<Extras::none>(r.collision, visit);
  } else if (r.extras == Extras::force) {
    detail::with_kind<Extras::force>(r.collision, visit);
  } else {
    detail::with_kind<Extras::eddy_viscosity>(r.collision, visit);
  }
}

/// The same for code that does not collide, and so needs only one model of each size.
template <class Real, class Visit>
EDDY_INLINE void with_storage(const Relaxation<Real>& r, Visit visit) {
  if (r.collision == Collision::regularized) {
    visit(FiveMoments<Extras::force>{});
  } else {
    visit(NinePopulations<Collision::bgk, Extras::force>{});
  }
}

} // namespace eddyline
