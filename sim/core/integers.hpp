#pragma once

#include "sim/core/inline.hpp"

namespace eddyline {

constexpr int wrap(int i, int n) { return ((i % n) + n) % n; }
/// A faster `wrap`, for an i that is less than n outside the range.
constexpr int wrap_once(int i, int n) { return i < 0 ? i + n : (i >= n ? i - n : i); }
constexpr int divide_up(int n, int by) { return (n + by - 1) / by; }
/// The place of the lowest bit that is set. There must be one.
EDDY_INLINE int lowest_bit(unsigned bits) {
#ifdef __CUDA_ARCH__
  return __ffs(static_cast<int>(bits)) - 1;
#else
  return __builtin_ctz(bits);
#endif
}

} // namespace eddyline
