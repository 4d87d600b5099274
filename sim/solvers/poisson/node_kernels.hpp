// What the multigrid does at each node.
#pragma once

#include "sim/solvers/poisson/level.hpp"

namespace eddyline::multigrid {

/// Some of a level's listed rows, after the other lines of a launch.
struct ListedRows {
  const int* rows; ///< Null means rows 0, 1, 2 and so on.
  int count;

  template <int kRun, class Op>
  EDDY_INLINE void visit(const MultigridView& level, int run, const Op& op) const {
    for (int k = run * kRun; k < (run + 1) * kRun && k < count; ++k) {
      const int row = rows != nullptr ? rows[k] : k;
      op(level.rows[row].node, row, 0, 0);
    }
  }
};

/// Calls `op(node, row, x, y)` for the unlisted cells of a rectangle, and then, in further lines of
/// the same launch, for some listed rows. With `parity` 0 or 1, it visits every second cell. Each
/// call handles kRun cells, within one tile.
template <class Op, int kRun> struct OverNodes {
  MultigridView level;
  int width, lines, parity;
  ListedRows listed;
  Op op;

  EDDY_INLINE void operator()(int i, int y) const {
    if (y >= lines) {
      listed.visit<kRun>(level, ((y - lines) * width) + i, op);
      return;
    }
    const int step = parity < 0 ? 1 : 2;
    const int first = (i * kRun * step) + (parity < 0 ? 0 : (y + parity) & 1);
    if (kRun > 1 && level.page_at(i * kRun * step, y) == 0) {
      EDDY_UNROLL
      for (int k = 0; k < kRun; ++k) {
        op((y * level.nx) + first + (k * step), kRegular, first + (k * step), y);
      }
      return;
    }
    for (int x = first; x < first + (kRun * step) && x < level.nx; x += step) {
      if (const int row = level.row_at(x, y); row < 0) {
        op((y * level.nx) + x, row, x, y);
      }
    }
  }
};

/// The same for the cells of some squares of this level or, with `shift` 1, of the finer level.
template <class Op, int kRun> struct OverSquares {
  static constexpr int kWidth = 256;
  MultigridView level;
  const Cell* corners;
  int cells, shift, parity; ///< `cells` is the number to visit.
  ListedRows listed;
  Op op;

  [[nodiscard]] constexpr int lines() const { return divide_up(cells, kWidth * kRun); }

  EDDY_INLINE void operator()(int i, int line) const {
    if (line >= lines()) {
      listed.visit<kRun>(level, ((line - lines()) * kWidth) + i, op);
      return;
    }
    static_assert(kSquareSide == 1 << 3);
    const int side_bits = 3 - shift;
    const int first = ((line * kWidth) + i) * kRun;
    for (int k = first; k < first + kRun && k < cells; ++k) {
      const int place = parity < 0 ? k : 2 * k;
      const Cell corner = corners[place >> (2 * side_bits)];
      const int last = (1 << side_bits) - 1;
      const int y = (corner.y >> shift) + (place >> side_bits & last);
      const int x = (corner.x >> shift) + (place & last) + (parity < 0 ? 0 : (y + parity) & 1);
      if (const int row = x < level.nx && y < level.ny ? level.row_at(x, y) : 0; row < 0) {
        op((y * level.nx) + x, row, x, y);
      }
    }
  }
};

struct Clear {
  float* values;
  EDDY_INLINE void operator()(int node, int /*row*/, int /*x*/, int /*y*/) const {
    values[node] = 0;
  }
};

template <class T> struct Relax {
  MultigridView level;
  T* solution;
  const T* source;
  T factor;

  EDDY_INLINE void operator()(int node, int row, int /*x*/, int /*y*/) const {
    T sum = source[node];
    T diagonal = 0;
    level.for_links(solution, node, row, [&](T other, float weight) {
      sum += T(weight) * other;
      diagonal += T(weight);
    });
    const T balanced = row == kRegular ? T(0.25) * sum : (diagonal > 0 ? sum / diagonal : 0);
    solution[node] =
        factor == 1 ? balanced : solution[node] + (factor * (balanced - solution[node]));
  }
};

/// A coarse node gets the sum of `value(node, row)` over its children.
template <class T, class Value> struct Restrict {
  MultigridView fine, coarse;
  Value value;
  T* sums;

  EDDY_INLINE void operator()(int node, int row, int x, int y) const {
    T sum = 0;
    if (row == kRegular) {
      EDDY_UNROLL
      for (int k = 0; k < 4; ++k) {
        const int child_x = (2 * x) + (k % 2);
        const int child_y = (2 * y) + (k / 2);
        sum += value((child_y * fine.nx) + child_x, fine.row_at(child_x, child_y));
      }
    } else if (row >= 0) {
      for (int k = coarse.rows[row].first_child; k < coarse.rows[row + 1].first_child; ++k) {
        sum += value(coarse.children[k], fine.row_of(coarse.children[k]));
      }
    }
    sums[node] = sum;
  }
};

struct ResidualOf {
  MultigridView level;
  const float *solution, *source;
  EDDY_INLINE float operator()(int node, int row) const {
    return source[node] - level.product<float>(solution, node, row);
  }
};

struct ValueOf {
  const double* values;
  EDDY_INLINE double operator()(int node, int /*row*/) const { return values[node]; }
};

/// Adds a coarse node's value to its children or, without `adds`, assigns it to them.
template <class T> struct Prolong {
  MultigridView coarse;
  int fine_nx;
  const T* from;
  T* values;
  bool adds;

  EDDY_INLINE void operator()(int node, int row, int x, int y) const {
    const T value = from[node];
    if (row == kRegular) {
      T* corner = values + (2 * y * fine_nx) + (2 * x);
      std::array<T, 4> old{};
      EDDY_UNROLL
      for (int k = 0; k < 4; ++k) {
        old[k] = adds ? corner[(k / 2 * fine_nx) + (k % 2)] : 0;
      }
      EDDY_UNROLL
      for (int k = 0; k < 4; ++k) {
        corner[(k / 2 * fine_nx) + (k % 2)] = old[k] + value;
      }
    } else if (row >= 0) {
      for (int k = coarse.rows[row].first_child; k < coarse.rows[row + 1].first_child; ++k) {
        values[coarse.children[k]] = (adds ? values[coarse.children[k]] : 0) + value;
      }
    }
  }
};

/// Turns each component's sum into minus its mean.
struct NegateMeans {
  const WholeComponent* components;
  double* sums;
  EDDY_INLINE void operator()(int i, int /*line*/) const {
    sums[components[i].node] /= -components[i].cells;
  }
};

struct ClearVoids {
  double* values;
  EDDY_INLINE void operator()(int node, int row, int /*x*/, int /*y*/) const {
    if (row == kVoid) {
      values[node] = 0;
    }
  }
};

template <class T> struct Pack {
  const int* nodes;
  const T* values;
  T* out;
  EDDY_INLINE void operator()(int i, int /*line*/) const { out[i] = values[nodes[i]]; }
};

} // namespace eddyline::multigrid
