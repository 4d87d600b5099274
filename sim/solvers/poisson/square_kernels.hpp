// The V-cycle's work on a level's open squares, in one launch on the way down and one on the way
// up. Each call recomputes the sweeps round its own patch of cells, so no sweep's result goes to
// memory. The arithmetic is that of node_kernels.hpp, in the same order, so the bits are the same.
#pragma once

#include "sim/solvers/poisson/level.hpp"

namespace eddyline::multigrid {

/// Some cells of an open square, whose corner is red.
template <int kWidth, int kHeight> struct Patch {
  /// A value for each cell of the patch, and for those up to kHalo away.
  template <int kHalo> struct Values {
    std::array<std::array<float, kWidth + (2 * kHalo)>, kHeight + (2 * kHalo)> rows;
    EDDY_INLINE float operator()(int x, int y) const { return rows[y + kHalo][x + kHalo]; }
  };

  const float* corner; ///< In the source.
  int nx;

  template <int kHalo, class At> EDDY_INLINE static Values<kHalo> tabulate(const At& at) {
    Values<kHalo> values;
    EDDY_UNROLL
    for (int y = -kHalo; y < kHeight + kHalo; ++y) {
      EDDY_UNROLL
      for (int x = -kHalo; x < kWidth + kHalo; ++x) {
        values.rows[y + kHalo][x + kHalo] = at(x, y);
      }
    }
    return values;
  }

  [[nodiscard]] EDDY_INLINE float source(int x, int y) const { return corner[(y * nx) + x]; }

  /// Half a sweep. It is right for one colour if `other` is right for the other colour.
  template <int kHalo, class Other> EDDY_INLINE Values<kHalo> relaxed(const Other& other) const {
    return tabulate<kHalo>([&](int x, int y) {
      return 0.25F *
             (source(x, y) + other(x - 1, y) + other(x + 1, y) + other(x, y - 1) + other(x, y + 1));
    });
  }

  /// The black cells after a sweep from zero.
  template <int kHalo> [[nodiscard]] EDDY_INLINE Values<kHalo> first_black() const {
    return relaxed<kHalo>([&](int x, int y) { return 0.25F * source(x, y); });
  }

  static constexpr bool is_red(int x, int y) { return ((x + y) & 1) == 0; }
};

/// Calls `op(patch, x, y)` for each patch of each open square.
template <class Op, int kWidth, int kHeight> struct OverPatches {
  const std::uint8_t* open;
  const float* source;
  int nx;
  Op op;

  EDDY_INLINE void operator()(int i, int j) const {
    const int x = i * kWidth;
    const int y = j * kHeight;
    if (open[(y / kSquareSide * divide_up(nx, kSquareSide)) + (x / kSquareSide)] != 0) {
      op(Patch<kWidth, kHeight>{source + (y * nx) + x, nx}, x, y);
    }
  }
};

/// A symmetric sweep from zero, and the restriction of its residual.
struct SmoothAndRestrict {
  float* sums;
  int coarse_nx;

  template <int kWidth, int kHeight>
  EDDY_INLINE void operator()(const Patch<kWidth, kHeight>& patch, int x0, int y0) const {
    const auto black = patch.template first_black<2>();
    const auto red = patch.template relaxed<1>(black);
    const auto at = [&](int x, int y) { return patch.is_red(x, y) ? red(x, y) : black(x, y); };
    const auto residuals = patch.template tabulate<0>([&](int x, int y) {
      const float own = at(x, y);
      return patch.source(x, y) - ((own - at(x - 1, y)) + (own - at(x + 1, y)) +
                                   (own - at(x, y - 1)) + (own - at(x, y + 1)));
    });
    float* out = sums + (y0 / 2 * coarse_nx) + (x0 / 2);
    EDDY_UNROLL
    for (int y = 0; y < kHeight; y += 2) {
      EDDY_UNROLL
      for (int x = 0; x < kWidth; x += 2) {
        out[(y / 2 * coarse_nx) + (x / 2)] =
            residuals(x, y) + residuals(x + 1, y) + residuals(x, y + 1) + residuals(x + 1, y + 1);
      }
    }
  }
};

/// The first sweep again, the coarse level's correction, and a second symmetric sweep. That starts
/// with the red cells, so it needs only the black ones of the first.
struct CorrectAndSmooth {
  const float* correction;
  int coarse_nx;
  float* solution;

  template <int kWidth, int kHeight>
  EDDY_INLINE void operator()(const Patch<kWidth, kHeight>& patch, int x0, int y0) const {
    const float* parents = correction + (y0 / 2 * coarse_nx) + (x0 / 2);
    const auto smoothed = patch.template first_black<3>();
    const auto corrected = patch.template tabulate<3>(
        [&](int x, int y) { return smoothed(x, y) + parents[((y >> 1) * coarse_nx) + (x >> 1)]; });
    const auto black = patch.template relaxed<1>(patch.template relaxed<2>(corrected));
    const auto red = patch.template relaxed<0>(black);
    float* out = solution + (y0 * patch.nx) + x0;
    EDDY_UNROLL
    for (int y = 0; y < kHeight; ++y) {
      EDDY_UNROLL
      for (int x = 0; x < kWidth; ++x) {
        out[(y * patch.nx) + x] = patch.is_red(x, y) ? red(x, y) : black(x, y);
      }
    }
  }
};

} // namespace eddyline::multigrid
