// Adapters for a device's `for_each` and `Reducer`, which count x and y from zero.
#pragma once

#include "sim/core/inline.hpp"
#include "sim/core/integers.hpp"

namespace eddyline {

/// The work of one call of an operation, in plain cell updates. A CPU shares costly work sooner.
template <class Op> constexpr int kCostOf = 1;

template <class Op> struct EachIndex {
  static constexpr int kWidth = 256;
  int count;
  Op op;
  EDDY_INLINE void operator()(int x, int y) const {
    if (const int i = (y * kWidth) + x; i < count) {
      op(i);
    }
  }
};

/// Calls `op(i)` for each i below `count`, in any order.
template <class DeviceType, class Op>
void for_each_index(const DeviceType& device, const char* name, int count, const Op& op) {
  device.for_each(name, EachIndex<Op>::kWidth, divide_up(count, EachIndex<Op>::kWidth),
                  EachIndex<Op>{count, op});
}

/// Counts y from `first`, so that a kernel over a slab sees the coordinates of the whole grid.
template <class Op> struct FromRow {
  int first;
  Op op;
  EDDY_INLINE void operator()(int x, int y) const { op(x, first + y); }
  template <class Total> EDDY_INLINE void operator()(Total& total, int x, int y) const {
    op(total, x, first + y);
  }
};

/// The simplest total for a Reducer. A total starts as the identity of its `merge`.
struct Sum {
  double value = 0;
  EDDY_INLINE void merge(const Sum& other) { value += other.value; }
};

} // namespace eddyline
