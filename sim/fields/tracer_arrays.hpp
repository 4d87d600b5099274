#pragma once

namespace eddyline {

/// One array for each property. A dead tracer's x is kDead.
struct TracerArrays {
  static constexpr float kDead = -8;
  float *x, *y;
  float* age; ///< From 0 to 1.
  int *source, *identity;
};

} // namespace eddyline
