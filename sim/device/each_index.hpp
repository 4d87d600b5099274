#pragma once

#include "sim/bodies/tile.hpp"

namespace eddyline {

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
template <class Device, class Op> void for_each_index(int count, const Op& op) {
  Device::for_each(EachIndex<Op>::kWidth, divide_up(count, EachIndex<Op>::kWidth),
                   EachIndex<Op>{count, op});
}

} // namespace eddyline
