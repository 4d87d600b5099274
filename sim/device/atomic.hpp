#pragma once

#include "sim/core/inline.hpp"

#include <cmath>

namespace eddyline {

EDDY_INLINE void add_atomically(long long& sum, long long value) {
#ifdef __CUDA_ARCH__
  atomicAdd(reinterpret_cast<unsigned long long*>(&sum), static_cast<unsigned long long>(value));
#else
  __atomic_fetch_add(&sum, value, __ATOMIC_RELAXED);
#endif
}

/// For sums in fixed point. A value that is out of range, or not a number, adds nothing.
EDDY_INLINE void add_rounded(long long& sum, double value) {
  add_atomically(sum, static_cast<long long>(std::abs(value) < 0x1p56 ? std::rint(value) : 0));
}

EDDY_INLINE long long load_atomically(const long long& sum) {
#ifdef __CUDA_ARCH__
  return *static_cast<const volatile long long*>(&sum);
#else
  return __atomic_load_n(&sum, __ATOMIC_RELAXED);
#endif
}

} // namespace eddyline
