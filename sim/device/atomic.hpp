#pragma once

#include "sim/core/inline.hpp"

#include <cmath>

#ifdef __CUDACC__
#include <cuda/atomic>
#else
#include <atomic>
#endif

namespace eddyline {

#ifdef __CUDACC__
template <class T> using AtomicRef = ::cuda::atomic_ref<T, ::cuda::thread_scope_device>;
inline constexpr auto kRelaxed = ::cuda::memory_order_relaxed;
#else
template <class T> using AtomicRef = std::atomic_ref<T>;
inline constexpr auto kRelaxed = std::memory_order_relaxed;
#endif

/// Adds to a sum in fixed point. A value that is out of range, or not a number, adds nothing.
EDDY_INLINE void add_rounded(long long& sum, double value) {
  AtomicRef<long long>(sum).fetch_add(
      static_cast<long long>(std::abs(value) < 0x1p56 ? std::rint(value) : 0), kRelaxed);
}

} // namespace eddyline
