// Random numbers that are a function of a counter, and so the same on any device and in any order.
#pragma once

#include "sim/core/inline.hpp"

#include <cstdint>

namespace eddyline {

/// Uniform in [0, 1). The hash is three rounds of an odd multiplication and an xor-shift.
EDDY_INLINE float random_unit(std::uint32_t index, std::uint32_t seed) {
  constexpr std::uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
  std::uint64_t bits = ((std::uint64_t{seed} << 32U) | index) + kGoldenRatio;
  for (int round = 0; round < 3; ++round) {
    bits *= kGoldenRatio;
    bits ^= bits >> 32U;
  }
  return float(bits >> 40U) * 0x1p-24F;
}

} // namespace eddyline
