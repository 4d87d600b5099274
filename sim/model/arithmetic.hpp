// Square roots and divisions without branches. A GPU's IEEE versions branch for extreme values,
// which stalls the kernels that step the flow.
#pragma once

#include "sim/model/d2q9.hpp"

#include <bit>
#include <cstdint>
#include <numbers>
#include <type_traits>

namespace eddyline {

/// On a GPU in FP32, the last bit may be wrong. That is accurate enough for a model's coefficient.
template <class Real> EDDY_INLINE Real quick_root(Real x) {
#ifdef __CUDA_ARCH__
  if constexpr (std::is_same_v<Real, float>) {
    asm("sqrt.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
  } else
#endif
    return std::sqrt(x);
}

/// 1 / x, with the same accuracy as `quick_root`.
template <class Real> EDDY_INLINE Real quick_inverse(Real x) {
#ifdef __CUDA_ARCH__
  if constexpr (std::is_same_v<Real, float>) {
    asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
  } else
#endif
    return 1 / x;
}

/// The natural logarithm of a normal, positive number, to about 1e-7. A CPU can take it in vectors.
EDDY_INLINE float quick_log(float x) {
#ifdef __CUDA_ARCH__
  return __logf(x);
#else
  constexpr std::int32_t kRootOfHalf = 0x3f3504f3;
  const std::int32_t power = (std::bit_cast<std::int32_t>(x) - kRootOfHalf) >> 23;
  const auto rest = std::bit_cast<float>(std::bit_cast<std::int32_t>(x) - (power * (1 << 23)));
  const float z = (rest - 1) / (rest + 1);
  const float series =
      std::fma(z * z, std::fma(z * z, std::fma(z * z, 2.F / 7, 2.F / 5), 2.F / 3), 2.F);
  return std::fma(float(power), std::numbers::ln2_v<float>, z * series);
#endif
}

/// a / b, correctly rounded, for a b that is neither tiny nor huge.
template <class Real> EDDY_INLINE Real quotient(Real a, Real b) {
#ifdef __CUDA_ARCH__
  if constexpr (std::is_same_v<Real, float>) {
    float inverse = quick_inverse(b);
    inverse = fmaf(inverse, fmaf(-b, inverse, 1), inverse);
    const float guess = a * inverse;
    return fmaf(inverse, fmaf(-b, guess, a), guess);
  } else
#endif
    return a / b;
}

// Each of these two is one instruction. Which way to write that depends on the device.

template <class Real> EDDY_INLINE Real lesser(Real a, Real b) {
#ifdef __CUDA_ARCH__
  return std::fmin(a, b);
#else
  return a < b ? a : b;
#endif
}
template <class Real> EDDY_INLINE Real greater(Real a, Real b) {
#ifdef __CUDA_ARCH__
  return std::fmax(a, b);
#else
  return a > b ? a : b;
#endif
}

} // namespace eddyline
